local shelter = require "lib/std/shelter"
local weather = require "lib/std/weather"

local clouds = effect {
  about = "Banks of cloud that drift on the wind; from above, their shadows and passing wisps",
  params = {
    size = { default = 1, min = 0.5, max = 2, about = "How large the clouds are, as a factor" },
    shade = { default = 0.55, min = 0, max = 1, about = "How dark their shadows are" },
    tint = { default = "#ffffff", about = "The colour of the clouds" },
  },
  tick = 0.1,
  layer = -0.6, -- in front of the atmosphere's sky, and behind lightning, fireworks and rain
  catch_up = 0,
}

local TAU = 2 * math.pi
local CUMULUS = texture("cumulus.png", { columns = 2, rows = 2 })
local PUFFS = texture("puffs.png", { columns = 2, rows = 2 })
local WISPS = texture("wisps.png", { columns = 2, rows = 2 })
local BREEZE = vec3(0.8, 0, 0.25) -- metres a second, so that they move in a calm

local BANKS, BANK_LIFE = 150, 150 -- how many; seconds
local BANK_WIDTH = 95 -- metres
local BASE = 85 -- metres above the camera or its focus
local SKY_WIDTH = 1200 -- metres
local WIND_ALOFT = 1.6 -- times the wind on the ground

local PATCHES, PATCH_LIFE = 44, 50 -- how many; seconds
local PATCH_WIDTH = 17 -- metres
local ROOF = 1 -- metres: a place whose cover is higher than this counts as indoors
local FIELD = { width = 90, height = 10 }

function clouds.update(fx)
  fx:signal("gloom", clamp(0.12 * (fx.intensity - 1), 0, 0.4))
  weather.muffle(fx)
end

local function presence(p)
  return smoothstep(0, 0.15, p.t) * smoothstep(1, 0.85, p.t)
end

clouds:emitter("banks", { rate = BANKS / BANK_LIFE, life = BANK_LIFE, prewarm = true, sort = true }, function(p, fx)
  local start = vec3(random(0, SKY_WIDTH), 0, random(0, SKY_WIDTH))
  local travel = (p.drift + BREEZE * p.age) * vec3(WIND_ALOFT, 0, WIND_ALOFT)
  local offset = wrap(start + travel, fx.camera.pos, vec3(SKY_WIDTH, 0, SKY_WIDTH)) - fx.camera.pos
  local level = offset * vec3(1, 0, 1)
  local far = length(level) / (SKY_WIDTH / 2)
  -- The layer bends down to the horizon, as the Earth does.
  local height = math.max(fx.camera.focus.y, fx.camera.pos.y) + BASE * random(0.9, 1.4) * (1 - 0.6 * far ^ 2)
  local pos = vec3(fx.camera.pos.x, height, fx.camera.pos.z) + level
  local width = BANK_WIDTH * fx.params.size * mix(0.6, 1.9, random() ^ 2) * mix(0.85, 1.1, p.t)
  local alpha = presence(p) * smoothstep(1, 0.8, far) * smoothstep(0, 0.03, weather.sky(fx))
  -- Overhead, a cloud shows its underside and not its profile.
  local overhead = smoothstep(0.33, 0.24, far)
  local flip = random() > 0.5 and 1 or 0
  quad {
    pos = pos,
    size = vec2(width, width * random(0.4, 0.55)),
    facing = fx.camera.pos - pos,
    pivot = vec2(0.5, 0.7),
    texture = CUMULUS,
    frame = random(0, 4),
    uv = { vec2(flip, 0), vec2(1 - flip, 1) },
    color = fx.params.tint,
    alpha = alpha * (1 - overhead ^ 2),
  }
  for part = 1, 3 do
    local is_veil = part == 3 -- it softens the creases of the others
    local aside = vec3(random(-0.17, 0.17), 0, random(-0.12, 0.12)) * (is_veil and 0.3 or 1)
    quad {
      pos = pos + (aside - vec3(0, 0.01 * part, 0)) * width,
      size = width * (is_veil and 0.72 or random(0.65, 0.95)),
      rotation = random(0, TAU),
      facing = "ground",
      texture = is_veil and WISPS or PUFFS,
      frame = random(0, 4),
      color = fx.params.tint * vec3(0.96, 0.98, 1),
      alpha = alpha * (1 - (1 - overhead) ^ 2),
    }
  end
end)

-- Returns a patch's place on the ground, its alpha and its scale.
local function patch(p, fx, pace)
  local room = weather.ground(fx, FIELD)
  local spot, alpha = room.place((p.drift * 0.4 + BREEZE * p.age) * pace)
  local open = weather.outdoors(spot + vec3(0, ROOF * room.scale, 0), PATCH_WIDTH / 2) * (1 - shelter.camera(fx))
  return spot, alpha * open * presence(p) * smoothstep(0.25, 0.05, weather.sky(fx)), room.scale
end

local patches = { rate = PATCHES / PATCH_LIFE, life = PATCH_LIFE, prewarm = true }

clouds:emitter("shadows", patches, function(p, fx)
  local pos, alpha, scale = patch(p, fx, 1)
  for _ = 1, 3 do
    local width = PATCH_WIDTH * fx.params.size * scale
    quad {
      pos = pos + vec3(random(-0.3, 0.3), 0, random(-0.2, 0.2)) * width,
      size = width * random(0.7, 1.3),
      rotation = random(0, TAU),
      facing = "ground",
      texture = WISPS,
      frame = random(0, 4),
      color = "#101c40",
      alpha = alpha * fx.params.shade,
      blend = "multiply",
      depth_test = false, -- so that it falls on roofs and hills too
      lit = false,
    }
  end
end)

clouds:emitter("wisps", patches, function(p, fx)
  local spot, alpha, scale = patch(p, fx, random(1.1, 1.4))
  for _ = 1, 4 do
    local width = PATCH_WIDTH * fx.params.size * scale * 0.6
    local pos = spot + vec3(random(-0.5, 0.5) * width, random(8, 11) * scale, random(-0.15, 0.15) * width)
    quad {
      pos = pos,
      size = vec2(random(0.8, 1.4), random(0.35, 0.6)) * width,
      rotation = random(-0.4, -0.1),
      facing = "ground",
      texture = WISPS,
      frame = random(0, 4),
      color = fx.params.tint,
      alpha = alpha * 0.3 * weather.clear_lens(fx, pos, 14 + 6 * scale),
      soft = 3 * scale,
    }
  end
end)

return clouds
