local clock = effect { duration = 1, state = { given = 0 } }

function clock.init(fx)
  fx:after(0.5, function()
    fx:event("half", { pos = fx.target, count = 3 })
  end)
end

function clock.update(fx)
  fx:signal("time", fx.time)
  fx:signal("given", fx.state.given)
end

return clock
