-- Lying snow: first a dusting, then patches that grow together.

local air = require "lib/atmosphere/air"

local snow = {}

local NOISE = texture "noise.png"
local DEPTH = 0.28 -- metres: how far up grass and stones it reaches

---How much of the scenery it hides.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@param spot ground.Spot
---@param vast mizzle.Vec noises as wide as the map
---@return number
local function coverage(px, fx, spot, vast)
  local pos, lying, open = px.scene.pos, fx.state.snow ^ 0.7, spot.exposure.lying
  local patches = vast.x * 0.15 + dot(spot.broad, vec2(0.22, 0.08)) + dot(spot.fine, vec3(0.27, 0, 0.28))
  local bare = mix(patches, vast.x * 0.5 + 0.25, spot.remote)
  local drifts = smoothstep(0, 0.25, mix(0.22, 1.08, lying) * open - bare)
  local dusting = math.min(fx.state.snow * 3.5, 0.3) * spot.fine.z * open
  -- A map must stay legible through it.
  local opacity = spot.is_flat and 0.1 + 0.3 * smoothstep(0.58, 0.42, bare) or 0.92 - spot.remote * 0.3 * vast.y

  local ledge = smoothstep(0.1, 0.56, px.scene.normal.y + (0.5 - spot.fine.y) * 0.2 - (1 - lying) * 0.25)
  local sunk = smoothstep(DEPTH, 0, math.abs(pos.y - ground(pos))) * smoothstep(0.4, 0.8, lying)
  return math.max(drifts * opacity, dusting) * math.max(ledge * ledge, sunk)
end

---Adds a coat of it, blue in its hollows and bright towards the sun.
---@param paint coats.Stack
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@param now air.Air
---@param spot ground.Spot
function snow.bury(paint, px, fx, now, spot)
  local vast = sample(NOISE, spot.at)
  -- The difference between two heights is the slope of a drift, towards the sun.
  local beyond = sample(NOISE, spot.broad_at + normalize(vec2(fx.sun.x, fx.sun.z)) * 0.02)
  local relief = dot(spot.broad - beyond, vec2(1.3, 0.8)) + dot(spot.fine - 0.5, vec3(0, 0.22, 0.2))
  local tilt = (dot(px.scene.normal, fx.sun) - fx.sun.y) * 1.1
  local lit = clamp(0.62 + tilt + mix(relief, 0.5 - vast.x, spot.remote), 0, 1)

  local skylight = mix(now.daylight, fx.ambient, 0.3) * now.dimming
  local bright = skylight * mix("#fcfdff", "#d2d6e2", now.sunshine) + now.sunshine * 0.2 + now.glow * 0.3
  paint:add(air.undimmed(now, mix(skylight * "#aec0e2", bright, lit)), coverage(px, fx, spot, vast))
end

return snow
