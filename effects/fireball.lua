local born = require "lib/std/born"
local ease = require "lib/std/ease"
local fire = require "lib/fire"
local floor = require "lib/std/floor"
local force = require "lib/std/force"
local lighting = require "lib/light"
local room = require "lib/room"

local TICK = 1 / 60 -- seconds
local FUSE = 3 -- seconds, after which it bursts wherever it is

local fireball = effect {
  about = "A ball of fire that chases the target and explodes, with a `hit` event that says whether it `missed`",
  params = {
    speed = { default = 8, min = 3, max = 40, about = "Metres a second; it bursts after 3 seconds at most" },
    height = { default = 1.1, min = 0, max = 5, about = "Metres above the origin and the target that it flies" },
    tint = { default = "#ff7a1e", about = "The colour of the fire" },
  },
  state = room.state { pos = vec3(0, 0, 0), velocity = vec3(0, 0, 0), moved_at = 0 },
  tick = TICK,
  duration = FUSE + 0.1,
  radius = 13, -- metres
}

local UP = vec3(0, 1, 0)
local RADIUS = 0.35 -- metres
local FLAMES = 2.4 -- metres that they stream behind it
local REACH = 0.6 -- metres from the caster to where it forms
local LOFT = 0.8 -- metres that it climbs at first, for each metre forwards
local HEADROOM = 5 -- metres of clear air above it that it needs to climb that steeply
local STEERING = 3 -- how hard it turns. At 1 or less it would circle the target
local NEAR = 8 -- metres from the target, within which its turns tighten
local STANDOFF = 0.5 -- metres from a surface that it hits to the middle of the explosion
local BLAST = 0.8 -- the explosion's scale
local GLOW = 7 -- metres that its light reaches
local SHED = { momentum = vec3(0, 0, 0) } -- the attrs of the particles that the ball leaves behind

function fireball.init(fx)
  local pos = fx.origin + (fx.forward * REACH + UP * fx.params.height) * fx.scale
  local loft = LOFT * smoothstep(0, HEADROOM, room.headroom(pos, HEADROOM))
  fx.state.pos, fx.state.velocity = pos - fx.shift, normalize(fx.forward + UP * loft) * fx.params.speed
  fx.state.cleared = fx.origin + UP * (fx.params.height * fx.scale) - fx.shift -- its path is known to be free this far
  fx:sound("whoosh.ogg", { pos = pos, pitch = random(0.92, 1.08, "pitch") })
  fx.state.roar = fx:sound("fire.ogg", { pos = pos, loop = true, pitch = 1.4, range = 4 * fx.scale })
end

---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@param normal mizzle.Vec of the surface that it met, or zero
---@param missed boolean
local function burst(fx, pos, normal, missed)
  local middle = pos + normal * (STANDOFF * fx.scale)
  room.survey(fx, middle, NEAR)
  fx:event("hit", { pos = pos, missed = missed })
  fx:play("explosion", { pos = middle, scale = BLAST * fx.scale, params = { tint = fx.params.tint } })
  fx:stop(fx.state.roar)
  fx:stop()
end

function fireball.update(fx, dt)
  local ball = fx.state
  local pos = ball.pos + fx.shift + ball.velocity * (fx.time - ball.moved_at)
  local gap = fx.target + UP * (fx.params.height * fx.scale) - pos
  local step = fx.params.speed * dt
  local turn = math.min(STEERING * step / clamp(length(gap), step, NEAR), 1)
  ball.velocity = normalize(mix(normalize(ball.velocity), normalize(gap), turn)) * fx.params.speed
  ball.pos, ball.moved_at = pos - fx.shift, fx.time

  local ahead = pos + ball.velocity * dt
  local is_blocked, contact, normal = room.fly(fx, ball.cleared + fx.shift, ahead)
  ball.cleared = ahead - fx.shift

  local has_arrived = length(gap) < RADIUS * fx.scale + step
  if is_blocked or has_arrived or fx.time >= FUSE then
    burst(fx, is_blocked and contact or pos, normal, not has_arrived)
  else
    fx:set(fx.state.roar, { pos = pos })
    fx:emit("trail", { count = 2, pos = pos, momentum = ball.velocity })
    fx:emit("sparks", { count = math.floor(2 * fx.intensity + random()), pos = pos, momentum = ball.velocity })
  end
end

---Where the ball is, even between two ticks.
---@param fx mizzle.Fx
---@return mizzle.Vec pos
---@return number radius metres: it swells as it leaves the hand, and is gone at the end
local function head(fx)
  local pos = fx.state.pos + fx.shift + fx.state.velocity * (fx.time - fx.state.moved_at)
  return pos, fx.remaining > 0 and RADIUS * fx.scale * ease.out(fx.time / 0.15) or 0
end

fireball:emitter("pool", { burst = 1, life = math.huge, layer = -2, essential = true }, function(_, fx)
  local pos, radius = head(fx)
  local strength = radius / (RADIUS * fx.scale) * (7 + noise(6 * fx.time))
  fire.light(fx, { pos = pos, strength = strength, radius = GLOW * fx.scale })
  fire.pool(fx, pos, 22 * radius, 0.25)
end)

fireball:emitter("trail", { life = { 0.4, 1 }, attrs = SHED, layer = -1 }, function(p, fx)
  local start = p.origin - p.momentum * random(0, TICK)
  local spread = born.ball() * (0.1 + 0.4 * p.age) + UP * (0.6 * p.age ^ 2)
  local pos = start + spread * fx.scale + p.drift * (0.5 * p.t)
  fire.billow(p, fx, {
    pos = pos,
    size = RADIUS * random(1.4, 2.2) * mix(0.4, 1.2, ease.out(p.age / 0.5)) * fx.scale,
    heat = 0.7 * math.exp(-random(2.5, 5) * p.age),
    alpha = 0.8 * ease.into(1 - p.t, 1.5) * floor.within(p.origin, pos),
  })
end)

fireball:emitter("sparks", { life = { 0.4, 0.9 }, attrs = SHED }, function(p, fx)
  local thrown = p.momentum * 0.3 + born.ball() * (3 * fx.scale)
  local offset, velocity = force.throw(thrown, p.age, { gravity = 3, drag = 2.5 })
  local pos = p.origin + offset + p.drift * 0.3
  local shown = room.holds(fx, pos) * floor.within(p.origin, pos)
  fire.spark(p, fx, { pos = pos, velocity = velocity, width = 0.03 * fx.scale, alpha = shown })
end)

fireball:emitter("flames", { rate = 65, life = { 0.25, 0.4 }, prewarm = true, essential = true }, function(p, fx)
  local pos, radius = head(fx)
  local reach = math.min(FLAMES * fx.scale, fx.params.speed * fx.time + radius) -- never back through the caster
  fire.lick(p, fx, { pos = pos, back = -normalize(fx.state.velocity), radius = radius, length = reach })
end)

fireball:emitter("core", { burst = 1, life = math.huge, essential = true }, function(_, fx)
  local pos, radius = head(fx)
  lighting.glow(pos, 8 * radius, fx.params.tint, 0.22 * room.in_sight(fx, pos))
  quad { pos = pos, size = 2.2 * radius, texture = texture "dot.png", color = fire.color(fx, 0.8), lit = false }
  lighting.glow(pos, 2.4 * radius, fire.color(fx, 0.9), 1)
end)

return fireball
