local ease = require "lib/std/ease"
local floor = require "lib/std/floor"
local shape = require "lib/std/shape"

local RISE, FALL = 0.7, 0.6 -- seconds

local shield = effect {
  about = "A dome of force, plated with hexagons, that glows where it meets the scenery and breaks up as it ends",
  params = {
    radius = { default = 2, min = 0.5, max = 12, about = "Metres from its middle to its wall" },
    tint = { default = "#2fb4ff", about = "The colour of the light" },
  },
  tick = 0.1, -- only its sounds need it
  linger = FALL,
  catch_up = 0,
  radius = 20, -- metres, with its params at their greatest
}

local SPREAD = math.rad(115) -- from its top to its rim: past the level, to meet ground that slopes away
local SEAM = 0.25 -- it glows within this distance of the scenery, in radii
local ACROSS, PITCH = 19, 0.155 -- plates in a row of the flat layout, and their spacing in it
local PULSE = 2.6 -- seconds between waves
local WHITE = rgb(240, 255, 255)

---@param fx mizzle.Fx
---@return number metres
local function radius(fx)
  return fx.params.radius * fx.scale * mix(0.3, 1, ease.back(fx.time / RISE * 1.5))
end

---@param fx mizzle.Fx
---@return number alpha
local function presence(fx)
  return smoothstep(0, RISE / 3, fx.time) * smoothstep(FALL * 0.2, FALL, fx.remaining) * math.min(fx.intensity, 1)
end

-- A 2D game has no depth to hide what is underground, and a deck does not hide what is under it.
---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@return number alpha
local function unburied(fx, pos)
  return smoothstep(-0.1 * radius(fx), 0, pos.y - math.min(floor.beside(fx.origin, pos).y, fx.origin.y))
end

-- Wraps the flat layout round a sphere without skew, so hexagons stay regular. Length 1 reaches the equator.
---@param spot mizzle.Vec
---@return mizzle.Vec direction
local function from_chart(spot)
  local square = dot(spot, spot)
  return vec3(2 * spot.x, 1 - square, 2 * spot.y) / (1 + square)
end

local SKIN = texture(function(px, fx)
  local facing = math.abs(dot(px.normal, px.ray))
  local seam = smoothstep(SEAM * radius(fx), 0, length(px.scene.pos - px.pos))
  local heat, tint = math.max((1 - facing) ^ 2 * 1.2, seam), fx.params.tint
  local color = curve(heat, { 0, tint * tint * 0.6 }, { 0.4, tint }, { 0.95, WHITE })
  local shown = smoothstep(0.02, 0.16, facing) * smoothstep(1, 0.92, px.uv.y) * unburied(fx, px.pos)
  return color, mix(0.1, 1, heat) * shown
end)

function shield.init(fx)
  fx:sound("ice.ogg", { follow = true, volume = 0.7, pitch = 0.8 })
  fx.state.hum = fx:sound("hum.ogg", { loop = true, follow = true, volume = 0, range = fx.params.radius * fx.scale })
end

function shield.update(fx)
  fx:set(fx.state.hum, { volume = 0.5 * presence(fx) })
  if fx.remaining <= FALL and not fx.state.is_broken then
    fx.state.is_broken = true
    fx:sound("shatter.ogg", { follow = true })
  end
end

shield:emitter("spill", { burst = 1, life = math.huge, layer = -2, essential = true }, function(_, fx)
  local alpha = presence(fx)
  local middle, reach = fx.origin + vec3(0, 0.6 * radius(fx), 0), radius(fx) + 4.5 * fx.scale
  light { pos = middle, color = mix(fx.params.tint, WHITE, 0.2), strength = 6, radius = reach, alpha = alpha }
  local function spill(uv)
    return alpha * curve(uv.y, { 0, 0.02 }, { 0.5, 0.08 }, { 0.7, 0.4 }, { 0.8, 0.08 }, { 1, 0 })
  end
  shape.ring {
    pos = fx.origin,
    radius = radius(fx) * 1.4,
    facing = "ground",
    segments = vec2(32, 10),
    color = fx.params.tint,
    alpha = spill,
    blend = "add",
  }
end)

shield:emitter("dome", { burst = 1, life = math.huge, essential = true }, function(_, fx)
  shape.dome {
    pos = fx.origin,
    radius = radius(fx),
    spread = SPREAD,
    segments = vec2(48, 18),
    texture = SKIN,
    alpha = presence(fx),
    glow = 1.3,
    lit = false,
  }
end)

shield:emitter("plates", { burst = ACROSS * ACROSS, life = math.huge, essential = true }, function(p, fx)
  local column, row = p.index % ACROSS - (ACROSS - 1) / 2, math.floor(p.index / ACROSS) - (ACROSS - 1) / 2
  local middle = vec2(column + row % 2 / 2, row * math.sqrt(3) / 2) * PITCH
  local normal = from_chart(middle)

  -- The plates lock in from the ground up, and fly off in random order.
  local built = ease.out((fx.time / RISE - 0.2 - 0.6 * normal.y) / 0.3)
  local broken = ease.into((1 - fx.remaining / FALL - random(0, 0.4)) / 0.6)
  local function corner(turn, out)
    local reach = PITCH * 0.54 * out * built * (1 - broken)
    local way = from_chart(middle + vec2(math.sin(turn * math.tau), math.cos(turn * math.tau)) * reach)
    return fx.origin + (way + normal * (0.3 * broken)) * radius(fx)
  end

  local wave = fract(fx.time / PULSE % 1 - 0.35 * normal.y + random(0, 0.04))
  local beat = math.sin(fx.time % math.tau + random(0, math.tau))
  local twinkle = random() > 0.6 and smoothstep(0.96, 1, beat) or 0
  local flare = math.max(ease.fade(wave / 0.2, 0.2, 0.8), twinkle, 1 - built, math.min(4 * broken, 1))
  -- The far side and the middle stay faint, so that whoever is inside can be seen.
  local facing = dot(normal, normalize(fx.camera.pos - corner(0, 0)))
  local alpha = curve(facing, { -0.4, 0.15 }, { 0.3, 1 }, { 1, 0.45 }) * smoothstep(-0.25, -0.1, normal.y)
  alpha = alpha * unburied(fx, corner(0, 0)) * math.min(fx.intensity, 1)
  local color = mix(fx.params.tint, WHITE, 0.35 + 0.5 * flare)
  quad {
    segments = vec2(6, 1),
    pos = function(uv) return corner(uv.x, uv.y) end,
    alpha = function(uv) return alpha * flare * mix(0.05, 0.5, uv.y) end,
    color = fx.params.tint,
    lit = false,
  }
  line {
    segments = 6,
    pos = function(s) return corner(s, 1) end,
    width = 0.008 * radius(fx) * built * (1 - broken),
    color = color,
    alpha = alpha * mix(0.55, 1, flare),
    lit = false,
  }
end)

return shield
