local ease = require "lib/std/ease"
local floor = require "lib/std/floor"
local force = require "lib/std/force"
local lighting = require "lib/light"
local room = require "lib/room"
local shape = require "lib/std/shape"

local OPEN, CLOSE = 0.8, 0.6 -- seconds

local portal = effect {
  about = "A whirling gate with a night sky beyond it, which tears open and snaps shut",
  params = {
    height = { default = 3, min = 1, max = 12, about = "Metres from its foot to its top" },
    ahead = { default = 1.5, min = 0, max = 20, about = "Metres in front of the origin that it stands" },
    tint = { default = "#a040ff", about = "The colour of the whirl" },
    rim = { default = "#50e0ff", about = "The colour of its edge and its sparks" },
  },
  tick = 0.1, -- only its sounds need it
  linger = CLOSE,
  catch_up = 0,
  radius = 36, -- metres, with its params at their greatest
}

local WIDTH = 0.72 -- of its height
local WIDEN = 0.2 -- seconds for which it is a slit, as it opens and as it shuts
local FRINGE = 1.35 -- radii to which its flames reach
local CYCLE = 20 -- seconds in which the whirl repeats
local WHITE, VOID = rgb(245, 250, 255), rgb(6, 2, 22)
local NOISE, BEAM, GLOW = texture "noise.png", texture "beam.png", texture "glow.png"

---@param fx mizzle.Fx
---@param lag number seconds by which it opens later and closes earlier
---@return number
local function openness(fx, lag)
  return ease.back((fx.time - lag) / OPEN) * ease.back((fx.remaining - lag) / (CLOSE - lag))
end

---@param fx mizzle.Fx
---@param turn number round it, from 0 to 1
---@param out number distance from its middle, in radii
---@return mizzle.Vec
local function on_gate(fx, turn, out)
  local radius, angle = fx.params.height * fx.scale / 2, turn * math.tau
  local middle = fx.origin + fx.forward * (fx.params.ahead * fx.scale) + fx.up * (radius * 1.12)
  local across = fx.right * (WIDTH * mix(0.04, 1, openness(fx, WIDEN)))
  return middle + (across * math.cos(angle) + fx.up * math.sin(angle)) * (out * radius * openness(fx, 0))
end

local WHIRL = texture(function(px, fx)
  local turn, out, cycle = px.uv.x, px.uv.y * FRINGE, fx.time / CYCLE
  local tint, rim = fx.params.tint, fx.params.rim
  local depth = math.log(out + 0.1)
  local arms = sample(NOISE, vec2(turn + 0.28 * depth, 0.14 * depth) + cycle * vec2(-3, 2) % 1)
  local flames = sample(NOISE, vec2(2 * turn + 0.9 * out, 0.9 * out) + cycle * vec2(-9, -5) % 1)

  -- The sky inside depends only on the ray's direction, so it seems infinitely far away.
  local beyond = sample(NOISE, vec2(dot(px.ray, fx.right), dot(px.ray, fx.up)) * 2)
  local sky = mix(VOID, tint * 0.35, smoothstep(0.4, 0.9, beyond.x)) + smoothstep(0.8, 0.92, beyond.z)

  local density = 0.75 * out ^ 1.5 + (arms.x + 0.5 * arms.y - 0.8) * 1.3 * math.min(2.5 * out, 1)
  local shade, foam = tint * tint * 0.6, mix(tint, WHITE, 0.6)
  local inside = curve(density, { 0.1, sky }, { 0.4, shade }, { 0.7, tint }, { 1.1, foam })
  local edge = 1 - math.abs(out - 1 + 0.2 * (flames.x - 0.5)) / (0.02 + 0.4 * flames.y ^ 3)
  local color = curve(edge, { -0.3, out > 1 and tint or inside }, { 0.45, rim }, { 0.95, WHITE })
  return color, out < 1 and 1 or smoothstep(-0.5, 0.4, edge) * smoothstep(FRINGE, 1.1, out)
end)

function portal.init(fx)
  fx:sound("whoosh.ogg", { pos = on_gate(fx, 0, 0), pitch = 0.6 })
  fx.state.hum = fx:sound("hum.ogg", { pos = on_gate(fx, 0, 0), loop = true, volume = 0, range = 3 * fx.scale })
end

function portal.update(fx)
  local middle, open = on_gate(fx, 0, 0), openness(fx, 0)
  fx:set(fx.state.hum, { pos = middle, volume = 0.7 * open * math.min(fx.intensity, 1), pitch = mix(0.4, 0.7, open) })
  if fx.remaining <= CLOSE and not fx.state.is_closing then
    fx.state.is_closing = true
    fx:sound("pop.ogg", { pos = middle, pitch = 0.7, delay = math.max(fx.remaining - WIDEN, 0) })
  end
end

portal:emitter("pool", { burst = 1, life = math.huge, layer = -2, essential = true }, function(_, fx)
  local size = 2 * fx.params.height * fx.scale * openness(fx, 0)
  local tint, alpha = fx.params.tint, 0.25 * fx.intensity
  local foot = fx.origin + fx.forward * (fx.params.ahead * fx.scale) + fx.up * (0.5 * fx.scale)
  local strength, reach = 7 * fx.intensity * openness(fx, 0), (4 + 1.2 * fx.params.height) * fx.scale
  light { pos = on_gate(fx, 0, 0), color = mix(tint, fx.params.rim, 0.3), strength = strength, radius = reach }
  shape.decal { pos = foot, size = size, texture = GLOW, color = tint, alpha = alpha, blend = "add" }
end)

portal:emitter("gate", { burst = 1, life = math.huge, essential = true }, function(_, fx)
  local size = fx.params.height * fx.scale * openness(fx, 0)
  local middle = on_gate(fx, 0, 0)
  lighting.glow(middle, 2 * size, fx.params.tint, 0.5 * fx.intensity * room.in_sight(fx, middle))
  quad {
    segments = vec2(64, 16),
    pos = function(uv) return on_gate(fx, uv.x, uv.y * FRINGE) end,
    texture = WHIRL,
    glow = 1.15,
    lit = false,
    soft = 0.05 * size,
  }
  -- While it is a slit, it is too thin to see without a light of its own.
  line {
    segments = 12,
    pos = function(s) return on_gate(fx, 0.25, mix(-1.2, 1.2, s)) end,
    width = function(s) return 0.14 * size * math.sin(math.pi * s) ^ 2 end,
    texture = BEAM,
    color = fx.params.rim,
    alpha = smoothstep(0.6, 0.1, openness(fx, WIDEN)),
    glow = 4,
    lit = false,
  }
end)

---@param p mizzle.Particle
---@param fx mizzle.Fx
---@param path fun(age: number): mizzle.Vec
---@param tail number seconds
local function streak(p, fx, path, tail)
  local shown = floor.within(on_gate(fx, 0, 0), path(p.age))
  line {
    segments = 6,
    pos = function(s) return path(p.age - tail * s) end,
    width = random(0.02, 0.05) * fx.scale,
    texture = BEAM,
    color = WHITE,
    color_to = fx.params.rim,
    alpha = ease.fade(p.t, 0.15, 0.5) * smoothstep(0, CLOSE, fx.remaining) * shown,
    alpha_to = 0,
    glow = 2,
    lit = false,
  }
end

portal:emitter("sparks", { rate = 110, life = { 0.4, 0.9 } }, function(p, fx)
  local turn = random()
  local start = on_gate(fx, turn, 1)
  local throw = (on_gate(fx, turn + 0.05, 1.08) - start) * random(4, 12) + fx.forward * (random(-0.5, 0.5) * fx.scale)
  streak(p, fx, function(age) return start + force.throw(throw, age, { gravity = 2 * fx.scale, drag = 2 }) end, 0.1)
end)

portal:emitter("motes", { rate = 20, life = { 1.2, 2 } }, function(p, fx)
  local turn, out, away = random(), random(1, 1.7), random(-2, 2) * fx.scale
  streak(p, fx, function(age)
    local drawn = ease.into(age / p.life)
    return on_gate(fx, turn + 0.7 * drawn, out * (1 - drawn)) + fx.forward * (away * (1 - drawn) ^ 2)
  end, 0.12)
end)

return portal
