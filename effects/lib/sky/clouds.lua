-- Two layers of cloud: heaps of cumulus, and above them a sheet that is cirrus or, in bad weather, an overcast.

local light = require "lib/sky/light"

local clouds = {}

local NOISE = texture "noise.png"
-- Lengths are in tiles. One tile of cumulus reaches from horizon to horizon.
local CURVE = 0.17 -- bends a layer down to the horizon, where a flat one would crowd into stripes
local BASE = 0.5 * (CURVE + 0.01) -- the height of the cumulus
local TALL = 0.52 -- how tall the heaps can be, as a share of that
local STEPS = 20
local SUN_STEP = 0.007 -- how far towards the sun a spot looks for what shades it
local TILE = 10000 -- metres
local CHURN = 240 -- seconds in which billows rise through a heap
local START = vec2(0.02, 0.272) -- what is overhead at first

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
  local weights = normalize(math.max(1 - math.abs(turn - 0.5) * 3, 0)) * 0.22
  local narrowing = 0.17 * height * height + 0.06 * height
  local billows = dot(vec3(noises.y, noises.z, last), weights) - dot(weights, vec3(0.5, 0.5, 0.5))
  return noises.x + billows - (threshold + narrowing)
end

-- Each texel is a spot on the moving layer, and holds what the eye sees through that spot: sunlight, height, thickness
-- and opacity. The view of a spot changes slowly, so the lookup can scroll smoothly between rare drawings.
local CUMULUS = texture(function(px, fx)
  local now, eye = light.of(fx), overhead(fx, 1)
  local out, sun = fract(px.uv - eye + 0.5) - 0.5, lamp(now)
  local cover = math.max(fx.params.cover, now.overcast * 0.68)
  local threshold = curve(cover, { 0, 1 }, { 0.1, 0.68 }, { 1, 0.38 })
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
    local reached = mix(mix(0.8, 0.3, smoothstep(0, 0.4, sun.y)), 1, math.min(height * 9, 1))
    local lit = clamp(0.55 - sunward * 9 + depth * 4, 0, 1) * reached
    seen = seen + vec3(lit, height, 1) * hides
    clear, thickness = clear - hides, thickness + density
  end
  seen = (seen + vec3(0.008, 0.003, 0)) / (seen.z + 0.01)
  return vec3(seen.x, seen.y, thickness / (thickness + 0.0005)), 1 - clear
end, { size = vec2(640, 640), every = 0.4 })

-- The darkest and the palest of a closed sky. Only the blue of the air above reaches its depths.
local function greys(now)
  local cool = mix(now.grey, now.ambient * now.dimming * 1.15, 0.6 * smoothstep(0.45, 0.2, now.sun.y) * (1 - now.night))
  return cool * mix("#d0d4de", "#525a68", now.murk) + now.flash * 0.06,
    now.grey * mix("#ffffff", "#f0f2ec", now.murk) * 1.1 + now.moonlight * 0.5 + now.flash * 0.25
end

local function cirrus(fx, now, at, sheet, behind)
  local combed = sample(NOISE, vec2(at.x + at.y, (at.y - at.x) * 4) + sheet.x * 0.35)
  local wisps = sheet.x * 0.5 + combed.x * 0.42 + combed.z * 0.08 + (fx.params.cirrus - 0.5) * 0.4
  -- Being high, it keeps the sun for longer.
  local color = math.max(now.tone("cloud", now.sun.y + 0.03) + now.moonlight, behind * 0.85)
  return mix(behind, color, smoothstep(0.52, 0.85, wisps) * math.min(fx.params.cirrus * 4, 0.7))
end

local function overcast(now, thickness, glare, behind)
  local thin, dark, pale = smoothstep(0.8, 0.2, thickness), greys(now)
  local glow = now.sunlight * now.dimming * (0.55 - 0.2 * now.murk) * smoothstep(0.9, 0.2, now.sun.y)
  local color = mix(dark, pale, 0.25 + 0.75 * thin) + glow * (glare * (0.2 + thin))
  color = color / math.max(color.x, 1) -- clipping red alone would turn it green
  return mix(behind, color, smoothstep(0, 0.5, smoothstep(0.15, 1, now.overcast) * 1.5 - thin))
end

-- `fine` is noise about 0, which frays what the cached texture is too coarse to show.
local function cumulus(now, at, fine, glare)
  local seen, opacity = sample(CUMULUS, at + vec2(fine.x + fine.z * 0.25, fine.y + fine.z * 0.15) * 0.0045)
  local sunlit, height, rim = seen.x, seen.y, 1 - seen.z
  local shade, dark, pale = now.tone("shade", now.sun.y), greys(now)
  local bright = now.tone("cloud", now.sun.y) + shade * (1.15 * smoothstep(0, -0.2, now.sun.y)) + now.moonlight * 0.55
  local lit = clamp(sunlit * (0.95 - 0.5 * glare) + height * 0.45 + fine.y * 0.2, 0, 1)
  local fair = mix(shade * (0.88 + 0.2 * rim), bright, lit) + bright * bright * (rim * rim * glare * 0.6)
  local foul = mix(dark, pale, lit * 0.25 + rim * 0.4 + height * 0.3)
  local frayed = opacity * (1 + (fine.y * 2 + fine.z * 0.75 - 0.18) * rim)
  return mix(fair, foul, smoothstep(0.35, 1, now.overcast)), smoothstep(0.05, 0.95, frayed)
end

---Lays the clouds over what is behind them, in a texture function.
---@param fx mizzle.Fx
---@param now sky.Light
---@param ray mizzle.Vec
---@param behind mizzle.Vec
---@param is_fine boolean whether to add cirrus and fine detail, which cost a sample each
---@return mizzle.Vec
function clouds.over(fx, now, ray, behind, is_fine)
  local out = vec2(ray.x, ray.z) * (BASE / (math.abs(ray.y) + CURVE))
  local low, high = out + overhead(fx, 1), out * 2.4 + overhead(fx, 2.5)
  local sheet, fine = sample(NOISE, high), is_fine and sample(NOISE, low * 17) - 0.5 or vec3(0, 0, 0)
  local facing = math.max(dot(ray, lamp(now)), 0)
  local glare = facing / (9 - 8 * facing)
  if is_fine then
    behind = cirrus(fx, now, high, sheet, behind)
  end
  behind = overcast(now, sheet.x * 0.6 + sheet.y * 0.4 + fine.x * 0.1 + (ray.y - 0.3) * 0.25, glare, behind)
  local color, alpha = cumulus(now, low - out * (fine.y * 0.015), fine, glare)
  return mix(behind, color, alpha * smoothstep(0, 0.15, ray.y))
end

return clouds
