local lighting = require "lib/light"
local weather = require "lib/std/weather"

local fireflies = effect {
  about = "Fireflies that wander over the ground, each glowing to its own beat",
  params = {
    height = { default = 3, min = 0.5, max = 8, about = "How high they fly, in metres" },
    period = { default = 3.2, min = 1, max = 10, about = "Mean seconds from one glow to the next" },
    tint = { default = "#c8ff4a", about = "The colour of their light" },
  },
  tick = 0.1,
  catch_up = 0,
}

local TAU = 2 * math.pi
local COUNTS = { far = 380, middle = 260, near = 110 }
local LIFE = 13 -- seconds, on average
local ROAM = 1.1 -- metres
local GRIP = 0.12 -- the fraction of the wind's speed at which they drift
local BODY = 0.035 -- metres
local EAVES = 1 -- metres over which it dims as it flies under a roof
local EMBER = 0.06 -- the light left between glows

fireflies.update = weather.muffle

local function wander(age)
  local along = age * random(0.2, 0.4, "pace") + random(0, 500, "route")
  return vec3(noise(along), 0.4 * noise(along + 600), noise(along + 1200)) * ROAM
end

for _, box in ipairs(weather.BOXES) do
  local options = { rate = COUNTS[box.name] / LIFE, life = { LIFE * 0.75, LIFE * 1.25 }, prewarm = true }
  fireflies:emitter(box.name, options, function(p, fx)
    local roamed = wander(p.age)
    local room, height = weather.ground(fx, box), 0.45 + fx.params.height * random() ^ 1.5 + roamed.y
    local pos, alpha = room.place(roamed + p.drift * GRIP, height)

    local beat = math.sin(TAU * (p.age / (fx.params.period * random(0.7, 1.3)) + random()))
    local shine = mix(EMBER, 1, smoothstep(-0.2, 0.9, beat))
    alpha = alpha * shine * smoothstep(0, 0.1, p.t) * smoothstep(1, 0.9, p.t) * weather.clear_lens(fx, pos, 1.5)
    alpha = alpha * weather.outdoors(pos, EAVES)

    local color = mix(fx.params.tint, "#ffd24a", random(0, 0.5))
    local least = mix(0.0035, 0.006, weather.remoteness(fx))
    local size = weather.legible(fx, room, pos, BODY, least) * random(0.75, 1.2)
    lighting.pool(pos, 1.5, color, alpha * 0.07 * smoothstep(1.2, 0.1, height))
    lighting.glow(pos, size * 8, color, alpha * 0.3)
    quad {
      pos = pos,
      size = size,
      texture = texture "dot.png",
      color = mix(color, "#ffffff", 0.55 * shine),
      alpha = alpha,
      lit = false,
    }
  end)
end

return fireflies
