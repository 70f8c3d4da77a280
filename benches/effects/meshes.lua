local models = require "lib/std/models"

local meshes = effect { about = "10,000 tumbling rocks for each unit of intensity" }

local ROCK = models.rock { seed = 1 }

meshes:emitter("rocks", { rate = 5000, life = 2, prewarm = true }, function(p)
  local turn = random(-3, 3) * p.age
  mesh {
    model = ROCK,
    pos = random(vec3(-8, 0, -20), vec3(8, 5, 0)) + random(vec3(-1, -1, -1), vec3(1, 1, 1)) * p.age,
    size = 0.05,
    forward = vec3(math.sin(turn), 0, math.cos(turn)),
  }
end)

return meshes
