local ambience = require "lib/std/ambience"
local falling = require "lib/std/falling"
local weather = require "lib/std/weather"

local hail = effect {
  about = "Hailstones that pelt down, bounce and melt",
  params = {
    size = { default = 0.035, min = 0.01, max = 0.15, about = "How wide a stone is, in metres" },
    bounce = { default = 0.45, min = 0, max = 1, about = "How high a stone bounces, in metres" },
    tint = { default = "#eef5ff", about = "The colour of the ice" },
  },
  tick = 0.1,
  catch_up = 0,
}

local TAU = 2 * math.pi
local GRAVITY = 9.8 -- metres a second squared
local REBOUND = 0.5 -- the part of its speed that a stone keeps at each bounce
local BOUNCES = 3
local SCATTER = 1.6 -- metres travelled for each metre of the first bounce's height
local EXPOSURE = 1 / 45 -- seconds of travel that a trail shows

function hail.update(fx)
  fx:signal("gloom", math.min(0.65 * math.sqrt(fx.intensity), 0.9))
  fx:signal("wetness", math.min(0.5 * fx.intensity, 1))
  weather.patter(fx, 0.8)
  ambience.loop(fx, "hail.ogg", 0.7 * math.sqrt(math.min(fx.intensity, 2)))
  ambience.wind(fx)
end

-- Returns the height `time` seconds after the impact, and how far through its bounces the stone is.
local function bounce(peak, time)
  local speed = math.sqrt(2 * GRAVITY * peak)
  local height, start = 0, 0
  for _ = 1, BOUNCES do
    local t = time - start
    height = height + math.max(speed * t - GRAVITY / 2 * t * t, 0)
    start, speed = start + 2 * speed / GRAVITY, speed * REBOUND
  end
  return height, math.min(time / math.max(start, 0.001), 1)
end

falling.emitters(hail, { count = 2600, speed = 13, rest = 1.5, sinks = true }, function(stone, fx)
  local peak, heading = fx.params.bounce * random(0.25, 1.3) * (1 - stone.afloat), random(0, TAU)
  local height, progress = bounce(peak, stone.rested)
  local skip = vec3(math.cos(heading), 0, math.sin(heading)) * (peak * SCATTER)
  local step = cover(stone.pos + skip) - cover(stone.pos)
  -- A stone that would bounce over an edge bounces on the spot instead.
  skip = math.abs(step) < peak and skip + vec3(0, step, 0) or vec3(0, 0, 0)
  local pos = stone.pos + skip * (progress * (2 - progress)) + vec3(0, height * stone.room.scale, 0)

  local least = 0.0035 + 0.003 * weather.remoteness(fx)
  local size = weather.legible(fx, stone.room, pos, fx.params.size, least) * random(0.65, 1.3)
  local tail = pos - weather.apparent(fx, stone.velocity) * (EXPOSURE * (1 + weather.remoteness(fx)))
  local alpha = stone.alpha * weather.clear_lens(fx, pos, 2)
  if not stone.landed and weather.in_the_open(pos, tail) then
    line {
      from = pos,
      to = tail,
      width = size * 0.8,
      width_to = size * 0.5,
      color = fx.params.tint,
      alpha = alpha * 0.35,
      alpha_to = 0,
    }
  end
  if pos.y > cover(pos) - 0.1 then
    quad {
      pos = pos,
      size = size,
      texture = texture "hailstone.png",
      color = fx.params.tint,
      alpha = stone.landed and alpha or alpha * 0.6,
    }
  end
end)

return hail
