local ambience = require "lib/std/ambience"
local falling = require "lib/std/falling"
local weather = require "lib/std/weather"

local leaves = effect {
  about = "Autumn leaves that tumble down and lie where they land",
  params = {
    size = { default = 0.23, min = 0.05, max = 0.8, about = "How long a leaf is, in metres" },
    light = { default = "#ffc93c", about = "The colour of the lightest leaves" },
    dark = { default = "#c8361c", about = "The colour of the darkest leaves" },
  },
  tick = 0.1,
  catch_up = 0,
}

local LEAVES = texture("leaves.png", { columns = 2, rows = 2 })
local SPIN = 3 -- radians a second

function leaves.update(fx)
  weather.muffle(fx)
  ambience.wind(fx)
end

falling.emitters(leaves, { count = 1700, speed = 1.2, sway = 0.6, rest = 10 }, function(leaf, fx)
  local facing, up, shading = falling.tumble(leaf, SPIN)
  local least = 0.007 + 0.02 * weather.remoteness(fx)
  quad {
    pos = leaf.pos,
    size = weather.legible(fx, leaf.room, leaf.pos, fx.params.size, least) * random(0.7, 1.2),
    facing = facing,
    up = up,
    texture = LEAVES,
    frame = random(0, 4),
    color = mix(fx.params.light, fx.params.dark, random()) * (shading * random(0.85, 1)),
    alpha = leaf.alpha,
  }
end)

return leaves
