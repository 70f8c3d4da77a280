local ro = require "lib/ro"
local shelter = require "lib/std/shelter"
local weather = require "lib/std/weather"

local LIFE = 40 -- ticks, of drops and splashes alike
local LINGER = 300 -- ticks, in which it rains half as hard
local HEIGHT = 200 -- units above the ground at the player
local WIDTH, DEPTH = 200, 100 -- units that it covers, from west to east and from south to north
local FALL = 5 -- units a tick
local STREAK = 10 -- units
local DROP_ALPHA = 155 / 255
local SPLASH_SIZE = vec2(30, 70) -- units
local SPLASH_RISE = 0.025 -- alpha a tick
local RUSH = 5 -- units a tick, northwards
local HEAVIEST = 100 -- the intensity beyond which it rains no harder

local rain = effect {
  about = "Ragnarok Online's rain of 2004 (effect 161): white lines, and spray that rushes over the ground",
  params = {
    fade_ticks = { default = 10, min = 0, max = LIFE, about = "Ticks in which a splash fades out; at 0 it vanishes" },
    splash = {
      default = "ground",
      choices = { "ground", "sprite" },
      about = "Whether splashes lie flat, or face the camera as in later clients",
    },
  },
  tick = ro.TICK,
  linger = ro.seconds(LINGER),
  catch_up = ro.CATCH_UP,
}

local function launch(fx, rush)
  local spot = fx.origin + ro.offset(math.random(-WIDTH / 2, WIDTH / 2 - 1), 0, math.random(-DEPTH / 2, DEPTH / 2 - 1))
  fx:emit("drops", { pos = vec3(spot.x, ground(fx.origin), spot.z) + ro.offset(0, -HEIGHT, 0) })
  fx:emit("splashes", { pos = vec3(spot.x, math.max(ground(spot), water_level(spot)), spot.z), rush = rush })
end

function rain.update(fx)
  fx:signal("gloom", math.min(0.4 * math.sqrt(fx.intensity), 0.9))
  fx:signal("wetness", math.min(0.7 * math.sqrt(fx.intensity), 1))
  weather.patter(fx, 0.6)
  -- One round a tick at intensity 1. A fraction of a round is spread evenly over the ticks.
  local pace = math.min(fx.intensity, HEAVIEST)
  for _ = 1, math.floor(fx.ticks * pace % 1 + pace) do
    if ro.outlasts(fx, LIFE) then
      launch(fx, 0)
    end
    if ro.outlasts(fx, LINGER) then
      launch(fx, RUSH)
    end
  end
end

rain:emitter("splashes", { life = ro.seconds(LIFE), attrs = { rush = 0 }, essential = true }, function(p, fx)
  local ticks, fade = ro.ticks(p.age), fx.params.fade_ticks
  local left = LIFE - ticks
  local pos = ro.in_view(fx, p.origin, WIDTH, DEPTH) + ro.offset(0, 0, p.rush * ticks)
  local open = (1 - shelter.room(pos)) * shelter.clear_room(fx, pos)
  local sprite = fx.params.splash == "sprite"
  quad {
    pos = pos,
    size = SPLASH_SIZE * (sprite and ro.PIXELS_PER_UNIT * fx.camera.pixel(pos) or ro.UNIT),
    facing = sprite and "camera" or "ground",
    texture = texture "effect/rain_gnd.tga",
    alpha = SPLASH_RISE * ticks * (left < fade and left / fade or 1) * open,
  }
end)

rain:emitter("drops", { life = ro.seconds(LIFE), essential = true }, function(p, fx)
  local head = ro.in_view(fx, p.origin, WIDTH, DEPTH) + ro.offset(0, FALL * ro.ticks(p.age), 0)
  local alpha = DROP_ALPHA * ro.exposed(head)
  line { from = head, to = head + ro.offset(0, -STREAK, 0), pixels = 1, width_to = 0, alpha = alpha }
end)

return rain
