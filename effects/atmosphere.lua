local air = require "lib/atmosphere/air"
local land = require "lib/atmosphere/ground"
local shelter = require "lib/std/shelter"
local sky = require "lib/atmosphere/sky"
local veil = require "lib/atmosphere/veil"
local water = require "lib/atmosphere/water"

local atmosphere = effect {
  about = "The sky, the ground and the air, as the weather changes them. Play it once, beside any weather",
  params = {
    sky = { default = true, about = "Clouds over zones, and over everything unless a sky is playing" },
    gloom = { default = true, about = "Dims and greys the scene under heavy cloud" },
    wetness = { default = true, about = "Dark, wet ground and puddles" },
    water = { default = true, about = "Reflects a playing sky in ponds and lakes" },
    snow = { default = true, about = "Snow that lies on whatever faces the sky" },
    haze = { default = true, about = "Mist and dust that thicken with distance" },
  },
  state = {
    damp = 0, puddles = 0, snow = 0, -- what lies on the ground
    rain = 0, snowfall = 0, gloom = 0, haze = 0, dust = 0, -- its zone's signals, which traced functions cannot read
    drift = vec2(0, 0), speed = vec2(0, 0), blown_at = 0, -- the clouds' motion
  },
  layer = -1, -- a game may draw its figures and its water just before this
  follows_weather = true, -- each zone has its own damp and snow
  tick = 0.1,
  catch_up = 150, -- longer than anything takes to build or to fade
}

-- Seconds from none to full, and back.
local DAMP = { builds = 10, fades = 60 }
local PUDDLES = { builds = 45, fades = 100 }
local SNOW = { builds = 70, fades = 120 }
local INDOORS = { builds = 0.6, fades = 0.6 }
local GROUND_LAYER = -100
local EYE_LEVEL = vec3(0, 1.5, 0) -- metres
local WET_RANGE, SNOW_RANGE = 150, 600 -- metres outside a zone from which its ground shows
local WATER_QUALITY = 0.3
local FLASH_LIGHT = vec3(0.85, 0.9, 1) -- what lightning lifts the dimmed scene to

local CLOUDS, SKY_HAZE, LIGHTNING = texture(sky.paint), texture(sky.haze), texture(sky.lightning)
local OPEN_WATER = texture(water.mirror)
-- One texture for each case, so that a storm does not compute snow. A coat has faded out before it is switched off.
local WET = texture(land.painter { water = true, snow = false })
local SNOWY = texture(land.painter { water = false, snow = true })
local SLUSHY = texture(land.painter { water = true, snow = true })
local OPEN_AIR, AIR_FROM_A_ROOM = texture(air.painter(false)), texture(air.painter(true))
local dim = shelter.tinter()

local function follow(amount, signal, pace, dt)
  return clamp(clamp(signal, 0, 1), amount - dt / pace.fades, amount + dt / pace.builds)
end

-- Tells a sky what to leave out of its light: all weather in a room, and elsewhere what is drawn here.
local function brief_sky(fx, dt)
  local state = fx.state
  if fx.origin ~= state.asked_at or fx.ticks % 10 == 0 then
    state.asked_at, state.room = fx.origin, shelter.room(fx.origin + EYE_LEVEL)
  end
  state.indoors = follow(state.indoors or state.room, state.room, INDOORS, dt)
  fx:signal("indoors", state.indoors)
  fx:signal("dimmed", fx.params.gloom and 1 or 0)
  fx:signal("hazed", fx.params.haze and 1 or 0)
end

function atmosphere.update(fx, dt)
  local state, signals = fx.state, fx.zone.signals
  state.rain, state.snowfall = signals.wetness, signals.snow
  state.gloom, state.haze, state.dust = signals.gloom, signals.haze, signals.dust
  state.damp = follow(state.damp, signals.wetness, DAMP, dt)
  state.puddles = follow(state.puddles, signals.wetness, PUDDLES, dt)
  state.snow = follow(state.snow, signals.snow, SNOW, dt)
  fx:signal("damp", state.damp)
  fx:signal("puddles", state.puddles)
  fx:signal("snow_cover", state.snow)
  brief_sky(fx, dt)
  if not fx.has_sky and fx.zone.radius == 0 then
    sky.blow(fx, dt)
  end
end

local function draw_ground(fx)
  local params, state, zone = fx.params, fx.state, fx.zone
  local away = zone.radius > 0 and length(fx.camera.focus - zone.pos) - zone.radius or 0
  local is_wet = params.wetness and state.damp + state.puddles > 0 and away < WET_RANGE
  local is_snowy = params.snow and state.snow > 0 and away < SNOW_RANGE
  if is_wet or is_snowy then
    local range = is_snowy and SNOW_RANGE or WET_RANGE
    local look = is_snowy and (is_wet and SLUSHY or SNOWY) or WET
    fill { space = "world", layer = GROUND_LAYER, texture = look, alpha = smoothstep(range, range * 0.7, away) }
  end
end

function atmosphere.draw(fx)
  draw_ground(fx)
  if fx.zone.radius > 0 then
    veil.draw(fx)
    return
  end
  local params, signals = fx.params, fx.signals
  if params.water and fx.has_sky and fx.has_water and fx.quality >= WATER_QUALITY then
    fill { space = "world", texture = OPEN_WATER }
  end
  if fx.has_sky and signals.gloom + signals.haze + signals.dust == 0 then
    return
  end
  local now, flash = air.of(fx, params), clamp(signals.flash, 0, 1)
  if now.gloom > 0 or now.density > 0 then
    local inside = shelter.view(fx)
    local lift = flash * (fx.has_sky and 0.55 or 0.85) -- a sky also puts the flash in the host's light
    dim(inside, mix(now.dimming, math.max(now.dimming, FLASH_LIGHT), lift))
    fill { space = "world", texture = inside > 0 and AIR_FROM_A_ROOM or OPEN_AIR }
    air.haze_primitives(fx, now, inside > 0 and inside * shelter.depth(fx) or 0)
  end
  local has_clouds = params.sky and not fx.has_sky
  if has_clouds or now.density > 0 then
    fill { space = "world", depth_test = true, texture = has_clouds and CLOUDS or SKY_HAZE }
  end
  -- Separate from the clouds, so that it costs nothing between strikes.
  if has_clouds and flash > 0 then
    fill { space = "world", depth_test = true, blend = "add", texture = LIGHTNING, alpha = flash }
  end
end

return atmosphere
