local light = require "lib/light"
local surround = require "lib/surround"

local fireflies = effect {
  about = "Fireflies that wander over the ground, each glowing to its own beat",
  params = {
    height = { default = 2.4, min = 0.5, max = 8, about = "How high they fly, in metres" },
    period = { default = 3.2, min = 1, max = 10, about = "Mean seconds from one glow to the next" },
    tint = { default = "#c8ff4a", about = "The colour of their light" },
  },
  tick = 0.1,
}

local TAU = 2 * math.pi
local COUNT = 900
local LIFE = { 10, 16 } -- seconds
local ROAM = 1.1 -- metres
local GRIP = 0.12 -- the part of the wind that they fail to fly against
local BODY = 0.035 -- metres
local EMBER = 0.06 -- the light left between glows

local function wander(age)
  local along = age * random(0.2, 0.4, "pace") + random(0, 500, "route")
  return vec3(noise(along), 0.4 * noise(along + 600), noise(along + 1200)) * ROAM
end

for _, box in ipairs(surround.BOXES) do
  local options = { rate = COUNT * box.share ^ 2 * 2.5 / LIFE[2], life = LIFE, prewarm = true }
  fireflies:emitter(box.name, options, function(p, fx)
    local roamed = wander(p.age)
    local spot, alpha = surround.place(fx, box, roamed + p.drift * GRIP)
    local height = 0.45 + fx.params.height * random() ^ 2 + roamed.y
    local pos = vec3(spot.x, ground(spot) + height, spot.z)

    local beat = math.sin(TAU * (p.age / (fx.params.period * random(0.7, 1.3)) + random()))
    local shine = mix(EMBER, 1, smoothstep(-0.2, 0.9, beat))
    alpha = alpha * shine * smoothstep(0, 0.1, p.t) * smoothstep(1, 0.9, p.t) * surround.clear_lens(fx, pos, 1.5)

    local color = mix(fx.params.tint, "#ffd24a", random(0, 0.5))
    local size = surround.legible(fx, pos, BODY, 0.006) * random(0.75, 1.2)
    light.pool(pos, 1.5, color, alpha * 0.07 * smoothstep(1.2, 0.1, height))
    light.glow(pos, size * 7, color, alpha * 0.3)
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
