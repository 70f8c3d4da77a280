local lights = effect { about = "Ten drifting lights for each unit of intensity" }

lights:emitter("lamps", { rate = 5, life = 2, prewarm = true }, function(p)
  light {
    pos = random(vec3(-8, 0, -20), vec3(8, 3, 0)) + random(vec3(-1, 0, -1), vec3(1, 0, 1)) * p.age,
    radius = 2,
    alpha = curve(p.t, { 0, 0 }, { 0.5, 1 }, { 1, 0 }),
  }
end)

return lights
