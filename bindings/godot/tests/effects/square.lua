local square = effect {
  params = {
    tint = { default = "#ff0000" },
    size = { default = 2, min = 0, max = 4 },
    soft = { default = 0, min = 0, max = 9 },
    way = { default = "alpha", choices = { "alpha", "add", "multiply" } },
  },
}

square:emitter("square", { burst = 1, life = 1000 }, function(_, fx)
  local own = fx.params
  quad { pos = fx.origin, size = own.size, color = own.tint, soft = own.soft, blend = own.way, lit = false }
end)

return square
