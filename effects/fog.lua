local weather = require "lib/std/weather"

local fog = effect {
  about = "Soft sheets of fog that drift along the ground",
  params = {
    height = { default = 4, min = 1, max = 12, about = "How tall a sheet is, in metres" },
    tint = { default = "#e6ebf0", about = "The colour of the fog" },
  },
  tick = 0.1,
  catch_up = 0,
}

local WISPS = texture("wisps.png", { columns = 2, rows = 2 })
local SHEETS = 130
local LIFE = 22 -- seconds
local WIDTH = 14 -- metres
local WANDER = 0.22 -- metres a second, so that it moves even with no wind
local GRIP = 0.4 -- the fraction of the wind's speed that reaches the ground

function fog.update(fx)
  fx:signal("haze", math.min(0.55 * math.sqrt(fx.intensity), 1))
  fx:signal("gloom", math.min(0.25 * fx.intensity, 0.4))
  weather.muffle(fx)
end

fog:emitter("sheets", { rate = SHEETS / LIFE, life = LIFE, prewarm = true }, function(p, fx)
  local wander = vec3(random(-1, 1), 0, random(-1, 1)) * (WANDER * p.age)
  local room = weather.ground(fx, weather.BOXES[1])
  local spot, alpha = room.place(p.drift * (GRIP * random(0.7, 1.3)) + wander)
  weather.sheet(fx, room, {
    pos = spot,
    size = vec2(WIDTH * random(0.7, 1.3), fx.params.height * random(0.6, 1.3)) * mix(0.85, 1.15, p.t),
    rise = random(0.15, 0.35),
    rotation = random(-0.1, 0.1),
    texture = WISPS,
    frame = random(0, 4),
    color = fx.params.tint,
    alpha = 0.4 * alpha * math.sin(math.pi * p.t),
  })
end)

return fog
