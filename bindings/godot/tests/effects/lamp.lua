local lamp = effect {}

function lamp.draw(fx)
  light { pos = fx.origin, color = "#00ff00", radius = 6 }
end

return lamp
