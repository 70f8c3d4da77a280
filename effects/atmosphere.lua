local atmosphere = effect { about = "The sky, the ground and the air, as the weather changes them", layer = -100 }

local DIM = texture(function(_, fx)
  return "#303840", fx.signals.gloom * 0.5
end)

function atmosphere.draw()
  fill { space = "world", texture = DIM }
end

return atmosphere
