local ease = require "lib/std/ease"
local shape = require "lib/std/shape"

local FADE = 1.2 -- seconds in which it forms, and dies down

local tornado = effect {
  about = "A whirlwind that snakes after its origin, with a skirt of dust and flying stones and turf",
  params = {
    height = { default = 5.2, min = 2, max = 40, about = "Metres from its foot to its top" },
    radius = { default = 2.2, min = 0.5, max = 15, about = "Metres from the middle of its top to the rim" },
    tint = { default = "#cdbb9f", about = "The colour of the dust" },
  },
  state = { phase = 0 },
  tick = 0.1,
  catch_up = 0,
  linger = FADE,
  radius = 50, -- metres, with its params at their greatest
}

local UP = vec3(0, 1, 0)
local NOISE, STONE, TURF = texture "noise.png", "#7a6a58", "#7f9c3a"
local BILLOWS = texture("billows.png", { columns = 2, rows = 2 })
local ROCKS = texture("rocks.png", { columns = 2, rows = 2 })
local SHELLS = 3 -- funnels, one inside another
local SPIN = 0.9 -- turns a second
local CLIMB = 0.3 -- tiles of noise a second
local LAG = 0.7 -- seconds by which the top follows the foot
local NECK = 0.16 -- the foot's radius, as a part of the top's
local EARSHOT = 3 -- radii within which its roar has its whole volume
local INDOORS = 0.45 -- the part of that volume that a player under a roof hears

function tornado.init(fx)
  fx.state.phase = random(0, 100)
  fx.state.roar = fx:sound("wind.ogg", { loop = true, follow = true, volume = 0 })
end

---@param fx mizzle.Fx
---@return number strength 0..1
local function strength(fx)
  return ease.out(fx.time / FADE) * ease.out(fx.remaining / FADE) * ease.out(fx.intensity)
end

function tornado.update(fx)
  local power, shelter = strength(fx), fx.signals.shelter
  fx:set(fx.state.roar, {
    volume = power * mix(1, INDOORS, shelter),
    pitch = mix(0.9, 1.4, power),
    muffle = shelter,
    range = EARSHOT * fx.params.radius * fx.scale,
  })
end

---The middle of the funnel, before it is raised to its height.
---@param fx mizzle.Fx
---@param rise number from 0 at the foot to 1 at the top
---@return mizzle.Vec
local function spine(fx, rise)
  local time = fx.time + fx.state.phase
  local snake = vec3(math.sin(5 * rise - 1.7 * time % math.tau), 0, math.sin(4 * rise - 1.3 * time % math.tau))
  local lean = snake * (fx.params.radius * mix(0.1, 0.25, rise)) + fx.wind * (0.03 * fx.params.height * rise * rise)
  return fx.past(LAG * rise).origin + lean * fx.scale
end

---@param fx mizzle.Fx
---@param rise number
---@return number radius metres
local function girth(fx, rise)
  local flare = 0.3 * rise + 0.7 * rise ^ 3 + 0.2 * smoothstep(0.15, 0, rise)
  return mix(NECK, 1, flare) * fx.params.radius * mix(0.3, 1, strength(fx)) * fx.scale
end

---@param fx mizzle.Fx
---@param rise number
---@param angle number radians
---@param out number metres from the spine
---@return mizzle.Vec pos
---@return number seen 0 where the funnel hides it, and otherwise 1
local function around(fx, rise, angle, out)
  local offset = rotate(vec3(out, 0, 0), UP, angle)
  local beside = smoothstep(0.7, 1.1, math.abs(dot(offset, fx.camera.right)) / girth(fx, rise))
  local pos = spine(fx, rise) + offset + UP * (rise * fx.params.height * fx.scale)
  return pos, dot(offset, fx.camera.forward) < 0 and 1 or beside
end

tornado:emitter("funnel", { burst = SHELLS, life = math.huge, essential = true }, function(p, fx)
  local outer = p.index / (SHELLS - 1)
  local turned = fx.time * SPIN % 1 + fx.time * SPIN / 4 % 1 * p.index -- the outer shells turn faster
  local scroll = vec2(random() - turned, random() + fx.time * CLIMB % 1)
  -- The far wall is drawn before the near one, which saves sorting.
  for _, wall in ipairs { { side = 1, shade = 0.85 }, { side = -1, shade = 1 } } do
    local streaks = texture(function(px)
      local grain = sample(NOISE, vec2(px.uv.x, 2.2 * px.uv.y + px.uv.x) + scroll)
      local dust, facing = mix(grain.x, grain.y, 0.35), wall.side * dot(px.normal, px.ray)
      local ends = ease.fade(px.uv.y, 0.2, 0.05)
      local body = dust + 0.3 * ends * smoothstep(0, 0.4, facing - px.ray.y) - mix(0.4, 0.77, outer)
      local shade = mix(0.42, 0.92, outer) + 0.15 * dot(px.normal, fx.sun) + 0.9 * (dust - 0.5)
      return fx.params.tint * (shade * wall.shade), facing > 0 and smoothstep(0, 0.2, body) * math.sqrt(ends) or 0
    end)
    shape.funnel {
      segments = vec2(20, 24),
      pos = function(rise) return spine(fx, rise) end,
      radius = function(rise) return girth(fx, rise) * mix(0.75, 1.2, outer) end,
      height = fx.params.height * fx.scale,
      texture = streaks,
      alpha = 0.92 * strength(fx),
    }
  end
end)

tornado:emitter("skirt", { rate = 45, life = { 0.9, 1.6 } }, function(p, fx)
  local width, angle = fx.params.radius * fx.scale, random(0, math.tau) + 0.6 * SPIN * math.tau * p.age
  local size = width * mix(0.25, 0.8, p.t)
  quad {
    pos = around(fx, random(0, 0.2) * p.t ^ 2, angle, width * mix(0.25, random(0.6, 1.3), p.t)) + UP * (0.2 * size),
    size = size,
    rotation = random(-1, 0) + p.age,
    texture = BILLOWS,
    frame = random(0, 4),
    color = fx.params.tint * random(0.8, 1.1),
    alpha = 0.6 * ease.fade(p.t, 0.15, 0.85) * strength(fx),
    soft = 0.2 * size,
  }
end)

tornado:emitter("gusts", { rate = 9, life = { 0.6, 1 } }, function(p, fx)
  local rise, angle = random(0, 0.7) + 0.15 * p.t, random(0, math.tau) + 1.4 * SPIN * math.tau * p.age
  local out, alpha = girth(fx, rise) + random(0.4, 1) * fx.scale, 0.6 * ease.fade(p.t, 0.3, 0.5) * strength(fx)
  line {
    segments = 16,
    pos = function(s) return (around(fx, rise + 0.06 * s, angle + 3.5 * s, out)) end,
    width = function(s) return 0.05 * ease.fade(s, 0.8, 0.2) * fx.scale end,
    alpha = function(s) return alpha * select(2, around(fx, rise, angle + 3.5 * s, out)) end,
    color = mix(fx.params.tint, "#ffffff", 0.6),
  }
end)

tornado:emitter("debris", { rate = 32, life = { 2, 3.5 } }, function(p, fx)
  local rise, angle = 0.01 + random(0.5, 1) * p.t ^ 1.3, random(0, math.tau) + random(0.6, 1) * SPIN * math.tau * p.age
  local pos, seen = around(fx, rise, angle, 1.2 * girth(fx, rise) + random(0.1, 1.1) * fx.scale)
  local size = mix(0.08, 0.28, random() ^ 2) * ease.fade(p.t, 0.05, 0.15) * strength(fx) * fx.scale
  local turn, color = random(-9, 9) * p.age, (random() > 0.6 and TURF or STONE) * random(0.7, 1.2)
  quad { pos = pos, size = size, rotation = turn, texture = ROCKS, frame = p.index, color = color, alpha = seen }
end)

return tornado
