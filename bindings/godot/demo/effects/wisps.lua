local wisps = effect {
  about = "Pale lights that circle over a pond. Edit it while the game runs",
  radius = 4,
  params = { reach = { default = 1.6, min = 0, max = 3 } },
}

wisps:emitter("wisps", { rate = 3, life = 4, prewarm = true }, function(p, fx)
  local angle = random(0, 2 * math.pi) + random(0.3, 0.8) * p.age
  local around = vec3(math.cos(angle), 0, math.sin(angle)) * fx.params.reach
  quad {
    pos = p.origin + around + vec3(0, 0.2 + 0.3 * p.age, 0),
    size = 0.25,
    color = "#8fe0ff",
    alpha = math.sin(math.pi * p.t),
    texture = texture "glow.png",
    blend = "add",
  }
end)

return wisps
