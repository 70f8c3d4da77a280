-- A zone's weather as it looks from outside: a curtain of rain, snow or dust, or a bank of fog, under its own cloud.

local air = require "lib/atmosphere/air"
local coats = require "lib/std/coats"

local veil = {}

local NOISE = texture "noise.png"
local UP, LEVEL = vec3(0, 1, 0), vec3(1, 0, 1)
local RAIN, MIST, SNOW, SAND = "#44526c", "#e2eaf4", "#dde4f0", "#c8965c"
local THICK_CLOUD, THIN_CLOUD, SKYLIGHT, DISTANCE = "#46526e", "#d4dae6", "#6c7488", "#b4cce6"
local SPREAD = 1.5 -- how much wider than the zone its cloud is
local SLANT = vec3(-0.3, 0, -0.12) -- metres that rain trails for each metre of height
local STEPS = 12 -- with fewer, a narrow border shows as bands
local HEAPS = { 0.5, 0, -0.4, -0.75 } -- how far behind the cloud's middle each stands, in its radii
local FURTHEST = 100 -- metres to the quad that shows it, to stay within a host's far plane

-- Metres from the zone's middle to its furthest cloud, up to the cloud's base, and from there to its top.
local function extent(fx)
  local base = clamp(fx.zone.radius * 0.9, 30, 500)
  return fx.zone.radius * SPREAD + base * 0.3, base, base * 1.9
end

-- Metres along a ray at which it enters and leaves a drum about the zone. `eye` is measured from the zone's middle.
local function crossing(px, eye, radius, low, high)
  local level, climb = px.ray * LEVEL, 1 / (math.abs(px.ray.y) < 1e-4 and 1e-4 or px.ray.y)
  local square = math.max(dot(level, level), 1e-6)
  local middle = -dot(eye, level) / square
  local half = math.sqrt(middle * middle - (dot(eye * LEVEL, eye) - radius * radius) / square)
  local first, second = (low - eye.y) * climb, (high - eye.y) * climb
  local from = math.max(middle - half, math.min(first, second), 0)
  return from, math.max(math.min(middle + half, math.max(first, second), px.scene.distance), from)
end

-- Where a point is on a wall about the zone that faces the eye, in metres.
local function on_wall(eye, point)
  return vec2(dot(point, normalize(cross(eye, UP))), point.y)
end

-- Upright heaps, one before another, and under them a flat base.
local function cloud(px, fx, now, eye, add)
  local _, base, tall = extent(fx)
  local ahead, far = normalize(-eye * LEVEL), length(eye * LEVEL)
  local pace, scale = 1 / math.max(dot(px.ray, ahead), 0.05), 0.16 / math.max(fx.zone.radius, base)
  local drift, state = fract(fx.time / 500), fx.state
  -- Fog is gloomy without any cloud.
  local strength = smoothstep(0.25, 0.38, state.gloom - 0.3 * state.haze * (1 - state.snowfall - state.rain))
  local at = on_wall(eye, eye + px.ray * (far * pace)) * scale + drift
  local billows = sample(NOISE, at).y - 0.5
  local relief = billows + 0.5 - sample(NOISE, at + on_wall(eye, fx.sun + UP) * 0.01).y
  local dark = now.daylight * mix(THIN_CLOUD, THICK_CLOUD, math.sqrt(state.gloom))
  local bright = now.daylight * SKYLIGHT + now.sunshine * 0.55
  local function shape(metres, width)
    local point = eye + px.ray * metres
    local is_seen = above(metres, 0) * below(metres, px.scene.distance)
    return in_zone(fx.zone.pos + point / math.max(width * SPREAD, 0.01)) * is_seen * strength
  end
  for _, behind in ipairs(HEAPS) do
    local metres = (far + behind * SPREAD * fx.zone.radius) * pace
    local height = (eye.y + px.ray.y * metres - base) / tall
    local width = 0.9 - height * (0.35 + 0.7 * height) + billows * 0.75
    local lit = smoothstep(-0.05, 0.65, height + relief * 1.0)
    add(mix(dark, bright, lit), shape(metres, width) * clamp(math.min(height * 20, width * 4), 0, 1))
  end
  local metres = (base - eye.y) / (math.abs(px.ray.y) < 1e-3 and 1e-3 or px.ray.y)
  local under = eye + px.ray * metres
  local lumps = sample(NOISE, vec2(under.x, under.z) * (scale * 1.5) + drift).y
  add(dark * (1.25 - 0.55 * lumps), shape(metres, 0.62 + 0.55 * lumps) * below(eye.y, base))
end

-- What falls reaches up to the cloud, in streaks. Mist and dust lie lower, in billows.
local function curtain(px, fx, now, eye)
  local state, _, base = fx.state, extent(fx)
  local rain, snow, mist, dust = state.rain * state.gloom * 1.6, state.snowfall, state.haze * 2, state.dust * 5
  local all = math.max(rain + snow + mist + dust, 1e-3)
  local falling = math.min((rain + snow) * 1.5 / all, 1)
  local top = mix(mix(math.min(base * 0.5, 12 + base * 0.1), base * 1.2, dust / all), base * 1.15, falling)
  local lean = SLANT * (rain / all) + fx.wind * LEVEL * (falling * 0.15 / (length(fx.wind) + 1))

  local from, to = crossing(px, eye, fx.zone.radius + base * 0.3, -base, top)
  local entry = eye + px.ray * mix(from, to, 0.3)
  local wall = on_wall(eye, entry - lean * (entry.y - top / 2)) + vec2(0, dot(entry, normalize(eye * LEVEL)) * -0.3)
  local at = wall * (mix(vec2(0.14, 0.2) / math.max(top, 30), vec2(0.25, 0.02) / top, falling))
  local noises = sample(NOISE, at + fract(fx.time * vec2(0.002, 0.008)))
  local ceiling = top * mix(0.2 + noises.y, 1, falling)
  local sum, dither = 0, 0.2 + 0.6 * air.dither(px)
  for step = 0, STEPS - 1 do
    local point = eye + px.ray * mix(from, to, (step + dither) / STEPS)
    local height = point.y / ceiling
    local width = mix(1 - 0.45 * height * height, 0.95, falling) - 0.4 * math.max(0.6 - noises.y, 0)
    local inside = in_zone(fx.zone.pos + (point - lean * (point.y - top / 2)) / math.max(width, 0.1))
    sum = sum + inside * inside * clamp((1 - height) * mix(2, 8, falling), 0, 1)
  end
  local streaks = mix(1, math.max(noises.x * 2.6 + noises.z * 0.4 - 0.6, 0.1), falling)
  local density = all * math.max(1 / fx.zone.radius, 0.003) * streaks
  local color = (RAIN * rain + SNOW * snow + MIST * mist + SAND * dust) / all * now.daylight
  local shading = mix(0.35 + 0.8 * noises.y + 0.4 * entry.y / top, 1, math.max(falling, mist / all) * 0.8)
  return color * shading, 1 - math.exp(sum * (from - to) * density / STEPS)
end

local LOOK = texture(function(px, fx)
  local now, paint, eye = air.of(fx, fx.params), coats.new(), fx.camera.pos - fx.zone.pos
  local away = math.max(length(eye) - fx.zone.radius, 0)
  local function add(color, alpha)
    paint:add(mix(color, now.daylight * DISTANCE, 1 - math.exp(-0.08 - away * 0.0002)) * now.dimming, alpha)
  end
  if fx.params.sky then
    cloud(px, fx, now, eye, add)
  end
  if fx.params.haze then
    add(curtain(px, fx, now, eye))
  end
  local color, alpha = paint:result()
  return color, alpha * math.exp(away * now.density * -0.3)
end)

---Draws it, in `draw`. It fades as the player walks in, where the same signals change the whole view.
---@param fx mizzle.Fx
function veil.draw(fx)
  local state, alpha = fx.state, 1 - in_zone(fx.origin)
  if alpha <= 0 or state.gloom + state.haze + state.dust + state.snowfall <= 0 then
    return
  end
  local radius, base, tall = extent(fx)
  local eye = fx.camera.pos
  local toward = (fx.zone.pos - eye) * LEVEL
  local far = length(toward)
  if far < radius * 1.1 then
    fill { space = "world", texture = LOOK, alpha = alpha }
    return
  end
  -- The quad is a window that just frames the zone. Scenery before it hides it, and the texture allows for the rest.
  local near = math.min(far - radius, FURTHEST)
  local over, under = fx.zone.pos.y + base + tall - eye.y, fx.zone.pos.y - base * 0.3 - eye.y
  local high = math.max(over / (far - radius), over / (far + radius)) * near
  local low = math.min(under / (far - radius), under / (far + radius)) * near
  quad {
    pos = eye + toward * (near / far) + UP * ((high + low) / 2),
    size = vec2(2 * near * radius / math.sqrt(far * far - radius * radius), high - low),
    facing = -toward,
    texture = LOOK,
    alpha = alpha,
    lit = false,
    fog = false,
  }
end

return veil
