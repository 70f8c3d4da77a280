local light = require "lib/light"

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
  duration = CHARGE + LONGEST_FLIGHT + 0.1, -- at most: it stops itself when it hits
}

local TAU = 2 * math.pi
local UP, ONE = vec3(0, 1, 0), vec3(1, 1, 1)
local WHITE = rgb(255, 250, 225)
local SPARKLE, PUFFS = texture "sparkle.png", texture("puffs.png", { columns = 2, rows = 2 })
local REACH = 0.6 -- metres from the caster to where it forms
local BILLOWS = 26 -- in the burst
local TAIL = 0.28 -- seconds of its path
local GRAVITY = 3 -- metres a second squared: sparks are light
local SOOT = "#3d3836"

local function goal(fx)
  return fx.target + UP * (fx.params.height * fx.scale)
end

-- It leaves the way that the caster faces and bends towards wherever the target has got to.
local function course(fx, start, heading, progress)
  local finish = goal(fx)
  local bend = start + (heading * 0.5 + UP * (2 * fx.params.arc)) * length(finish - start)
  local t = clamp(progress, 0, 1)
  t = t * mix(0.6, 1, t)
  return mix(mix(start, bend, t), mix(bend, finish, t), t)
end

function missile.init(fx)
  local start = fx.origin + (fx.forward * REACH + UP * fx.params.height) * fx.scale
  local flight = clamp(length(goal(fx) - start) / fx.params.speed, 0.1, LONGEST_FLIGHT)
  fx.state.start, fx.state.heading, fx.state.flight = start - fx.shift, fx.forward, flight
  fx:emit("gather", { count = 18, pos = start })
  fx:emit("bolt", { pos = start, life = CHARGE + flight + TAIL, heading = fx.forward, flight = flight })
  fx:event("launch", { pos = start }, CHARGE)
end

local function hit(fx)
  local pos = goal(fx)
  fx:emit("smoke", { count = 8, pos = pos })
  fx:emit("blaze", { count = BILLOWS, pos = pos })
  fx:emit("flash", { pos = pos })
  fx:emit("sparks", { count = math.ceil(60 * fx.intensity), pos = pos })
  fx:event("hit", { pos = pos })
  fx.state.spent = true
  fx:stop()
end

function missile.update(fx, dt)
  local state = fx.state
  local progress = (fx.time - CHARGE) / state.flight
  if state.spent or fx.remaining <= 0 or progress <= 0 then
    return
  end
  if progress >= 1 then
    return hit(fx)
  end
  local start = state.start + fx.shift
  local pos = course(fx, start, state.heading, progress)
  local step = pos - course(fx, start, state.heading, progress - dt / state.flight)
  fx:emit("flames", { count = 3, pos = pos, step = step })
  fx:emit("embers", { count = math.ceil(3 * fx.intensity), pos = pos, step = step })
end

local function outward()
  return normalize(random(-ONE, ONE))
end

-- White heat that cools through the tint to a dull glow.
local function heat(fx, t)
  local tint = fx.params.tint
  return curve(t, { 0, WHITE }, { 0.22, mix(tint, WHITE, tint ^ 0.6) }, { 0.5, tint }, { 1, tint * tint * 0.45 })
end

local function puff(p, pos, size, color, alpha, lit)
  quad {
    pos = pos,
    size = size,
    rotation = random(0, TAU) + p.age * random(-2, 2),
    texture = PUFFS,
    frame = random(0, 4),
    color = color,
    alpha = alpha,
    lit = lit,
    soft = size * 0.2,
  }
end

missile:emitter("smoke", { life = { 0.9, 1.4 } }, function(p, fx)
  local pos = p.origin + (outward() * 0.8 * p.t ^ 0.3 + UP * 0.8 * p.age) * fx.scale + p.drift * 0.3
  puff(p, pos, mix(0.8, 1.7, p.t) * fx.scale, SOOT, 0.75 * smoothstep(0, 0.2, p.t) * (1 - p.t) ^ 1.5, true)
end)

missile:emitter("flames", { life = { 0.25, 0.45 }, attrs = { step = vec3(0, 0, 0) } }, function(p, fx)
  local pos = p.origin - p.step * random() + (outward() * 0.6 + UP * 0.4) * (p.age * fx.scale) + p.drift * 0.2
  puff(p, pos, mix(0.5, 0.16, p.t) * fx.scale, heat(fx, mix(0.15, 1, p.t)), 0.9 * (1 - p.t ^ 2), false)
end)

missile:emitter("embers", { life = { 0.4, 0.9 }, attrs = { step = vec3(0, 0, 0) } }, function(p, fx)
  local scatter = outward() * (random(0.2, 0.9) * p.age) - UP * (0.7 * p.age ^ 2)
  quad {
    pos = p.origin - p.step * random() + scatter * fx.scale + p.drift * 0.2,
    size = random(0.06, 0.2) * (1 - p.t) * fx.scale,
    texture = SPARKLE,
    color = heat(fx, p.t * 0.6),
    lit = false,
  }
end)

missile:emitter("gather", { life = { CHARGE * 0.7, CHARGE * 1.2 } }, function(p, fx)
  local from = outward() * (random(0.5, 0.9) * fx.scale)
  light.trail(function(back)
    return p.origin + from * (1 - p.t ^ 2) * (1 + 0.5 * back)
  end, { segments = 1, width = 0.05 * fx.scale, color = WHITE, color_to = fx.params.tint, alpha = p.t })
end)

missile:emitter("bolt", { attrs = { heading = UP, flight = 1 }, essential = true }, function(p, fx)
  local flown, tint = p.age - CHARGE, fx.params.tint
  local function path(back)
    return course(fx, p.origin, p.heading, (flown - back * TAIL) / p.flight)
  end
  for strand = 0, 1 do
    light.trail(function(back)
      local coil = rotate(UP, normalize(goal(fx) - p.origin), (flown - back * TAIL) * 26 + strand * math.pi)
      return path(back) + coil * (0.24 * fx.scale * math.sqrt(back) * smoothstep(0, 0.1, flown - back * TAIL))
    end, {
      segments = 14,
      width = 0.09 * fx.scale,
      color = WHITE,
      color_to = tint,
      alpha = smoothstep(0, 0.1, flown) * smoothstep(TAIL / 2, 0, flown - p.flight),
    })
  end

  local pos, size = path(0), smoothstep(0, CHARGE, p.age) * below(flown, p.flight) * fx.scale
  light.pool(pos, 4 * size, tint, 0.25)
  light.glow(pos, 1.8 * size, tint, 0.7)
  quad { pos = pos, size = 0.3 * size, texture = texture "dot.png", color = WHITE, lit = false }
  quad { pos = pos, size = 0.9 * size, rotation = p.age * 5, texture = SPARKLE, color = WHITE, lit = false }
end)

missile:emitter("blaze", { life = { 0.45, 0.65 } }, function(p, fx)
  -- The later billows are drawn on top, so they make the hot core.
  local depth, swell = p.index % BILLOWS / BILLOWS, 1 - (1 - p.t) ^ 5
  local pos = p.origin + (outward() * mix(1, 0.25, depth) * swell + UP * 0.45 * p.t ^ 2) * fx.scale
  local size = mix(0.35, random(0.8, 1.2), swell) * mix(1, 0.6, p.t ^ 3) * fx.scale
  puff(p, pos + p.drift * (0.3 * p.t), size, heat(fx, p.t * 0.8 + 0.45 * (1 - depth)), smoothstep(1, 0.45, p.t), false)
end)

missile:emitter("flash", { life = 0.45, essential = true }, function(p, fx)
  local swell, fade, tint = 1 - (1 - p.t) ^ 3, (1 - p.t) ^ 2, fx.params.tint
  light.pool(p.origin, 7 * fx.scale, tint, 0.5 * fade)
  light.glow(p.origin, 4.5 * fx.scale, tint, 0.4 * fade)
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
  local throw = (outward() + UP * 0.3) * random(1.2, 3)
  light.trail(function(back)
    local age = math.max(p.age - back * 0.09, 0)
    return p.origin + (throw * (1 - math.exp(-5 * age)) - UP * (GRAVITY / 2 * age ^ 2)) * fx.scale
  end, {
    segments = 2,
    width = 0.08 * fx.scale,
    color = heat(fx, p.t * 0.5),
    color_to = fx.params.tint,
    alpha = smoothstep(1, 0.6, p.t),
  })
end)

return missile
