-- Things that fall in view of any camera, ride the wind, keep out from under roofs and settle.
--
--   local falling = require "lib/std/falling"
--   local weather = require "lib/std/weather"
--   local confetti = effect { about = "Scraps of coloured paper" }
--   falling.emitters(confetti, { count = 4000, speed = 1, sway = 0.4, rest = 5 }, function(scrap, fx)
--     local facing, up = falling.tumble(scrap, 6)
--     local size = weather.legible(fx, scrap.room, scrap.pos, 0.1, 0.008)
--     local color = vec3(random(), random(), random())
--     quad { pos = scrap.pos, size = size, facing = facing, up = up, color = color, alpha = scrap.alpha }
--   end)
--   return confetti

local descent = require "lib/std/descent"
local options = require "lib/std/options"
local weather = require "lib/std/weather"

local falling = {}

---@class falling.Motion
---@field count number how many are in the air at intensity 1
---@field speed number metres a second, on average
---@field current_speed? fun(fx: mizzle.Fx): number replaces `speed` while playing, to follow a param
---@field sway? number metres to either side
---@field rest? number seconds that each lies where it lands
---@field sinks? boolean whether it vanishes into water; by default it floats

---@class falling.Thing
---@field pos mizzle.Vec
---@field alpha number
---@field velocity mizzle.Vec metres a second; zero once it has landed
---@field to_go number seconds of motion left, easing to 0 as it lands
---@field landed number 0 or 1
---@field afloat number 1 if it has landed on water, and otherwise 0
---@field rested number seconds since it landed
---@field room weather.Room for `weather.legible`, and for its `scale`

local CEILING = 0.5 -- metres by which a sloping roof may stand above its `cover`
local LEAN = 0.4 -- metres southwards for each metre of a fall
local PROBE = 0.2 -- metres over which a surface's slope is measured
local STEEPEST = 2 -- metres of rise in a metre, beyond which a surface has an edge and not a slope
local SINKING = 0.12 -- seconds
local EDDY = vec3(0.14, 0.008, 0.14) -- metres that a floating thing wanders and bobs
local EDDY_RATE = vec3(0.5, 2.6, 0.37) -- radians a second

---@return falling.Thing
local function follow(p, fx, motion, box)
  local room, eye = weather.air(fx, box), fx.camera.pos
  local thing, level, surface = descent.follow(p, fx, motion, box.height, room)
  thing.room = room
  if motion.rest and thing.landed then
    -- Hide things that land from a box high in the air, because they would all lie in one small patch of the view.
    local aloft = (level - surface) / room.scale
    thing.alpha = thing.alpha * smoothstep(1.4 * box.height, 0.8 * box.height, aloft)
  end
  thing.afloat = 0
  if motion.rest and thing.landed and water_level(thing.pos) > surface - 2 * descent.CLEARANCE then
    thing.afloat = 1
    if motion.sinks then
      thing.alpha = thing.alpha * smoothstep(SINKING, 0, thing.rested)
    else
      thing.pos = thing.pos + EDDY * math.sin(EDDY_RATE * (thing.rested * random(-1.5, 1.5, "eddy")))
    end
  end
  -- From indoors, what is about to land on a sloping roof would show through the ceiling.
  local is_indoors = cover(eye) > eye.y
  if is_indoors and surface > math.max(eye.y, thing.pos.y - CEILING) then
    thing.alpha = 0
  end

  -- An orthographic view from straight above would show no fall at all, so there things come down aslant.
  local camera = fx.camera
  local is_flat = camera.pixel(eye + camera.forward) < camera.pixel(eye) * 1.000001
  local slant = is_flat and LEAN * smoothstep(-0.9, -1, camera.forward.y) or 0
  local lean = thing.velocity.y * slant
  thing.pos, thing.velocity = thing.pos + vec3(0, 0, lean * thing.to_go), thing.velocity - vec3(0, 0, lean)
  return thing
end

local check_motion = options.checker("falling.emitters", "count speed", "current_speed sway rest sinks")

---Adds the emitters `far`, `middle` and `near`. `draw` is their particle function, told where the thing is.
---@param effect mizzle.Effect
---@param motion falling.Motion
---@param draw fun(thing: falling.Thing, fx: mizzle.Fx, p: mizzle.Particle)
function falling.emitters(effect, motion, draw)
  check_motion(motion)
  for _, box in ipairs(weather.BOXES) do
    local flight = box.height / motion.speed
    local spawning = { rate = motion.count * box.share / flight, life = flight + (motion.rest or 0), prewarm = true }
    effect:emitter(box.name, spawning, function(p, fx)
      draw(follow(p, fx, motion, box), fx, p)
    end)
  end
end

---Turns a flat thing over and over, so that it comes to lie along the surface just as it lands.
---@param thing falling.Thing
---@param spin number radians a second, on average
---@return mizzle.Vec facing for `quad`
---@return mizzle.Vec up for `quad`
---@return number shading less than 1 while it stands on edge, to multiply its colour by
function falling.tumble(thing, spin)
  local facing, up, shading = descent.tumble(thing.to_go, spin)
  local pos, floor = thing.pos, cover(thing.pos)
  local function fall(step)
    local slope = (floor - cover(pos + step)) / PROBE
    return math.abs(slope) < STEEPEST and slope or 0
  end
  local downhill = vec3(fall(vec3(PROBE, 0, 0)), 0, fall(vec3(0, 0, PROBE)))
  return facing + downhill * (facing.y * smoothstep(0.5, 0.1, pos.y - floor)), up, shading
end

return falling
