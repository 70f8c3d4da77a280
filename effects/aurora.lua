local shelter = require "lib/std/shelter"
local sky = require "lib/sky"
local weather = require "lib/std/weather"

local aurora = effect {
  about = "Curtains of polar light that fold and shimmer; from above, the bands of light that they cast",
  params = {
    brightness = { default = 1, min = 0.2, max = 2, about = "How bright the curtains are, as a factor" },
    height = { default = 1, min = 0.4, max = 2, about = "How tall the rays are, as a factor" },
    tint = { default = "#35ff9a", about = "The colour of the curtains' lower edge" },
    crown = { default = "#a14dff", about = "The colour that the rays fade to" },
  },
  tick = 0.1,
  linger = 7,
  catch_up = 0,
  layer = -0.7, -- in front of the atmosphere's sky, and behind the clouds
}

local UP = vec3(0, 1, 0)
local LIFE = 7 -- seconds
local DISTANCE = 300 -- metres; the curtains move with the camera, so they seem much further
local CURTAINS = { -- the lower edge's mean height, its swing and its ring's offset, as fractions of DISTANCE
  { name = "low", hem = 0.15, swing = 0.04, rays = 0.2, strength = 0.6 },
  { name = "middle", hem = 0.25, swing = 0.1, rays = 0.36, strength = 1 },
  { name = "high", hem = 0.52, swing = 0.2, rays = 0.55, strength = 0.7 },
  { name = "overhead", hem = 1.1, swing = 0.35, rays = 1.6, strength = 0.5 },
  { name = "zenith", hem = 1.1, swing = 0.2, rays = 1.6, strength = 0.6, aside = 0.78 },
}
local FIELD = { width = 80, height = 8 }
local VEILS, VEIL_SIZE = 1160, vec2(8, 7) -- how many lie on the ground; metres
local WIDE_SHARE, WIDE_SIZE = 0.14, vec2(16, 16) -- the share and size (metres) of the faint, wide veils
local BAND = 21 -- metres from one band of light on the ground to the next

---Ripples that run both ways along a curtain and join up where `along` comes round to 2 pi.
---@type fun(fx: mizzle.Fx, along: number, count: number, pace: number, phase: number): number
local function ripple(fx, along, count, pace, phase)
  local with = math.sin(along * count + (fx.time * pace + phase) % math.tau)
  local against = math.sin(along * (2 * count + 1) - (fx.time * pace * 1.3 + phase * 2.7) % math.tau)
  return 0.65 * with + 0.35 * against
end

---@type fun(fx: mizzle.Fx): number
local function brightness(fx)
  return fx.params.brightness * smoothstep(0, LIFE, fx.remaining)
end

aurora.update = weather.muffle

for number, curtain in ipairs(CURTAINS) do
  aurora:emitter(curtain.name, { burst = 1, life = math.huge, essential = true }, function(_, fx)
    local phase = number * 1.9
    local centre = fx.camera.pos + vec3(0, curtain.hem, curtain.aside or 0) * DISTANCE
    local strength = curtain.strength * fx.intensity * brightness(fx) * smoothstep(0, 0.03, weather.sky(fx))
    local shimmer = math.abs(fx.time * 0.3 % 2000 - 1000) + 10 * number -- runs back and forth, so that it stays small
    local function bearing(along) return along + 0.078 * ripple(fx, along, 9, 0.16, phase) end
    local function sheet(look)
      local function column(uv)
        local along, grain = uv.x * math.tau, fract(uv.x) * look.columns
        local ray = (0.5 + 0.32 * noise(0.8 * grain + shimmer) + 0.18 * noise(0.3 * grain - shimmer)) ^ 2
        return along, ray, smoothstep(-1, 0.7, ripple(fx, along, 3, 0.11, phase * 3))
      end
      quad {
        segments = vec2(look.columns, 1),
        pos = function(uv)
          local along, ray, surge = column(uv)
          local swing = ripple(fx, along, 2, 0.04, phase) + 0.3 * ripple(fx, along, 9, 0.16, phase + 1.2)
          local tall = curtain.rays * fx.params.height * mix(0.6, 1.2, surge)
          local rise = curtain.swing * swing + tall * mix(look.top + 0.4 * ray, look.foot * (1.4 - ray), uv.y)
          return centre + (sky.heading(bearing(along)) + UP * rise) * DISTANCE
        end,
        alpha = function(uv)
          local along, ray, surge = column(uv)
          local openness = (bearing(along + 0.01) - bearing(along)) / 0.01 -- a fold is seen edge on, and is brighter
          return strength * surge * mix(look.haze, look.peak, ray) / (0.22 + 0.7 * openness)
        end,
        texture = texture "ray.png",
        uv = { vec2(0.5, 0), vec2(0.5, 1) }, -- its middle column, all the way round
        color = look.color,
        blend = "add",
        fog = false,
      }
    end
    sheet { color = fx.params.tint, columns = 1024, foot = -0.04, top = 0.7, haze = 0.13, peak = 0.83 }
    sheet { color = fx.params.crown, columns = 512, foot = 0.16, top = 1.35, haze = 0.05, peak = 0.42 }
  end)
end

-- A camera that looks down sees winding bands on the ground: `tint` from the lower edge, with `crown` behind it.
aurora:emitter("veils", { rate = VEILS / LIFE, life = LIFE, prewarm = true }, function(p, fx)
  local is_wide = random() < WIDE_SHARE
  local behind = is_wide and 0 or random() ^ 1.5 -- 0 under the hem and 1 under the crown
  local room = weather.ground(fx, FIELD)
  local spot, alpha = room.place(vec3(0, 0, 0))
  local band = BAND * room.scale
  local on_map = (spot - fx.shift) / band
  local row = math.round(on_map.z + 0.5 * behind)
  local winding = 0.3 * ripple(fx, on_map.x + row * 1.9, 1.5, 0.16, 0)
  local pos = spot + vec3(0, 0, (row - 0.5 * behind + winding - on_map.z) * band)
  local surge = smoothstep(-1.2, 0.7, ripple(fx, on_map.x + row * 2.7, 0.9, 0.11, 2))
  local shown = alpha * weather.outdoors(pos + UP * room.scale, 4) * smoothstep(0.25, 0.05, weather.sky(fx))
  shown = shown * (1 - shelter.camera(fx))
  quad {
    pos = pos,
    size = (is_wide and WIDE_SIZE or VEIL_SIZE * mix(0.7, 1.3, behind)) * room.scale,
    facing = "ground",
    texture = texture "glow.png",
    color = mix(fx.params.tint, fx.params.crown, smoothstep(0.2, 0.6, behind)),
    alpha = (is_wide and 0.012 or 0.022) * shown * surge * brightness(fx) * math.sin(math.pi * p.t),
    blend = "add",
    depth_test = false, -- so that it falls on roofs and hills too
  }
end)

return aurora
