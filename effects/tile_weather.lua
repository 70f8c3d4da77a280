local patter = require("lib/std/weather").patter

local FPS = 16
local TILE = 32 -- pixels
local FRAMES = 3 -- in each row of the sheet
local ROWS = { rain = 0, snow = 1, thunder = 0 }
local SHEET = texture("weather.bmp", { columns = FRAMES, rows = 2, key = "#000000", filter = "nearest" })
local FLASH = rgb(34, 34, 249) -- Visual Basic's colour 16327202, which is stored blue first

local weather = effect {
  about = "Mirage Source's weather: one animated tile, repeated over the whole view",
  params = {
    kind = { default = "rain", choices = { "rain", "snow", "thunder" }, about = "Thunder is rain with blue flashes" },
    chance = { default = 1 / 60, min = 0, max = 1, about = "How likely thunder is to flash, in each frame" },
  },
  tick = 1 / FPS,
  layer = 1000, -- above everything else
  catch_up = 0,
}

function weather.update(fx)
  fx.state.frame = fx.ticks % FRAMES
  fx.state.flash = fx.params.kind == "thunder" and random() < fx.params.chance
  local snows = fx.params.kind == "snow"
  fx:signal("snow", snows and 0.6 or 0)
  fx:signal("wetness", snows and 0 or 0.7)
  fx:signal("gloom", fx.params.kind == "thunder" and 0.6 or 0.3)
  fx:signal("flash", fx.state.flash and 1 or 0)
  patter(fx, snows and 0 or 0.6)
  if fx.state.flash then
    fx:event("thunder", { distance = 0, pos = fx.origin })
  end
end

function weather.draw(fx)
  fill { texture = SHEET, tile = TILE, frame = ROWS[fx.params.kind] * FRAMES + fx.state.frame }
  if fx.state.flash then
    fill { color = FLASH }
  end
end

return weather
