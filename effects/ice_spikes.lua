local born = require "lib/std/born"
local ease = require "lib/std/ease"
local fire = require "lib/fire"
local floor = require "lib/std/floor"
local force = require "lib/std/force"
local ice = require "lib/ice"
local lighting = require "lib/light"
local pose = require "lib/pose"
local shape = require "lib/std/shape"

local ARRIVAL = 0.77 -- seconds until it reaches the target, which is when ice.ogg cracks
local SHATTER, RIPPLE = 2, 0.2 -- seconds until the last crystal breaks, and by which the first is earlier
local THAW = 1.8 -- seconds that the frost lies after that

local ice_spikes = effect {
  about = "Crystals of ice that erupt along the floor to the target and shatter, with `hit` and `shatter` events",
  params = {
    height = { default = 2.3, min = 0.8, max = 4, about = "Metres to the tip of the tallest crystal" },
    tint = { default = "#58c4ff", about = "The colour of the ice" },
  },
  duration = SHATTER + 0.1,
  radius = 16, -- metres, with its params at their greatest
}

local UP, LEVEL = vec3(0, 1, 0), vec3(1, 0, 1)
local GOLDEN_ANGLE = 2.4 -- radians from one crystal of the crown to the next, which spreads them evenly
local START, STRIDE = 0.9, 0.42 -- metres from the caster to the first clump, and between two clumps
local MOST_CLUMPS, CROWN = 40, 20 -- along the way, and crystals at the target
local CLIMB = 0.7 -- metres that the floor may rise from one clump to the next
local GROWTH, STRAIN = 0.2, 0.35 -- seconds in which a crystal shoots up, and in which it cracks before it breaks
local SPARKLE, FLAKES = texture "sparkle.png", texture("crystals.png", { columns = 2, rows = 2 })
local CRYSTAL = { reach = UP } -- attrs: metres from a crystal's root to its tip
local PATCH = { size = 1 } -- attrs: metres across

---Schedules the whole life of a crystal.
---@param fx mizzle.Fx
---@param root mizzle.Vec
---@param reach mizzle.Vec metres to its tip
---@param from number seconds until it erupts
---@param to number seconds until it breaks
local function grow(fx, root, reach, from, to)
  local tall = length(reach) / fx.scale
  fx:emit("crystals", { pos = root, reach = reach, delay = from, life = to - from })
  fx:emit("glints", { pos = root, reach = reach, delay = from + random(GROWTH, to - from - 0.4) })
  fx:emit("shards", { pos = root, reach = reach * 0.35, delay = from, count = 1 })
  fx:emit("shards", { pos = root, reach = reach, delay = to, count = math.ceil(6 * tall * fx.intensity) })
  fx:emit("flakes", { pos = root, reach = reach, delay = to, count = math.ceil(5 * tall * fx.intensity) })
end

---Schedules the frost and the mist under a clump.
---@param fx mizzle.Fx
---@param foot mizzle.Vec
---@param size number metres across
---@param from number seconds until it erupts
---@param to number seconds until it breaks
local function chill(fx, foot, size, from, to)
  fx:emit("frost", { pos = foot, size = size, delay = 0.85 * from, life = to + THAW - 0.85 * from })
  for _, delay in ipairs { from, to } do
    fx:emit("mist", { pos = foot, size = size, delay = delay, count = math.floor((size / fx.scale) ^ 2 / 2 + 1) })
  end
end

function ice_spikes.init(fx)
  local gap, tallest = (fx.target - fx.origin) * LEVEL, fx.params.height * fx.scale
  local ahead = length(gap) > 0.01 and normalize(gap) or pose.heading(fx)
  local aside, run = cross(ahead, UP) * pose.hand(fx), length(gap) - (START + 2 * STRIDE) * fx.scale
  local clumps, foot = clamp(math.ceil(run / (STRIDE * fx.scale)), 0, MOST_CLUMPS), floor.under(fx.origin + UP * CLIMB)
  for clump = 1, clumps do
    -- Each clump looks down from just above the last, so that the row follows a ramp or the arch of a bridge.
    local along = clump / clumps
    local spot = mix(fx.origin, fx.target, (START * fx.scale + run * along) / length(gap))
    foot = floor.under(vec3(spot.x, math.max(spot.y, foot.y) + CLIMB, spot.z))
    local tall, from, to = tallest * mix(0.14, 0.55, along), 0.9 * ARRIVAL * along, SHATTER - RIPPLE * (1 - along)
    for side = -1, 1 do
      local out = aside * (side + random(-0.4, 0.4))
      local root, shown = floor.beside(foot, foot + (out * 0.25 + ahead * random(-0.15, 0.15)) * tall)
      local reach = normalize(UP + out * 0.6 + ahead * random(0.25, 0.7)) * (tall * random(0.75, 1.15))
      if shown > 0.5 then
        grow(fx, root, reach * (side == 0 and 1 or 0.65), from + random(0, 0.04), to)
      end
    end
    chill(fx, foot, fx.scale + 1.3 * tall, from, to)
    if clump % 4 == 2 then
      fx:emit("light", { pos = foot, size = 2 * tall, delay = from, life = to + 0.5 - from })
    end
  end

  local hit = floor.under(fx.target + UP * CLIMB)
  for crystal = 0, CROWN - 1 do
    local rim = math.sqrt(crystal / CROWN)
    local out = rotate(ahead, UP, GOLDEN_ANGLE * crystal * pose.hand(fx)) * rim
    local root, shown = floor.beside(hit, hit + out * (0.33 * tallest))
    local reach = normalize(UP + out * (1.3 * rim) + ahead * 0.12) * (tallest * mix(1, random(0.25, 0.6), rim))
    if shown > 0.5 then
      grow(fx, root, reach, ARRIVAL + 0.06 * rim, SHATTER)
    end
  end
  chill(fx, hit, 2 * tallest, ARRIVAL, SHATTER)
  fx:emit("light", { pos = hit, size = 1.6 * tallest, delay = ARRIVAL, life = SHATTER + 0.6 - ARRIVAL })
  fx:event("hit", { pos = hit }, ARRIVAL)
  fx:event("shatter", { pos = hit }, SHATTER)
  fx:sound("ice.ogg", { pos = mix(fx.origin, hit, 0.7), range = 8 * fx.scale })
  fx:sound("shatter.ogg", { pos = hit, range = 8 * fx.scale, delay = SHATTER - RIPPLE / 2 })
end

ice_spikes:emitter("frost", { attrs = PATCH, layer = -2, essential = true }, function(p, fx)
  local spread = ease.out(p.age / 0.45, 3) * mix(0.2, 1, ease.out((p.life - p.age) / THAW))
  local alpha = 0.9 * smoothstep(0, 0.6, p.life - p.age)
  local paint = ice.frost(fx, spread)
  shape.decal { pos = p.origin, size = p.size, segments = 8, texture = paint, alpha = alpha, lit = false }
end)

ice_spikes:emitter("light", { attrs = PATCH, essential = true }, function(p, fx)
  local strength = (1.8 + 2.5 * math.exp(-5 * p.age)) * mix(1, 0.2, smoothstep(0.3, 0.9, fx.ambient.y))
  local pos, alpha = p.origin + UP * (0.3 * p.size), ease.fade(p.t, 0.04, 0.35)
  light { pos = pos, color = fx.params.tint, strength = strength, radius = 1.8 * p.size + fx.scale, alpha = alpha }
  lighting.glow(pos, 1.5 * p.size, fx.params.tint, 0.06 * strength * alpha)
end)

ice_spikes:emitter("crystals", { attrs = CRYSTAL, essential = true, sort = true }, function(p, fx)
  local grown, tall = ease.back(p.age / GROWTH, 1.3), length(p.reach)
  local strain = smoothstep(STRAIN, 0, p.life - p.age)
  local girth = random(0.3, 0.44) * math.sqrt(tall * fx.scale) * mix(0.5, 1, grown)
  ice.crystal(fx, { pos = p.origin, up = p.reach, size = vec3(girth, tall * grown, girth), strain = strain })
end)

ice_spikes:emitter("shards", {
  life = { 0.8, 1.6 },
  attrs = CRYSTAL,
  init = function(p, fx)
    local along = random(0.15, 0.95)
    p.state.pos = p.origin + p.reach * along
    p.state.velocity = (normalize(p.reach) * (1 + 2 * along) + born.sphere() * random(1, 2.6)) * math.sqrt(fx.scale)
    p.state.turn = 0
  end,
  update = function(p, fx, dt)
    force.step(p.state, dt, force.gravity(13))
    force.bounce(p.state, { bounce = 0.3, friction = 0.25, radius = 0.03 * fx.scale })
    p.state.turn = p.state.turn + length(p.state.velocity) * dt
  end,
}, function(p, fx)
  local size = mix(0.1, 0.42, random() ^ 2) * math.sqrt(length(p.reach) * fx.scale) * ease.out((1 - p.t) / 0.6)
  local up = rotate(normalize(p.reach), born.sphere(), random(1.5, 4) * p.state.turn)
  ice.crystal(fx, { pos = p.state.pos - up * (0.4 * size), up = up, size = vec3(0.55, 1, 0.3) * size, strain = 0.2 })
end)

ice_spikes:emitter("mist", { life = { 0.9, 1.5 }, attrs = PATCH }, function(p, fx)
  local spot = p.origin + born.ring() * (p.size * mix(0.1, random(0.25, 0.5), ease.out(p.t, 4))) + p.drift * 0.3
  local pos, shown = floor.beside(p.origin, spot)
  local size = math.sqrt(p.size * fx.scale) * mix(0.4, 1, ease.out(p.t, 3))
  local color, alpha = ice.color(fx, 0.85), 0.38 * ease.fade(p.t, 0.06, 0.9) * shown
  fire.wisp(p, { pos = pos + UP * (0.25 * size), size = size, color = color, alpha = alpha })
end)

ice_spikes:emitter("flakes", { life = { 0.7, 1.7 }, attrs = CRYSTAL }, function(p, fx)
  local thrown = force.throw(born.cone(2) * random(1, 5), p.age, { gravity = 1.5, drag = 4 })
  local pos = p.origin + p.reach * random(0.3, 1) + thrown * fx.scale + p.drift * 0.4
  quad {
    pos = pos,
    size = mix(0.04, 0.14, random() ^ 3) * ease.out(1 - p.t) * fx.scale,
    rotation = random(-3, 3) * p.age,
    texture = FLAKES,
    frame = random(0, 3),
    color = ice.color(fx, 0.9),
    alpha = floor.within(p.origin, pos),
    glow = 1.5,
    lit = false,
  }
end)

ice_spikes:emitter("glints", { life = 0.4, attrs = CRYSTAL }, function(p, fx)
  local size, tip = 0.32 * math.sqrt(length(p.reach) * fx.scale), p.origin + p.reach * 0.97
  quad {
    pos = tip + normalize(fx.camera.pos - tip) * (0.15 * fx.scale), -- clear of its own crystal
    size = size * math.sin(math.pi * p.t) ^ 2,
    rotation = 0.8 * (p.t - 0.5),
    texture = SPARKLE,
    glow = 2,
    lit = false,
  }
end)

return ice_spikes
