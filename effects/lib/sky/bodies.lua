-- The sun, moons and stars, for texture functions. Each returns light to add to the sky's.

local light = require "lib/sky/light"

local bodies = {}

local NOISE = texture "noise.png"
local UP = vec3(0, 1, 0)
local SUN_RADIUS = math.rad(1.3)
local MOON_HALO, GALAXY, HOT_STAR, COOL_STAR = "#90b4ff", "#1c1e2c", "#a8c4ff", "#ffe8d0"
local CELLS = 56 -- across a radian, with at most one star in each
local GALAXY_POLE = normalize(vec3(0.75, -0.45, 0.5))

-- Radians across a pixel.
local function pixel(fx)
  return math.max(fx.camera.pixel(fx.camera.pos + fx.camera.forward * 100) / 100, 1e-4)
end

---The sun's disc and its glare.
---@param now sky.Light
---@param ray mizzle.Vec
---@return mizzle.Vec
function bodies.sun(now, ray)
  local away = length(ray - now.sun) * (1 / SUN_RADIUS)
  local color = now.tone("cloud", now.sun.y) * smoothstep(-0.08, 0, now.sun.y)
  local disc, glare = smoothstep(1.1, 0.85, away), 0.75 / (1 + away * (0.25 + 0.12 * away))
  return color * (disc * 3) + color * color * (glare * mix(1, 0.6, smoothstep(0.2, 0.45, now.sun.y)))
end

---A moon, lit from where the sun is.
---@param now sky.Light
---@param ray mizzle.Vec
---@param behind mizzle.Vec the light that it hides
---@param way mizzle.Vec its direction, as from `light.orbit`
---@param degrees number its radius
---@param color mizzle.Color
---@return mizzle.Vec
function bodies.moon(now, ray, behind, way, degrees, color)
  local offset, right = (ray - way) * (1 / math.rad(degrees)), normalize(cross(way, UP))
  local square = dot(offset, offset)
  local disc = clamp((1 - square) * 7, 0, 1)
  local lit = smoothstep(-0.05, 0.3, dot(offset, now.sun) - math.sqrt(1 - square) * dot(way, now.sun))
  local face = sample(NOISE, vec2(dot(offset, right), dot(offset, cross(right, way))) * 0.2 + vec2(0.55, 0.5))
  local highlands = 0.52 + 0.22 * smoothstep(0.4, 0.58, face.x) + 0.22 * face.z
  local dark = smoothstep(0.1, -0.2, now.sun.y)
  local halo = dark * (0.5 - 0.5 * dot(way, now.sun)) * 0.3 / (1 + 0.6 * math.sqrt(square))
  local shine = disc * highlands * (lit + 0.03 * dark) * mix(0.4, 0.9, dark)
  return behind * (1 - disc) + color * shine + color * MOON_HALO * halo
end

---The stars and the galaxy, which turn about the pole.
---@param fx mizzle.Fx
---@param now sky.Light
---@param ray mizzle.Vec
---@return mizzle.Vec
function bodies.stars(fx, now, ray)
  local pole = light.orbit(fx, 0, math.pi / 2)
  local fixed = vec3(dot(ray, now.sun), dot(ray, pole), dot(ray, cross(pole, now.sun)))
  local cell = math.floor(fixed * CELLS)
  local seed = hash(dot(cell, vec3(1, 131, 17161)))
  local scatter = fract(vec3(97, 431, 1733) * seed)
  local offset = cross(fixed, cell + scatter * 0.5 + 0.25)
  local point = math.max(1 - dot(offset, offset) / clamp(pixel(fx) * CELLS * 1.15, 0.07, 0.25) ^ 2, 0)

  local dust = sample(NOISE, vec2(fixed.y, fixed.z - fixed.x) * 0.8)
  local aside = dot(fixed, GALAXY_POLE) + (dust.x - 0.5) * 0.25
  local band = smoothstep(0.3, 0, math.abs(aside))
  local galaxy = band * (dust.y + 0.3 * dust.z) * (0.35 + 0.65 * smoothstep(0, 0.07, math.abs(aside)))
  local brightness = math.min(0.009 * (1 + 1.5 * band) / (seed + 0.004), 1)
  local twinkle = 0.7 + 0.6 * math.abs(fract(fract(fx.world_time * 0.7) + scatter.y) - 0.5)
  local star = mix(HOT_STAR, COOL_STAR, scatter.x) * (point * point * brightness * twinkle)
  return (star + GALAXY * galaxy) * (smoothstep(-0.08, -0.3, now.sun.y) * clamp(ray.y * 5, 0, 1))
end

return bodies
