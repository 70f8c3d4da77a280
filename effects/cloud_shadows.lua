local shelter = require "lib/std/shelter"
local weather = require "lib/std/weather"

local shadows = effect {
  about = "The shadows of clouds, which sail over the land on the wind",
  params = {
    size = { default = 22, min = 2, max = 500, about = "About how wide a shadow is, in metres" },
    coverage = { default = 0.42, min = 0, max = 1, about = "How much of the land is in shadow" },
    softness = { default = 0.33, min = 0.05, max = 1, about = "How blurred the edges are" },
  },
  state = { drift = vec3(0, 0, 0), velocity = vec3(0, 0, 0), since = 0 },
  tick = 0.1,
  catch_up = 0,
  layer = -105, -- beneath the atmosphere's puddles, snow and haze
}

local NOISE = texture "noise.png"
local SHADE = "#0e1a38" -- the colour of ground that is lit only by the blue sky
local CLOUDS_IN_TILE = 5
local REPEAT = 7 -- tiles, after which the pattern is the same
local ALOFT = 1.6 -- how much faster the wind is at the clouds
local PREVAILING = vec3(0.9, 0, 0.35) -- metres a second, so that they move in a calm
local CHURN = 900 -- seconds after which the shapes repeat

---@param fx mizzle.Fx
---@return mizzle.Vec tiles that the clouds have moved, also between ticks
local function drift(fx)
  return (fx.state.drift + fx.state.velocity * (fx.time - fx.state.since)) % REPEAT
end

function shadows.update(fx)
  fx.state.drift, fx.state.since = drift(fx), fx.time
  fx.state.velocity = (fx.wind * ALOFT + PREVAILING) / (fx.params.size * CLOUDS_IN_TILE)
  weather.muffle(fx)
end

local shadow_texture = shelter.texture(function(px, fx)
  local spot = px.scene.pos - fx.shift
  local beneath = spot - fx.sun * (spot.y / math.max(fx.sun.y, 0.25))
  local place = beneath / (fx.params.size * CLOUDS_IN_TILE) - drift(fx)
  local uv = vec2(place.x, place.z)
  -- The banks are larger than the billows and push them about, which hides the tiling from a high camera.
  local banks = sample(NOISE, uv * (2 / REPEAT) + vec2(fx.time / CHURN % 1, 0))
  local cloud = mix(sample(NOISE, uv + vec2(banks.x, banks.y) * 0.15).y, banks.x, 0.3)
  local edge, blur = mix(0.8, 0.2, fx.params.coverage), 0.2 * fx.params.softness
  -- Shadows are fainter on surfaces that face away from the sun, and far off, where the host's haze hides them.
  local sunlit = mix(0.45, 1, smoothstep(-0.1, 0.25, dot(px.scene.normal, fx.sun)))
  local range = fx.params.size * 10 + length(fx.camera.focus - fx.camera.pos) * 4
  local seen = px.scene.sky and 0 or smoothstep(range, range * 0.3, px.scene.distance)
  return SHADE * fx.ambient, smoothstep(edge - blur, edge + blur, cloud) * sunlit * seen
end)

function shadows.draw(fx)
  local sunshine = mix(0.5, 1, fx.sunlight.y) * smoothstep(-0.03, 0.1, fx.sun.y) * (1 - fx.signals.gloom)
  local alpha = 0.85 * (1 - 0.22 ^ fx.intensity) * sunshine
  fill { space = "world", texture = shadow_texture(shelter.view(fx)), alpha = alpha }
end

return shadows
