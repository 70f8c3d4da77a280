local shelter = require "lib/std/shelter"
local weather = require "lib/std/weather"

local sunbeams = effect {
  about = "Shafts of sunlight that stand in the air, with motes that glint among them",
  params = {
    width = { default = 2.6, min = 0.3, max = 12, about = "How wide a shaft is, in metres" },
    height = { default = 14, min = 2, max = 60, about = "How high a shaft reaches, in metres" },
    tint = { default = "#fff0c8", about = "The colour of the air, which multiplies the sun's" },
  },
  tick = 0.1,
  catch_up = 0,
}

local SHAFTS, GLOW, NOISE = texture("shafts.png", { columns = 2, rows = 2 }), texture "glow.png", texture "noise.png"
local GROVE = { width = 48, height = 15 } -- metres: the box that the shafts stand in
local SHAFT_COUNT, SHAFT_LIFE, MOTE_COUNT, MOTE_LIFE = 70, 14, 900, 6 -- how many; seconds

---@param fx mizzle.Fx
---@return number
local function sunshine(fx)
  return smoothstep(-0.03, 0.05, fx.sun.y) * (1 - 0.7 * fx.signals.gloom)
end

-- Distant shafts, which the camera can never reach, are drawn as a fan around the sun.
local fan_texture = shelter.texture(function(px, fx)
  local side = normalize(cross(fx.sun, vec3(0.001, 1, 0)))
  local around = normalize(vec2(dot(px.ray, side), dot(px.ray, cross(side, fx.sun))))
  local rays = smoothstep(0.35, 0.8, sample(NOISE, around * 0.3 + fx.time / 300 % 1).y)
  local near = math.max(dot(px.ray, fx.sun), 0) ^ 5
  return fx.sunlight * fx.params.tint, near * mix(rays, 0.7, near ^ 12) * smoothstep(0, 40, px.scene.distance)
end)

sunbeams.update = weather.muffle

function sunbeams.draw(fx)
  local alpha = (1 - 0.7 ^ fx.intensity) * sunshine(fx)
  fill { space = "world", texture = fan_texture(shelter.view(fx)), blend = "add", alpha = alpha }
end

sunbeams:emitter("shafts", { rate = SHAFT_COUNT / SHAFT_LIFE, life = SHAFT_LIFE, prewarm = true }, function(p, fx)
  local room = weather.ground(fx, GROVE)
  local foot, alpha = room.place(vec3(0, 0, 0))
  local span = fx.params.height / math.max(fx.sun.y, 0.3) * random(0.7, 1.3) * room.scale
  local width, color = fx.params.width * random(0.5, 1.5) * room.scale, fx.sunlight * fx.params.tint
  local aside = cross(cross(fx.sun, fx.camera.pos - foot), fx.sun) -- from the shaft's axis to the eye
  local clear = smoothstep(0.3, 1.5, length(aside) / width) -- or it would flip over as the eye passed through
  alpha = alpha * sunshine(fx) * math.sin(math.pi * p.t) ^ 2 * weather.outdoors(foot + fx.sun * 2, 2)
  alpha = alpha * shelter.clear_room(fx, foot + fx.sun * clamp(dot(fx.camera.pos - foot, fx.sun), 0, span))
  alpha = alpha / math.sqrt(math.max(fx.intensity, 1)) -- more shafts must not white out the view
  quad {
    pos = foot, size = vec2(span, width), pivot = vec2(0.08, 0.5), facing = aside, up = cross(aside, fx.sun),
    texture = SHAFTS, frame = random(0, 4), color = color, alpha = 0.3 * alpha * clear, blend = "add", soft = width / 3,
  }
end)

sunbeams:emitter("motes", { rate = MOTE_COUNT / MOTE_LIFE, life = MOTE_LIFE, prewarm = true }, function(p, fx)
  local room, wander = weather.air(fx, weather.BOXES[2]), vec3(random(-0.1, 0.1), 0, random(-0.1, 0.1)) * p.age
  local pos, alpha = room.place(p.drift * 0.3 + wander, random(0.3, 5) + random(-0.05, 0.1) * p.age)
  local glint = math.sin(math.pi * p.t) * (0.6 + 0.4 * math.sin(p.age * random(1, 4))) * sunshine(fx)
  quad {
    pos = pos, size = weather.legible(fx, room, pos, 0.05, 0.009) * random(0.6, 1.4), texture = GLOW, blend = "add",
    color = fx.sunlight, alpha = alpha * glint * weather.clear_lens(fx, pos, 1.5) * weather.outdoors(pos, 1),
  }
end)

return sunbeams
