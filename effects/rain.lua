local ambience = require "lib/std/ambience"
local eaves = require "lib/eaves"
local falling = require "lib/std/falling"
local weather = require "lib/std/weather"

local rain = effect {
  about = "Rain that slants in the wind, splashes, and stays out from under roofs",
  params = {
    speed = { default = 12, min = 4, max = 40, about = "How fast drops fall, in metres a second" },
    length = { default = 0.6, min = 0.1, max = 2, about = "How long a streak is, in metres" },
    tint = { default = "#d2e0f2", about = "The colour of the water" },
    splashes = { default = true, about = "Whether drops leave rings and droplets where they land, and roofs drip" },
  },
  tick = 0.1,
  catch_up = 0,
}

local TAU = 2 * math.pi
local DROPS = 9000
local DROP_WIDTH = 0.007 -- metres
local SPLASHES = 5000 -- a second
local SPLASH_LIFE = { 0.28, 0.42 } -- seconds
local CROWN_SIZE = 0.08 -- metres: the splash on ground or a roof
local CROWN_LIFE = 0.5 -- the part of a splash's life for which that shows
local RIPPLE_SIZE = 0.5 -- metres: a ring on water
local CLEARANCE = 0.15 -- between a ring and the bumps that it spans, as a part of its size
local HOP, SCATTER = 0.09, 0.1 -- metres that a droplet flies up and out

-- Sheets of rain are three waves that travel different ways. Each vector has a component for each wave.
local HEADINGS = math.rad(vec3(10, 130, 250))
local EAST, SOUTH = math.cos(HEADINGS), math.sin(HEADINGS)
local WAVE_NUMBER = TAU / vec3(13, 17, 21) -- radians a metre
local SHEET_SPEED = 6 -- metres a second
local CROSSWIND = 0.3 -- the strength of a wave that the wind does not drive, which keeps the others irregular
local GALE = 9 -- metres a second of wind at which the sheets are strongest
local CONTRAST = { calm = 0.35, gale = 1.1 }
local THINNEST, THICKEST = 0.15, 1.7 -- times the mean

function rain.update(fx)
  fx:signal("gloom", math.min(0.6 * math.sqrt(fx.intensity), 0.9))
  fx:signal("wetness", math.min(0.85 * math.sqrt(fx.intensity), 1))
  weather.patter(fx, 0.7)
  ambience.rain(fx)
  ambience.wind(fx)
end

---How hard it rains on a spot just now, as sheets of rain sweep over it.
---@param fx mizzle.Fx
---@param room weather.Room
---@param spot mizzle.Vec
---@return number density about 1 on average
local function downpour(fx, room, spot)
  local wind = fx.wind / math.max(length(fx.wind), 1)
  local weights = normalize(math.max(EAST * wind.x + SOUTH * wind.z, CROSSWIND))
  local contrast = mix(CONTRAST.calm, CONTRAST.gale, math.min(length(fx.wind) / GALE, 1))
  local at = (spot - fx.shift) / math.max(room.scale, 1)
  local waves = math.sin(EAST * WAVE_NUMBER * at.x + SOUTH * WAVE_NUMBER * at.z - WAVE_NUMBER * SHEET_SPEED * fx.time)
  return clamp(1 + dot(waves, weights * contrast), THINNEST, THICKEST)
end

for _, box in ipairs(weather.BOXES) do
  local options = { rate = SPLASHES * box.share ^ 2 * 2.5, life = SPLASH_LIFE, prewarm = true }
  rain:emitter(box.name .. "_splashes", options, function(p, fx)
    if not fx.params.splashes then
      return
    end
    local room = weather.ground(fx, box)
    local spot, inside = room.place(vec3(0, 0, 0))
    local surface, normal, seen = weather.surface(fx, spot)
    local is_water = water_level(spot) > surface.y - 0.01
    local least = (0.008 + 0.012 * weather.remoteness(fx)) * (is_water and 1 or 0.45)
    local size = weather.legible(fx, room, surface, is_water and RIPPLE_SIZE or CROWN_SIZE, least) * random(0.6, 1.2)
    local pos = surface + normal * (size * (is_water and CLEARANCE / 4 or CLEARANCE))
    local alpha = inside * seen * downpour(fx, room, spot)
    local spent = is_water and p.t or math.min(p.t / CROWN_LIFE, 1)
    quad {
      pos = pos,
      size = size * mix(0.15, 1, math.sqrt(spent)),
      facing = normal,
      texture = texture "ring.png",
      color = fx.params.tint,
      alpha = alpha * 0.5 * (1 - spent),
    }

    local heading, reach = random(0, TAU), math.max(SCATTER, size * 0.55)
    for side = 0, 1 do
      local angle = heading + side * 2.5
      local hop = HOP * random(0.5, 1.3) * 4 * p.t * (1 - p.t)
      quad {
        pos = pos + vec3(math.cos(angle), 0, math.sin(angle)) * (reach * p.t) + vec3(0, hop, 0),
        size = weather.legible(fx, room, pos, 0.018, 0.003),
        texture = texture "dot.png",
        color = fx.params.tint,
        alpha = alpha * 0.5 * (1 - p.t ^ 2),
      }
    end
  end)
end

eaves.drip(rain)

local motion = {
  count = DROPS,
  speed = 12,
  current_speed = function(fx)
    return fx.params.speed
  end,
}

falling.emitters(rain, motion, function(drop, fx)
  local weight = random()
  local streak = fx.params.length * mix(0.7, 1.3, weight) * (1 + 0.6 * weather.remoteness(fx)) * drop.room.scale
  local tail = drop.pos - normalize(weather.apparent(fx, drop.velocity)) * streak
  local seen = weather.in_the_open(drop.pos, tail) * weather.clear_lens(fx, drop.pos, 2.2)
  -- Going by where a drop will land makes the sheets lean as the streaks do.
  local density = downpour(fx, drop.room, drop.pos + drop.velocity * drop.to_go)
  line {
    from = drop.pos,
    to = tail,
    width = weather.legible(fx, drop.room, drop.pos, DROP_WIDTH, 0.0017) * mix(1, density, 0.4),
    color = fx.params.tint,
    alpha = drop.alpha * seen * math.min(density * mix(0.2, 0.65, weight ^ 2), 0.9),
    alpha_to = 0,
  }
end)

return rain
