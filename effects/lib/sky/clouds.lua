-- Two layers of cloud: heaps of cumulus, and above them a sheet that is cirrus or, in bad weather, an overcast.

local light = require "lib/sky/light"

local clouds = {}

local NOISE = texture "noise.png"
-- Lengths are in tiles. One tile of cumulus reaches from horizon to horizon.
local CURVE = 0.17 -- bends a layer down to the horizon, where a flat one would crowd into stripes
local BASE = 0.5 * (CURVE + 0.01) -- the height of the cumulus
local TALL = 0.52 -- how tall the heaps can be, as a share of that
local STEPS = 20
local SUN_STEP = 0.007
local TILE = 10000 -- metres
local CHURN = 240 -- seconds in which billows rise through a heap
local NIGHTFALL = -0.18
local START = vec2(0.02, 0.272)

-- Red is how high the cloud heaps up. The other channels are billows, which take turns from its base to its top.
local HEAPS = texture(function(px)
  local uv = px.uv
  local function billows(at)
    return sample(NOISE, at).y
  end
  local body = billows(uv * 3) * 0.45 + sample(NOISE, uv * 2).x * 0.35 + billows(uv + 0.4) * 0.2
  return vec3(body, billows(uv * 6), billows(vec2(uv.y, uv.x) * 6 + 0.3)), billows(0.7 - uv * 6)
end, { size = vec2(512, 512) })

-- The place in the pattern that is overhead.
local function overhead(fx, pace)
  local wind = fx.params.wind * (pace / TILE)
  return vec2(fract(START.x - wind.x * fx.world_time), fract(START.y - wind.z * fx.world_time))
end

local function lamp(now)
  return now.night > 0 and now.moon or now.sun
end

-- Above 0 inside a heap. `height` is 0 at its base and 1 at the highest top.
local function heap(fx, at, height, threshold)
  local noises, last = sample(HEAPS, at)
  local turn = fract(vec3(0, 1, 2) / 3 + (height * 1.3 - fract(fx.world_time / CHURN)))
  local weights = math.max(1 - math.abs(turn - 0.5) * 3, 0)
  weights = normalize(weights) * 0.22
  local narrowing = 0.17 * height * height + 0.06 * height
  return noises.x + dot(vec3(noises.y, noises.z, last), weights) - (threshold + narrowing + dot(weights, vec3(1, 1, 1)) / 2)
end

-- Each texel is a spot on the moving layer, and holds what the eye sees through that spot: sunlight, height, thickness
-- and opacity. The view of a spot changes slowly, so the lookup can scroll smoothly between rare drawings.
local CUMULUS = texture(function(px, fx)
  local now, eye = light.of(fx), overhead(fx, 1)
  local out, sun = fract(px.uv - eye + 0.5) - 0.5, lamp(now)
  local threshold = mix(0.71, 0.38, math.max(fx.params.cover, now.overcast * 0.68))
  -- Far heaps are drawn lower, since the steps through them would otherwise show.
  local run = out * (TALL / (1 + 5 * dot(out, out)))
  local stride = math.sqrt(dot(run, run) + (BASE * TALL) ^ 2) / STEPS
  local clear, seen, thickness = 1, vec3(0, 0, 0), 0
  for step = 0.5, STEPS do
    local height = (step / STEPS) ^ 1.4
    local at = px.uv + run * height
    local depth = heap(fx, at, height, threshold)
    local sunward = heap(fx, at + vec2(sun.x, sun.z) * SUN_STEP, height + sun.y * SUN_STEP / (BASE * TALL), threshold)
    local density = math.max(depth, 0) * stride
    local hides = clear * math.min(density * 9000, 1)
    -- Only a low sun reaches the base.
    local lit = clamp(0.55 - sunward * 9 + depth * 4, 0, 1) * mix(smoothstep(0.4, 0, sun.y) * 0.5 + 0.3, 1, math.min(height * 9, 1))
    seen = seen + vec3(lit, height, 1) * hides
    clear, thickness = clear - hides, thickness + density
  end
  seen = (seen + vec3(0.008, 0.003, 0)) / (seen.z + 0.01)
  return vec3(seen.x, seen.y, thickness / (thickness + 0.0005)), 1 - clear
end, { size = vec2(640, 640), every = 0.4 })

---Lays the clouds over what is behind them, in a texture function.
---@param fx mizzle.Fx
---@param now sky.Light
---@param ray mizzle.Vec
---@param behind mizzle.Vec
---@param is_fine boolean whether to add the detail that costs two more samples
---@return mizzle.Vec
function clouds.over(fx, now, ray, behind, is_fine)
  local out = vec2(ray.x, ray.z) * (BASE / (math.abs(ray.y) + CURVE))
  local at, high = out + overhead(fx, 1), out * 2.4 + overhead(fx, 2.5)
  local fine = is_fine and sample(NOISE, at * 17) - 0.5 or vec3(0, 0, 0)
  local facing = math.max(dot(ray, lamp(now)), 0)
  local glare = facing / (9 - 8 * facing)
  local moonlit = now.moonlight * 0.95
  local shade, closed = now.tone(5, now.sun.y), smoothstep(0.35, 1, now.overcast)
  local bright = now.tone(4, now.sun.y) + shade * smoothstep(0.1, NIGHTFALL, now.sun.y) ^ 2 * 1.2 + moonlit * 0.6

  local sheet = sample(NOISE, high)
  if is_fine then
    local combed = sample(NOISE, vec2(high.x + high.y, (high.y - high.x) * 4) + sheet.x * 0.35)
    local wisps = smoothstep(0.52, 0.85, sheet.x * 0.5 + combed.x * 0.42 + combed.z * 0.08 + (fx.params.cirrus - 0.5) * 0.3)
    behind = mix(behind, math.max(now.tone(4, now.sun.y + 0.03) + moonlit, behind * 0.85), wisps * 0.7)
  end
  local dark = now.grey * mix("#d0d4de", "#525a68", now.murk) + now.flash * 0.12
  local pale = now.grey * mix("#ffffff", "#f0f2ec", now.murk) * 1.1 + now.flash * 0.4
  local thin = smoothstep(0.8, 0.2, sheet.x * 0.6 + sheet.y * 0.4 + fine.x * 0.1 + (ray.y - 0.3) * 0.25)
  local roof = mix(dark, pale, 0.25 + 0.75 * thin) + now.sunlight * (glare * thin * 0.25 * (1 - 0.7 * now.murk))
  behind = mix(behind, roof, smoothstep(0, 0.5, smoothstep(0.15, 1, now.overcast) * 1.5 - thin))

  local seen, opacity = sample(CUMULUS, at + out * (fine.y * -0.015) + vec2(fine.x + fine.z * 0.25, fine.y + fine.z * 0.15) * 0.0045)
  local rim = 1 - seen.z
  local lit = clamp(seen.x * (0.95 - 0.5 * glare) + seen.y * 0.45 + fine.y * 0.2, 0, 1)
  local fair = mix(shade * (1.08 - 0.2 * seen.z), bright, lit) + bright * bright * (rim * rim * glare * 0.6)
  local foul = mix(dark, pale, lit * 0.25 + rim * 0.4 + seen.y * 0.3)
  local alpha = smoothstep(0.05, 0.95, opacity * (1 + (fine.y * 1.3 + fine.z * 0.5 - 0.12) * rim * 1.5)) * smoothstep(0, 0.15, ray.y)
  return mix(behind, mix(fair, foul, closed), alpha)
end

return clouds
