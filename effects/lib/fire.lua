-- The parts of a fire, coloured by their heat. They cover what is behind them instead of adding light, so they read by
-- day. Call them in a particle function, in an effect that has a `tint` param.

local axes = require "lib/std/axes"
local ease = require "lib/std/ease"
local floor = require "lib/std/floor"
local options = require "lib/std/options"
local shape = require "lib/std/shape"

local fire = {}

local BILLOWS, NOISE = texture("billows.png", { columns = 2, rows = 2 }), texture "noise.png"
local WISPS = texture("wisps.png", { columns = 2, rows = 2 })
local WHITE, SOOT, ASH = rgb(255, 252, 235), rgb(70, 62, 60), rgb(150, 144, 140)
local BLOOM = 1.4 -- the `glow` of what is hottest
local STREAK = 0.045 -- seconds of its path that a spark shows
local SKIN = { from = 0, to = 0.12, glow = 1 } -- the range of heat over which this layer of a flame fades in
local HEART = { from = 0.22, to = 0.67, glow = BLOOM }
local CORE = { from = 0.3, to = 0.5, glow = BLOOM } -- a crisper heart, for a flame that moves fast
local GOLDEN_ANGLE = 2.4 -- radians from one flame to the next, which spreads them evenly

local check_billow = options.checker("fire.billow", "pos size heat", "alpha")
local check_tongue = options.checker("fire.tongue", "pos size speed", "up")
local check_lick = options.checker("fire.lick", "pos back radius length", "")
local check_wisp = options.checker("fire.wisp", "pos size", "color alpha")
local check_spark = options.checker("fire.spark", "pos velocity width", "alpha")
local check_light = options.checker("fire.light", "pos strength radius", "")
local check_scorch = options.checker("fire.scorch", "pos size heat alpha", "")

---@param pos mizzle.Vec
---@param size number metres
---@return number nearness 1 on the floor, and 0 from half of `size` above it
local function grounded(pos, size)
  return smoothstep(size / 2, 0, math.abs(pos.y - floor.under(pos).y))
end

---From a dull glow at 0, through the tint at a half, to white at 1.
---@param fx mizzle.Fx
---@param heat number
---@return mizzle.Vec
function fire.color(fx, heat)
  local tint = fx.params.tint
  local dull, deep, bright = tint ^ 3 * 0.25, tint ^ 2 * 0.8, 1 - (1 - tint) ^ 3
  return curve(heat, { 0, dull }, { 0.25, deep }, { 0.5, tint }, { 0.75, bright }, { 1, WHITE })
end

---A rolling ball of fire, which turns to smoke as its heat falls to 0 and frays at the end of its life. A `light` would
---bleach its flames, so its own heat lights its smoke.
---@param p mizzle.Particle
---@param fx mizzle.Fx
---@param look { pos: mizzle.Vec, size: number, heat: number, alpha: number }
function fire.billow(p, fx, look)
  check_billow(look)
  local frame, churn = random(0, 4), vec2(random(), random() + 0.12 * p.age)
  local frayed, smoke = smoothstep(0.2, 1.3, p.t), mix(SOOT, ASH, p.t) * (fx.ambient + fx.params.tint * look.heat)
  local paint = texture(function(px)
    local eddy = sample(NOISE, px.uv * 0.35 + churn) - 0.5
    local shade, body = sample(BILLOWS, clamp(px.uv + eddy * 0.12, 0, 1), frame)
    local creases = 0.7 * (0.75 - shade.x) - 0.55 * eddy.y -- they stay hot for longest
    local heat = look.heat * (1 + 0.55 * body + creases) + creases * 0.6 - 0.4
    local color = mix(smoke * shade, fire.color(fx, heat), smoothstep(-0.1, 0.25, heat))
    local round = smoothstep(0.5, 0.4, length(px.uv - 0.5)) -- a coarse grid would show the corners
    return color, round * smoothstep(0, 0.55 + frayed, body * (1 + 2 * eddy.x * frayed) - 0.6 * frayed)
  end)
  quad {
    pos = look.pos,
    size = look.size,
    rotation = random(-0.6, 0.6) + random(-0.5, 0.5) * p.age,
    texture = paint,
    alpha = look.alpha,
    glow = mix(1, BLOOM, look.heat),
    lit = false,
    soft = 0.25 * look.size,
  }
end

---A tongue of flame that stands on `pos`, and swells and sinks in the particle's life.
---@param p mizzle.Particle
---@param fx mizzle.Fx
---@param look { pos: mizzle.Vec, size: mizzle.Vec, up: mizzle.Vec, speed: number } `speed` is in lengths a second
function fire.tongue(p, fx, look)
  check_tongue(look)
  local scroll, strength = vec2(random(), random() + 0.3 * look.speed * p.age), math.sqrt(math.sin(math.pi * p.t))
  -- The outer layer of every flame is drawn before any inner layer, so that many tongues merge into one fire.
  for _, part in ipairs { SKIN, HEART } do
    local paint = texture(function(px)
      local rise, eddy = 1 - px.uv.y, sample(NOISE, px.uv * vec2(0.2, 0.3) + scroll) - 0.5
      local across = 2 * (px.uv.x - 0.5) + 2.2 * eddy.x * rise
      local fuel = strength * (1 - rise) * smoothstep(-0.05, 0.2, rise)
      local heat = fuel - 1.5 * across * across - 1.5 * eddy.y * math.sin(math.pi * rise) * strength - 0.15
      return fire.color(fx, 0.36 + 0.85 * heat), smoothstep(part.from, part.to, heat)
    end)
    quad {
      pos = look.pos,
      size = look.size,
      pivot = vec2(0.5, 0.85),
      up = look.up,
      texture = paint,
      alpha = 0.9,
      glow = part.glow,
      lit = false,
      soft = 0.15 * look.size.x,
    }
  end
end

---A flame that licks round a flying ball, streams out behind it and tears off, in the particle's life.
---@param p mizzle.Particle
---@param fx mizzle.Fx
---@param look { pos: mizzle.Vec, back: mizzle.Vec, radius: number, length: number } `back` has length 1
function fire.lick(p, fx, look)
  check_lick(look)
  local out = axes.about(look.back)(GOLDEN_ANGLE * p.index)
  local root, tip = ease.into(p.t, 2.5), mix(0.4, 1, ease.out(p.t, 1.5))
  local reach, flare, phase = look.length * random(0.6, 1), random(-0.7, 0.7), random(0, math.tau)
  local function path(s)
    local along = mix(root, tip, s)
    local wave = phase + 11 * along - 7 * p.t
    local sway = (out * math.sin(wave) + cross(look.back, out) * math.cos(0.8 * wave)) * (0.5 * along)
    local girth = 0.66 * ease.out(along / 0.36) + flare * along
    return look.pos + look.back * (reach * along ^ 1.3 - 0.6 * look.radius) + (out * girth + sway) * look.radius
  end
  local scroll, strength = vec2(random() - 0.25 * p.t, random()), ease.fade(p.t, 0.1, 0.3)
  for _, part in ipairs { SKIN, CORE } do
    local paint = texture(function(px)
      local s, eddy = px.uv.x, sample(NOISE, px.uv * vec2(0.3, 0.12) + scroll) - 0.5
      local across = math.abs(2 * px.uv.y - 1 + 1.6 * eddy.x * s)
      local fuel = strength * (1 - s) * math.sqrt(smoothstep(0, 0.3, s)) * 1.25
      local heat = fuel - across - 0.7 * eddy.y * fuel - 0.03
      return fire.color(fx, 0.46 + 0.6 * heat - 0.22 * mix(root, tip, s)), smoothstep(part.from, part.to, heat)
    end)
    local function width(s) -- narrow at the nose, which keeps the ball round
      return look.radius * mix(1.45, 0.9, p.t) * mix(0.6, 1, ease.out(mix(root, tip, s) / 0.35))
    end
    line { segments = 14, pos = path, width = width, texture = paint, glow = part.glow, lit = false }
  end
end

---A slowly turning wisp of thin smoke or dust.
---@param p mizzle.Particle
---@param look { pos: mizzle.Vec, size: number, color: mizzle.Color, alpha: number }
function fire.wisp(p, look)
  check_wisp(look)
  quad {
    pos = look.pos,
    size = look.size,
    rotation = random(0, math.tau) + random(-0.6, 0.6) * p.age,
    texture = WISPS,
    frame = random(0, 4),
    color = look.color,
    alpha = look.alpha,
    soft = 0.2 * look.size,
  }
end

---A streak that twinkles, cools and thins in the particle's life.
---@param p mizzle.Particle
---@param fx mizzle.Fx
---@param look { pos: mizzle.Vec, velocity: mizzle.Vec, width: number, alpha: number? }
function fire.spark(p, fx, look)
  check_spark(look)
  line {
    from = look.pos,
    to = look.pos - look.velocity * STREAK,
    width = look.width * (1 - p.t * p.t),
    color = fire.color(fx, 0.85 - 0.45 * p.t + 0.15 * noise(9 * p.age + random(0, 100))),
    color_to = fx.params.tint,
    alpha = look.alpha,
    alpha_to = 0,
    glow = BLOOM,
    lit = false,
  }
end

---Burnt ground, whose cracks glow while its heat is above 0. It leaves water unmarked.
---@param fx mizzle.Fx
---@param look { pos: mizzle.Vec, size: number, heat: number, alpha: number }
function fire.scorch(fx, look)
  check_scorch(look)
  local patch = vec2(random(), random())
  local paint = texture(function(px)
    local out = px.uv * 2 - 1
    local rays, lumps = sample(NOISE, patch + normalize(out) * 0.3).y, sample(NOISE, patch + out * 0.6).y
    local heat = look.heat + 0.45 - 1.5 * lumps - length(out)
    local color = mix(SOOT * lumps * fx.ambient, fire.color(fx, heat), smoothstep(0, 0.2, heat) * math.sqrt(look.heat))
    return color, smoothstep(1, 0.45, length(out) * (0.8 + 0.6 * rays + 0.3 * lumps))
  end)
  local function alpha(uv)
    local offset = (uv - 0.5) * look.size
    local pos = floor.beside(look.pos, look.pos + vec3(offset.x, 0, offset.y))
    return water_level(pos) >= pos.y and 0 or look.alpha * grounded(look.pos, look.size)
  end
  shape.decal { pos = look.pos, size = look.size, texture = paint, alpha = alpha, lit = false }
end

---The light that a fire throws on its surroundings. `strength` is what it has at night.
---@param fx mizzle.Fx
---@param look { pos: mizzle.Vec, strength: number, radius: number }
function fire.light(fx, look)
  check_light(look)
  local daylight = smoothstep(0.3, 0.9, fx.ambient.y) -- at full strength, it would bleach what the sun has already lit
  local strength = look.strength * mix(1, 0.35, daylight)
  light { pos = look.pos, color = fire.color(fx, 0.58), strength = strength, radius = look.radius }
end

---A warm tinge on the floor, less of it from higher up. Grass reflects little of an orange `light`, so add this to one.
---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@param size number metres
---@param alpha number
function fire.pool(fx, pos, size, alpha)
  shape.decal {
    pos = pos,
    size = size,
    texture = texture "glow.png",
    color = fx.params.tint,
    alpha = alpha * grounded(pos, size),
    blend = "add",
  }
end

return fire
