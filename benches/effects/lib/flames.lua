---@param torch mizzle.Effect
---@return mizzle.Effect
return function(torch)
  torch:emitter("flames", { rate = 8, life = 2, prewarm = true }, function(p)
    quad {
      pos = p.origin + vec3(random(-0.1, 0.1), random(0.3, 0.6), random(-0.1, 0.1)) * p.age,
      size = 0.04,
      rotation = random(-3, 3) * p.age,
      texture = texture "dot.png",
      alpha = curve(p.t, { 0, 0 }, { 0.5, 1 }, { 1, 0 }),
    }
  end)
  return torch
end
