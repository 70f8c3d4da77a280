local ambience = require "lib/std/ambience"
local overhead = require "lib/std/overhead"
local weather = require "lib/std/weather"

local snow = effect {
  about = "Snow for a top-down 2D game: it sways on the wind, then lies on the scrolling map and melts",
  params = {
    speed = { default = 42, min = 5, max = 300, about = "How fast flakes fall, in pixels a second" },
    size = { default = 3.5, min = 1, max = 12, about = "How wide a flake on the ground is, in pixels" },
    tint = { default = "#ffffff", about = "The colour of the flakes" },
    pixels_per_metre = overhead.SCALE,
  },
  tick = 0.1,
  catch_up = 0,
}

local TAU = 2 * math.pi
local CRYSTALS = texture("crystals.png", { columns = 2, rows = 2 })
local FLAKES = 1500 -- in the air, in a square of 1000 by 1000 pixels
local NEAR_FLAKES = 130 -- in the same area
local FALL = 5 -- seconds
local MELT = 2.5 -- seconds
local BRAKE = 0.5 -- seconds in which a flake slows to a halt
local SWAY = 11 -- pixels to either side
local ZOOM = 1.45 -- a flake's magnification at the top of its fall
local EXPOSURE = 1 / 35 -- seconds of travel that a flake is smeared over

function snow.update(fx)
  fx:signal("snow", math.min(0.8 * math.sqrt(fx.intensity), 1))
  fx:signal("gloom", math.min(0.4 * math.sqrt(fx.intensity), 0.6))
  fx:signal("haze", math.min(0.2 * fx.intensity, 0.7))
  weather.muffle(fx)
  ambience.wind(fx)
end

-- How far a flake has come after `time` seconds in the air, and how fast it is going, ignoring its sway.
local function fly(p, fx, time)
  local sink, grip = vec2(0, fx.params.speed * random(0.7, 1.3)), random(0.8, 1.2)
  local phase = random(0, TAU) + time * random(0.9, 2.1)
  local sway = vec2(math.sin(phase), 0.3 * math.cos(phase * 1.7)) * (SWAY * random(0.4, 1.3))
  local travel = overhead.project(fx, p.drift_at(time)) * grip + sink * time + sway
  return travel, overhead.project(fx, fx.wind) * grip + sink
end

overhead.mist(snow, { density = 26, alpha = 0.09, travel = vec2(6, 12) })

snow:emitter("flakes", { rate = overhead.count(FLAKES) / FALL, life = FALL + MELT, prewarm = true }, function(p, fx)
  -- A flake's motion uses a clock that eases to a stop as it lands, so it does not slide along the ground.
  local left = math.max(FALL - p.age, 0)
  local pace = math.min(left / BRAKE, 1)
  local to_go = left - BRAKE * pace * (1 - pace / 2)
  local travel, velocity = fly(p, fx, FALL - BRAKE / 2 - to_go)
  local zoom, melted = mix(1, ZOOM, to_go / FALL), math.max(p.age - FALL, 0) / MELT
  local size = fx.params.size * mix(0.6, 1.5, random() ^ 2) * zoom * mix(1, 0.5, melted)
  local smear = math.max(size, length(velocity) * pace * zoom * EXPOSURE)
  local shown = random(0.7, 1) * smoothstep(0, 0.8, p.age) * smoothstep(1, 0.4, melted)
  overhead.place(fx, travel, zoom, function(pos, alpha, scale, is_on_water)
    quad {
      space = "screen",
      lit = true,
      pos = pos,
      size = vec2(size * math.sqrt(size / smear), smear) * scale,
      up = velocity,
      texture = texture "dot.png",
      color = fx.params.tint,
      alpha = alpha * shown * (is_on_water and smoothstep(0.05, 0, melted) or 1),
    }
  end)
end)

snow:emitter("near", { rate = overhead.count(NEAR_FLAKES) / FALL, life = FALL, prewarm = true }, function(p, fx)
  local nearness = random()
  local zoom, travel = mix(1.6, 2.6, nearness), fly(p, fx, p.age)
  overhead.place(fx, travel, zoom, function(pos, alpha, scale)
    quad {
      space = "screen",
      lit = true,
      pos = pos,
      size = fx.params.size * zoom * mix(1.9, 2.6, nearness) * scale,
      rotation = random(0, TAU) + p.age * random(-1.2, 1.2),
      texture = CRYSTALS,
      -- The last frame is out of focus.
      frame = nearness > 0.6 and 3 or random(0, 3),
      color = fx.params.tint,
      alpha = alpha * 0.9 * smoothstep(0, 0.2, p.t) * smoothstep(1, 0.8, p.t),
    }
  end)
end)

return snow
