local ambience = require "lib/std/ambience"
local falling = require "lib/std/falling"
local weather = require "lib/std/weather"

local sakura = effect {
  about = "Cherry petals that tumble on the breeze and lie where they land",
  params = {
    size = { default = 0.11, min = 0.02, max = 0.5, about = "How long a petal is, in metres" },
    tint = { default = "#ffb3cb", about = "The colour of the deepest petals; the others are paler" },
  },
  tick = 0.1,
  catch_up = 0,
}

local PETALS = texture("petals.png", { columns = 2, rows = 2 })
local SPIN = 4 -- radians a second

function sakura.update(fx)
  weather.muffle(fx)
  ambience.wind(fx)
end

falling.emitters(sakura, { count = 4200, speed = 0.9, sway = 0.45, rest = 7 }, function(petal, fx)
  local facing, up, shading = falling.tumble(petal, SPIN)
  local least = 0.005 + 0.011 * weather.remoteness(fx)
  local color = mix(fx.params.tint, vec3(1, 1, 1), random(0, 0.7))
  quad {
    pos = petal.pos,
    size = weather.legible(fx, petal.room, petal.pos, fx.params.size, least) * random(0.75, 1.2),
    facing = facing,
    up = up,
    texture = PETALS,
    frame = random(0, 4),
    -- Light shines through a petal, so its shade is a deeper pink, not a grey.
    color = color * mix(fx.params.tint, vec3(1, 1, 1), shading ^ 3),
    alpha = petal.alpha,
  }
end)

return sakura
