local sparks = effect { about = "The benchmark's scene: 10,000 small quads for each unit of intensity" }

local SCREEN = vec2(1280, 720) -- pixels

sparks:emitter("sparks", { rate = 5000, life = 2, prewarm = true }, function(p)
  local start = vec2(random(0, SCREEN.x), random(0, SCREEN.y))
  local velocity = vec2(random(-40, 40), random(-40, 40))
  quad {
    space = "screen",
    pos = start + velocity * p.age,
    size = 4,
    rotation = random(-3, 3) * p.age,
    texture = texture "dot.png",
    alpha = curve(p.t, { 0, 0 }, { 0.5, 1 }, { 1, 0 }),
  }
end)

return sparks
