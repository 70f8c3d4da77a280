local textured = effect {}

function textured.draw(fx)
  quad { pos = fx.origin, size = 2, texture = texture "green.png", lit = false }
end

return textured
