local ease = require "lib/std/ease"
local floor = require "lib/std/floor"
local lighting = require "lib/light"
local pose = require "lib/pose"

local DURATION = 2 -- seconds

local heal = effect {
  about = "A healing spell: a sigil on the ground, a column of light and rising sparks",
  params = {
    radius = { default = 1, min = 0.4, max = 4, about = "How wide the circle is, in metres from its middle" },
    height = { default = 2.6, min = 1, max = 8, about = "How high the light rises, in metres" },
    tint = { default = "#4dffa0", about = "The colour of the light" },
    on = { default = "origin", choices = { "origin", "target" }, about = "Who is healed" },
  },
  duration = DURATION,
  tick = 0.1, -- only the rate of the sparks needs it
  radius = 15, -- metres, with its params at their greatest
}

local UP = vec3(0, 1, 0)
local WHITE, GOLD = rgb(255, 255, 240), rgb(255, 232, 150)
local SPARKLE = texture "sparkle.png"
local RAYS, RIBBONS = 32, 3
local CORE, HALO = 0.15, 0.75 -- metres across a ribbon, and across the soft light round it
local CLEARANCE = 0.06 -- metres between the sigil and the floor
local SPIN = 0.6 -- radians a second
local TURNS = 1.6 -- of a ribbon on its way up

---@param fx mizzle.Fx
---@param angle number radians from straight ahead
---@param out number distance from the middle, as a fraction of the `radius` param
---@param rise number height, as a fraction of the `height` param
---@return mizzle.Vec pos a point near the character being healed
local function around(fx, angle, out, rise)
  local feet = fx.params.on == "target" and fx.target or fx.origin
  local outward = rotate(pose.heading(fx), UP, angle * pose.hand(fx))
  return feet + (outward * (out * fx.params.radius) + UP * (rise * fx.params.height + CLEARANCE)) * fx.scale
end

function heal.init(fx)
  fx:sound("chime.ogg", { pos = around(fx, 0, 0, 0.4), follow = fx.params.on == "origin" })
end

heal:emitter("circle", { burst = 1, life = DURATION, layer = -2, essential = true }, function(p, fx)
  local centre, tint = around(fx, 0, 0, 0), fx.params.tint
  local ahead = around(fx, p.age * SPIN, 2, 0) - centre
  local right = cross(ahead, UP) * pose.hand(fx)
  -- In mid-air it stays flat, and whole.
  local foot = floor.under(centre)
  local grounded = smoothstep(1, 0.3, math.abs(centre.y - foot.y))
  local function disc(picture, radii, color, alpha)
    local function laid(uv)
      local spot = centre + (right * (uv.x - 0.5) + ahead * (0.5 - uv.y)) * radii
      local pos, shown = floor.beside(centre, spot)
      return spot + UP * ((pos.y - foot.y) * grounded), mix(1, shown, grounded)
    end
    quad {
      segments = 12,
      pos = function(uv) return (laid(uv)) end,
      alpha = function(uv) return alpha * select(2, laid(uv)) end,
      facing = "ground",
      texture = picture,
      color = color,
      lit = false,
    }
  end
  -- The pool of light is dark in the middle, so that the sigil reads on sunlit ground.
  local function pool(uv)
    return tint * mix(0.3, 1, smoothstep(0.2, 0.45, length(uv - 0.5)))
  end
  local alpha = ease.fade(p.t, 0.08, 0.35)
  local reach = (3.5 + 1.5 * fx.params.radius) * fx.scale
  light { pos = around(fx, 0, 0, 0.2 + 0.3 * p.t), color = tint, strength = 3.5, radius = reach, alpha = alpha }
  disc(texture "glow.png", 2.2, pool, alpha)
  disc(texture "sigil.png", mix(0.46, 1.15, ease.out(p.age / 0.4, 3)), mix(tint, WHITE, 0.7), alpha)
  disc(texture "ring.png", 2.1 * ease.out(p.age / 0.8, 3), tint, 0.7 * smoothstep(0.7, 0.1, p.age))
end)

heal:emitter("column", { burst = RAYS, life = { DURATION * 0.7, DURATION } }, function(p, fx)
  local tall = fx.params.height * random(0.6, 1.4) * ease.out(p.t * 2.5 - 0.15, 3)
  quad {
    pos = around(fx, p.index / RAYS * math.tau + p.age * SPIN, 0.82, 0),
    size = vec2(fx.params.radius * random(0.15, 0.6), tall) * fx.scale,
    facing = "upright",
    pivot = vec2(0.5, 0.95),
    texture = texture "ray.png",
    color = mix(fx.params.tint, WHITE, random(0, 0.4)),
    alpha = 0.32 * smoothstep(1, 0.4, p.t) * (0.7 + 0.3 * math.sin(p.age * 6 + random(0, math.tau))),
    blend = "add",
  }
end)

-- The first particles are the halos of the rest, so that both take one draw call.
heal:emitter("ribbons", { burst = 2 * RIBBONS, life = DURATION * 0.85, essential = true }, function(p, fx)
  local function path(back)
    local rise = math.max(p.t - back * 0.3, 0)
    return around(fx, (p.index / RIBBONS + rise * TURNS) * math.tau, mix(0.9, 0.35, rise ^ 2), rise)
  end
  local alpha, tint = ease.fade(p.t, 0.12, 0.25), fx.params.tint
  local is_halo, pale = p.index < RIBBONS, mix(tint, WHITE, 0.5)
  local width = (is_halo and HALO or CORE) * fx.scale
  line {
    segments = 32,
    pos = path,
    width = width,
    width_to = 0.3 * width,
    texture = texture "beam.png",
    color = function(back) return is_halo and tint or mix(WHITE, tint, math.sqrt(back)) end,
    alpha = function(back) return alpha * (1 - back) * (is_halo and 0.55 * smoothstep(0, 0.12, back) or 1) end,
    glow = 1.5,
    lit = false,
  }
  local size = is_halo and 0 or 0.45 * fx.scale
  quad { pos = path(0), size = size, texture = SPARKLE, color = pale, glow = 2, alpha = alpha, lit = false }
end)

---@param fx mizzle.Fx
---@return number rate particles to spawn each second
local function spark_rate(fx)
  return 70 * fx.intensity * smoothstep(DURATION * 0.8, DURATION * 0.4, fx.time)
end

heal:emitter("sparks", { rate = spark_rate, life = { 0.8, 1.4 } }, function(p, fx)
  local rise = random(0, 0.2) + random(0.4, 1) * p.t ^ 1.3
  local pos = around(fx, random(0, math.tau) + p.age * 0.9, random(0.3, 1.05), rise)
  local size = mix(0.08, 0.32, random() ^ 3) * fx.scale * math.sqrt(math.sin(math.pi * p.t))
  local color = random() > 0.6 and GOLD or fx.params.tint
  local twinkle = 0.85 + 0.15 * math.sin(p.age * 14 + random(0, math.tau))
  size = size * floor.within(around(fx, 0, 0, 0), pos)
  lighting.glow(pos, size * 2, color, 0.35)
  quad { pos = pos, size = size * twinkle, texture = SPARKLE, color = mix(color, WHITE, 0.65), lit = false }
end)

return heal
