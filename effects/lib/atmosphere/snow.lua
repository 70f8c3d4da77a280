-- Lying snow: first a dusting, then patches that grow together.

local air = require "lib/atmosphere/air"

local snow = {}

local NOISE = texture "noise.png"
local DEPTH = 0.28 -- metres: how far up grass and stones it reaches
local BLOWN = 2.2 -- metres that it blows in under a roof
local CRYSTALS = 5120 -- across the map

---How much snow reaches a spot. It thins towards the edge of a roof or a tree, and some blows in beneath.
---@param px mizzle.Pixel
---@param spot ground.Spot
---@return number
local function reach(px, spot)
  local pos, floor = px.scene.pos, ground(px.scene.pos)
  local way = normalize(vec3(spot.fine.z - 0.5, 0, spot.fine.y - 0.5)) * BLOWN
  local across, around = vec3(way.z, 0, -way.x), 0
  for _, offset in ipairs { way, way * -0.75, across * 0.5, across * -0.25 } do
    around = around + smoothstep(1.8, 1.2, cover(pos + offset) - pos.y) / 4
  end
  local is_low = smoothstep(0.2, 0.1, math.abs(pos.y - floor)) * spot.exposure.aired
  local lying = spot.exposure.lying
  return mix(lying, around * 0.85 + lying * 0.15, is_low)
end

---Crystals that catch the sun as the eye moves.
---@param px mizzle.Pixel
---@param spot ground.Spot
---@return number
local function sparkle(px, spot)
  local at = spot.at * CRYSTALS
  local seed = hash(dot(math.floor(at) % 256, vec2(1, 256)))
  local facing = clamp(1 - math.abs(fract(seed * 91 + dot(px.ray, vec3(2, 3, 2))) - 0.5) * 30, 0, 1)
  return facing * clamp(1.6 - length(fract(at) - 0.5) * 5, 0, 1) * smoothstep(14, 4, px.scene.distance)
end

---How much of the scenery it hides.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@param spot ground.Spot
---@param vast mizzle.Vec noises as wide as the map
---@return number
local function coverage(px, fx, spot, vast)
  local pos, lying, open = px.scene.pos, fx.state.snow ^ 0.7, reach(px, spot)
  local patches = vast.x * 0.15 + dot(spot.broad, vec2(0.22, 0.08)) + dot(spot.fine, vec3(0.27, 0, 0.28))
  local bare = mix(patches, vast.x * 0.5 + 0.25, spot.remote)
  local drifts = smoothstep(-0.04, 0.3, mix(0.18, 1.08, lying) * mix(0.6, 1, open) - bare) * math.sqrt(open)
  local dusting = math.min(fx.state.snow * 3.5, 0.3) * spot.fine.z * math.min(open * 2, 1)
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
  local relief = dot(spot.broad - beyond, vec2(1.5, 0.9)) + dot(spot.fine - 0.5, vec3(0, 0.1, 0.08))
  -- The wind combs it into long drifts, which rise gently and fall steeply.
  local comb = fract(dot(spot.at, vec2(70, 110)) + spot.broad.x * 3 + spot.fine.x * 0.35)
  local ridge = math.min(comb * 1.2, 6 - comb * 6) - 0.5
  relief = relief + ridge * spot.broad.y * 0.6 * smoothstep(70, 20, px.scene.distance)
  local tilt = (dot(px.scene.normal, fx.sun) - fx.sun.y) * 1.1
  local lit = clamp(0.62 + tilt + mix(relief, 0.5 - vast.x, spot.remote), 0, 1)

  local skylight = mix(now.daylight, fx.ambient, 0.3) * now.dimming
  local bright = skylight * mix("#fcfdff", "#d2d6e2", now.sunshine) + now.sunshine * 0.2 + now.glow * 0.3
  local color = mix(skylight * "#a4b8e0", bright, lit) + (now.sunshine + skylight * 0.25) * sparkle(px, spot)
  paint:add(air.undimmed(now, color), coverage(px, fx, spot, vast))
end

return snow
