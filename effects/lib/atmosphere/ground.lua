-- What the weather leaves on the scenery: damp, puddles and snow, seen through the haze.

local air = require "lib/atmosphere/air"
local coats = require "lib/std/coats"
local sky = require "lib/atmosphere/sky"

local land = {}

local NOISE = texture "noise.png"
local BROAD, FINE = 29, 4.7 -- metres across the two tiles of noise
local RIPPLE_CELL = 0.42 -- metres: each has one ring at a time
local RIPPLE_CELLS = 64 -- before their pattern repeats
local RIPPLE_LIFE = 0.7 -- seconds

---@class ground.Spot
---@field broad mizzle.Vec three noises, which blur to 0.5 in the distance
---@field fine mizzle.Vec three more
---@field open number 1 under the sky and 0 under cover

-- Where the pixel's scenery is on a map of tiles `size` metres wide, which an origin shift does not move.
local function on_map(px, fx, size)
  local at = px.scene.pos * (1 / size) - fract(fx.shift / size)
  return vec2(at.x, at.z)
end

local function survey(px, fx)
  local pos = px.scene.pos
  local broad, fine = sample(NOISE, on_map(px, fx, BROAD) + vec2(0.27, 0.1)), sample(NOISE, on_map(px, fx, FINE))
  -- Looking a little to one side frays the edge of a roof's shelter.
  local overhead = cover(pos + vec3(fine.x - 0.5, 0, fine.y - 0.5) * 0.55) - pos.y
  -- Far terrain is drawn more coarsely than the host's heights, and must not pass for a roof over itself.
  return { broad = broad, fine = fine, open = smoothstep(1.1, 0.6, overhead - px.scene.distance * 0.004) }
end

-- The slope of the water, as raindrops' rings spread over it.
local function ripples(px, fx, spot)
  local at = on_map(px, fx, RIPPLE_CELL * RIPPLE_CELLS) * RIPPLE_CELLS
  local cell = math.floor(at)
  local seed = hash(dot(cell % RIPPLE_CELLS, vec2(1, RIPPLE_CELLS)))
  local clock = (fx.time / RIPPLE_LIFE) % 64 + seed
  local age = fract(clock)
  local centre = fract(vec2(37.3, 91.7) * seed + vec2(25 / 64, 41 / 64) * (clock - age)) * 0.36 + 0.32
  local behind = (age * 0.32 - length(at - cell - centre)) * 14
  local wave = math.sin(behind * 5) * clamp(math.min(behind * 4, 2.2 - behind), 0, 1) * (1 - age)
  -- The grain blurs away just where rings would be too fine to draw, and would flicker.
  local is_sharp = smoothstep(0.01, 0.05, math.abs(spot.fine.z - 0.5))
  return wave * is_sharp * math.min(fx.signals.wetness * 1.5, 1)
end

local function soak(paint, px, fx, now, spot)
  local state, ray, up = fx.state, px.ray, px.scene.normal.y
  local damp = smoothstep(0, 0.5, state.damp * 1.2 - spot.fine.x * 0.4) * spot.open
  local basin = spot.broad.x * 0.45 + spot.broad.y * 0.4 + spot.fine.x * 0.12 + spot.fine.z * 0.03
  local depth = mix(0.18, 0.435, math.sqrt(state.puddles)) - basin - (1 - up) * 5
  local puddle = smoothstep(0, 0.012, depth) * spot.open
  paint:add(vec3(0, 0, 0), damp * (0.26 + 0.24 * smoothstep(-0.05, 0, depth)) + puddle * 0.15)

  local wave = ripples(px, fx, spot) * puddle
  local glance = 1 - math.abs(ray.y)
  local mirror = glance * glance
  local sheen = damp * math.max(up, 0) * (0.015 + mirror * mirror * 0.16) * (spot.fine.z + spot.fine.y)
  local reflection = sky.mirrored(fx, now, ray) * (1 + 0.4 * wave) + now.glow * air.sunward(fx, ray * vec3(1, -1, 1))
  paint:add(reflection, mix(sheen, 0.24 + 0.66 * mirror + 0.1 * wave, puddle))
end

local function bury(paint, px, fx, now, spot)
  local normal, lying = px.scene.normal, fx.state.snow
  local hold = smoothstep(0.2, 0.75, normal.y) * spot.open
  local bare = spot.broad.x * 0.35 + spot.fine.x * 0.25 + spot.fine.z * 0.4
  local drifts = smoothstep(0, 0.2, hold * mix(0.3, 1.05, lying) - bare)
  local dusting = hold * math.min(lying * 2, 0.3) * spot.fine.z

  -- The difference between two heights is the slope of a drift, towards the sun.
  local sunward = normalize(vec2(fx.sun.x, fx.sun.z)) * (0.35 / BROAD)
  local beyond = sample(NOISE, on_map(px, fx, BROAD) + (vec2(0.27, 0.1) + sunward))
  local slope = (spot.broad.x - beyond.x) * 1.1 + (spot.broad.y - beyond.y) * 0.5
  local relief = slope + (spot.fine.y - 0.5) * 0.16 + (spot.fine.z - 0.5) * 0.1
  local lit = clamp(dot(normal, fx.sun) * 0.7 + (0.6 - fx.sun.y * 0.7) + relief * 1.5, 0, 1)
  local skylight = now.daylight * math.sqrt(now.dimming)
  local color = mix(skylight * "#b4c3de", skylight * "#f6f7fa" + now.sunshine * 0.2 + now.glow * 0.3, lit)
  paint:add(color, math.max(drifts * 0.96, dusting))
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
    paint:add(air.haze(now, air.sunward(fx, px.ray), px.scene.distance, px.scene.pos.y))
    local color, alpha = paint:result()
    return color, alpha * (1 - px.scene.sky)
  end
end

return land
