local ro = require "lib/ro"
local weather = require "lib/std/weather"

local snow = effect {
  about = "Ragnarok Online's snow (effect 162): flakes that fall straight down, thickest about the player",
  tick = ro.TICK,
  catch_up = ro.CATCH_UP,
}

local FLAKES = 2 -- a tick, at intensity 1
local LIFE = 320 -- ticks
local LULL = 160 -- ticks before the end in which no flakes spawn
local FADE_IN, FADE_OUT = 10, 256 -- the ticks at which one fade ends and the other begins
local RADIUS = { 1, 300 } -- units
local REPEAT = 300 -- units: folded into this, it is about as thick everywhere as it is near the player
local HEIGHT = 100 -- units
local FALL = 0.5 -- units a tick
local SIZE = { 0.5, 0.78 } -- units

function snow.update(fx)
  fx:signal("snow", math.min(0.6 * math.sqrt(fx.intensity), 1))
  fx:signal("gloom", math.min(0.3 * math.sqrt(fx.intensity), 0.6))
  weather.muffle(fx)
  if ro.outlasts(fx, LULL) then
    -- A fraction of a flake is spread evenly over the ticks.
    local pace = FLAKES * fx.intensity
    fx:emit("flakes", { count = math.floor(fx.ticks * pace % 1 + pace) })
  end
end

snow:emitter("flakes", { life = ro.seconds(LIFE) }, function(p, fx)
  local ticks = ro.ticks(p.age)
  local heading, radius = random(0, 2 * math.pi), random(RADIUS[1], RADIUS[2])
  local pos = p.origin + ro.offset(math.cos(heading) * radius, FALL * ticks - HEIGHT, math.sin(heading) * radius)
  pos = ro.in_view(fx, pos, REPEAT, REPEAT)
  quad {
    pos = pos,
    size = random(SIZE[1], SIZE[2]) * ro.UNIT,
    texture = texture "dot.png",
    alpha = curve(ticks, { 0, 0 }, { FADE_IN, 1 }, { FADE_OUT, 1 }, { LIFE, 0 }) * ro.exposed(pos),
  }
end)

return snow
