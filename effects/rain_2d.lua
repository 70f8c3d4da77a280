local ambience = require "lib/std/ambience"
local overhead = require "lib/std/overhead"
local weather = require "lib/std/weather"

local rain = effect {
  about = "Rain for a top-down 2D game: it slants in the wind, and its splashes stay put as the map scrolls",
  params = {
    speed = { default = 620, min = 100, max = 2000, about = "How fast drops fall, in pixels a second" },
    length = { default = 26, min = 4, max = 60, about = "How long a streak is, in pixels" },
    tint = { default = "#d2e0f2", about = "The colour of the water" },
    splashes = { default = true, about = "Whether drops leave rings and droplets where they land" },
    pixels_per_metre = overhead.SCALE,
  },
  tick = 0.1,
  catch_up = 0,
}

local DROPS = 1100 -- in the air, in a square of 1000 by 1000 pixels
local NEAR_DROPS = 110 -- in the same area
local SPLASHES = 1200 -- a second, in the same area
local FALL = 0.45 -- seconds
local SPLASH = 0.4 -- seconds
local ZOOM = 1.2 -- a drop's magnification at the top of its fall
local RING_SIZE = vec2(19, 9) -- pixels
local HOP = 7 -- pixels
local GRIP = 1.5 -- exaggerates the slant, since the fall is seen from above

function rain.update(fx)
  fx:signal("gloom", math.min(0.6 * math.sqrt(fx.intensity), 0.9))
  fx:signal("wetness", math.min(0.85 * math.sqrt(fx.intensity), 1))
  weather.patter(fx, 0.7)
  ambience.rain(fx)
  ambience.wind(fx)
end

local function streak(fx, head, speed, scale, look)
  local heading = normalize(overhead.project(fx, fx.wind) * GRIP + vec2(0, speed))
  line {
    space = "screen",
    lit = true,
    from = head,
    to = head - heading * (fx.params.length * scale),
    pixels = look.pixels,
    color = fx.params.tint,
    alpha = look.alpha,
    alpha_to = 0,
  }
end

local function splash(fx, pos, t, alpha, scale)
  local size = RING_SIZE * (random(0.55, 1.15) * scale)
  quad {
    space = "screen",
    lit = true,
    pos = pos,
    size = size * mix(0.2, 1, math.sqrt(t)),
    texture = texture "ring.png",
    color = fx.params.tint,
    alpha = alpha * 0.6 * (1 - t),
  }
  local flown = math.min(t * 1.8, 1)
  for side = -1, 1, 2 do
    local hop = HOP * scale * random(0.2, 1.3) * 4 * flown * (1 - flown)
    quad {
      space = "screen",
      lit = true,
      pos = pos + vec2(side * size.x * random(0.2, 0.9) * flown, -hop),
      size = random(1.2, 2) * scale,
      texture = texture "dot.png",
      color = fx.params.tint,
      alpha = alpha * 0.8 * (1 - flown ^ 2),
    }
  end
end

overhead.mist(rain, { density = 26, alpha = 0.07, travel = vec2(8, 30) })

rain:emitter("splashes", { rate = overhead.count(SPLASHES), life = SPLASH, prewarm = true }, function(p, fx)
  if fx.params.splashes then
    overhead.place(fx, vec2(0, 0), 1, function(pos, alpha, scale)
      splash(fx, pos, p.t, alpha, scale)
    end)
  end
end)

rain:emitter("drops", { rate = overhead.count(DROPS) / FALL, life = FALL, prewarm = true }, function(p, fx)
  local weight = random()
  local speed, zoom = fx.params.speed * mix(0.8, 1.2, weight), mix(ZOOM, 1, p.t)
  overhead.place(fx, overhead.project(fx, p.drift) * GRIP + vec2(0, speed * p.age), zoom, function(pos, alpha, scale)
    streak(fx, pos, speed, mix(0.6, 1.3, weight) * zoom * scale, {
      pixels = zoom * scale,
      alpha = alpha * smoothstep(0, 0.3, p.t) * mix(0.2, 0.7, weight ^ 2),
    })
  end)
end)

rain:emitter("near", { rate = overhead.count(NEAR_DROPS) / FALL, life = FALL, prewarm = true }, function(p, fx)
  local zoom, travel = random(1.5, 2.2), overhead.project(fx, p.drift) * GRIP + vec2(0, fx.params.speed * p.age)
  overhead.place(fx, travel, zoom, function(pos, alpha, scale)
    local look = { pixels = zoom * scale, alpha = alpha * 0.3 * math.sin(math.pi * p.t) }
    streak(fx, pos, fx.params.speed, zoom * 1.7 * scale, look)
  end)
end)

return rain
