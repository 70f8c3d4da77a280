-- The colour of clear air, as a sky-view table after Hillaire, "A Scalable and Production Ready Sky and Atmosphere
-- Rendering Technique" (2020). Formulas stand in for his tables of transmittance and multiple scattering.

local light = require "lib/sky/light"

local scattering = {}

local LEVEL = vec3(1, 0, 1)
local PLANET, AIR_HEIGHT, DUST_HEIGHT, TOP = 6360, 8, 1.5, 50 -- kilometres
local RAYLEIGH, MIE, OZONE = 0.0331, 0.0022, vec3(0.0013, 0.0019, 0.0001) -- for each kilometre
local GRAZING = math.sqrt(PLANET / AIR_HEIGHT * math.pi / 2) -- air along the horizon, as a multiple of that overhead
local STEPS, SIZE = 10, 64
local GOLD = vec3(1.12, 1, 0.5)
local NIGHT_ZENITH, NIGHT_HORIZON = "#060c1f", "#15213d"

-- Kilometres of air at the ground's density, from a height out to space. This is Chapman's function.
local function column(height, rise)
  local upward = math.exp(-height / AIR_HEIGHT) / ((GRAZING - 1) * math.abs(rise) + 1)
  local lowest = math.max(height - PLANET / 2 * rise * rise, -TOP)
  return AIR_HEIGHT * GRAZING * (rise > 0 and upward or 2 * math.exp(-lowest / AIR_HEIGHT) - upward)
end

-- Across the table is the angle round from the sun, and down it the height. Both are finest where they begin.
local VIEW = texture(function(px, fx)
  local now, uv = light.of(fx), (px.uv * SIZE - 0.5) / (SIZE - 1)
  local sun, rise, round = now.sun, uv.y * uv.y, 1 - 2 * uv.x * uv.x
  local facing = rise * sun.y + round * math.sqrt((1 - rise * rise) * (1 - sun.y * sun.y))
  -- The air sees a lower sun than the eye does, which draws out the golden hour of a short day.
  local sun_rise = sun.y * mix(0.26, 1, smoothstep(0.18, 0.65, sun.y)) - 0.025
  local air = fx.params.air * fx.params.air * RAYLEIGH
  local by_air, by_dust = air * (0.8 + 0.4 * facing * facing), MIE * 0.5 / (1.6 - 1.48 * facing) ^ 1.5
  local multiple = math.exp(air * (-0.2 * column(12, math.max(sun_rise, 0)))) * (air / RAYLEIGH + 0.2) * air
    * curve(sun.y, { -0.33, 0 }, { -0.18, 0.014 }, { -0.05, 0.075 }, { 0.05, 0.11 }, { 0.2, 0.14 }, { 0.5, 0.36 })

  local reach = math.sqrt((PLANET * rise) ^ 2 + 2 * PLANET * TOP) - PLANET * rise
  local sum, crossed = vec3(0, 0, 0), 0
  for step = 0.5, STEPS do
    local far, stride = reach * (step / STEPS) ^ 2, reach * (2 * step / STEPS ^ 2)
    local height = far * (rise + far / (2 * PLANET))
    local thick, dusty = math.exp(-height / AIR_HEIGHT) * stride, math.exp(-height / DUST_HEIGHT) * stride
    local sunlit = math.exp(air * -column(height, sun_rise + far * round / PLANET))
    local scattered = sunlit * (by_air * thick + by_dust * dusty) + multiple * thick
    sum = sum + scattered * math.exp(air * -(crossed + thick / 2))
    crossed = crossed + thick
  end

  local ozone = math.exp(OZONE * curve(sun_rise, { -0.06, -380 }, { 0.02, -170 }, { 0.2, -60 }, { 1, -15 }))
  local exposure = curve(sun.y, { -0.3, 22 }, { -0.1, 12 }, { 0.05, 8 }, { 0.2, 6.5 }, { 0.5, 3.6 }, { 1, 3.3 })
  local day = (1 - math.exp(sum * ozone * fx.params.sun * -exposure)) ^ 0.72
  local night = mix(NIGHT_HORIZON, NIGHT_ZENITH, uv.y)
  -- Low haze has the colour of the host's fog, and stands tallest under a low sun.
  local glow = smoothstep(0.45, 0.2, math.abs(sun.y - 0.05)) * (0.5 + 0.5 * round) ^ 2
  local gilding = glow * math.min(rise * 8, 1) * smoothstep(-0.15, 0.05, sun.y)
  local haze = now.clear_horizon * mix(1, GOLD, gilding)
  return mix(math.sqrt(day * day + night * night), haze, math.exp(-rise / (0.07 + 0.26 * glow)))
end, { size = vec2(SIZE, SIZE), every = 0.1 })

---The clear sky's colour along a ray, in a texture function.
---@param now sky.Light
---@param ray mizzle.Vec
---@return mizzle.Vec
function scattering.color(now, ray)
  local round = dot(normalize(ray * LEVEL), normalize(now.sun * LEVEL))
  return (sample(VIEW, math.sqrt(vec2(0.5 - 0.5 * round, ray.y)) * (1 - 1 / SIZE) + 0.5 / SIZE))
end

return scattering
