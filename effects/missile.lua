local born = require "lib/std/born"
local ease = require "lib/std/ease"
local fire = require "lib/fire"
local floor = require "lib/std/floor"
local lighting = require "lib/light"
local pose = require "lib/pose"
local room = require "lib/room"

local CHARGE = 0.25 -- seconds
local LONGEST_FLIGHT = 1.5 -- seconds

local missile = effect {
  about = "A bolt of magic that curves to the target and bursts, with `launch` and `hit` events",
  params = {
    speed = { default = 9, min = 3, max = 60, about = "Metres a second; no flight takes more than 1.5 seconds" },
    arc = { default = 0.2, min = 0, max = 1, about = "How high it curves, as a part of the distance" },
    height = { default = 1.1, min = 0, max = 5, about = "Metres above the origin and the target that it flies" },
    tint = { default = "#ff7a26", about = "The colour of the fire" },
  },
  state = room.state {
    start = vec3(0, 0, 0),
    aim = vec3(0, 0, 0),
    heading = vec3(0, 0, -1),
    flight = 1, -- seconds to the target
    lasts = 1, -- seconds that it flies, which is less if something is in the way
    headroom = 0, -- metres that it may climb
  },
  duration = CHARGE + LONGEST_FLIGHT + 0.1, -- at most: it stops itself when it hits
  radius = 16, -- metres, with its params at their greatest
}

local UP = vec3(0, 1, 0)
local WHITE, SOOT = rgb(255, 250, 225), "#3d3836"
local SPARKLE, PUFFS = texture "sparkle.png", texture("puffs.png", { columns = 2, rows = 2 })
local REACH = 0.6 -- metres from the caster to where it forms
local LEGS = 6 -- straight stretches of its flight, in which it looks for what is in the way
local BILLOWS = 26 -- in the burst
local TAIL = 0.28 -- seconds of its path
local SKY = 1000 -- metres: the headroom in the open
local GRAVITY = 3 -- metres a second squared: sparks are light

---@type fun(fx: mizzle.Fx): mizzle.Vec
local function goal(fx)
  return fx.target + UP * (fx.params.height * fx.scale)
end

---The bolt sets off in the direction that the caster faces, and curves towards `finish`.
---@type fun(fx: mizzle.Fx, finish: mizzle.Vec, flown: number): mizzle.Vec
local function along(fx, finish, flown)
  local start = fx.state.start + fx.shift
  local span = length(finish - start)
  local bend = start + fx.state.heading * (0.5 * span) + UP * (2 * math.min(fx.params.arc * span, fx.state.headroom))
  local t = clamp(flown, 0, fx.state.lasts) / fx.state.flight
  t = t * mix(0.6, 1, t)
  return mix(mix(start, bend, t), mix(bend, finish, t), t)
end

---@param fx mizzle.Fx
---@param ago number seconds
---@return mizzle.Vec pos where it was then, on its way to the target's current position
---@return number flown seconds since the launch
local function course(fx, ago)
  local finish = mix(goal(fx), fx.state.aim + fx.shift, ago / fx.time) -- near enough, and cheaper than `fx.past`
  local flown = fx.time - ago - CHARGE
  return along(fx, finish, flown), flown
end

---@type fun(fx: mizzle.Fx, spot: mizzle.Vec, normal: mizzle.Vec)
local function burst(fx, spot, normal)
  local pos = spot + normal * (0.15 * fx.scale)
  room.survey(fx, pos, 4 * fx.scale)
  fx:emit("smoke", { count = 8, pos = pos })
  fx:emit("blaze", { count = BILLOWS, pos = pos })
  fx:emit("flash", { pos = pos })
  fx:emit("sparks", { count = math.ceil(60 * fx.intensity), pos = pos })
  fx:event("hit", { pos = spot, missed = length(spot - goal(fx)) > REACH * fx.scale })
  fx:sound("hit.ogg", { pos = spot })
  fx:sound("blast.ogg", { pos = spot, volume = 0.4, pitch = 1.6 * random(0.92, 1.08, "pitch") })
  fx:stop()
end

---Looks along the next leg of the flight, and waits for its end or for what is in the way.
---@param fx mizzle.Fx
local function fly(fx)
  local flown, flight = fx.time - CHARGE, fx.state.flight
  local is_last = flight - flown < 1.5 * flight / LEGS
  local leg = is_last and flight - flown or flight / LEGS
  local from, to = fx.state.cleared + fx.shift, along(fx, goal(fx), flown + leg)
  local is_blocked, contact, normal = room.fly(fx, from, to)
  fx.state.cleared = to - fx.shift
  if is_blocked then
    local seconds, spot = leg * math.min(length(contact - from) / length(to - from), 1), contact - fx.shift
    fx.state.lasts = flown + seconds
    fx:after(seconds, function() burst(fx, spot + fx.shift, normal) end)
  elseif is_last then
    fx:after(leg, function() burst(fx, goal(fx), normal) end)
  else
    fx:after(leg, fly)
  end
end

function missile.init(fx)
  local chest = fx.origin + UP * (fx.params.height * fx.scale)
  local _, hand, normal = room.fly(fx, chest, chest + fx.forward * (REACH * fx.scale))
  local start = hand + normal * 0.1
  local flight = clamp(length(goal(fx) - start) / fx.params.speed, 0.1, LONGEST_FLIGHT)
  fx.state.start, fx.state.aim = start - fx.shift, goal(fx) - fx.shift
  fx.state.heading, fx.state.flight, fx.state.lasts = fx.forward, flight, flight
  fx.state.headroom, fx.state.cleared = 0.7 * room.headroom(start, SKY), start - fx.shift
  fx:emit("bolt", { pos = start, life = CHARGE + flight + TAIL / 2 })
  fx:event("launch", { pos = start }, CHARGE)
  fx:sound("zap.ogg", { pos = start, pitch = random(0.92, 1.08, "pitch"), delay = CHARGE })
  fx:after(CHARGE, fly)
end

---@param fx mizzle.Fx
---@param t number
---@return mizzle.Vec color white heat that cools through the tint to a dull glow
local function heat(fx, t)
  local tint = fx.params.tint
  return curve(t, { 0, WHITE }, { 0.22, mix(tint, WHITE, tint ^ 0.6) }, { 0.5, tint }, { 1, tint * tint * 0.45 })
end

---@type fun(p: mizzle.Particle, pos: mizzle.Vec, size: number, color: mizzle.Color, alpha: number, lit: boolean)
local function puff(p, pos, size, color, alpha, lit)
  quad {
    pos = pos,
    size = size,
    rotation = random(0, math.tau) + p.age * random(-2, 2),
    texture = PUFFS,
    frame = random(0, 4),
    color = color,
    alpha = alpha,
    lit = lit,
    soft = size * 0.2,
  }
end

---@type fun(fx: mizzle.Fx, segments: integer, path: function, width: number, color: mizzle.Color, alpha: number)
local function streak(fx, segments, path, width, color, alpha)
  line {
    segments = segments,
    pos = path,
    width = width * fx.scale,
    width_to = 0.3 * width * fx.scale,
    texture = texture "beam.png",
    color = function(back) return mix(color, fx.params.tint, math.sqrt(back)) end,
    alpha = alpha,
    alpha_to = 0,
    lit = false,
  }
end

missile:emitter("smoke", { life = { 0.9, 1.4 } }, function(p, fx)
  local pos = p.origin + (born.sphere() * 0.8 * p.t ^ 0.3 + UP * 0.8 * p.age) * fx.scale + p.drift * 0.3
  local size = mix(0.8, 1.7, p.t) * fx.scale
  puff(p, room.keep(fx, pos, 0.4 * size), size, SOOT, 0.75 * smoothstep(0, 0.2, p.t) * (1 - p.t) ^ 1.5, true)
end)

missile:emitter("flames", { rate = 160, life = { 0.25, 0.45 } }, function(p, fx)
  local shed, flown = course(fx, p.age)
  if flown <= 0 then
    return
  end
  local pos = shed + (born.sphere() * 0.6 + UP * 0.4) * (p.age * fx.scale) + p.drift * 0.2
  local alpha = 0.9 * (1 - p.t ^ 2) * floor.within(shed, pos)
  puff(p, pos, mix(0.5, 0.16, p.t) * fx.scale, heat(fx, mix(0.15, 1, p.t)), alpha, false)
end)

missile:emitter("embers", { rate = 130, life = { 0.4, 0.9 } }, function(p, fx)
  local shed, flown = course(fx, p.age)
  if flown <= 0 then
    return
  end
  local pos = shed + (born.sphere() * (random(0.2, 0.9) * p.age) - UP * (0.7 * p.age ^ 2)) * fx.scale + p.drift * 0.2
  local size = random(0.06, 0.2) * (1 - p.t) * fx.scale * floor.within(shed, pos)
  quad { pos = pos, size = size, texture = SPARKLE, color = heat(fx, p.t * 0.6), lit = false }
end)

missile:emitter("gather", { burst = 18, life = { CHARGE * 0.7, CHARGE * 1.2 } }, function(p, fx)
  local away = born.sphere() * (random(0.5, 0.9) * (1 - p.t ^ 2) * fx.scale)
  streak(fx, 1, function(back) return fx.state.start + fx.shift + away * (1 + 0.5 * back) end, 0.05, WHITE, p.t)
end)

missile:emitter("bolt", { essential = true }, function(p, fx)
  local pos, flown = course(fx, 0)
  local axis = normalize(goal(fx) - p.origin)
  for strand = 0, 1 do
    local function coil(back)
      local centre, time = course(fx, back * TAIL)
      local radius = 0.24 * fx.scale * math.sqrt(back) * smoothstep(0, 0.1, time)
      return centre + rotate(UP, axis, (time * 26 + strand * math.pi) * pose.hand(fx)) * radius
    end
    streak(fx, 14, coil, 0.09, WHITE, smoothstep(0, 0.1, flown) * smoothstep(TAIL / 2, 0, flown - fx.state.lasts))
  end
  local size = flown < fx.state.lasts and smoothstep(0, CHARGE, p.age) * fx.scale or 0
  fire.light(fx, { pos = pos, strength = 4.5 * size / fx.scale, radius = 5.5 * fx.scale })
  fire.pool(fx, pos, 5 * size, 0.2)
  lighting.glow(pos, 1.8 * size, fx.params.tint, 0.7)
  quad { pos = pos, size = 0.3 * size, texture = texture "dot.png", color = WHITE, lit = false }
  quad { pos = pos, size = 0.9 * size, rotation = p.age * 5, texture = SPARKLE, color = WHITE, lit = false }
end)

missile:emitter("blaze", { life = { 0.45, 0.65 } }, function(p, fx)
  -- The later billows are drawn on top, so they make the hot core.
  local depth, swell = p.index % BILLOWS / BILLOWS, ease.out(p.t, 5)
  local pos = p.origin + (born.sphere() * mix(1, 0.25, depth) * swell + UP * 0.45 * p.t ^ 2) * fx.scale
  local size = mix(0.35, random(0.8, 1.2), swell) * mix(1, 0.6, p.t ^ 3) * fx.scale
  pos = room.keep(fx, pos + p.drift * (0.3 * p.t), 0.3 * size)
  puff(p, pos, size, heat(fx, p.t * 0.8 + 0.45 * (1 - depth)), smoothstep(1, 0.45, p.t), false)
end)

missile:emitter("flash", { life = 0.45, essential = true }, function(p, fx)
  local swell, fade, tint = ease.out(p.t, 3), (1 - p.t) ^ 2, fx.params.tint
  fire.light(fx, { pos = p.origin, strength = 12 * fade, radius = 7.5 * fx.scale })
  fire.pool(fx, p.origin, 7 * fx.scale, 0.3 * fade)
  fade = fade * room.in_sight(fx, p.origin)
  lighting.glow(p.origin, 4.5 * fx.scale, tint, 0.4 * fade)
  quad {
    pos = p.origin,
    size = 3.8 * swell * fx.scale,
    texture = texture "ring.png",
    color = heat(fx, p.t * 0.6),
    alpha = 0.5 * fade ^ 2,
    lit = false,
    soft = 0.4 * fx.scale,
  }
  quad { pos = p.origin, size = 3.4 * fade ^ 2 * fx.scale, texture = SPARKLE, color = WHITE, lit = false }
end)

missile:emitter("sparks", { life = { 0.4, 1 } }, function(p, fx)
  local throw = (born.sphere() + UP * 0.3) * random(1.2, 3)
  local function path(back)
    local age = math.max(p.age - back * 0.09, 0)
    return p.origin + (throw * (1 - math.exp(-5 * age)) - UP * (GRAVITY / 2 * age ^ 2)) * fx.scale
  end
  local shown = room.holds(fx, path(0)) * floor.within(p.origin, path(0))
  streak(fx, 2, path, 0.08, heat(fx, p.t * 0.5), smoothstep(1, 0.6, p.t) * shown)
end)

return missile
