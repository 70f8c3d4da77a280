local bodies = require "lib/sky/bodies"
local clouds = require "lib/sky/clouds"
local light = require "lib/sky/light"
local reflection = require "lib/sky/reflection"
local scattering = require "lib/sky/scattering"

local sky = effect {
  about = "The sun, the moon, the stars and the clouds, by the hour and the weather. Play it once",
  params = {
    latitude = { default = 35, min = -90, max = 90, about = "Degrees north of the equator" },
    turn = { default = 0, min = -360, max = 360, about = "Degrees round from a sunrise at +X towards one at +Z" },
    cover = { default = 0.4, min = 0, max = 1, about = "How much cumulus there is in fair weather" },
    cirrus = { default = 0.5, min = 0, max = 1, about = "How much high, thin cloud there is" },
    wind = { default = vec3(11, 0, 4), about = "The clouds' velocity, in metres a second" },
    air = { default = "#6ba3ff", about = "The colour that the air scatters. Sunsets take the opposite" },
    sun = { default = "#ffffff", about = "The sun's colour, from space" },
    moon = { default = "#fff8e8", about = "The moon's colour" },
  },
  layer = -1000,
  tick = 0.05, -- how often the game's light is worked out
}

local MOON_RADIUS = 2.1 -- degrees
local DARK = -0.08 -- the sun's height below which stars show
local FINE_QUALITY = 0.5

-- What shines from beyond the air.
local function heavens(fx, now, ray, is_night)
  local shine = is_night and bodies.stars(fx, now, ray) or bodies.sun(now, ray)
  shine = bodies.moon(now, ray, shine, now.moon, MOON_RADIUS, fx.params.moon)
  return shine
end

local function color(fx, ray, is_night, is_fine)
  local now = light.of(fx)
  local clear = math.min(scattering.color(now, ray) + heavens(fx, now, ray, is_night), 1.3)
  local low = clamp(1 - ray.y * 6, 0, 1)
  return mix(clouds.over(fx, now, ray, clear, is_fine), now.horizon, low * low * low)
end

-- A texture for each case, so that none computes what it does not show.
local function domes(is_fine)
  local function dome(is_night)
    return texture(function(px, fx)
      local dither = fract(52.98 * fract(dot(px.screen, vec2(0.06711, 0.005837)))) - 0.5
      return color(fx, px.ray, is_night, is_fine) + dither / 255
    end)
  end
  return { day = dome(false), night = dome(true) }
end

texture(function(px, fx)
  return color(fx, reflection.ray(px.uv), false, true)
end, { size = vec2(192, 192), every = 0.2, share = "sky" })

local FINE, PLAIN = domes(true), domes(false)

sky.environment = light.environment

function sky.draw(fx)
  local camera = fx.camera
  if camera.pixel(camera.pos + camera.forward) < camera.pixel(camera.pos) * 1.000001 then
    return -- with no perspective, as in a 2D game, it would be one flat colour over the map
  end
  local looks = fx.quality < FINE_QUALITY and PLAIN or FINE
  fill { space = "world", depth_test = true, texture = light.orbit(fx, 0, 0).y < DARK and looks.night or looks.day }
end

return sky
