local flat = require "lib/flat"

local rain = effect {
  about = "Rain for a top-down 2D game: it slants in the wind, and its splashes stay put as the map scrolls",
  params = {
    speed = { default = 620, min = 100, max = 2000, about = "How fast drops fall, in pixels a second" },
    length = { default = 26, min = 4, max = 60, about = "How long a streak is, in pixels" },
    tint = { default = "#d2e0f2", about = "The colour of the water" },
    splashes = { default = true, about = "Whether drops leave rings and droplets where they land" },
    pixels_per_metre = flat.SCALE,
  },
  tick = 0.1,
  catch_up = 0,
}

local DROPS = 1100 -- in the air, in a square of 1000 by 1000 pixels
local NEAR_DROPS = 110 -- likewise
local FALL = 0.45 -- seconds
local SPLASH = 0.4 -- seconds
local ZOOM = 1.2 -- at the top of a fall
local RING_SIZE = vec2(19, 9) -- pixels
local HOP = 7 -- pixels
local GRIP = 1.5 -- the slant is overdrawn, since the fall is seen from above

function rain.update(fx)
  fx:signal("gloom", math.min(0.6 * math.sqrt(fx.intensity), 0.9))
  fx:signal("wetness", math.min(0.85 * math.sqrt(fx.intensity), 1))
end

local function streak(fx, head, speed, scale, look)
  local heading = normalize(flat.project(fx, fx.wind) * GRIP + vec2(0, speed))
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

local function splash(fx, pos, t, alpha)
  local size = RING_SIZE * random(0.55, 1.15)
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
    local hop = HOP * random(0.2, 1.3) * 4 * flown * (1 - flown)
    quad {
      space = "screen",
      lit = true,
      pos = pos + vec2(side * size.x * random(0.2, 0.9) * flown, -hop),
      size = random(1.2, 2),
      texture = texture "dot.png",
      color = fx.params.tint,
      alpha = alpha * 0.8 * (1 - flown ^ 2),
    }
  end
end

flat.mist(rain, { density = 26, alpha = 0.07, travel = vec2(8, 30) })

rain:emitter("drops", { rate = flat.count(DROPS) / FALL, life = FALL + SPLASH, prewarm = true }, function(p, fx)
  local weight, flown = random(), math.min(p.age, FALL)
  local speed, height = fx.params.speed * mix(0.8, 1.2, weight), 1 - flown / FALL
  local travel = flat.project(fx, p.drift_at(flown)) * GRIP - vec2(0, speed * (FALL - flown))
  local zoom, landed = mix(1, ZOOM, height), above(p.age, FALL)
  local pos, alpha = flat.place(fx, travel, zoom)
  if fx.params.splashes then
    splash(fx, pos, (p.age - flown) / SPLASH, alpha * landed * smoothstep(0.3, 0.7, weight))
  end
  streak(fx, pos, speed, mix(0.6, 1.3, weight) * zoom, {
    pixels = zoom,
    alpha = alpha * (1 - landed) * smoothstep(1, 0.7, height) * mix(0.2, 0.7, weight ^ 2),
  })
end)

rain:emitter("near", { rate = flat.count(NEAR_DROPS) / FALL, life = FALL, prewarm = true }, function(p, fx)
  local zoom = random(1.5, 2.2)
  local pos, alpha = flat.place(fx, flat.project(fx, p.drift) * GRIP + vec2(0, fx.params.speed * p.age), zoom)
  streak(fx, pos, fx.params.speed, zoom * 1.7, { pixels = zoom, alpha = alpha * 0.3 * math.sin(math.pi * p.t) })
end)

return rain
