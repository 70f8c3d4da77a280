-- The path of one thing from the sky to where it lies. It is a part of `lib/std/falling`: use it through that.

local weather = require "lib/std/weather"

local descent = {}

descent.CLEARANCE = 0.03 -- metres between a resting thing and the surface

local TAU = 2 * math.pi
local UP = vec3(0, 1, 0)
local FADE = 0.15 -- the part of a fall spent fading in
local AIM = 0.03 -- the part of a fall spent invisible, sampling the wind to predict where it will land
local BRAKE = 0.6 -- seconds in which a swaying thing slows to a halt
local ROOF = 0.2 -- metres below `cover` at which a thing is indoors
local GLANCE = 0.12 -- seconds between a swaying thing's checks for a roof

-- Returns the offset and its velocity.
local function sway(reach, time)
  local rate, phase = random(0.9, 2.2, "sway rate") * vec3(1, 0, 0.71), random(0, TAU, "sway phase") * vec3(1, 0, 5)
  local angle, size = rate * time + phase, reach * random(0.5, 1.3, "sway reach")
  return math.sin(angle) * size, math.cos(angle) * rate * size
end

-- A camera high above the ground still needs weather, so the fall repeats upwards every `period`
-- metres. Returns how far to lift a thing that is `depth` metres below the camera's level, and its alpha.
local function lift(depth, period, to_land)
  local floors = depth / period - 0.6
  local lifts = math.max(math.ceil(floors), 0)
  local level = lifts - floors
  local leaving = smoothstep(0, FADE, level)
  local arriving = smoothstep(1, 1 - FADE, level) * smoothstep(0, FADE, to_land)
  return lifts * period, leaving * (lifts > 0 and arriving or 1)
end

-- Roofs have sharp edges, at which a slow thing would blink. Looking along its path at fixed
-- moments lets it fade out before it goes under, and in again once it is through.
local function clear_of_eaves(pos, velocity, age)
  local between = fract(age / GLANCE)
  local function open(glance)
    return smoothstep(3 * ROOF, ROOF, cover(pos + velocity * ((glance - between) * GLANCE)) - pos.y)
  end
  return open(0) * open(1) * mix(open(-1), open(2), between)
end

---@param p mizzle.Particle
---@param fx mizzle.Fx
---@param motion falling.Motion
---@param height number metres that it falls
---@param room weather.Room
---@return table thing a `falling.Thing`, without its `room` and `afloat`
---@return number level the height about which the view wants it
---@return number surface the height at which it would lie
function descent.follow(p, fx, motion, height, room)
  local flight, reach, scale = height / motion.speed, motion.sway or 0, room.scale
  local mean_speed = motion.current_speed and motion.current_speed(fx) or motion.speed
  local speed, grip = mean_speed * random(0.8, 1.2, "speed") * scale, random(0.88, 1.12, "grip")
  local left, rested = math.max(flight - p.age, 0), math.max(p.age - flight, 0)
  local landed = above(rested, 0)

  -- Sideways motion uses a clock that stops at the landing, so nothing slides along the ground.
  local brake = reach > 0 and math.min(BRAKE, flight) or 0.001
  local halt, pace = flight - brake / 2, math.min(left / brake, 1)
  local clock = flight - left - brake / 2 * (1 - pace) ^ 2
  local swing, swing_velocity = sway(reach, clock)
  local spot, alpha = room.place(p.drift_at(clock) * grip + swing)
  local glide = (fx.wind * vec3(grip, 0, grip) + swing_velocity) * (pace * scale)

  -- The fall's height is measured from the roof or ground where the initial wind would land it. Gusts move the
  -- landing point, and the ground height there is blended in only near the end, so that cliffs do not jolt it.
  local early = clamp(p.age, 0.001, flight * AIM)
  local first_wind = p.drift_at(early) / early
  local goal = spot + first_wind * ((halt - clock) * grip * scale) - swing * scale + sway(reach, halt) * scale
  local aim = goal + (first_wind * clock - p.drift_at(clock)) * (grip * scale)
  local base = cover(aim) + (ground(goal) - ground(aim)) * (1 - left / flight) ^ 4
  local y = base + descent.CLEARANCE + speed * left

  -- A fall that `current_speed` has shortened is stacked up to fill the box.
  local stack = math.max(height - mean_speed * flight, 0) * random(-0.5, 1, "stack") * scale
  local lifted, aloft = lift(spot.y - y + stack, speed * flight * (1 - FADE), left / flight)
  if not landed then
    y = y + lifted
  end
  local surface = cover(spot) + descent.CLEARANCE
  local pos = vec3(spot.x, math.max(y - speed * rested, surface), spot.z)

  local spent = rested / (motion.rest or 1)
  alpha = alpha * smoothstep(AIM, FADE, p.age / flight) * smoothstep(1, 0.6, spent)
  alpha = alpha * math.max(aloft, smoothstep(0, 0.2, spent)) * smoothstep(ROOF, 0, surface - y)
  -- One that a gust has carried past its roof has nowhere to lie, and fades as it slows.
  if base > cover(goal) + ROOF then
    alpha = alpha * pace ^ 2
  end
  if reach > 0 then
    alpha = alpha * clear_of_eaves(vec3(spot.x, y, spot.z), glide, p.age)
  end
  local thing = {
    pos = pos,
    alpha = alpha * weather.clear_lens(fx, pos, 1),
    velocity = landed and glide or glide - UP * speed,
    to_go = halt - clock,
    landed = landed,
    rested = rested,
  }
  return thing, spot.y, surface
end

---@param to_go number seconds of motion left
---@param spin number radians a second, on average
---@return mizzle.Vec facing
---@return mizzle.Vec up
---@return number shading
function descent.tumble(to_go, spin)
  local heading = random(0, TAU, "heading") + to_go * spin * random(-0.4, 0.4, "veer")
  local roll = random(-0.35, 0.35, "tilt") + to_go * spin * random(0.5, 1.5, "spin")
  local axis = vec3(math.cos(heading), 0, math.sin(heading))
  local facing = rotate(UP, axis, roll)
  local up = rotate(axis, facing, random(0, TAU, "twist"))
  return facing, up, mix(0.78, 1, math.abs(facing.y))
end

return descent
