local air = require "lib/atmosphere/air"
local land = require "lib/atmosphere/ground"
local shelter = require "lib/std/shelter"
local sky = require "lib/atmosphere/sky"

local atmosphere = effect {
  about = "The sky, the ground and the air, as the weather changes them. Play it once, beside any weather",
  params = {
    sky = { default = true, about = "Clouds, and the lightning in them" },
    gloom = { default = true, about = "Dims and greys the scene under heavy cloud" },
    wetness = { default = true, about = "Dark, wet ground and puddles" },
    snow = { default = true, about = "Snow that lies on whatever faces the sky" },
    haze = { default = true, about = "Mist and dust that thicken with distance" },
  },
  state = { damp = 0, puddles = 0, snow = 0, rain = 0, drift = vec2(0, 0), speed = vec2(0, 0), blown_at = 0, strike_side = 0 },
  layer = -1, -- a game may draw its figures and its water just before this
  follows_weather = true, -- each zone has its own damp and snow
  tick = 0.1,
  catch_up = 150, -- longer than anything takes to build or to fade
}

-- Seconds from none to full, and back.
local DAMP = { builds = 10, fades = 60 }
local PUDDLES = { builds = 45, fades = 100 }
local SNOW = { builds = 70, fades = 120 }
local GROUND_LAYER = -100
local FLASH_LIGHT = vec3(0.85, 0.9, 1) -- what lightning lifts the dimmed scene to

local SKY, LIGHTNING = texture(sky.paint), texture(sky.lightning)
-- One texture for each case, so that a storm does not compute snow. A coat has faded out before it is switched off.
local WET = texture(land.painter { water = true, snow = false })
local SNOWY = texture(land.painter { water = false, snow = true })
local SLUSHY = texture(land.painter { water = true, snow = true })
local OPEN_AIR, AIR_FROM_A_ROOM = texture(air.painter(false)), texture(air.painter(true))
local dim = shelter.tinter()

local function follow(amount, signal, pace, dt)
  return clamp(clamp(signal, 0, 1), amount - dt / pace.fades, amount + dt / pace.builds)
end

function atmosphere.update(fx, dt)
  local state, signals = fx.state, fx.zone.signals
  state.rain = signals.wetness
  state.damp = follow(state.damp, signals.wetness, DAMP, dt)
  state.puddles = follow(state.puddles, signals.wetness, PUDDLES, dt)
  state.snow = follow(state.snow, signals.snow, SNOW, dt)
  fx:signal("damp", state.damp)
  fx:signal("puddles", state.puddles)
  fx:signal("snow_cover", state.snow)
  if signals.flash == 0 then
    state.strike_side = random(-0.35, 0.35)
  end
  sky.blow(fx, dt)
end

function atmosphere.draw(fx)
  local params, state, now = fx.params, fx.state, air.of(fx, fx.params)
  local flash = clamp(fx.signals.flash, 0, 1)
  local is_wet = params.wetness and state.damp + state.puddles > 0
  local is_snowy = params.snow and state.snow > 0
  local is_murky = now.gloom > 0 or now.density > 0

  if is_wet or is_snowy then
    fill { space = "world", layer = GROUND_LAYER, texture = is_snowy and (is_wet and SLUSHY or SNOWY) or WET }
  end
  if fx.zone.radius > 0 then
    return
  end
  if is_murky then
    local inside = shelter.view(fx)
    dim(inside, mix(now.dimming, math.max(now.dimming, FLASH_LIGHT), flash * 0.6))
    fill { space = "world", texture = inside > 0 and AIR_FROM_A_ROOM or OPEN_AIR }
    air.haze_primitives(fx, now, inside > 0 and inside * shelter.depth(fx) or 0)
  end
  if params.sky or now.density > 0 then
    fill { space = "world", depth_test = true, texture = SKY }
  end
  -- Separate from the sky, so that it costs nothing between strikes.
  if params.sky and flash > 0 then
    fill { space = "world", depth_test = true, blend = "add", texture = LIGHTNING, alpha = flash }
  end
end

return atmosphere
