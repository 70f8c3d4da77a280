local on_shape = effect {}

on_shape:emitter("square", { burst = 1, life = 1000 }, function(_, fx)
  quad { pos = (point_on(fx.shape)), size = 4, color = "#ff0000", lit = false }
end)

return on_shape
