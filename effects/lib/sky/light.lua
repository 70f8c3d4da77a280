-- Where the sun and the moon are, and the colours of the hour and the weather.

local light = {}

local UP, WHITE, LUMINANCE = vec3(0, 1, 0), vec3(1, 1, 1), vec3(0.3, 0.55, 0.15)
local MONTH, FIRST_PHASE = 29.5, 0.338 -- days, and the part of a month that has passed on day 0
local MOON_TILT = math.rad(23)
local NIGHTFALL = -0.18 -- the sun's height at which the highest clouds lose it
local EARTH = rgb(107, 163, 255) -- the air for which the colours below are given
local MOONLIGHT, LIGHTNING = rgb(44, 60, 96), rgb(195, 203, 255)
local STORM_LIGHT, SAND = rgb(138, 140, 168), rgb(255, 200, 135)
local CLEAR_FOG = 0.0025 -- for each metre

-- By the sun's height, which is the sine of its elevation.
local HOURS = {
  -- height, sunlight, ambient, horizon, sunlit cloud, shaded cloud
  { -1.00, "#000000", "#2b3860", "#17233f", "#000000", "#121a31" },
  { -0.32, "#000000", "#2b3860", "#17233f", "#000000", "#121a31" },
  { -0.18, "#000000", "#363e6c", "#34365e", "#000000", "#20254a" },
  { -0.05, "#000000", "#565486", "#a86470", "#d85c50", "#44406c" },
  { 0.05, "#e0602c", "#6a6490", "#e8865e", "#ff7440", "#584a76" },
  { 0.20, "#ffa058", "#767299", "#f0a070", "#ffb468", "#6c6088" },
  { 0.33, "#ffd49a", "#8890ae", "#e2d0bc", "#ffe6c0", "#8e9cbe" },
  { 0.48, "#fff0d0", "#96a4bd", "#c4def0", "#fff8ea", "#8ea8d0" },
  { 1.01, "#d4d0c0", "#96a4bd", "#c4def0", "#fffcf4", "#94aed6" },
}
local KEYS = {}
for column, name in ipairs { "sunlight", "ambient", "horizon", "cloud", "shade" } do
  KEYS[name] = {}
  for row, hour in ipairs(HOURS) do
    KEYS[name][row] = { hour[1], WHITE * hour[column + 1] }
  end
end

---The direction of something in the heavens.
---@param fx mizzle.Fx
---@param behind number turns by which it follows the sun across the sky
---@param north number radians north of the heavens' equator
---@return mizzle.Vec
function light.orbit(fx, behind, north)
  local latitude, angle = math.rad(fx.params.latitude), (fx.hour / 24 - 0.5 - behind) * math.tau
  local high, polar = math.cos(angle) * math.cos(north), math.sin(north)
  local sin, cos = math.sin(latitude), math.cos(latitude)
  local way = vec3(-math.sin(angle) * math.cos(north), high * cos + polar * sin, high * sin - polar * cos)
  return rotate(way, UP, -math.rad(fx.params.turn))
end

---@class sky.Light
---@field sun mizzle.Vec its direction
---@field moon mizzle.Vec its direction
---@field night number 0 until the sun has left the clouds, and 1 in full darkness
---@field moonlight mizzle.Vec
---@field sunlight mizzle.Vec under a clear sky
---@field ambient mizzle.Vec under a clear sky
---@field clear_horizon mizzle.Vec
---@field horizon mizzle.Vec with the weather in it
---@field overcast number how much of the sky is hidden, 0..1
---@field murk number how dark the clouds are, 0..1
---@field grey mizzle.Vec the colour of a thin overcast
---@field dimming mizzle.Vec what the weather multiplies the light by, or white if `atmosphere` does that
---@field flash mizzle.Vec the light of lightning
---@field tone fun(name: string, height: number): mizzle.Vec a colour from the table of hours, in this sky's palette

---The light now. It works in callbacks and in traced functions, where it costs a pixel nothing.
---@param fx mizzle.Fx
---@return sky.Light
function light.of(fx)
  local signals, air, star = fx.signals, fx.params.air, fx.params.sun
  -- A channel that this air scatters as Earth's does blue takes Earth's blue, and so on. So a red sky has blue sunsets.
  local red = clamp((EARTH.y - air) / (EARTH.y - EARTH.x), 0, 1)
  local blue = clamp((air - EARTH.y) / (EARTH.z - EARTH.y), 0, 1)
  local function tone(name, height)
    local color = curve(height, unpack(KEYS[name]))
    return (red * color.x + (WHITE - red - blue) * color.y + blue * color.z) * star
  end

  local phase = FIRST_PHASE + (fx.day + fx.hour / 24) / MONTH
  local sun, moon = light.orbit(fx, 0, 0), light.orbit(fx, phase, MOON_TILT * math.sin(phase * math.tau))
  local night = smoothstep(NIGHTFALL, -0.32, sun.y)
  local moonshine = smoothstep(-0.05, 0.2, moon.y) * smoothstep(1, -0.5, dot(sun, moon)) -- by its height and phase
  local sunlight, ambient, horizon = tone("sunlight", sun.y), tone("ambient", sun.y), tone("horizon", sun.y)

  local gloom, haze, dust = math.min(signals.gloom, 1), math.min(signals.haze, 1), math.min(signals.dust, 1)
  local overcast = clamp(math.max(gloom * 2.2, haze * 1.3, dust), 0, 1)
  local dimming = mix(WHITE, STORM_LIGHT, gloom * (1 - signals.dimmed) * (1 - 0.6 * night))
  local grey = mix(mix(horizon, ambient, 0.4), dot(horizon, LUMINANCE), 0.5 - 0.4 * night) * 1.05
  grey = grey * mix(WHITE, SAND, dust * (1 - signals.hazed)) * dimming
  return {
    sun = sun,
    moon = moon,
    night = night,
    moonlight = MOONLIGHT * (night * mix(0.4, 1, moonshine)),
    sunlight = sunlight,
    ambient = ambient,
    clear_horizon = horizon,
    horizon = mix(horizon, grey, overcast),
    overcast = overcast,
    murk = smoothstep(0.2, 0.95, gloom) * (1 - 0.7 * math.min(math.max(signals.snow, haze), 1)),
    grey = grey,
    dimming = dimming,
    flash = LIGHTNING * math.min(signals.flash, 1),
    tone = tone,
  }
end

local function lifted(way, least)
  return vec3(way.x, math.max(way.y, least), way.z)
end

---What the host lights its scenery with.
---@param fx mizzle.Fx
---@return mizzle.Environment
function light.environment(fx)
  local now, signals = light.of(fx), fx.signals
  local direct, outdoors = now.sunlight + now.moonlight, 1 - signals.indoors
  local hidden = now.overcast * outdoors * mix(0.82, 0.97, now.murk)
  -- Cloud spreads the sunlight that it hides over the whole sky.
  local spread = mix(direct, dot(direct, LUMINANCE), 0.6) * (0.36 * hidden)
  local thickening = 0.008 * signals.gloom ^ 2 + 0.04 * signals.haze + 0.02 * signals.dust
  return {
    -- The light passes from the sun to the moon while neither shines.
    sun = mix(lifted(now.sun, 0.08), lifted(now.moon, 0.3), smoothstep(-0.05, NIGHTFALL, now.sun.y)),
    sunlight = direct * (1 - hidden),
    ambient = (now.ambient + spread) * mix(WHITE, now.dimming, outdoors) + now.flash * (0.32 * outdoors),
    fog_color = mix(now.clear_horizon, now.horizon, outdoors),
    fog_density = CLEAR_FOG + math.max(thickening * outdoors * (1 - signals.hazed), 0),
    clear_sunlight = direct,
    clear_ambient = now.ambient,
  }
end

return light
