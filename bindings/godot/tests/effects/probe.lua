local probe = effect {}

function probe.update(fx)
  fx:signal("depth", water_level(fx.origin) - ground(fx.origin))
end

return probe
