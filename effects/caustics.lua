local caustics = effect {
  about = "The net of light that dances on the bed of shallow water",
  params = {
    size = { default = 1.25, min = 0.1, max = 10, about = "About how wide one cell of the net is, in metres" },
    tint = { default = "#0f7f9f", about = "The colour of the water" },
    murk = { default = 0.5, min = 0, max = 1, about = "How much the water hides; 0 leaves only the net" },
  },
  layer = -0.9, -- in front of the atmosphere, and behind other effects
}

local NET, NOISE = texture "caustics.png", texture "noise.png"
local MESHES_IN_TILE = 5
local PERIOD = 120 -- seconds, after which every motion repeats exactly
local SURFACE = 9 -- metres above the eye, where the sky shows the net too
local NEAR_VIEW = 10 -- metres: a camera further than this from its focus sees through clearer water

---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return number metres of water between the camera and the scenery
local function depth(px, fx)
  return px.scene.distance * (NEAR_VIEW / math.max(length(fx.camera.focus - fx.camera.pos), NEAR_VIEW))
end

local WATER = texture(function(px, fx)
  local color = mix(fx.params.tint * 0.85, mix(fx.params.tint, "#a0f4f0", 0.65), smoothstep(-0.1, 0.9, px.ray.y))
  return color, 1 - math.exp(-depth(px, fx) * fx.params.murk ^ 2 * 0.1 * fx.intensity)
end)

local LIGHT = texture(function(px, fx)
  local scene, cycle = px.scene, fx.time / PERIOD
  local to_light = normalize(fx.sun * vec3(1, 0, 1) + vec3(0, 1.2, 0)) -- water bends it towards the vertical
  local overhead = fx.camera.pos + px.ray * (SURFACE / math.max(px.ray.y, 0.05))
  local spot = (scene.sky and overhead * vec3(1, 0, 1) or scene.pos) - fx.shift
  local bed = (spot - to_light * (spot.y / to_light.y)) / (fx.params.size * MESHES_IN_TILE)
  local uv = vec2(bed.x, bed.z)
  local phases = vec3(dot(uv, vec2(17, 9)), dot(uv, vec2(-8, 19)), dot(uv, vec2(23, -21)))
  local waves = math.sin(phases + cycle * vec3(59, 47, -79) % 1 * math.tau)
  local sway = vec2(waves.x + 0.5 * waves.z, waves.y - 0.5 * waves.z) * 0.013
  local first = sample(NET, uv + sway + cycle * vec2(3, 1) % 1)
  local second = sample(NET, uv * 0.6 + vec2(-uv.y, uv.x) * 0.5 - sway + cycle * vec2(-2, 2) % 1)
  -- The swell is a broad pattern, which stays visible where the net is too fine to see.
  local swell = smoothstep(0.25, 0.75, sample(NOISE, uv * 0.17 + sway * 0.5 + cycle * vec2(1, -2) % 1).y)
  local net = (first * 0.6 + second * 0.35 + first * second) * mix(0.6, 1.15, swell) + 0.14 * swell
  local color = net * mix(fx.params.tint, "#f0ffe0", 0.78)
  if scene.sky then
    return color, smoothstep(0.1, 0.7, px.ray.y) * fx.params.murk
  end

  local above_bed = scene.pos + to_light * 0.3
  local open = smoothstep(1.2, 0.3, cover(above_bed) - math.max(scene.pos.y, water_level(above_bed)))
  local lit = smoothstep(-0.15, 0.6, dot(scene.normal, to_light)) * mix(0.2, 1, open)
  return color, lit * smoothstep(60, 5, depth(px, fx))
end)

function caustics.draw(fx)
  local soak = math.min(2 * fx.params.murk * fx.intensity, 1) -- water takes the red out of everything
  fill { space = "world", blend = "multiply", color = mix(fx.params.tint, 1, 0.55), alpha = soak }
  fill { space = "world", texture = WATER, color = mix(fx.sunlight, fx.ambient, 0.5) }
  fill { space = "world", texture = LIGHT, blend = "add", color = fx.ambient, alpha = 1 - 0.25 ^ fx.intensity }
end

return caustics
