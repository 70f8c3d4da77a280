local falling = effect { about = "The benchmark's sparks, with gravity and drag as state" }

local SCREEN = vec2(1280, 720) -- pixels
local GRAVITY = vec2(0, 30) -- pixels a second squared
local DRAG = 0.5 -- a second

falling:emitter("sparks", {
  rate = 5000,
  life = 2,
  prewarm = true,
  init = function(p)
    p.state.pos = vec2(random(0, SCREEN.x), random(0, SCREEN.y))
    p.state.velocity = vec2(random(-40, 40), random(-40, 40))
  end,
  update = function(p, _, dt)
    local spark = p.state
    spark.velocity = (spark.velocity + GRAVITY * dt) / (1 + DRAG * dt)
    spark.pos = spark.pos + spark.velocity * dt
  end,
}, function(p)
  quad {
    space = "screen",
    pos = p.state.pos,
    size = 4,
    rotation = random(-3, 3) * p.age,
    texture = texture "dot.png",
    alpha = curve(p.t, { 0, 0 }, { 0.5, 1 }, { 1, 0 }),
  }
end)

return falling
