local air = require "lib/atmosphere/air"
local ambience = require "lib/std/ambience"
local falling = require "lib/std/falling"
local shelter = require "lib/std/shelter"
local weather = require "lib/std/weather"

local ashfall = effect {
  about = "Grey flakes and a few embers under a choked sky, and ash that builds on the ground",
  params = {
    embers = { default = 0.035, min = 0, max = 1, about = "The share of the flakes that still glow" },
    buildup = { default = 40, min = 1, max = 3600, about = "About how many seconds it takes to cover the ground" },
    tint = { default = "#c4bdb2", about = "The colour of the ash" },
  },
  state = { depth = 0, since = 0 },
  tick = 0.1,
  catch_up = 0,
}

local CINDERS, NOISE = texture("cinders.png", { columns = 2, rows = 2 }), texture "noise.png"
local BLANKET_LAYER = -50 -- over puddles and snow, and under figures and the haze
local REST = 2.5 -- seconds that a flake lies before it merges into the layer of ash

function ashfall.update(fx)
  -- Counted from the last tick that ran, so that a player who joins late sees the ash that has already fallen.
  local fallen = (fx.time - fx.state.since) * fx.intensity / fx.params.buildup
  fx.state.depth, fx.state.since = math.min(fx.state.depth + fallen, 1), fx.time
  fx:signal("gloom", math.min(0.65 * math.sqrt(fx.intensity), 1))
  fx:signal("haze", math.min(0.15 * fx.intensity, 0.7))
  fx:signal("dust", math.min(0.27 * math.sqrt(fx.intensity), 0.4))
  weather.muffle(fx)
  ambience.wind(fx)
end

local BLANKET = texture(function(px, fx)
  local scene, now = px.scene, air.of(fx)
  local spot = scene.pos - fx.shift
  local drifts, grain = sample(NOISE, vec2(spot.x, spot.z) / 23), sample(NOISE, vec2(spot.z, spot.x) / 4.3)
  local exposure = shelter.exposure(px, fx, (drifts + grain - 1) * 0.8)
  local lying = math.sqrt(fx.state.depth) * exposure.lying
  -- Blades of grass are vertical, but ash should bury them along with the ground.
  local level = math.max(smoothstep(0.3, 0.85, scene.normal.y), smoothstep(0.45, 0.1, scene.pos.y - ground(scene.pos)))
  local depth = lying * level * 0.8 - (drifts.x * 0.5 + grain.y * 0.2 + grain.z * 0.3) + 0.08
  local relief = 0.2 + 0.35 * drifts.y + 0.2 * grain.y + 0.16 * grain.z + 0.32 * scene.normal.y ^ 4
  local film = 0.22 * math.sqrt(fx.state.depth) * exposure.aired -- finer dust gets under roofs too
  local color = fx.params.tint * now.daylight * relief
  local alpha = mix(film, 0.95, smoothstep(-0.08, 0.16, depth) * exposure.aired)
  return color, scene.sky and 0 or alpha * in_zone(scene.pos)
end)

function ashfall.draw()
  fill { space = "world", layer = BLANKET_LAYER, texture = BLANKET }
end

local motion = { count = 9000, speed = 0.8, sway = 0.35, rest = REST, sinks = true }

falling.emitters(ashfall, motion, function(flake, fx, p)
  local facing, up, shading = falling.tumble(flake, 4)
  local least = 0.006 + 0.007 * weather.remoteness(fx)
  local size = weather.legible(fx, flake.room, flake.pos, 0.06, least) * mix(0.6, 1.6, random() ^ 2)
  local alpha = flake.alpha * weather.clear_lens(fx, flake.pos, 1.5)
  local flicker = 0.75 + 0.25 * noise(p.age * 5 + random(0, 99))
  local is_ember = random() < fx.params.embers
  quad {
    pos = flake.pos, size = size, facing = facing, up = up, texture = CINDERS, frame = random(0, 4),
    color = fx.params.tint * (shading * mix(0.15, 1.1, smoothstep(0.3, 0.8, random()))), alpha = alpha,
  }
  if is_ember then
    local heat = flicker * (1 - flake.rested / REST)
    quad { pos = flake.pos, size = size * 2.4, texture = texture "ember.png", alpha = alpha * heat, lit = false }
  end
end)

return ashfall
