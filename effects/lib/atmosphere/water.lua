-- Damp ground, the puddles in it, and the sky in open water.

local air = require "lib/atmosphere/air"
local reflection = require "lib/sky/reflection"
local sky = require "lib/atmosphere/sky"

local water = {}

local NOISE = texture "noise.png"
local WAVES = 16 -- metres before their pattern repeats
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
  return wave * is_sharp * math.min(fx.signals.wetness * 1.5, 1)
end

---How much of the sky water reflects. Real water reflects less, but a real sky is brighter than a screen can show.
---@param ray mizzle.Vec
---@return number
local function fresnel(ray)
  local lowness = 1 - math.abs(ray.y)
  return 0.1 + 0.8 * (lowness * lowness) ^ 2
end

---The texture function that lays the sky on ponds and lakes.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return mizzle.Vec color
---@return number alpha
function water.mirror(px, fx)
  local level, eye, ray = water_level(px.scene.pos), fx.camera.pos, px.ray
  local surface = px.scene.pos + ray * ((level - px.scene.pos.y) / math.min(ray.y, -0.001))
  local at = surface * (1 / WAVES) - fract(fx.shift / WAVES)
  local drift = fract(fx.time * vec2(0.011, 0.017))
  local waves = sample(NOISE, vec2(at.x, at.z) + drift) - sample(NOISE, vec2(at.z, at.x) * 2 - drift)
  local tilt = vec3(waves.x, waves.y * 0.6 + waves.z * 0.4, waves.z) * (0.12 + 0.15 * fx.signals.wetness)
  local mirrored = normalize(ray + tilt)
  local color, is_shared = reflection.color(mirrored)
  local is_water = smoothstep(0.03, 0.01, px.scene.pos.y - level - px.scene.distance * 0.0003) * above(eye.y, level)
  return color, px.scene.sky and 0 or fresnel(mirrored) * is_shared * is_water * (1 - indoors(surface - ray * 0.5))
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
  local puddle = smoothstep(0, 0.035, depth) * spot.exposure.pooling * math.min(state.puddles * 20, 1)
  local shore = clamp(1 + depth * 16, 0, 1) * spot.exposure.pooling
  paint:add(BLACK, damp * (0.25 + 0.3 * shore + 0.15 * puddle))

  local wave = ripples(fx, spot) * puddle
  local rough = (spot.fine - 0.5) * mix(0.5, 0.03, puddle)
  local mirrored = normalize(px.ray + rough + vec3(0, wave * 0.16, 0))
  local shared, is_shared = reflection.color(mirrored)
  local color = mix(air.undimmed(now, sky.mirrored(fx, now)), shared, is_shared)
  local sheen = damp * math.max(up, 0) * 0.13 * (spot.fine.z + spot.fine.y)
  paint:add(color, (fresnel(mirrored) * mix(sheen, 0.85, puddle) + 0.05 * puddle) * (1 + 0.4 * wave))
end

return water
