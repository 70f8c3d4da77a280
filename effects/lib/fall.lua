-- Things that fall all about the camera, ride the wind, keep out from under roofs and settle.
-- `lib/std/falling` does the same for any camera.
--
--   local fall = require "lib/fall"
--   local confetti = effect { about = "Scraps of coloured paper" }
--   fall.emitters(confetti, { count = 4000, speed = 1, sway = 0.4, rest = 5 }, function(scrap)
--     local facing, up = fall.tumble(scrap, 6)
--     local color = vec3(random(), random(), random())
--     quad { pos = scrap.pos, size = 0.1, facing = facing, up = up, color = color, alpha = scrap.alpha }
--   end)
--   return confetti

local descent = require "lib/std/descent"
local surround = require "lib/surround"

local fall = {}

---@class fall.Motion
---@field count number how many are in the air at intensity 1
---@field speed number metres a second, on average
---@field current_speed? fun(fx: mizzle.Fx): number replaces `speed` while playing, to follow a param
---@field sway? number metres to either side
---@field rest? number seconds that each lies where it lands

---@class fall.Thing
---@field pos mizzle.Vec
---@field alpha number
---@field velocity mizzle.Vec metres a second; zero once it has landed
---@field to_go number seconds of motion left, easing to 0 as it lands
---@field landed number 0 or 1
---@field rested number seconds since it landed
---@field box surround.Box

---Adds the emitters `far`, `middle` and `near`. `draw` is their particle function, told where the thing is.
---@param effect mizzle.Effect
---@param motion fall.Motion
---@param draw fun(thing: fall.Thing, fx: mizzle.Fx, p: mizzle.Particle)
function fall.emitters(effect, motion, draw)
  for _, box in ipairs(surround.BOXES) do
    local flight = box.height / motion.speed
    local options = { rate = motion.count * box.share / flight, life = flight + (motion.rest or 0), prewarm = true }
    effect:emitter(box.name, options, function(p, fx)
      local function place(travel)
        return surround.place(fx, box, travel)
      end
      local thing = descent.follow(p, fx, motion, box.height, { scale = 1, place = place })
      thing.box = box
      draw(thing, fx, p)
    end)
  end
end

---Turns a flat thing over and over, so that it comes to lie almost level just as it lands.
---@param thing fall.Thing
---@param spin number radians a second, on average
---@return mizzle.Vec facing for `quad`
---@return mizzle.Vec up for `quad`
---@return number light less than 1 while it stands on edge, to multiply its colour by
function fall.tumble(thing, spin)
  return descent.tumble(thing.to_go, spin)
end

return fall
