local ro = require "lib/ro"

local maple = effect {
  about = "Ragnarok Online's autumn leaves (effect 333), which sink slowly about the player",
  tick = ro.TICK,
  catch_up = ro.CATCH_UP,
}

ro.shower(maple, {
  name = "leaves",
  count = 100,
  speeds = { 0.06, 0.09, 0.12, 0.15 }, -- units a tick
  sway = { east = 0.12, north = 0.15 }, -- units a tick
  size = 3, -- units
  texture = texture("leaves.png", { columns = 2, rows = 2 }),
  colors = { "#ff9d2e", "#d8341c" },
})

return maple
