local ambience = require "lib/std/ambience"
local falling = require "lib/std/falling"
local weather = require "lib/std/weather"

local snow = effect {
  about = "Flakes that sway on the wind, settle and melt",
  params = {
    size = { default = 0.042, min = 0.01, max = 0.3, about = "How wide a flake is, in metres" },
    tint = { default = "#ffffff", about = "The colour of the flakes" },
  },
  tick = 0.1,
  catch_up = 0,
}

local MELT = 2.5 -- seconds
local EXPOSURE = 1 / 70 -- seconds of travel that a flake is smeared over

function snow.update(fx)
  fx:signal("snow", math.min(0.8 * math.sqrt(fx.intensity), 1))
  fx:signal("gloom", math.min(0.4 * math.sqrt(fx.intensity), 0.6))
  fx:signal("haze", math.min(0.2 * fx.intensity, 0.7))
  weather.muffle(fx)
  ambience.wind(fx)
end

local motion = { count = 12000, speed = 1.15, sway = 0.25, rest = MELT, sinks = true }

falling.emitters(snow, motion, function(flake, fx)
  local grade = mix(0.6, 1.4, random() ^ 2)
  local least = 0.004 + 0.003 * weather.remoteness(fx)
  local melted = mix(1, 0.4, flake.rested / MELT)
  local size = weather.legible(fx, flake.room, flake.pos, fx.params.size, least) * grade * melted
  local velocity = weather.apparent(fx, flake.velocity)
  local smear, up = size, fx.camera.up
  if not flake.landed then
    smear, up = math.max(length(cross(velocity, fx.camera.forward)) * EXPOSURE, size), velocity
  end
  quad {
    pos = flake.pos,
    size = vec2(size, smear),
    up = up,
    texture = texture "dot.png",
    color = fx.params.tint,
    alpha = flake.alpha * random(0.7, 1) * math.sqrt(math.sqrt(size / smear)) * weather.clear_lens(fx, flake.pos, 2),
  }
end)

return snow
