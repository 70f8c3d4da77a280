-- Ragnarok Online's clock, units and axes, so that its effects can be written with the original numbers.

local options = require "lib/std/options"
local weather = require "lib/std/weather"

local ro = {}

ro.TICK = 0.016 -- seconds
ro.CATCH_UP = 10 -- seconds: longer than any drop or flake lives
ro.UNIT = 1 / 5 -- metres: five units make a map cell, which is taken as a metre
ro.PIXELS_PER_UNIT = 7 -- of a sprite

local SLACK = 0.001 -- ticks: more than rounding loses, so that exactly 40 is never "more than 40"
local LEVEL = vec3(1, 0, 1)
local BESIDE = 10 -- metres from the player within which a camera counts as the player's own
local HEAD = 2.5 -- metres: a focus that is higher than this is in the air, on the way to what the camera looks at
local GLANCING = 0.35 -- the sine of the shallowest angle at which a view is taken to meet the ground

---Turns an offset in RO's units and axes into metres and ours. Flipping y alone would mirror the map.
---@param east number
---@param down number
---@param north number
---@return mizzle.Vec
function ro.offset(east, down, north)
  return vec3(east, -down, -north) * ro.UNIT
end

---@param ticks number
---@return number seconds
function ro.seconds(ticks)
  return ticks * ro.TICK
end

---@param seconds number
---@return number ticks with a fraction, so that motion is smooth at any frame rate
function ro.ticks(seconds)
  return seconds / ro.TICK
end

---Whether the effect has more than `ticks` left to run.
---@param fx mizzle.Fx
---@param ticks number
---@return boolean
function ro.outlasts(fx, ticks)
  return ro.ticks(fx.remaining) > ticks + SLACK
end

---The originals fall only about the player. A camera that looks elsewhere, as in a split screen, sees them repeated.
---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@param east number units after which they repeat
---@param north number the same
---@return mizzle.Vec pos unchanged for the player's own camera, and as high above the ground for any other
function ro.in_view(fx, pos, east, north)
  local camera = fx.camera
  local height = math.max(camera.focus.y - math.max(ground(camera.focus), fx.origin.y) - HEAD, 0)
  local watched = camera.focus + camera.forward * (camera.forward.y < -GLANCING and height / -camera.forward.y or 0)
  if length((watched - fx.origin) * LEVEL) <= BESIDE then
    return pos
  end
  local moved = wrap(pos, watched, vec3(east, 0, north) * ro.UNIT)
  return moved + vec3(0, ground(moved) - ground(pos), 0)
end

---The originals know no roofs. This hides what is under one, or under water, if the host has given either.
---@param pos mizzle.Vec
---@return number alpha
function ro.exposed(pos)
  return (indoors(pos) > 0 or pos.y < water_level(pos)) and 0 or 1
end

---@class ro.Shower
---@field name string of the emitter
---@field count number how many are in the air at intensity 1
---@field speeds number[] units a tick; each falls at one of them
---@field sway { east: number, north: number } units a tick, at the fastest
---@field size number units
---@field texture mizzle.Texture a sheet of four frames
---@field colors string[] each takes a colour between these two

local SHOWER_REACH = 150 -- units to each side of the player
local SHOWER_HEIGHT = 200 -- units
local SHOWER_ALPHA = 200 / 255
local SWAY_TURN = { math.rad(2), math.rad(3) } -- a tick
local ROCK = 0.9 -- radians to either side

-- Returns the sideways offset, in units, of a thing that sways at up to `speed`, and its swing from -1 to 1.
local function sway(speed, ticks)
  local turn = random(SWAY_TURN[1], SWAY_TURN[2])
  local swing = math.sin(random(0, 2 * math.pi) + turn * ticks)
  return swing * speed / turn, swing
end

local check_shower = options.checker("ro.shower", "name count speeds sway size colors", "texture")
local check_sway = options.checker("ro.shower", "east north", "")

---Makes `effect` a shower of petals or leaves: a fixed number, each replaced as it gets down to the player's feet.
---@param effect mizzle.Effect whose `tick` is `ro.TICK`
---@param shower ro.Shower
function ro.shower(effect, shower)
  check_shower(shower)
  check_sway(shower.sway)

  function effect.init(fx)
    fx.state.landings = {}
  end

  function effect.update(fx)
    weather.muffle(fx)
    local landings = fx.state.landings
    for slot = 1, math.floor(shower.count * fx.intensity + 0.5) do
      if fx.ticks >= (landings[slot] or 0) then
        local speed = shower.speeds[math.random(#shower.speeds)]
        -- The first in each slot starts part of the way down, or they would all arrive late and together.
        local height = landings[slot] == fx.ticks and SHOWER_HEIGHT or random(1, SHOWER_HEIGHT)
        local ticks = math.floor(height / speed + SLACK)
        landings[slot] = fx.ticks + math.max(ticks, 1)
        fx:emit(shower.name, { life = ro.seconds(ticks), height = height, speed = speed })
      end
    end
  end

  effect:emitter(shower.name, { attrs = { height = SHOWER_HEIGHT, speed = shower.speeds[1] } }, function(p, fx)
    local ticks = ro.ticks(p.age)
    local spot = p.origin + ro.offset(random(-1, 1), 0, random(-1, 1)) * SHOWER_REACH
    -- A fall lasts long enough for the player to walk out from under it.
    spot = wrap(spot, fx.origin, vec3(1, 0, 1) * (2 * SHOWER_REACH * ro.UNIT))
    spot = ro.in_view(fx, spot, 2 * SHOWER_REACH, 2 * SHOWER_REACH)
    local east, swing = sway(shower.sway.east, ticks)
    local north = sway(shower.sway.north, ticks)
    local pos = spot + ro.offset(east, p.speed * ticks - p.height, north)
    quad {
      pos = pos,
      size = shower.size * ro.UNIT,
      rotation = random(0, 2 * math.pi) + swing * ROCK,
      texture = shower.texture,
      frame = random(0, 4),
      color = mix(shower.colors[1], shower.colors[2], random()),
      alpha = SHOWER_ALPHA * ro.exposed(pos),
    }
  end)
end

return ro
