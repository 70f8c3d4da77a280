local sky = effect { about = "A first sky", params = { turn = { default = 0, about = "Degrees" } }, layer = -2 }

local TABLE = texture(function(px, fx)
  return mix("#3f7fd0", "#c4def0", px.uv.y) * (0.5 + fx.hour / 48), px.uv.x
end, { size = vec2(64, 32), every = 0.1, share = "sky" })
local DOME = texture(function(px)
  return (sample(TABLE, vec2(0.5, clamp(1 - px.ray.y, 0.02, 0.98))))
end)

function sky.environment(fx)
  return { sun = vec3(-0.4, 0.5, 0.8), sunlight = "#fff0d0", ambient = "#96a4bd", fog_color = "#c4def0", fog_density = 0.0025 * (1 + fx.signals.gloom) }
end

function sky.draw()
  fill { space = "world", depth_test = true, lit = false, texture = DOME }
end

return sky
