-- The sounds of weather, which are duller and quieter while the player is under a roof. Call these in `update`.
--
--   local ambience = require "lib/std/ambience"
--   local sleet = effect { about = "The sound of sleet on the wind", tick = 0.1, catch_up = 0 }
--   function sleet.update(fx)
--     ambience.loop(fx, "hail.ogg", 0.4 * fx.intensity)
--     ambience.wind(fx)
--   end
--   return sleet
--
-- Each instance plays its own loops, so only one layer of a weather should call `ambience.wind`. In the bundled
-- weathers it is the layer that falls or blows, and never the fog or the thunder.
--
-- The module keeps `loops`, `ringing` and `sheltered` in `fx.state`.

local weather = require "lib/std/weather"

local ambience = {}

local INDOORS = 0.45 -- the part of its volume that a sound keeps under a roof
local LIGHT_RAIN, HEAVY_RAIN = 0.7, 2 -- the intensities between which one loop gives way to the other
local CALM, GALE = 1, 14 -- metres a second: the wind is silent at the first, and at its loudest at the second
local RINGING = 12 -- seconds: longer than any bundled sound that is not a loop

---@type mizzle.SoundOptions
local change = {} -- reused, so that a steady weather makes no garbage

---@param volume number in the open
---@param shelter number 0..1
---@return mizzle.SoundOptions
local function muffled(volume, shelter)
  return { volume = volume * mix(1, INDOORS, shelter), muffle = shelter }
end

---Keeps a loop playing all around the player. The first call starts it, and a skip always runs the last tick.
---@param fx mizzle.Fx
---@param path string
---@param volume number in the open
---@param pitch? number
function ambience.loop(fx, path, volume, pitch)
  fx.state.loops = fx.state.loops or {}
  local loops, shelter = fx.state.loops, weather.sheltered(fx)
  if loops[path] then
    change.volume, change.muffle, change.pitch = volume * mix(1, INDOORS, shelter), shelter, pitch
    fx:set(loops[path], change)
  elseif volume > 0 then
    local options = muffled(volume, shelter)
    options.pitch, options.loop = pitch, true
    loops[path] = fx:sound(path, options)
  end
end

---Plays rain, from a patter to a downpour as the intensity rises.
---@param fx mizzle.Fx
function ambience.rain(fx)
  local volume, heavy = 0.7 * math.sqrt(math.min(fx.intensity, 3)), smoothstep(LIGHT_RAIN, HEAVY_RAIN, fx.intensity)
  -- The loops are unrelated noise, so it is their powers that add up.
  ambience.loop(fx, "rain_light.ogg", volume * math.sqrt(1 - heavy))
  ambience.loop(fx, "rain_heavy.ogg", volume * math.sqrt(heavy))
end

---Plays the wind, which is louder and higher in a gust.
---@param fx mizzle.Fx
---@param speed? number metres a second (default: that of `fx.wind`)
function ambience.wind(fx, speed)
  local force = clamp(((speed or length(fx.wind)) - CALM) / (GALE - CALM), 0, 1)
  ambience.loop(fx, "wind.ogg", force * math.sqrt(math.min(fx.intensity, 1)), mix(0.8, 1.2, force))
end

---@class ambience.Distant
---@field pos mizzle.Vec
---@field delay number seconds until it reaches the player
---@field volume number as the player hears it in the open, however far away it is
---@field pitch? number

---Plays a far sound once. Call `ambience.muffle` too, since the player may go in or out before it is over.
---@param fx mizzle.Fx
---@param path string
---@param sound ambience.Distant
function ambience.distant(fx, path, sound)
  local options = muffled(sound.volume, weather.sheltered(fx))
  options.pos, options.delay, options.pitch = sound.pos, sound.delay, sound.pitch
  options.range = length(sound.pos - fx.origin)
  local ringing = { { id = fx:sound(path, options), volume = sound.volume, ends = fx.time + sound.delay + RINGING } }
  for _, earlier in ipairs(fx.state.ringing or {}) do
    if earlier.ends > fx.time then
      ringing[#ringing + 1] = earlier
    end
  end
  fx.state.ringing, fx.state.sheltered = ringing, nil
end

---Does what `weather.muffle` does, and muffles the sounds of `ambience.distant` to match.
---@param fx mizzle.Fx
function ambience.muffle(fx)
  local shelter = weather.sheltered(fx)
  fx:signal("shelter", shelter)
  if fx.state.ringing and shelter ~= fx.state.sheltered then
    for _, sound in ipairs(fx.state.ringing) do
      fx:set(sound.id, muffled(sound.volume, shelter))
    end
    fx.state.sheltered = shelter
  end
end

return ambience
