local surround = require "lib/surround"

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
local PREVAILING = vec3(0.3, 0, 0.08) -- metres a second: the way it blows in a calm
local BILLOWS, BILLOW_LIFE = 150, 4 -- how many; seconds
local GRAINS, GRAIN_LIFE = 9000, 1.2
local EXPOSURE = 1 / 45 -- seconds of travel that a grain's streak shows

function sandstorm.update(fx)
  fx:signal("dust", math.min(0.85 * math.sqrt(fx.intensity), 1))
  fx:signal("haze", math.min(0.5 * math.sqrt(fx.intensity), 0.9))
end

-- Returns how far the storm has carried a particle, and its velocity.
local function blow(p, fx, pace)
  local gale = normalize(p.drift + PREVAILING * p.age) * fx.params.speed
  return (p.drift + gale * p.age) * pace, (fx.wind + gale) * pace
end

sandstorm:emitter("billows", { rate = BILLOWS / BILLOW_LIFE, life = BILLOW_LIFE, prewarm = true }, function(p, fx)
  local spot, alpha = surround.place(fx, surround.BOXES[1], (blow(p, fx, random(0.5, 0.9))))
  local size = random(5, 10) * mix(0.8, 1.25, p.t)
  local pos = vec3(spot.x, ground(spot) + size * random(0.15, 0.6), spot.z)
  -- A view from above looks through few billows, so each must count for more.
  local density = mix(0.65, 1, fx.camera.forward.y ^ 2)
  quad {
    pos = pos,
    size = vec2(size * 2, size),
    rotation = random(-0.2, 0.2) + random(-0.06, 0.06) * p.age,
    texture = WISPS,
    frame = random(0, 4),
    color = fx.params.tint * random(0.55, 1.15),
    alpha = density * alpha * math.sin(math.pi * p.t) * surround.clear_lens(fx, pos, 6),
    soft = 2.5,
  }
end)

for _, box in ipairs(surround.BOXES) do
  local options = { rate = GRAINS * box.share / GRAIN_LIFE, life = GRAIN_LIFE, prewarm = true }
  sandstorm:emitter(box.name, options, function(p, fx)
    local travel, velocity = blow(p, fx, random(0.7, 1.3))
    local spot, alpha = surround.place(fx, box, travel)
    local rate, reach = random(2, 6), random(0.05, 0.35)
    local phase = random(0, TAU) + rate * p.age
    -- Most grains skim the ground; for a camera high above it they follow up.
    local floor = math.max(ground(spot), spot.y - box.height / 2)
    local height = box.height * 0.7 * random() ^ 2.5 + reach * (1 + math.sin(phase))
    local pos = vec3(spot.x, floor + height, spot.z)
    local heading = velocity + vec3(0, reach * rate * math.cos(phase), 0)
    local tail = pos - heading * (EXPOSURE * (1 + 2 * surround.remoteness(fx)))
    local seen = surround.in_the_open(pos, tail) * surround.clear_lens(fx, pos, 1.5)
    line {
      from = pos,
      to = tail,
      width = surround.legible(fx, pos, 0.008, 0.0018),
      color = fx.params.tint * random(0.5, 1.25),
      alpha = 0.8 * alpha * math.sin(math.pi * p.t) * seen,
      alpha_to = 0,
    }
  end)
end

return sandstorm
