local sky = require "lib/sky"
local weather = require "lib/std/weather"

local aurora = effect {
  about = "Curtains of polar light that fold and shimmer; from above, the bands of light that they cast",
  params = {
    brightness = { default = 1, min = 0.2, max = 2, about = "How bright the curtains are, as a factor" },
    height = { default = 1, min = 0.4, max = 2, about = "How tall the rays are, as a factor" },
    tint = { default = "#35ff9a", about = "The colour of the hem" },
    crown = { default = "#a14dff", about = "The colour that the rays fade to" },
  },
  tick = 0.1,
  layer = -3, -- behind the clouds
}

local TAU = 2 * math.pi
local UP = vec3(0, 1, 0)
local RAY = texture "ray.png"
local LIFE = 7 -- seconds
local RAYS, STRIDE = 987, 610 -- Fibonacci numbers: each new ray falls in the widest gap
local DISTANCE = 300 -- metres; the curtains move with the camera, so they seem much further
local CURTAINS = { -- the hem's mean height, its swing and how far off centre its ring is, as parts of DISTANCE
  { name = "low", hem = 0.15, swing = 0.04, rays = 0.2, strength = 0.6 },
  { name = "middle", hem = 0.25, swing = 0.1, rays = 0.36, strength = 1 },
  { name = "high", hem = 0.52, swing = 0.2, rays = 0.55, strength = 0.7 },
  { name = "overhead", hem = 1.1, swing = 0.35, rays = 1.6, strength = 0.5 },
  { name = "zenith", hem = 1.1, swing = 0.2, rays = 1.6, strength = 0.6, aside = 0.78 },
}
local FIELD = { width = 80, height = 8 }
local VEILS, VEIL_SIZE = 1000, vec2(8, 7) -- how many; metres
local GLOWS, GLOW_WIDTH = 160, 16 -- how many; metres
local BAND = 21 -- metres from one band of light on the ground to the next
local RATE = RAYS / LIFE

-- Ripples that run both ways along a curtain and join up where `along` comes round to 2 pi.
local function ripple(fx, along, count, pace, phase)
  local with = math.sin(along * count + (fx.time * pace + phase) % TAU)
  local against = math.sin(along * (2 * count + 1) - (fx.time * pace * 1.3 + phase * 2.7) % TAU)
  return 0.65 * with + 0.35 * against
end

local function place_along(p)
  return (p.index % RAYS * STRIDE % RAYS + random(-0.3, 0.3)) / RAYS * TAU
end

-- Each ray is a broad, faint sheet that joins its neighbours and a fine streak that stands out from them.
local function draw_ray(p, fx, foot, facing, size, alpha)
  alpha = alpha * fx.params.brightness * math.sin(math.pi * p.t)
  local function shaft(lift, width, height, color, strength)
    local tall = size.y * fx.params.height
    quad {
      pos = foot + UP * (tall * lift),
      size = vec2(size.x * width, tall * height),
      facing = facing,
      pivot = vec2(0.5, 0.95),
      texture = RAY,
      color = color,
      alpha = alpha * strength,
      blend = "add",
      fog = false,
    }
  end
  local streak = random() ^ 3
  shaft(0, 1, random(0.6, 0.9), fx.params.tint, 0.1)
  shaft(0, random(0.15, 0.4), random(0.7, 1.3), mix(fx.params.tint, "#ffffff", 0.15), 0.2 * streak)
  shaft(random(0.15, 0.45), 0.9, random(0.9, 1.5), fx.params.crown, 0.04 + 0.07 * streak)
end

for number, curtain in ipairs(CURTAINS) do
  aurora:emitter(curtain.name, { rate = RATE, life = LIFE, prewarm = true }, function(p, fx)
    local along, phase = place_along(p), number * 1.9
    -- Where the sideways ripple outruns `along`, the curtain doubles back and shines through itself.
    local heading = sky.heading(along + 0.1 * ripple(fx, along, 9, 0.16, phase))
    local swing = ripple(fx, along, 2, 0.04, phase) + 0.3 * ripple(fx, along, 9, 0.16, phase + 1.2)
    local foot = fx.camera.pos + (heading + UP * (curtain.hem + curtain.swing * swing)) * DISTANCE
    foot = foot + vec3(0, 0, (curtain.aside or 0) * DISTANCE)
    local surge = smoothstep(-1, 0.7, ripple(fx, along, 3, 0.11, phase * 3))
    local size = vec2(0.045, curtain.rays * mix(0.6, 1.2, surge)) * DISTANCE
    draw_ray(p, fx, foot, heading, size, curtain.strength * surge * smoothstep(0, 0.03, weather.sky(fx)))
  end)
end

-- A place on the ground for a camera that looks down, `across` of the way from one winding band to the next.
local function lit_ground(p, fx, across)
  local room = weather.ground(fx, FIELD)
  local spot, alpha = room.place(vec3(0, 0, 0))
  local band = BAND * room.scale
  local on_map = (spot - fx.shift) / band
  local row = math.round(on_map.z - across)
  local winding = 0.3 * ripple(fx, on_map.x + row * 1.9, 1.5, 0.16, 0)
  local pos = spot + vec3(0, 0, (row + across + winding - on_map.z) * band)
  local surge = smoothstep(-1.2, 0.7, ripple(fx, on_map.x + row * 2.7, 0.9, 0.11, 2))
  alpha = alpha * weather.outdoors(pos + UP * room.scale, 4) * smoothstep(0.25, 0.05, weather.sky(fx))
  return pos, alpha * surge * fx.params.brightness * math.sin(math.pi * p.t), room.scale
end

local function cast(pos, size, color, alpha)
  quad {
    pos = pos,
    size = size,
    facing = "ground",
    texture = texture "glow.png",
    color = color,
    alpha = alpha,
    blend = "add",
    depth_test = false, -- so that it falls on roofs and hills too
  }
end

aurora:emitter("glow", { rate = GLOWS / LIFE, life = LIFE, prewarm = true }, function(p, fx)
  local pos, alpha, scale = lit_ground(p, fx, 0)
  cast(pos, GLOW_WIDTH * scale, fx.params.tint, 0.012 * alpha)
end)

aurora:emitter("veils", { rate = VEILS / LIFE, life = LIFE, prewarm = true }, function(p, fx)
  local behind = random() ^ 1.5 -- 0 under the hem and 1 under the crown
  local pos, alpha, scale = lit_ground(p, fx, -0.5 * behind)
  local color = mix(fx.params.tint, fx.params.crown, smoothstep(0.2, 0.6, behind))
  cast(pos, VEIL_SIZE * (mix(0.7, 1.3, behind) * scale), color, 0.022 * alpha)
end)

return aurora
