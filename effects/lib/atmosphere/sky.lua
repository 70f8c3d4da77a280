-- A layer of cloud, from a few heaps in fair weather to a storm's unbroken roof, for a game with its own sky.

local air = require "lib/atmosphere/air"
local coats = require "lib/std/coats"

local sky = {}

local NOISE = texture "noise.png"
local TILE = 9000 -- metres of cloud before the pattern repeats
local SPAN = 0.2 -- tiles from overhead to a cloud 45 degrees up, were the layer flat
local CURVE = 0.22 -- bends the layer down to the horizon, where a flat one would crowd into stripes
local BREEZE = vec3(9, 0, 3) -- metres a second: clouds move even when the air below is still
local ALOFT = 7 -- how much faster than the wind they go
local CHURN = 400 -- seconds in which the billows roll once through the pattern
local START = vec2(0.36, 0.1) -- the part of the pattern that is overhead at first
local FAR = 10000 -- metres

---Moves the clouds on by a tick. They keep one speed from each tick to the next, so that a gust never jolts them.
---@param fx mizzle.Fx
---@param dt number
function sky.blow(fx, dt)
  local state, wind = fx.state, BREEZE + fx.wind * ALOFT
  state.drift = fract(state.drift + state.speed * dt)
  state.speed = mix(state.speed, vec2(wind.x, wind.z) / TILE, math.min(dt / 2, 1))
  state.blown_at = fx.time
end

---Where a ray meets the layer, in tiles from overhead.
---@param ray mizzle.Vec
---@return mizzle.Vec
local function across(ray)
  return vec2(ray.x, ray.z) * (SPAN / (math.abs(ray.y) + CURVE))
end

---The place in the pattern that is overhead.
---@param fx mizzle.Fx
---@return mizzle.Vec
local function overhead(fx)
  local state, eye = fx.state, fx.camera.pos - fx.shift
  local drift = state.drift + state.speed * (fx.time - state.blown_at)
  if fx.is_synchronized then
    -- A player who joins late cannot know all the wind that has blown.
    drift = vec2(BREEZE.x, BREEZE.z) * (2 * fx.time / TILE)
  end
  return fract(vec2(eye.x, eye.z) / TILE - drift + START)
end

---The layer's thickness, about 0.5.
---@param at mizzle.Vec
---@return number
local function heaps(at)
  local noises = sample(NOISE, at)
  return noises.x * 0.55 + noises.y * 0.45
end

---Finer lumps to add to that, about 0.
---@param fx mizzle.Fx
---@param at mizzle.Vec
---@return number
local function billows(fx, at)
  return sample(NOISE, vec2(at.y, at.x) * 3 + fract(fx.time / CHURN)).y - 0.5
end

---@param fx mizzle.Fx
---@param now air.Air
---@return mizzle.Vec shade
---@return mizzle.Vec bright
local function palette(fx, now)
  local fair_shade = now.daylight * "#a4b4d2"
  local fair_light = now.daylight * "#7d859c" + fx.sunlight * mix(0.5, 0.62, smoothstep(0.4, 0.2, fx.sun.y))
  local closed = smoothstep(0.2, 1, now.overcast)
  local storm_shade = now.color * mix("#e6e9f0", "#585e6c", now.murk)
  return mix(fair_shade, storm_shade, closed), mix(fair_light, now.color * 1.2, closed)
end

---@param fx mizzle.Fx
---@param now air.Air
---@param ray mizzle.Vec
---@param sunward number
---@return mizzle.Vec color
---@return number alpha
local function cloud(fx, now, ray, sunward)
  local out = across(ray)
  local at = out + overhead(fx)
  local body, detail = heaps(at), billows(fx, at)
  local depth = body + detail * 0.2 - mix(0.565, 0.05, now.overcast ^ 1.5)
  -- A cloud is lit where it thins towards the sun, or towards the zenith, which is its top as seen from below.
  local thinning = body - heaps(at - out * 0.045 + vec2(fx.sun.x, fx.sun.z) * 0.007)
  -- Against the sun only its rim is bright.
  local bulk = mix(depth * (2.6 + 7 * sunward), (body - 0.45) * 1.7, now.overcast)
  local form = thinning * mix(4.5, 3, now.overcast) + detail * mix(0.9, 0.45, now.overcast)
  local lit = smoothstep(-0.15, 1.1, mix(0.72, 0.5, now.overcast) + form - bulk)
  local shade, bright = palette(fx, now)
  local color = mix(shade, bright, lit) + now.glow * (sunward * (0.15 + lit))
  return color, smoothstep(0, mix(0.08, 0.2, now.overcast), depth)
end

---The haze before the sky.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return mizzle.Vec color
---@return number alpha
function sky.haze(px, fx)
  local now = air.of(fx, fx.params)
  local color, alpha = air.haze(now, air.sunward(fx, px.ray), FAR, now.floor + px.ray.y * FAR)
  return air.dithered(px, color), px.scene.sky and alpha or 0
end

---The clouds and the haze before them, as one coat over the host's sky.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return mizzle.Vec color
---@return number alpha
function sky.paint(px, fx)
  local now, ray, paint = air.of(fx, fx.params), px.ray, coats.new()
  local sunward = air.sunward(fx, ray)
  local haze_color, haze = air.haze(now, sunward, FAR, now.floor + ray.y * FAR)

  local cloud_color, cloudiness = cloud(fx, now, ray, sunward)
  -- Towards the horizon single clouds fade out, and a closed sky fades into the haze.
  local risen, closed = smoothstep(0.01, 0.16, ray.y), smoothstep(0.3, 0.9, now.overcast)
  cloudiness = mix(closed, math.max(cloudiness, closed ^ 4), risen)
  paint:add(mix(haze_color, cloud_color, math.max(risen, 1 - closed)), cloudiness)
  paint:add(haze_color, haze)
  local color, alpha = paint:result()
  return air.dithered(px, color), px.scene.sky and alpha or 0
end

---Roughly the sky's colour, for water to reflect when no sky is shared.
---@param fx mizzle.Fx
---@param now air.Air
---@return mizzle.Vec
function sky.mirrored(fx, now)
  local _, bright = palette(fx, now)
  return mix(now.daylight * "#88b0e4", bright * "#f0f6ff", now.overcast)
end

---The light of a full flash: through the thin parts of the clouds, and on the haze beneath them.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return mizzle.Color color
---@return number alpha
function sky.lightning(px, fx)
  local now, ray = air.of(fx, fx.params), px.ray
  local at = across(ray) + overhead(fx)
  local thin = smoothstep(0.72, 0.25, heaps(at) + billows(fx, at) * 0.3)
  local alpha = mix(0.05, (0.05 + 0.25 * thin * thin) * (0.2 + 0.8 * now.overcast), smoothstep(0, 0.2, ray.y))
  return "#c3cbff", px.scene.sky and alpha or 0
end

return sky
