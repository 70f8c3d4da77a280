local born = require "lib/std/born"
local ease = require "lib/std/ease"
local floor = require "lib/std/floor"
local force = require "lib/std/force"
local pose = require "lib/pose"
local shape = require "lib/std/shape"

local TRAIL = 0.24 -- seconds that the light hangs in the air

local slash = effect {
  about = "A sword's cut, brightest where the blade is fast: an arc of its own, or the trail of the game's blade",
  params = {
    path = {
      choices = { "arc", "blade" },
      about = "`arc` sweeps in front of the origin; `blade` follows a hilt at the origin and a tip at the target",
    },
    tilt = { default = 28, min = -180, max = 180, about = "Degrees by which the arc leans; 180 is a backhand" },
    tint = { default = "#2f9bff", about = "The colour of the light" },
  },
  duration = 0.7,
  tick = 1 / 30, -- only its sound needs it
  linger = TRAIL,
  catch_up = 0,
  radius = 6, -- metres
}

local SHOULDER, HILT, TIP = 1.2, 0.5, 1.9 -- metres: the arc's height, and its inner and outer radii
local SWEEP, SWING = math.rad(250), 0.32 -- how far the arc goes, and in how many seconds
local SLOW, FAST = 1, 7 -- tip speeds, in metres a second, for no light and for full light
local LOUD, QUIET = 0.8, 0.4 -- strengths at which a swing begins and ends
local MOMENT = 0.02 -- seconds over which speed is measured
local WHITE = rgb(255, 255, 250)
local NOISE, BEAM = texture "noise.png", texture "beam.png"

---@param fx mizzle.Fx
---@param ago number seconds
---@return { origin: mizzle.Vec, target: mizzle.Vec } blade its hilt and its tip
local function blade(fx, ago)
  if fx.params.path == "blade" then
    return fx.past(ago)
  end
  local hand = pose.hand(fx)
  local axis = rotate(fx.up, fx.forward, hand * math.rad(fx.params.tilt))
  local way = rotate(fx.forward, axis, hand * SWEEP * (0.5 - ease.in_out((fx.time - ago) / SWING))) * fx.scale
  local shoulder = fx.origin + fx.up * (SHOULDER * fx.scale)
  return { origin = shoulder + way * HILT, target = shoulder + way * TIP }
end

---@param fx mizzle.Fx
---@param ago number seconds
---@return number strength 0..1, by the speed of the tip
---@return mizzle.Vec velocity of the tip
local function vigour(fx, ago)
  local velocity = (blade(fx, ago).target - blade(fx, ago + MOMENT).target) / MOMENT
  return smoothstep(SLOW, FAST, length(velocity) / fx.scale), velocity
end

-- A crescent: white along the tip's path, and frayed into streaks that deepen in colour behind it.
local CRESCENT = texture(function(px, fx)
  local age, out, tint = px.uv.x, px.uv.y, fx.params.tint
  local streaks = sample(NOISE, vec2(fx.time * 0.25 % 1 - age * TRAIL * 0.25, out * 0.9)).y - 0.5
  local heat = out - age ^ 0.7 * 0.95 + streaks * (1.2 - out)
  local color = curve(heat, { 0.1, tint * tint * 0.6 }, { 0.36, tint }, { 0.8, WHITE })
  return color, smoothstep(0.03, 0.3, heat) * smoothstep(1, 0.97, out) * smoothstep(0, 0.3, out)
end)

-- It sounds each time that the blade gathers speed.
function slash.update(fx)
  local strength = vigour(fx, 0)
  if strength > LOUD and not fx.state.is_swinging then
    fx:sound("slash.ogg", { pos = blade(fx, 0).target, pitch = mix(0.9, 1.1, hash(fx.ticks + random(0, 99, "pitch"))) })
  end
  fx.state.is_swinging = strength > (fx.state.is_swinging and QUIET or LOUD)
end

slash:emitter("trail", { burst = 1, life = math.huge, essential = true }, function(_, fx)
  local fade = math.min(fx.intensity, 1) * smoothstep(0, TRAIL, fx.remaining)
  local function strength(back)
    return vigour(fx, back * TRAIL) * smoothstep(0, 0.04, back) * fade
  end
  line {
    segments = 48,
    pos = function(s) return blade(fx, s * TRAIL).target end,
    width = function(s) return 0.55 * fx.scale * (1 - s) end,
    alpha = function(s) return 0.6 * strength(s) * (1 - s) end,
    texture = BEAM,
    color = fx.params.tint,
    blend = "add",
  }
  shape.trail {
    past = function(ago) return blade(fx, ago) end,
    seconds = TRAIL,
    segments = vec2(48, 4),
    texture = CRESCENT,
    alpha = function(uv) return strength(uv.x) end,
    glow = function(uv) return 1 + uv.y ^ 3 * (1 - uv.x) end,
    lit = false,
  }
  local lately = blade(fx, TRAIL / 4)
  light {
    pos = mix(lately.origin, lately.target, 0.5),
    color = mix(fx.params.tint, WHITE, 0.3),
    strength = 6 * strength(0.25),
    radius = 4 * fx.scale,
  }
  -- A real blade glints even at rest.
  quad {
    pos = blade(fx, 0).target,
    size = 0.45 * fx.scale * math.max(vigour(fx, 0), fx.params.path == "blade" and 0.6 or 0),
    rotation = fx.time * 3 % math.tau,
    texture = texture "sparkle.png",
    color = WHITE,
    alpha = fade,
    glow = 2,
    lit = false,
  }
end)

slash:emitter("sparks", { rate = 110, life = { 0.25, 0.6 } }, function(p, fx)
  local was, strength, velocity = blade(fx, p.age), vigour(fx, p.age)
  local start = mix(was.origin, was.target, random(0.8, 1))
  local throw = normalize(velocity) * random(3, 9) + born.ball() * 3
  local function at(age)
    return start + force.throw(throw, age, { gravity = 5, drag = 5 }) * fx.scale
  end
  strength = strength * floor.within(was.origin, at(p.age))
  line {
    from = at(p.age),
    to = at(p.age - 0.05),
    width = 0.05 * fx.scale * (1 - p.t),
    texture = BEAM,
    color = WHITE,
    color_to = fx.params.tint,
    alpha = strength,
    alpha_to = 0.3 * strength,
    glow = 2,
    lit = false,
  }
end)

return slash
