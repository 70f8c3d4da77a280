local ambience = require "lib/std/ambience"
local falling = require "lib/std/falling"
local weather = require "lib/std/weather"

local snow = effect {
  about = "Flakes that sway on the wind, settle and melt",
  params = {
    size = { default = 0.042, min = 0.01, max = 0.3, about = "How wide a flake is, in metres" },
    tint = { default = "#ffffff", about = "The colour of the flakes" },
  },
  tick = 0.1,
  catch_up = 0,
}

local UP = vec3(0, 1, 0)
local MELT = 2.5 -- seconds
local EXPOSURE = 1 / 70 -- seconds of travel that a flake is smeared over

-- Eddies are two waves across the air. Each vector has a component for each wave.
local EAST, SOUTH = vec2(0.8, 1.3), vec2(0.6, -1.4) -- radians a metre
local CHURN = vec2(1.9, -1.3) -- radians a second
local HEAVE = vec2(0.42, 0.26) -- metres up and down
local SWERVE = vec2(0.3, -0.25) -- sideways, as a part of the wind's speed
local STRAY = 1.3 -- radians by which a flake is out of step with its eddy
local BREEZE, GALE = 3, 9 -- metres a second of wind, between which eddies build up
local SETTLING = 1.2 -- seconds before it lands in which a flake leaves its eddy

function snow.update(fx)
  fx:signal("snow", math.min(0.8 * math.sqrt(fx.intensity), 1))
  fx:signal("gloom", math.min(0.4 * math.sqrt(fx.intensity), 0.6))
  fx:signal("haze", math.min(0.2 * fx.intensity, 0.7))
  weather.muffle(fx)
  ambience.wind(fx)
end

---Tosses a flake about in a strong wind. It is only ever lifted, which cannot take it under a roof or into the ground.
---@param fx mizzle.Fx
---@param flake falling.Thing
---@return mizzle.Vec pos
---@return mizzle.Vec velocity
local function toss(fx, flake)
  local scale, velocity = flake.room.scale, flake.velocity
  local strength = smoothstep(BREEZE, GALE, length(fx.wind)) * math.min(flake.to_go / SETTLING, 1)
  local at = (flake.pos - fx.shift) / scale
  local phase = EAST * at.x + SOUTH * at.z + random(-STRAY, STRAY, "stray") + CHURN * fx.time
  local swing, turn = math.sin(phase), math.cos(phase)
  local lift = dot(swing + 1, HEAVE) * scale
  local climb = dot(turn * (EAST * velocity.x + SOUTH * velocity.z + CHURN * scale), HEAVE)
  local swerve = vec3(-velocity.z, 0, velocity.x) * dot(swing, SWERVE)
  return flake.pos + UP * (lift * strength), velocity + (UP * climb + swerve) * strength
end

local motion = { count = 12000, speed = 1.15, sway = 0.25, rest = MELT, sinks = true }

falling.emitters(snow, motion, function(flake, fx)
  local grade = mix(0.6, 1.4, random() ^ 2)
  local least = 0.004 + 0.003 * weather.remoteness(fx)
  local melted = mix(1, 0.4, flake.rested / MELT)
  local pos, own_velocity = toss(fx, flake)
  local size = weather.legible(fx, flake.room, pos, fx.params.size, least) * grade * melted
  local velocity = weather.apparent(fx, own_velocity)
  local smear, up = size, fx.camera.up
  if not flake.landed then
    local exposure = EXPOSURE * mix(0.25, 1.4, random("smear") ^ 2)
    smear, up = math.max(length(cross(velocity, fx.camera.forward)) * exposure, size), velocity
  end
  quad {
    pos = pos,
    size = vec2(size, smear),
    up = up,
    texture = texture "dot.png",
    color = fx.params.tint,
    alpha = flake.alpha * random(0.7, 1) * math.sqrt(math.sqrt(size / smear)) * weather.clear_lens(fx, pos, 2),
  }
end)

return snow
