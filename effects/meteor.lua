local born = require "lib/std/born"
local ease = require "lib/std/ease"
local fire = require "lib/fire"
local floor = require "lib/std/floor"
local force = require "lib/std/force"
local lighting = require "lib/light"
local models = require "lib/std/models"
local pose = require "lib/pose"
local room = require "lib/room"
local shape = require "lib/std/shape"

local FALL = 1.3 -- seconds until it lands, which is when meteor.ogg peaks

local meteor = effect {
  about = "A burning rock that falls on the target and explodes, with a `hit` event",
  params = {
    height = { default = 22, min = 4, max = 30, about = "Metres that it falls, unless a roof is in the way" },
    slant = { default = 0.55, min = 0, max = 1.2, about = "Metres forwards for each metre that it falls" },
    tint = { default = "#ff7a1e", about = "The colour of the fire" },
    soil = { default = "#b09a7c", about = "The colour of the dust and the stones" },
  },
  state = { hit = vec3(0, 0, 0), course = vec3(0, 1, 0) }, -- where it lands, and metres from there to where it appears
  duration = FALL + 0.1,
  radius = 52, -- metres, with its params at their greatest
}

local UP = vec3(0, 1, 0)
local RADIUS, FLAMES = 0.55, 4.5 -- metres: of the rock, and that they stream behind it
local MARK = 2.2 -- metres from the middle to the edge of the warning on the floor
local CLIMB = 0.5 -- metres that the floor may be above the target
local SLABS, COOLING = 12, 4.5 -- round the crater, and seconds that they stand
local BLAST = 0.9 -- the explosion's scale
local GLOW = 11 -- metres that its light reaches
local BASALT = rgb(92, 74, 70)
local ROCK, CHUNK = models.rock { seed = 7, roughness = 0.7 }, models.rock { seed = 2, roughness = 0.8, coarse = true }

function meteor.init(fx)
  local hit, is_water = floor.under(fx.target + UP * CLIMB)
  local course = (UP - pose.heading(fx) * fx.params.slant) * (fx.params.height * fx.scale)
  local middle = hit + UP * (RADIUS * fx.scale)
  local is_blocked, contact = room.fly(fx, middle, middle + course)
  fx.state.hit, fx.state.course = hit - fx.shift, is_blocked and (contact - middle) * 0.9 or course
  fx:emit("warning", { pos = hit })
  if not is_water then
    fx:emit("slabs", { count = SLABS, pos = hit, delay = FALL })
    fx:emit("chunks", { count = 16 * fx.intensity, pos = middle, delay = FALL })
  end
  local colors = { tint = fx.params.tint, soil = fx.params.soil }
  fx:play("explosion", { pos = hit, scale = BLAST * fx.scale, delay = FALL, params = colors })
  fx:event("hit", { pos = hit }, FALL)
  fx:sound("meteor.ogg", { pos = middle, range = 12 * fx.scale })
end

---@param fx mizzle.Fx
---@param time number seconds since it appeared
---@return mizzle.Vec pos
---@return number radius metres: it swells as it appears, and is gone once it has landed
local function head(fx, time)
  local t = clamp(time / FALL, 0, 1)
  local pos = fx.state.hit + fx.shift + UP * (0.5 * RADIUS * fx.scale) + fx.state.course * (1 - t * t)
  return pos, time < FALL and RADIUS * fx.scale * ease.out(time / 0.35) or 0
end

---Draws a lump of rock whose cracks glow with its heat.
---@param fx mizzle.Fx
---@param lump mizzle.Mesh with a `forward` and an `up` of length 1, at right angles
---@param size number metres
---@param heat number from 0 to 1
---@param front mizzle.Vec the side that is hottest
local function molten(fx, lump, size, heat, front)
  local patch = random(0, 50)
  lump.texture = texture(function(px)
    local out = (px.pos - lump.pos) / size
    local spot = vec3(dot(out, cross(lump.up, lump.forward)), dot(out, lump.up), dot(out, lump.forward)) * 4.4 + patch
    local seam = math.abs(noise(spot) + 0.25 * noise(3 * spot))
    local fierce = heat * (0.8 + 0.5 * smoothstep(0.1, 0.45, dot(out, front))) - 4.5 * seam
    local daylight = fx.ambient * (0.7 + 0.3 * px.normal.y) + fx.sunlight * (0.35 * math.max(dot(px.normal, fx.sun), 0))
    local warmth = 0.12 + 0.25 * smoothstep(0.5, 0.1, seam) + 0.5 * (1 + dot(px.normal, px.ray)) ^ 1.5
    local crust = BASALT * daylight * 0.7 + fx.params.tint ^ 1.7 * (warmth * heat)
    return mix(crust, fire.color(fx, 0.2 + 0.7 * fierce), smoothstep(-0.1, 0.15, fierce) * smoothstep(0, 0.2, heat)), 1
  end)
  lump.size, lump.lit = size, false
  mesh(lump)
end

-- The light waits here, and only grows. Sweeping in with the rock, it would use up the flash limit before the blast.
meteor:emitter("warning", { life = FALL + 0.1, layer = -2, essential = true }, function(p, fx)
  local paint = texture(function(px)
    local out = length(px.uv * 2 - 1) / 0.9
    local rim = smoothstep(0.04, 0.015, math.abs(out - 1))
    local filled = (0.3 * out ^ 8 + 0.22 * out * smoothstep(0.02, 0, out - p.t)) * smoothstep(1.02, 1, out)
    return fire.color(fx, 0.55 + 0.15 * rim), math.max(rim, filled)
  end)
  local size, alpha = 2 * MARK * fx.scale, ease.fade(p.t, 0.15, 0.05)
  shape.decal { pos = p.origin, size = size, texture = paint, alpha = alpha, lit = false }
  fire.light(fx, { pos = p.origin + UP * (2.5 * fx.scale), strength = 9 * ease.into(p.t), radius = GLOW * fx.scale })
end)

meteor:emitter("rock", { burst = 1, life = FALL, essential = true }, function(p, fx)
  local pos, radius = head(fx, p.age)
  local back, axis, angle = normalize(fx.state.course), born.sphere(), 3.5 * p.age
  local forward, up = rotate(vec3(0, 0, 1), axis, angle), rotate(UP, axis, angle)
  molten(fx, { model = ROCK, pos = pos, forward = forward, up = up }, 2.7 * radius, 1, -back)
end)

meteor:emitter("smoke", { rate = 90, life = { 0.9, 1.8 }, layer = -1 }, function(p, fx)
  local shed, radius = head(fx, fx.time - p.age)
  local pos = shed + born.ball() * (radius * (0.4 + p.age)) + UP * (0.3 * p.age ^ 2 * fx.scale) + p.drift * (0.5 * p.t)
  fire.billow(p, fx, {
    pos = pos,
    size = radius * random(1.8, 2.8) * mix(0.6, 1.3, ease.out(p.age / 0.6)),
    heat = 0.7 * math.exp(-random(1.8, 3.2) * p.age),
    alpha = ease.into(1 - p.t, 1.2) * floor.within(shed, pos),
  })
end)

meteor:emitter("flames", { rate = 60, life = { 0.3, 0.5 }, prewarm = true, essential = true }, function(p, fx)
  local pos, radius = head(fx, fx.time)
  local back, reach = normalize(fx.state.course), math.min(FLAMES * fx.scale, length(pos - head(fx, 0)) + 2 * radius)
  local beyond = normalize(pos - fx.camera.pos) * (0.5 * radius) -- keeps most flames from covering the rock
  pos = pos + beyond - back * (0.1 * radius)
  fire.lick(p, fx, { pos = pos, back = back, radius = 1.3 * radius, length = reach })
end)

meteor:emitter("sparks", { rate = 90, life = { 0.4, 1 } }, function(p, fx)
  local shed, radius = head(fx, fx.time - p.age)
  local out = born.sphere()
  local thrown = out * (random(3, 8) * radius) - fx.state.course * (0.3 / FALL)
  local offset, velocity = force.throw(thrown, p.age, { gravity = 3, drag = 2.5 })
  local pos = shed + out * radius + offset + p.drift * 0.3
  fire.spark(p, fx, { pos = pos, velocity = velocity, width = 0.06 * radius, alpha = floor.within(shed, pos) })
end)

meteor:emitter("slabs", { life = COOLING, essential = true, sort = true }, function(p, fx)
  local out = rotate(pose.heading(fx), UP, (p.index + random(0, 0.6)) / SLABS * math.tau * pose.hand(fx))
  local foot, shown = floor.beside(p.origin, p.origin + out * (random(1.2, 1.6) * fx.scale))
  local size = random(vec3(0.8, 0.45, 0.9), vec3(1.2, 0.6, 1.7)) * (fx.scale * shown)
  local heave = ease.back(p.age / 0.2) * ease.out((1 - p.t) / 0.25)
  local forward, color = out + UP * random(0.6, 1.5), mix(BASALT, fx.params.soil, random(0.1, 0.5))
  mesh { model = CHUNK, pos = foot + UP * (0.1 * size.y), size = size * heave, forward = forward, color = color }
end)

meteor:emitter("chunks", {
  life = { 2.8, 4 },
  layer = -1,
  init = function(p, fx)
    p.state.pos, p.state.turn = p.origin, 0
    p.state.velocity = (born.cone(1) * random(4, 8) - normalize(fx.state.course) * vec3(2, 0, 2)) * math.sqrt(fx.scale)
  end,
  update = function(p, fx, dt)
    force.step(p.state, dt, force.gravity(13))
    force.bounce(p.state, { bounce = 0.35, friction = 0.8, radius = 0.1 * fx.scale })
    p.state.turn = p.state.turn + length(p.state.velocity) * dt
  end,
}, function(p, fx)
  local size = mix(0.25, 0.6, random() ^ 2) * ease.fade(p.t, 0.03, 0.15) * fx.scale
  local axis, angle, heat = born.sphere(), random(1.5, 3) * p.state.turn, ease.out(1 - p.t, 1.5)
  local forward, up = rotate(vec3(0, 0, 1), axis, angle), rotate(UP, axis, angle)
  molten(fx, { model = CHUNK, pos = p.state.pos, forward = forward, up = up }, size, heat, up)
  lighting.glow(p.state.pos, 3 * size, fx.params.tint, 0.3 * heat)
end)

return meteor
