local born = require "lib/std/born"
local ease = require "lib/std/ease"
local effigy = require "lib/effigy"
local fire = require "lib/fire"
local floor = require "lib/std/floor"
local models = require "lib/std/models"
local pose = require "lib/pose"
local room = require "lib/room"

local KINDLE, CLIMB, SETTLE = 0.3, 2.2, 0.7 -- seconds in which it catches, burns from foot to head, and dies down
local DURATION = KINDLE + CLIMB + SETTLE

local burn_away = effect {
  about = "Burns a figure to ash from the feet up, with a `burnt` signal for how far up, and a `gone` event at the top",
  params = {
    effigy = {
      choices = { "auto", "always", "never" },
      about = "Whether it draws and burns a figure of its own. With `auto` it does if the game gives no shape",
    },
    offset = { default = vec3(0, 0, 0), about = "Metres from the origin to its own figure: up to 3 along each axis" },
    tint = { default = "#ff7a1e", about = "The colour of the fire" },
  },
  -- `foot` is in metres from the origin, and `girth` from the figure's axis.
  state = room.state { has_shape = false, has_effigy = false, foot = vec3(0, 0, 0), height = 1, girth = 1 },
  duration = DURATION,
  radius = 13, -- metres
}

local UP, LEVEL = vec3(0, 1, 0), vec3(1, 0, 1)
local HEIGHT = 1.85 -- metres, of its own figure
local RAGGED, CHAR = 0.09, 0.2 -- parts of the figure's height: how uneven the front is, and how far ahead it blackens
local GOLDEN_ANGLE = 2.4 -- radians from one heap of ash to the next, which spreads them evenly
local SAMPLES = 200 -- points by which the game's shape is measured
local GLOW = 6 -- metres that its light reaches
local SOOT, ASH = rgb(34, 26, 26), rgb(165, 158, 154)
local HEAP = models.cone { sides = 7, smooth = false }
local CINDERS = texture("cinders.png", { columns = 2, rows = 2 })

---@param time number seconds
---@return number front 0 at the figure's foot and 1 at its head. It starts below, and ends above
local function front(time)
  return (time - KINDLE) / CLIMB
end

function burn_away.init(fx)
  local low = point_on(fx.shape)
  local high = low
  for _ = 1, SAMPLES do
    local spot = point_on(fx.shape)
    low = vec3(math.min(low.x, spot.x), math.min(low.y, spot.y), math.min(low.z, spot.z))
    high = vec3(math.max(high.x, spot.x), math.max(high.y, spot.y), math.max(high.z, spot.z))
  end
  local state, span = fx.state, high - low
  state.has_shape = length(span) > 0 and fx.params.effigy ~= "always"
  state.has_effigy = not state.has_shape and fx.params.effigy ~= "never"
  if state.has_shape then
    state.foot, state.height = low + span * LEVEL / 2 - fx.origin, math.max(1.02 * span.y, 0.05)
    state.girth = length(span * LEVEL) / 2
  else
    state.foot, state.height, state.girth = clamp(fx.params.offset, -3, 3), HEIGHT * fx.scale, 0.45 * fx.scale
  end
  local middle = fx.origin + state.foot + UP * (state.height / 2)
  room.survey(fx, middle, GLOW * fx.scale)
  fx:event("gone", { pos = middle }, KINDLE + CLIMB)
  fx:sound("whoosh.ogg", { pos = middle, pitch = 0.8, follow = true })
  state.crackle = fx:sound("fire.ogg", { pos = middle, loop = true, pitch = 1.25, follow = true, range = 4 * fx.scale })
end

---@param time number seconds
---@return number blaze from 0 up to 1, and back to 0 at the end
local function blaze(time)
  return ease.fade(time / DURATION, KINDLE / DURATION, 1.4 * SETTLE / DURATION)
end

function burn_away.update(fx)
  fx:signal("burnt", clamp(front(fx.time), 0, 1))
  fx:signal("light", blaze(fx.time))
  fx:set(fx.state.crackle, { volume = 1.5 * blaze(fx.time) })
end

---@param fx mizzle.Fx
---@param rise number a part of the figure's height
---@return mizzle.Vec pos on its axis
local function axis(fx, rise)
  return fx.origin + fx.state.foot + UP * (rise * fx.state.height)
end

---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@return number turn the `front` at which that point burns
local function turn(fx, pos)
  local spot = (pos - axis(fx, 0)) / fx.state.height
  return spot.y + RAGGED * (noise(7 * spot) + 0.4 * noise(19 * spot))
end

---Declares an emitter whose particles each wait at a point of the figure, until the front is `lead` short of it.
---@param name string
---@param look { count: integer, life: number[], lead: number, layer: number? }
---@param draw fun(p: mizzle.Particle, fx: mizzle.Fx, spot: mizzle.Vec, normal: mizzle.Vec) `p` is as if just spawned
local function shed(name, look, draw)
  local options = { burst = look.count, life = KINDLE + (1 + RAGGED) * CLIMB + look.life[2], layer = look.layer }
  burn_away:emitter(name, options, function(p, fx)
    local spot, normal = point_on(fx.shape)
    if not fx.state.has_shape then
      local own, out = point_on(effigy.painted)
      local ahead = pose.heading(fx)
      local function turned(way) return cross(UP, ahead) * way.x + UP * way.y + ahead * way.z end
      spot, normal = axis(fx, 0) + turned(own) * fx.state.height, turned(out)
    end
    local wait, life = math.max(KINDLE + (turn(fx, spot) - look.lead) * CLIMB, 0), random(look.life[1], look.life[2])
    local age = p.age - wait
    if age > 0 and age < life then
      draw({ age = age, t = age / life, drift = p.drift - p.drift_at(wait) } --[[@as any]], fx, spot, normal)
    end
  end)
end

---@param fx mizzle.Fx
---@param pos mizzle.Vec on the figure
---@return number ahead parts of its height until the front gets there
---@return mizzle.Vec color of the embers there
---@return number glowing 1 in the front and in the cracks that run from it
local function embers(fx, pos)
  local ahead = turn(fx, pos) - front(fx.time)
  local cracks = smoothstep(0.3, 0, math.abs(noise((pos - axis(fx, 0)) * (22 / fx.state.height))))
  local reach = ahead > 0 and mix(0.22, 0.85, cracks) or mix(0.15, 2.5, cracks ^ 3) -- they take long to cool
  local heat = 1 - math.abs(ahead) / (CHAR * reach)
  return ahead, fire.color(fx, 0.15 + 0.75 * heat * heat), smoothstep(0, 0.1, heat)
end

burn_away:emitter("ground", { burst = 1, life = DURATION + 2, layer = -2, essential = true }, function(p, fx)
  local heart = axis(fx, clamp(front(p.age) + CHAR, 0.25, 0.9))
  local pos = heart + normalize(fx.camera.pos - heart) * (1.3 * fx.state.girth) -- from inside, it could not light it
  local bright = blaze(p.age) * (0.9 + 0.1 * noise(5 * p.age))
  fire.light(fx, { pos = pos, strength = 3.5 * bright, radius = GLOW * fx.scale })
  fire.pool(fx, axis(fx, 0.1), 4.5 * fx.scale, 0.2 * bright)
  local size = 5 * fx.state.girth * mix(0.3, 1, ease.out(p.age))
  fire.scorch(fx, { pos = axis(fx, 0.05), size = size, heat = 1 - p.t, alpha = ease.fade(p.t, 0.06, 0.3) })
end)

burn_away:emitter("heap", { burst = 5, life = DURATION + 2, essential = true, sort = true }, function(p, fx)
  local out = rotate(pose.heading(fx), UP, GOLDEN_ANGLE * p.index) * (0.25 * math.sqrt(p.index))
  local spot = axis(fx, 0.1) + out * fx.state.girth
  local pos, shown, is_water = floor.beside(axis(fx, 0.1), spot)
  if shown > 0.5 and not is_water and spot.y - pos.y < fx.state.height then
    local piled = ease.out(front(p.age)) * ease.out((1 - p.t) / 0.25) * fx.state.girth / (1 + 0.2 * p.index)
    local size, color = vec3(1.4, 0.55, 1.4) * piled, mix(SOOT, ASH, random(0.15, 0.35))
    mesh { model = HEAP, pos = pos + UP * (0.4 * size.y), size = size, forward = born.ring(), color = color }
  end
end)

burn_away:emitter("effigy", { burst = 1, life = DURATION, essential = true }, function(_, fx)
  if not fx.state.has_effigy then
    return
  end
  local cloth = texture(function(px)
    local ahead, _, glowing = embers(fx, px.pos)
    return mix(SOOT, "#ffffff", smoothstep(0.5 * CHAR, 1.3 * CHAR, ahead)), ahead > 0 and 1 - glowing or 0
  end)
  local edge = texture(function(px)
    local ahead, color, glowing = embers(fx, px.pos)
    return color, ahead > 0 and glowing or 0
  end)
  local pos, size, forward = axis(fx, 0), fx.state.height, pose.heading(fx)
  mesh { model = effigy.painted, pos = pos, size = size, forward = forward, texture = cloth }
  mesh { model = effigy.blank, pos = pos, size = size, forward = forward, texture = edge, lit = false, glow = 1.4 }
end)

-- The game's figure cannot be drawn again, so the burns are painted on whatever the depth shows where it stands.
burn_away:emitter("burns", { burst = 1, life = DURATION, layer = -1, essential = true }, function(p, fx)
  if not fx.state.has_shape then
    return
  end
  local paint = texture(function(px)
    local spot = px.scene.pos - axis(fx, 0)
    local is_figure = length(spot * LEVEL) < fx.state.girth and spot.y > 0.04 and spot.y < 1.1 * fx.state.height
    local ahead, color, glowing = embers(fx, px.scene.pos)
    local charred = smoothstep(1.3 * CHAR, 0.5 * CHAR, ahead)
    local char = mix(SOOT, ASH, 0.15 + 0.2 * dot(px.scene.normal, fx.sun)) * fx.ambient
    return mix(char, color, glowing), is_figure and charred or 0
  end)
  local size, alpha = 1.3 * (fx.state.height + fx.state.girth), ease.fade(p.t, 0.05, 0.1)
  quad { pos = axis(fx, 0.5), size = size, texture = paint, alpha = alpha, lit = false, depth_test = false }
end)

shed("smoke", { count = 36, life = { 1.2, 2 }, lead = 0, layer = -1 }, function(p, fx, spot, normal)
  local rise = (normal * LEVEL * (0.15 * p.age) + UP * (0.4 + random(0.7, 1.1) * p.age)) * fx.scale
  local size = mix(0.5, 1.4, p.t) * fx.scale
  local pos = room.keep(fx, spot + rise + p.drift * 0.5, 0.4 * size)
  fire.wisp(p, { pos = pos, size = size, color = mix(SOOT, ASH, p.t), alpha = 0.45 * ease.fade(p.t, 0.3, 0.7) })
end)

shed("ash", { count = 420, life = { 1, 2 }, lead = 0 }, function(p, fx, spot, normal)
  local flight = normal * (0.3 * ease.out(p.t)) + UP * (random(-0.7, 0.7) * p.age - 0.4 * p.age ^ 2)
  local pos = spot + (flight + curl(born.ball() * 2 + UP * p.age) * (0.2 * p.age)) * fx.scale + p.drift * 0.6
  local size = mix(0.025, 0.08, random() ^ 2) * ease.out(1 - p.t, 3) * fx.scale
  quad {
    pos = vec3(pos.x, math.max(pos.y, floor.beside(axis(fx, 0.1), pos).y + size / 2), pos.z),
    size = vec2(1, 0.6 + 0.4 * math.sin(random(5, 10) * p.age)) * size,
    rotation = random(0, math.tau) + random(-4, 4) * p.age,
    texture = CINDERS,
    frame = random(0, 4),
    color = mix(fire.color(fx, 0.6 - 2 * p.t), mix(SOOT, ASH, random() ^ 2) * fx.ambient, smoothstep(0.1, 0.3, p.t)),
    alpha = room.holds(fx, pos),
    lit = false,
  }
end)

shed("flames", { count = 160, life = { 0.35, 0.6 }, lead = 0.07 }, function(p, fx, spot, normal)
  local nearness = dot(normal, normalize(fx.camera.pos - spot)) -- tall flames in front would hide the burning edge
  local size = vec2(0.34, random(0.6, 1.15)) * (mix(1, 0.4, smoothstep(0, 0.7, nearness)) * fx.scale)
  local pos = spot + (normal * 0.03 + UP * (0.35 * p.age)) * fx.scale
  fire.tongue(p, fx, { pos = pos, size = size, up = UP + normal * 0.2 + fx.wind * 0.08, speed = 3 })
end)

shed("embers", { count = 220, life = { 0.6, 1.5 }, lead = 0 }, function(p, fx, spot, normal)
  local eddy, lift = (spot - axis(fx, 0)) * 2 + born.ball(), random(0.4, 1.4)
  local function path(age)
    local flight = normal * (0.35 * age) + UP * (lift * age * (1 + 0.5 * age)) + curl(eddy + UP * age) * (0.25 * age)
    return spot + flight * fx.scale + p.drift * 0.6
  end
  local pos, width = path(p.age), random(0.01, 0.022) * fx.scale
  local velocity, shown = (pos - path(p.age - 0.05)) / 0.05, room.holds(fx, pos) * floor.within(spot, pos)
  fire.spark(p, fx, { pos = pos, velocity = velocity, width = width, alpha = shown })
end)

return burn_away
