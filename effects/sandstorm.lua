local ambience = require "lib/std/ambience"
local weather = require "lib/std/weather"

local sandstorm = effect {
  about = "Billows of dust and stinging grains that race along the ground",
  params = {
    speed = { default = 8, min = 0, max = 30, about = "How much faster than the wind it moves, in metres a second" },
    tint = { default = "#e3bd85", about = "The colour of the sand" },
  },
  tick = 0.1,
  catch_up = 0,
}

local TAU = 2 * math.pi
local WISPS = texture("wisps.png", { columns = 2, rows = 2 })
local PREVAILING = vec3(0.3, 0, 0.08) -- metres a second: sets its direction when there is no wind
local BILLOWS, BILLOW_LIFE = 150, 4 -- how many; seconds
local GRAINS, GRAIN_LIFE = 9000, 1.2
local EXPOSURE = 1 / 45 -- seconds of travel that a grain's streak shows

function sandstorm.update(fx)
  fx:signal("dust", math.min(0.85 * math.sqrt(fx.intensity), 1))
  fx:signal("haze", math.min(0.5 * math.sqrt(fx.intensity), 0.9))
  weather.muffle(fx)
  ambience.wind(fx, length(fx.wind) + fx.params.speed)
end

-- Returns how far the storm has carried a particle, and its velocity.
local function blow(p, fx, pace)
  local gale = normalize(p.drift + PREVAILING * p.age) * fx.params.speed
  return (p.drift + gale * p.age) * pace, (fx.wind + gale) * pace
end

sandstorm:emitter("billows", { rate = BILLOWS / BILLOW_LIFE, life = BILLOW_LIFE, prewarm = true }, function(p, fx)
  local room = weather.ground(fx, weather.BOXES[1])
  local spot, alpha = room.place((blow(p, fx, random(0.5, 0.9))))
  -- A view from above looks through few billows, so each must be more opaque.
  local density = mix(0.65, 1, fx.camera.forward.y ^ 2)
  weather.sheet(fx, room, {
    pos = spot,
    size = vec2(2, 1) * (random(5, 10) * mix(0.8, 1.25, p.t)),
    rise = random(0.15, 0.6),
    rotation = random(-0.2, 0.2) + random(-0.06, 0.06) * p.age,
    texture = WISPS,
    frame = random(0, 4),
    color = fx.params.tint * random(0.55, 1.15),
    alpha = density * alpha * math.sin(math.pi * p.t),
    fog = false, -- they are the haze's own shape, and would be lost in it
  })
end)

for _, box in ipairs(weather.BOXES) do
  local options = { rate = GRAINS * box.share / GRAIN_LIFE, life = GRAIN_LIFE, prewarm = true }
  sandstorm:emitter(box.name, options, function(p, fx)
    local travel, velocity = blow(p, fx, random(0.7, 1.3))
    local rate, reach = random(2, 6), random(0.05, 0.35)
    local phase = random(0, TAU) + rate * p.age
    local room = weather.air(fx, box)
    -- Most grains skim the ground.
    local height = box.height * 0.85 * random() ^ 2 + reach * (1 + math.sin(phase))
    local pos, alpha = room.place(travel, height)
    local heading = (velocity + vec3(0, reach * rate * math.cos(phase), 0)) * room.scale
    local tail = pos - weather.apparent(fx, heading) * (EXPOSURE * (1 + weather.remoteness(fx)))
    local seen = weather.in_the_open(pos, tail) * weather.clear_lens(fx, pos, 1.5)
    line {
      from = pos,
      to = tail,
      width = weather.legible(fx, room, pos, 0.008, 0.0018),
      color = fx.params.tint * random(0.5, 1.25),
      alpha = 0.8 * alpha * math.sin(math.pi * p.t) * seen,
      alpha_to = 0,
    }
  end)
end

return sandstorm
