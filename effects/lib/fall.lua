-- Things that fall all about the camera, ride the wind, keep out from under roofs and settle.
--
--   local fall = require "lib/fall"
--   local confetti = effect { about = "Scraps of coloured paper" }
--   fall.emitters(confetti, { count = 4000, speed = 1, sway = 0.4, rest = 5 }, function(scrap)
--     local facing, up = fall.tumble(scrap, 6)
--     local color = vec3(random(), random(), random())
--     quad { pos = scrap.pos, size = 0.1, facing = facing, up = up, color = color, alpha = scrap.alpha }
--   end)
--   return confetti

local surround = require "lib/surround"

local fall = {}

---@class fall.Motion
---@field count number how many are in the air at intensity 1
---@field speed number metres a second, on average
---@field current_speed? fun(fx: table): number replaces `speed` while playing, to follow a param
---@field sway? number metres to either side
---@field rest? number seconds that each lies where it lands

---@class fall.Thing
---@field pos any
---@field alpha number
---@field velocity any metres a second, sway aside; zero once it has landed
---@field to_go number seconds of motion left, easing to 0 as it lands
---@field landed number 0 or 1
---@field rested number seconds since it landed
---@field box surround.Box

local TAU = 2 * math.pi
local UP = vec3(0, 1, 0)
local FADE = 0.15 -- the part of a fall spent fading in
local BRAKE = 0.6 -- seconds in which a swaying thing slows to a halt
local CLEARANCE = 0.03 -- metres between a resting thing and the surface
local ROOF = 0.3 -- metres below `cover` at which a thing is indoors

local function sway(reach, time)
  local rate, phase = random(0.9, 2.2, "sway rate"), random(0, TAU, "sway phase")
  local across = math.sin(time * rate + phase)
  local along = math.sin(time * rate * 0.71 + phase * 5)
  return vec3(across, 0, along) * (reach * random(0.5, 1.3, "sway reach"))
end

-- A camera high above the ground still needs weather, so the fall repeats upwards every `period`
-- metres. Returns how far to lift a thing that is `depth` metres below the camera's level.
local function lift(depth, period, to_land)
  local floors = depth / period - 0.6
  local lifts = math.max(math.ceil(floors), 0)
  local level = lifts - floors
  local leaving = smoothstep(0, FADE, level)
  local arriving = smoothstep(1, 1 - FADE, level) * smoothstep(0, FADE, to_land)
  return lifts * period, leaving * when(above(lifts, 0), arriving, 1)
end

---@return fall.Thing
local function follow(p, fx, motion, box)
  local flight, reach = box.height / motion.speed, motion.sway or 0
  local speed = (motion.current_speed and motion.current_speed(fx) or motion.speed) * random(0.8, 1.2, "speed")
  local grip = random(0.88, 1.12, "grip")
  local left, rested = math.max(flight - p.age, 0), math.max(p.age - flight, 0)
  local landed = above(rested, 0)

  -- Sideways motion runs on a clock that stops at the landing, so nothing skates.
  local brake = reach > 0 and math.min(BRAKE, flight) or 0.001
  local halt = flight - brake / 2
  local clock = flight - left - math.max(brake - left, 0) ^ 2 / (2 * brake)
  local travel = p.drift_at(clock) * grip + sway(reach, clock)
  local spot, alpha = surround.place(fx, box, travel)

  local base = ground(spot)
  if motion.rest then
    -- To land on a roof it must start that much higher. The wind of its first moments tells where it is bound.
    local early = clamp(p.age, 0.01, flight * FADE / 2)
    local goal = spot - travel + p.drift_at(early) * (halt * grip / early) + sway(reach, halt)
    base = base + cover(goal) - ground(goal)
  end

  local y, surface = base + speed * left, cover(spot)
  local lifted, aloft = lift(spot.y - y, speed * flight * (1 - FADE), left / flight)
  y = y + lifted * (1 - landed)
  local outdoors = above(y, surface - ROOF)
  -- If a gust has carried it past its roof, it drops the rest of the way.
  local pos = vec3(spot.x, math.max(y - speed * rested, surface + CLEARANCE), spot.z)

  local rest = motion.rest or 1
  local present = math.max(aloft, smoothstep(0, 0.2, rested / rest))
  local lifetime = smoothstep(0, FADE, p.age / flight) * smoothstep(1, 0.6, rested / rest)
  return {
    pos = pos,
    alpha = alpha * present * lifetime * outdoors * surround.clear_lens(fx, pos, 1.6),
    velocity = (fx.wind * vec3(grip, 0, grip) - UP * speed) * (1 - landed),
    to_go = halt - clock,
    landed = landed,
    rested = rested,
    box = box,
  }
end

---Adds the emitters `far`, `middle` and `near`. `draw` is their particle function, told where the thing is.
---@param effect table
---@param motion fall.Motion
---@param draw fun(thing: fall.Thing, fx: table, p: table)
function fall.emitters(effect, motion, draw)
  for _, box in ipairs(surround.BOXES) do
    local flight = box.height / motion.speed
    local options = { rate = motion.count * box.share / flight, life = flight + (motion.rest or 0), prewarm = true }
    effect:emitter(box.name, options, function(p, fx)
      draw(follow(p, fx, motion, box), fx, p)
    end)
  end
end

---Turns a flat thing over and over, so that it comes to lie almost level just as it lands.
---@param thing fall.Thing
---@param spin number radians a second, on average
---@return any facing for `quad`
---@return any up for `quad`
---@return number light less than 1 while it stands on edge, to multiply its colour by
function fall.tumble(thing, spin)
  local heading = random(0, TAU, "heading") + thing.to_go * spin * random(-0.4, 0.4, "veer")
  local roll = random(-0.35, 0.35, "tilt") + thing.to_go * spin * random(0.5, 1.5, "spin")
  local axis = vec3(math.cos(heading), 0, math.sin(heading))
  local facing = rotate(UP, axis, roll)
  local up = rotate(axis, facing, random(0, TAU, "twist"))
  return facing, up, mix(0.78, 1, math.abs(facing.y))
end

return fall
