local lens = require "lib/lens"
local shelter = require "lib/std/shelter"
local weather = require "lib/std/weather"

local haze = effect {
  about = "Air that shimmers over hot ground, with a warm veil and far pools of mirage",
  params = {
    distance = { default = 36, min = 2, max = 1000, about = "Metres at which the shimmer is at its strongest" },
    mirage = { default = 0.8, min = 0, max = 1, about = "How much far, level ground looks like water" },
    tint = { default = "#ffdca0", about = "The colour of the veil" },
  },
  tick = 0.1,
  catch_up = 0,
  -- Drawn early: it redraws the scene colour. That erases earlier effects only on hosts that do not refresh the
  -- picture.
  layer = -110,
}

local NOISE = texture "noise.png"
local MIRAGE = "#b0d8ff"
local BEND = 0.008 -- about the furthest that the scene is displaced, as a fraction of the view's height
local PERIOD = 60 -- seconds, after which every motion repeats exactly

---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return number heat 0..1: how much hot air the ray has crossed
local function heat(px, fx)
  local full = fx.params.distance
  local reach = 2 * math.max(full, length(fx.camera.focus - fx.camera.pos))
  local spot = px.scene.pos - px.ray * math.max(px.scene.distance - reach, 0)
  local low = smoothstep(0.2 * reach, 0, spot.y - ground(spot))
  local grazing = mix(0.6, 1, smoothstep(-0.6, -0.1, px.ray.y))
  return smoothstep(0, full, px.scene.distance) * low * grazing
end

---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return mizzle.Vec ripple about -1..1, in flat cells that rise up the view
local function ripple(px, fx)
  local place, cycle = px.screen / fx.screen.y, fx.time / PERIOD
  local eddies = sample(NOISE, place * vec2(0.5, 0.6) + cycle * vec2(-1, 5) % 1) - 0.5
  local fine = sample(NOISE, place * vec2(0.22, 0.75) + eddies * 0.025 + cycle * vec2(1, 7) % 1) - 0.5
  return vec2(fine.z + eddies.x, fine.y + eddies.z * 0.7) * 2
end

local shimmer_texture = shelter.texture(function(px, fx)
  local hot = heat(px, fx) * math.sqrt(fx.intensity)
  return px.scene.color(ripple(px, fx) * (hot * BEND * fx.screen.y)), smoothstep(0, 0.02, hot) * lens.alpha(px, fx)
end)

local veil_texture = shelter.texture(function(px, fx)
  local scene, wobble, hot = px.scene, ripple(px, fx), heat(px, fx)
  local spot = (scene.pos - fx.shift) / (fx.params.distance * 3)
  local lowness = sample(NOISE, vec2(spot.x, spot.z)).y + 0.1 * wobble.y
  -- Only a ray that skims the ground is bent back up to the sky.
  local skims = smoothstep(0.09, 0.04, math.abs(px.ray.y)) * smoothstep(0.93, 0.98, scene.normal.y)
  local far = smoothstep(0.4, 0.7, scene.distance / (fx.params.distance + length(fx.camera.focus - fx.camera.pos)))
  local mirage = smoothstep(0.46, 0.56, lowness * skims * far) * hot * fx.params.mirage * fx.sunlight.x
  local veil = 0.015 + 0.2 * hot * hot * (1 + 0.5 * wobble.x)
  return mix(fx.params.tint, MIRAGE, mirage / (mirage + veil * (1 - mirage))), veil + mirage * (1 - veil)
end)

local tint = shelter.tinter()

haze.update = weather.muffle

function haze.draw(fx)
  local warmth, inside = 1 - 0.2 ^ fx.intensity, shelter.view(fx)
  local strength = 0.5 * warmth * fx.sunlight.x
  fill { space = "world", texture = shimmer_texture(inside) }
  tint(inside, math.sqrt(mix(1, fx.params.tint ^ 2, strength))) -- mixed as light
  fill { space = "world", texture = veil_texture(inside), color = fx.sunlight, alpha = warmth }
end

return haze
