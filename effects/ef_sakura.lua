local ro = require "lib/ro"

local sakura = effect {
  about = "Ragnarok Online's cherry petals (effect 163), which sway down about the player",
  tick = ro.TICK,
  catch_up = ro.CATCH_UP,
}

ro.shower(sakura, {
  name = "petals",
  count = 150,
  speeds = { 0.2, 0.3 }, -- units a tick
  sway = { east = 0.24, north = 0.3 }, -- units a tick
  size = 2, -- units
  texture = texture("petals.png", { columns = 2, rows = 2 }),
  colors = { "#ffe3ec", "#ffb3cb" },
})

return sakura
