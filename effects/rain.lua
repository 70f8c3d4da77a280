local ambience = require "lib/std/ambience"
local eaves = require "lib/eaves"
local falling = require "lib/std/falling"
local weather = require "lib/std/weather"

local rain = effect {
  about = "Rain that slants in the wind, splashes, and stays out from under roofs",
  params = {
    speed = { default = 12, min = 4, max = 40, about = "How fast drops fall, in metres a second" },
    length = { default = 0.6, min = 0.1, max = 2, about = "How long a streak is, in metres" },
    tint = { default = "#d2e0f2", about = "The colour of the water" },
    splashes = { default = true, about = "Whether drops leave rings and droplets where they land, and roofs drip" },
  },
  tick = 0.1,
  catch_up = 0,
}

local TAU = 2 * math.pi
local DROPS = 9000
local DROP_WIDTH = 0.007 -- metres
local SPLASHES = 5000 -- a second
local SPLASH_LIFE = { 0.28, 0.42 } -- seconds
local CROWN_SIZE = 0.08 -- metres: the splash on ground or a roof
local CROWN_LIFE = 0.5 -- the part of a splash's life for which that shows
local RIPPLE_SIZE = 0.5 -- metres: a ring on water
local CLEARANCE = 0.15 -- between a ring and the bumps that it spans, as a part of its size
local HOP, SCATTER = 0.09, 0.1 -- metres that a droplet flies up and out

function rain.update(fx)
  fx:signal("gloom", math.min(0.6 * math.sqrt(fx.intensity), 0.9))
  fx:signal("wetness", math.min(0.85 * math.sqrt(fx.intensity), 1))
  weather.patter(fx, 0.7)
  ambience.rain(fx)
  ambience.wind(fx)
end

for _, box in ipairs(weather.BOXES) do
  local options = { rate = SPLASHES * box.share ^ 2 * 2.5, life = SPLASH_LIFE, prewarm = true }
  rain:emitter(box.name .. "_splashes", options, function(p, fx)
    if not fx.params.splashes then
      return
    end
    local room = weather.ground(fx, box)
    local spot, inside = room.place(vec3(0, 0, 0))
    local surface, normal, seen = weather.surface(fx, spot)
    local is_water = water_level(spot) > surface.y - 0.01
    local least = (0.008 + 0.012 * weather.remoteness(fx)) * (is_water and 1 or 0.45)
    local size = weather.legible(fx, room, surface, is_water and RIPPLE_SIZE or CROWN_SIZE, least) * random(0.6, 1.2)
    local pos = surface + normal * (size * (is_water and CLEARANCE / 4 or CLEARANCE))
    local alpha = inside * seen
    local spent = is_water and p.t or math.min(p.t / CROWN_LIFE, 1)
    quad {
      pos = pos,
      size = size * mix(0.15, 1, math.sqrt(spent)),
      facing = normal,
      texture = texture "ring.png",
      color = fx.params.tint,
      alpha = alpha * 0.5 * (1 - spent),
    }

    local heading, reach = random(0, TAU), math.max(SCATTER, size * 0.55)
    for side = 0, 1 do
      local angle = heading + side * 2.5
      local hop = HOP * random(0.5, 1.3) * 4 * p.t * (1 - p.t)
      quad {
        pos = pos + vec3(math.cos(angle), 0, math.sin(angle)) * (reach * p.t) + vec3(0, hop, 0),
        size = weather.legible(fx, room, pos, 0.018, 0.003),
        texture = texture "dot.png",
        color = fx.params.tint,
        alpha = alpha * 0.5 * (1 - p.t ^ 2),
      }
    end
  end)
end

eaves.drip(rain)

local motion = {
  count = DROPS,
  speed = 12,
  current_speed = function(fx)
    return fx.params.speed
  end,
}

falling.emitters(rain, motion, function(drop, fx)
  local weight = random()
  local streak = fx.params.length * mix(0.7, 1.3, weight) * (1 + 0.6 * weather.remoteness(fx)) * drop.room.scale
  local tail = drop.pos - normalize(weather.apparent(fx, drop.velocity)) * streak
  local seen = weather.in_the_open(drop.pos, tail) * weather.clear_lens(fx, drop.pos, 2.2)
  line {
    from = drop.pos,
    to = tail,
    width = weather.legible(fx, drop.room, drop.pos, DROP_WIDTH, 0.0017),
    color = fx.params.tint,
    alpha = drop.alpha * seen * mix(0.2, 0.65, weight ^ 2),
    alpha_to = 0,
  }
end)

return rain
