local born = require "lib/std/born"
local ease = require "lib/std/ease"
local fire = require "lib/fire"
local floor = require "lib/std/floor"
local force = require "lib/std/force"
local models = require "lib/std/models"
local room = require "lib/room"

local DYING = 1.5 -- seconds

local campfire = effect {
  about = "A log fire with embers and smoke, and a flickering `light` signal",
  params = {
    tint = { default = "#ff7a1e", about = "The colour of the fire" },
    hearth = { default = true, about = "Whether it has logs and stones. Turn it off over a model of your own" },
    offset = { default = vec3(0, 0, 0), about = "Metres from the origin to the fire: up to 3 along each axis" },
  },
  state = room.state { phase = 0 },
  tick = 1 / 30,
  linger = DYING,
  catch_up = 0,
  radius = 13, -- metres
}

local UP = vec3(0, 1, 0)
local RADIUS, HEIGHT = 0.32, 1.7 -- metres, of the flames
local GOLDEN_ANGLE = 2.4 -- radians from one flame to the next, which spreads them evenly
local SMOKE_REACH = 7 -- metres within which walls and a ceiling hold the smoke
local LOGS, STONES = 7, 13
local GLOW = 7 -- metres that its light reaches
local STONE, LOG = models.rock { seed = 3 }, models.cylinder { sides = 7, rows = 4, taper = 0.3, smooth = false }
local NOISE = texture "noise.png"

---@param fx mizzle.Fx
---@param offset mizzle.Vec metres from the middle of the fire's foot, before scaling
---@return mizzle.Vec
local function at(fx, offset)
  return fx.origin + clamp(fx.params.offset, -3, 3) + offset * fx.scale
end

---@param fx mizzle.Fx
---@return number part 1 until it is put out, and then down to 0
local function left(fx)
  return ease.out(fx.remaining / DYING)
end

---@param fx mizzle.Fx
---@return number brightness 0..1. Its phase keeps it out of step with other fires
local function flicker(fx)
  local time = fx.time + fx.state.phase
  return (0.75 + 0.15 * noise(3 * time) + 0.1 * noise(8 * time)) * math.min(fx.intensity, 1) * left(fx)
end

function campfire.init(fx)
  fx.state.phase = random(0, 1000)
  local pitch = mix(0.92, 1.08, hash(fx.state.phase)) -- keeps it out of step with other fires
  fx.state.crackle = fx:sound("fire.ogg", { pos = at(fx, UP * 0.4), loop = true, pitch = pitch, range = 3 * fx.scale })
  room.survey(fx, at(fx, UP * 0.4), SMOKE_REACH * fx.scale)
end

function campfire.update(fx)
  fx:signal("light", flicker(fx))
  fx:set(fx.state.crackle, { pos = at(fx, UP * 0.4), volume = math.min(fx.intensity, 1) * left(fx) })
  room.survey(fx, at(fx, UP * 0.4), SMOKE_REACH * fx.scale)
end

campfire:emitter("ground", { burst = 1, life = math.huge, layer = -2, essential = true }, function(_, fx)
  local time = 2 * fx.time + fx.state.phase
  local sway = vec3(noise(time), 0, noise(time + 50)) * 0.07
  fire.light(fx, { pos = at(fx, UP * 0.85 + sway), strength = 3.5 * flicker(fx), radius = GLOW * fx.scale })
  fire.pool(fx, at(fx, UP * 0.2), 5 * fx.scale, 0.2 * flicker(fx))
  if fx.params.hearth then
    fire.scorch(fx, { pos = at(fx, UP * 0.05), size = 6.5 * RADIUS * fx.scale, heat = flicker(fx), alpha = left(fx) })
  end
end)

-- The solids are sorted for hosts in which they write no depth.
campfire:emitter("stones", {
  burst = STONES,
  life = math.huge,
  layer = -1,
  essential = true,
  sort = true,
}, function(p, fx)
  if fx.params.hearth then
    local out = rotate(vec3(1.95 * RADIUS, 0, 0), UP, p.index / STONES * math.tau)
    local middle, spot = at(fx, UP * 0.06), at(fx, out * random(0.95, 1.05) + UP * 0.06)
    local slope = clamp(floor.beside(middle, spot).y - floor.under(middle).y, -RADIUS * fx.scale, RADIUS * fx.scale)
    mesh {
      model = STONE,
      pos = spot + UP * (slope - 0.06 * (1 - left(fx)) * fx.scale),
      size = random(vec3(0.32, 0.3, 0.32), vec3(0.44, 0.38, 0.44)) * left(fx) * fx.scale,
      forward = born.sphere(),
      color = mix("#77757a", "#8f8478", random()) * random(0.8, 1.1),
    }
  end
end)

campfire:emitter("smoke", { rate = 5, life = 4, stagger = true, prewarm = true, sort = "scene" }, function(p, fx)
  local rise = UP * (0.55 * HEIGHT + random(0.65, 0.9) * p.age) + born.disc() * (0.1 + 0.5 * p.t)
  local size = mix(0.6, 2.2, p.t) * fx.scale
  fire.wisp(p, {
    pos = room.keep(fx, at(fx, rise) + p.drift * mix(0.3, 0.7, p.t), 0.4 * size),
    size = size,
    color = mix("#6a625c", "#c4c2c2", p.t),
    alpha = 0.7 * ease.fade(p.t, 0.12, 0.85) * left(fx),
  })
end)

campfire:emitter("flames", { rate = 11, life = { 0.8, 1.3 }, stagger = true, prewarm = true }, function(p, fx)
  local out = rotate(vec3(RADIUS * random(0.1, 0.85), 0, 0), UP, GOLDEN_ANGLE * p.index)
  local size = vec2(1.9 * RADIUS, HEIGHT - 2.8 * length(out)) * left(fx) * fx.scale
  fire.tongue(p, fx, { pos = at(fx, out + UP * 0.16), size = size, up = UP - out * 0.25 + fx.wind * 0.08, speed = 1.8 })
end)

campfire:emitter("logs", { burst = LOGS, life = math.huge, essential = true, sort = true }, function(p, fx)
  if fx.params.hearth then
    local out = rotate(vec3(RADIUS, 0, 0), UP, (p.index + random(0, 0.5)) / LOGS * math.tau)
    local foot, tip = out * 1.4 + UP * 0.03, out * 0.2 + UP * random(0.4, 0.55)
    local function grain(px)
      return sample(NOISE, px.uv * vec2(1, 0.4) + vec2(0, p.index / LOGS)).y
    end
    local bark = texture(function(px)
      local wood = mix("#3a261a", "#80593a", smoothstep(0.3, 0.7, grain(px)))
      return mix("#241c1a", wood, smoothstep(0.25, 0.75, px.uv.y)), 1
    end)
    local coals = texture(function(px)
      local heat = (1.5 - 1.25 * px.uv.y - 1.9 * grain(px)) * flicker(fx)
      return fire.color(fx, 0.15 + heat), smoothstep(0, 0.2, heat)
    end)
    local pos, way = at(fx, (foot + tip) / 2 * vec3(1, left(fx), 1)), tip - foot
    local size, side = vec3(0.15, length(way), 0.15) * left(fx) * fx.scale, cross(way, UP)
    mesh { model = LOG, pos = pos, size = size, forward = side, up = way, texture = bark }
    -- The coals are a skin over the bark, because they shine by themselves.
    mesh {
      model = LOG,
      pos = pos,
      size = size * vec3(1.05, 1.01, 1.05),
      forward = side,
      up = way,
      texture = coals,
      blend = "alpha",
      lit = false,
    }
  end
end)

campfire:emitter("embers", {
  rate = 14,
  life = { 1, 2.8 },
  prewarm = true,
  init = function(p, fx)
    p.state.pos = p.origin + clamp(fx.params.offset, -3, 3) + (born.disc() * RADIUS + UP * 0.4) * fx.scale
    p.state.velocity = born.cone(0.4) * (random(1, 2.5) * fx.scale)
  end,
  update = function(p, fx, dt)
    local eddies = force.turbulence(p.state.pos - fx.shift - UP * (fx.time % 600 * 0.4), 6 * fx.scale, 0.4 * fx.scale)
    local from = p.state.pos
    force.step(p.state, dt, eddies + force.drag(p.state.velocity, 2.5, fx.wind * 0.6 + UP * (1.3 * fx.scale)))
    local hit, pos = raycast(from, p.state.pos)
    p.state.pos = pos
    p:kill(hit)
  end,
}, function(p, fx)
  local width = random(0.012, 0.024) * left(fx) * fx.scale
  fire.spark(p, fx, { pos = p.state.pos, velocity = p.state.velocity, width = width })
end)

return campfire
