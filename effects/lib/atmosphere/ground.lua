-- What the weather leaves on the scenery: damp, puddles and snow, seen through the haze.

local air = require "lib/atmosphere/air"
local coats = require "lib/std/coats"
local sky = require "lib/atmosphere/sky"

local land = {}

local NOISE = texture "noise.png"
local TAU = 2 * math.pi
local MAP = 304 -- metres before the whole pattern repeats
local BROAD, FINE, RIPPLES = 23, 71, 608 -- how many tiles of each kind span it
local START = vec2(0.56, 0.96) -- of the broad tile, at the world's origin
local RIPPLE_LIFE = 0.8 -- seconds
local SNOW_DEPTH = 0.3 -- metres: how far up grass and stones it reaches
local BLACK = vec3(0, 0, 0)

---@class ground.Spot
---@field at mizzle.Vec where it is on the map, in maps
---@field broad_at mizzle.Vec the same, in broad tiles
---@field broad mizzle.Vec three noises, which blur to 0.5 in the distance
---@field fine mizzle.Vec three more
---@field overhead number metres up to the topmost surface; negative on something that stands on it
---@field open number 1 under the sky and 0 under cover
---@field remote number 1 where the view is so wide that puddles and drifts would be specks
---@field is_flat number 1 in a view with no perspective, whose figures may be sprites that pass for ground

local function survey(px, fx)
  local pos = px.scene.pos
  local fixed = pos * (1 / MAP) - fract(fx.shift / MAP)
  local spot = { at = vec2(fixed.x, fixed.z) }
  -- Bent, so that from far above the tiles do not line up in rows.
  spot.broad_at = spot.at * BROAD + math.sin(vec2(fixed.z, fixed.x) * vec2(5 * TAU, -3 * TAU)) * 0.2 + START
  spot.broad = sample(NOISE, spot.broad_at)
  -- Slid with height, or it would hang in streaks down anything steep.
  spot.fine = sample(NOISE, (spot.at + fixed.y) * FINE)

  -- Looking a little to one side frays the edge of a roof's shelter.
  spot.overhead = cover(pos + vec3(spot.fine.x - 0.5, 0, spot.fine.y - 0.5) * 0.55) - pos.y
  -- Far terrain is drawn more coarsely than the host's heights, and must not pass for a roof over itself.
  spot.open = smoothstep(1.1, 0.6, spot.overhead - px.scene.distance * 0.004)

  local camera = fx.camera
  local widening = camera.pixel(camera.pos + camera.forward * 100) - camera.pixel(camera.pos)
  spot.is_flat = below(widening, 1e-6)
  spot.remote = smoothstep(60, 200, px.scene.distance * (widening * fx.screen.y / 100))
  return spot
end

-- The slope of the water, as raindrops' rings spread over it. Each cell of a grid has one at a time.
local function ripples(fx, spot)
  local at = spot.at * RIPPLES
  local cell = math.floor(at)
  local seed = hash(dot(cell % 32, vec2(1, 32)))
  local clock = (fx.time / RIPPLE_LIFE) % 64 + seed
  local age = fract(clock)
  local centre = fract(vec2(37.3, 91.7) * seed + vec2(25, 41) / 64 * (clock - age)) * 0.3 + vec2(0.35, 0.35)
  local behind = age * 0.36 - length(at - cell - centre)
  local wave = math.sin(behind * 52) * clamp(math.min(behind * 60, 1.6 - behind * 7), 0, 1) * (1 - age)
  -- The grain blurs away just where rings would be too fine to draw, and would flicker.
  local is_sharp = clamp(math.abs(spot.fine.z - 0.5) * 60 - 0.5, 0, 1)
  return wave * is_sharp * math.min(fx.signals.wetness * 1.5, 1)
end

local function soak(paint, px, fx, now, spot)
  local state, up = fx.state, px.scene.normal.y
  local damp = clamp(state.damp * (2.2 - spot.fine.x * 1.8), 0, 1) * spot.open
  local basin = dot(spot.broad, vec2(0.4, 0.42)) + dot(spot.fine, vec3(0.15, 0, 0.03))
  local depth = mix(0.15, 0.435, math.sqrt(state.puddles)) - basin - (1 - up) * 10 - spot.remote * 0.15
  local puddle = clamp(depth * 70, 0, 1) * spot.open * math.min(state.puddles * 20, 1)
  local shore = clamp(1 + depth * 16, 0, 1)
  paint:add(BLACK, damp * (0.22 + 0.3 * shore))

  local wave = ripples(fx, spot) * puddle
  local glance = (1 - math.abs(px.ray.y)) ^ 2
  local sheen = damp * math.max(up, 0) * (0.02 + glance * glance * 0.16) * (spot.fine.z + spot.fine.y)
  local water = (0.36 + 0.58 * glance) * (1 - 0.3 * spot.is_flat)
  local reflection = sky.mirrored(fx, now, glance) * (0.8 + 0.35 * spot.fine.x + 0.5 * wave)
  paint:add(reflection + now.glow * air.sunward(fx, px.ray * vec3(1, -1, 1)), mix(sheen, water, puddle))
end

local function bury(paint, px, fx, now, spot)
  local normal, lying = px.scene.normal, fx.state.snow ^ 0.7
  local vast = sample(NOISE, spot.at)
  local bare = vast.x * 0.15 + dot(spot.broad, vec2(0.22, 0.08)) + dot(spot.fine, vec3(0.27, 0, 0.28))
  local ledge = smoothstep(0.1, 0.62, normal.y + (0.5 - spot.fine.x) * 0.25 - (1 - lying) * 0.25)
  local low = clamp(math.min(1 + spot.overhead / SNOW_DEPTH, 2 - spot.overhead * 20), 0, 1) * above(normal.y, -0.3)
  local sunk = low * low * smoothstep(0.3, 0.8, lying)
  local drifts = smoothstep(0, 0.25, mix(0.22, 1.08, lying) * spot.open - bare)
  local dusting = math.min(lying * 2.5, 0.3) * spot.fine.z * spot.open
  -- A map must stay legible through it.
  local opacity = mix(0.92 - spot.remote * 0.3 * vast.y, 0.1 + 0.4 * smoothstep(0.58, 0.42, bare), spot.is_flat)

  -- The difference between two heights is the slope of a drift, towards the sun.
  local beyond = sample(NOISE, spot.broad_at + normalize(vec2(fx.sun.x, fx.sun.z)) * 0.02)
  local relief = dot(spot.broad - beyond, vec2(1.3, 0.8)) + dot(spot.fine - 0.5, vec3(0, 0.22, 0.2))
  local tilt = (dot(normal, fx.sun) - fx.sun.y) * 0.8
  local lit = clamp(0.62 + tilt + mix(relief, 0.5 - vast.x, spot.remote), 0, 1)
  local skylight = mix(now.daylight, fx.ambient, 0.3) * now.dimming ^ 0.8
  local bright = skylight * mix("#fcfdff", "#d2d6e2", now.sunshine) + now.sunshine * 0.2 + now.glow * 0.3
  local color = mix(skylight * "#aec0e2", bright, lit)
  paint:add(color, math.max(drifts * opacity, dusting) * math.max(ledge * ledge, sunk))
end

---Makes the function of a texture that covers the scenery. What it leaves out costs nothing.
---@param has { water: boolean, snow: boolean }
---@return mizzle.TextureFunction
function land.painter(has)
  return function(px, fx)
    local now, paint = air.of(fx, fx.params), coats.new()
    local spot = (has.water or has.snow) and survey(px, fx)
    paint:add(air.grey(now))
    if has.water then
      soak(paint, px, fx, now, spot)
    end
    if has.snow then
      bury(paint, px, fx, now, spot)
    end
    -- Peaks count as lower than they are, to hide the fair-weather fog that the host has already put on them.
    local height = mix(now.floor, px.scene.pos.y, 0.3)
    paint:add(air.haze(now, air.sunward(fx, px.ray), px.scene.distance, height))
    local color, alpha = paint:result()
    return color, alpha * (1 - px.scene.sky)
  end
end

return land
