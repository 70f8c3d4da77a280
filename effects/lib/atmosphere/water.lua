-- Damp ground, and the puddles in it.

local air = require "lib/atmosphere/air"
local sky = require "lib/atmosphere/sky"

local water = {}

local BLACK = vec3(0, 0, 0)
local CELLS = 608 -- across the map, which makes them half a metre wide
local RIPPLE_LIFE = 0.8 -- seconds
local RIPPLE_REACH = 0.35 -- in cells

---The slope of the water, as raindrops' rings spread over it. Each cell of a grid has one at a time.
---@param fx mizzle.Fx
---@param spot ground.Spot
---@return number
local function ripples(fx, spot)
  local at = spot.at * CELLS
  local cell = math.floor(at)
  local seed = hash(dot(fract(cell * (1 / 32)), vec2(32, 32 * 32)))
  local clock = (fx.time / RIPPLE_LIFE) % 64 + seed
  local age = fract(clock)
  local scatter = fract(vec2(37.3, 91.7) * seed + vec2(25, 41) / 64 * (clock - age))
  local centre = scatter * (1 - 2 * RIPPLE_REACH) + RIPPLE_REACH
  local behind = age * RIPPLE_REACH - length(at - cell - centre)
  local wave = math.sin(behind * 52) * clamp(math.min(behind * 60, 1.6 - behind * 7), 0, 1) * (1 - age)
  -- The fine noise blurs to 0.5 at the distance where rings would be too fine to draw and would flicker, so fade by it.
  local is_sharp = clamp(math.abs(spot.fine.z - 0.5) * 30 - 1, 0, 1)
  return wave * is_sharp * math.min(fx.state.rain * 1.5, 1)
end

---Adds two coats: the darkness of what is wet, and the sky that it reflects.
---@param paint coats.Stack
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@param now air.Air
---@param spot ground.Spot
function water.soak(paint, px, fx, now, spot)
  local state, up = fx.state, px.scene.normal.y
  local damp = clamp(state.damp * (2.2 - spot.fine.x * 1.8), 0, 1) * spot.exposure.open
  local basin = dot(spot.broad, vec2(0.4, 0.42)) + dot(spot.fine, vec3(0.15, 0, 0.03))
  -- Slopes drain, so water stands only where the noise is low and the ground is level.
  local depth = mix(0.15, 0.435, math.sqrt(state.puddles)) - basin - (1 - up) * 10 - spot.remote * 0.15
  local puddle = clamp(depth * 70, 0, 1) * spot.exposure.pooling * math.min(state.puddles * 20, 1)
  local shore = clamp(1 + depth * 16, 0, 1) * spot.exposure.pooling
  paint:add(BLACK, damp * (0.25 + 0.33 * shore))

  local wave = ripples(fx, spot) * puddle
  local lowness = 1 - math.abs(px.ray.y)
  local glance = lowness * lowness
  local sheen = damp * math.max(up, 0) * (0.02 + glance * glance * 0.16) * (spot.fine.z + spot.fine.y)
  local gloss = (0.36 + 0.58 * glance) * (spot.is_flat and 0.7 or 1)
  local reflection = sky.mirrored(fx, now, glance) * (0.8 + 0.35 * spot.fine.x + 0.5 * wave)
  local glare = now.glow * air.sunward(fx, px.ray * vec3(1, -1, 1))
  paint:add(air.undimmed(now, reflection + glare), mix(sheen, gloss, puddle))
end

return water
