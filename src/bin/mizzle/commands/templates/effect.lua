local flakes = effect {
  about = "Flakes that drift down all around the camera",
  params = {
    size = { default = 0.09, min = 0.02, max = 0.4, about = "How wide a flake is, in metres" },
    tint = { default = "#ffd9a0" },
  },
}

local BOX = vec3(30, 0, 30) -- metres
local HEIGHT = 9 -- metres

-- This runs once. `p.age` and `random` stand for every flake's own values.
flakes:emitter("flakes", { rate = 500, life = 8, prewarm = true }, function(p, fx)
  local start = vec3(random(0, BOX.x), p.origin.y + HEIGHT, random(0, BOX.z))
  local fall = vec3(0, -HEIGHT * p.t, 0)
  local sway = vec3(math.sin(p.age * 1.5 + random(0, 6.28)), 0, 0) * 0.3
  local pos = wrap(start + fall + sway + p.drift, fx.camera.focus, BOX)
  if pos.y <= cover(pos) then
    return -- it is under a roof, or in the ground
  end
  quad {
    pos = pos,
    size = fx.params.size * random(0.6, 1.4),
    texture = texture "dot.png",
    color = fx.params.tint,
    alpha = smoothstep(0, 0.1, p.t) * smoothstep(1, 0.9, p.t),
  }
end)

return flakes
