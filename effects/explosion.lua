local born = require "lib/std/born"
local ease = require "lib/std/ease"
local fire = require "lib/fire"
local floor = require "lib/std/floor"
local force = require "lib/std/force"
local lens = require "lib/lens"
local lighting = require "lib/light"
local models = require "lib/std/models"
local room = require "lib/room"

local BURN = 0.9 -- seconds for which it gives light

local explosion = effect {
  about = "A ball of fire, a shock wave, smoke and flying stones, with a `blast` event and a `light` signal",
  params = {
    tint = { default = "#ff7a1e", about = "The colour of the fire" },
    soil = { default = "#b09a7c", about = "The colour of the dust and the stones" },
  },
  state = room.state {},
  duration = BURN,
  radius = 14, -- metres
}

local UP = vec3(0, 1, 0)
local RADIUS, SHOCK = 1.7, 7 -- metres that the fire and the shock wave reach
local BEND = 0.3 -- metres by which the shock wave seems to move what is behind it
local BILLOWS, SPIKES = 36, 8
local SPRAY = "#e4f0f4" -- the colour of the dust on water
local DUST = { reach = 0.3, size = 0.6 } -- its attrs
local GLOW = 13 -- metres that its light reaches
local STONE = models.rock { seed = 1, roughness = 0.8, coarse = true }

function explosion.init(fx)
  local foot, is_water = floor.under(fx.origin)
  local airborne = smoothstep(0, 1.5 * RADIUS * fx.scale, math.abs(fx.origin.y - foot.y))
  local spread = mix(1.4, math.pi, ease.out(airborne)) -- the floor turns the blast upwards
  room.survey(fx, fx.origin, SHOCK * fx.scale)
  if airborne < 1 then
    fx:emit("dust", { count = 48, pos = foot, reach = 4.5, size = 2 })
  end
  if airborne < 1 and not is_water then
    fx:emit("scorch")
    fx:emit("stones", { count = 26 * fx.intensity, pos = foot })
  end
  for _ = 1, BILLOWS do
    local out = born.cone(spread) * math.sqrt(random())
    fx:emit("billows", { out = out, size = random(0.7, 1.1), life = random(1.8, 3.2) })
  end
  for _ = 1, SPIKES do -- rows of ever smaller billows, which break up the ball's outline
    local tip = born.cone(0.85 * spread) * random(1.4, 2.2)
    for along = 0.45, 1, 0.09 do
      fx:emit("billows", { out = tip * along + born.ball() * 0.12, size = 1.15 - along, life = 1.9 - along })
    end
  end
  fx:emit("sparks", { count = 70 * fx.intensity })
  fx:event("blast", { pos = fx.origin })
  local pitch = random(0.92, 1.08, "pitch") / fx.scale ^ 0.3 -- a larger blast is deeper
  fx:sound("blast.ogg", { pos = fx.origin, pitch = pitch, range = 12 * fx.scale })
end

function explosion.update(fx)
  fx:signal("light", ease.into(1 - fx.time / BURN))
end

-- The shock wave redraws the scene colour, which would erase any effect drawn before it.
explosion:emitter("shock", { burst = 1, life = 0.45, layer = -110, essential = true }, function(p, fx)
  local bend = BEND * fx.scale * (1 - p.t) / fx.camera.pixel(p.origin)
  local ring = texture(function(px)
    local out = px.uv * 2 - 1
    local front = smoothstep(0.7, 0.93, length(out)) * smoothstep(1, 0.93, length(out))
    local color = px.scene.color(out * (-bend * front)) + 0.15 * front * (1 - p.t) ^ 2
    return color, smoothstep(0, 0.1, front) * lens.alpha(px, fx)
  end)
  local size, alpha = 2 * SHOCK * ease.out(p.t) * fx.scale, room.in_sight(fx, p.origin)
  quad { pos = p.origin, size = size, texture = ring, alpha = alpha, lit = false, fog = false }
end)

explosion:emitter("scorch", { life = 6, layer = -2, essential = true }, function(p, fx)
  local heat, alpha = ease.into(1 - p.t, 1.5), 0.95 * ease.fade(p.t, 0.02, 0.5)
  fire.scorch(fx, { pos = p.origin, size = 3.6 * RADIUS * fx.scale, heat = heat, alpha = alpha })
  fire.light(fx, { pos = p.origin + UP * (0.6 * fx.scale), strength = 3 * heat ^ 3, radius = 3 * RADIUS * fx.scale })
end)

explosion:emitter("billows", { attrs = { out = UP, size = 1 }, sort = "scene" }, function(p, fx)
  local swell = 1 - math.exp(-12 * p.age)
  local lift = 0.3 * swell + (0.7 + math.max(p.out.y, 0)) * p.size * p.age
  local pos = p.origin + (p.out * (RADIUS * swell) + UP * lift) * fx.scale + p.drift * (0.6 * p.t)
  local size = RADIUS * (p.size * mix(0.25, 1, swell) + 0.3 * p.age) * fx.scale
  fire.billow(p, fx, {
    pos = room.keep(fx, pos, 0.4 * size),
    size = size,
    heat = math.exp(-p.age * random(0.8, 1.3) * (1 + 1.2 * length(p.out))), -- the middle cools last
    alpha = ease.fade(p.t, 0, 0.6),
  })
end)

explosion:emitter("dust", { life = { 0.9, 1.7 }, attrs = DUST, layer = -1 }, function(p, fx)
  local spot = p.origin + born.ring() * (p.reach * random(0.7, 1) * ease.out(p.t, 5) * fx.scale) + p.drift * 0.4
  local size = p.size * mix(0.4, 1, ease.out(p.t, 3)) * fx.scale
  local pos, shown, is_water = floor.beside(p.origin, room.keep(fx, spot, 0.4 * size))
  fire.wisp(p, {
    pos = pos + UP * (0.25 * size),
    size = size,
    color = (is_water and SPRAY or fx.params.soil) * random(0.7, 1),
    alpha = ease.fade(p.t, 0.05, 0.9) * shown,
  })
end)

explosion:emitter("stones", {
  life = { 3, 4 },
  layer = -1,
  init = function(p, fx)
    p.state.pos = room.keep(fx, p.origin + (born.disc() + UP * 0.3) * (0.6 * fx.scale), 0.25 * fx.scale)
    p.state.velocity = born.cone(0.6) * (random(6, 11.5) * math.sqrt(fx.scale))
    p.state.turn = 0
  end,
  update = function(p, fx, dt)
    force.step(p.state, dt, force.gravity(13))
    local hit = force.bounce(p.state, { bounce = 0.4, friction = 0.6, radius = 0.06 * fx.scale })
    if hit == 1 and p.state.pos.y < surface_below(p.state.pos) + 0.5 * fx.scale then
      p:emit("dust", { count = 2, pos = p.state.pos })
    end
    p.state.turn = p.state.turn + length(p.state.velocity) * dt
  end,
}, function(p, fx)
  local size = mix(0.13, 0.38, random() ^ 2) * ease.fade(p.t, 0.06, 0.15) * fx.scale
  local axis, angle = born.sphere(), random(1.5, 3) * p.state.turn
  mesh {
    model = STONE,
    pos = p.state.pos,
    size = random(vec3(0.8, 0.6, 1), vec3(1.1, 0.9, 1.4)) * size,
    forward = rotate(vec3(0, 0, 1), axis, angle),
    up = rotate(UP, axis, angle),
    color = fx.params.soil * random(0.55, 0.85),
  }
end)

explosion:emitter("sparks", { life = { 0.6, 1.6 } }, function(p, fx)
  local offset, velocity = force.throw(born.cone(2) * random(10, 26), p.age, { drag = 3.5 })
  local pos = p.origin + offset * fx.scale
  local shown = room.holds(fx, pos) * floor.within(p.origin, pos)
  fire.spark(p, fx, { pos = pos, velocity = velocity * fx.scale, width = 0.04 * fx.scale, alpha = shown })
end)

explosion:emitter("flash", { burst = 1, life = BURN, essential = true }, function(p, fx)
  local pos, star = p.origin + UP * (0.5 * fx.scale), 5.5 * RADIUS * ease.out(1 - p.age / 0.1) * fx.scale
  local shown, fade = room.in_sight(fx, pos), ease.into(1 - p.t)
  fire.light(fx, { pos = pos + UP * (0.4 * fx.scale), strength = 18 * fade, radius = GLOW * fx.scale })
  fire.pool(fx, p.origin, 8 * RADIUS * fx.scale, 0.35 * fade)
  lighting.glow(pos, 6 * RADIUS * fx.scale, fire.color(fx, 0.62 - 0.2 * p.t), ease.into(1 - p.t, 5) * shown)
  star = star * shown
  quad { pos = pos, size = star, texture = texture "sparkle.png", color = fire.color(fx, 0.95), glow = 2, lit = false }
end)

return explosion
