local light = require "lib/light"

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
}

local TAU = 2 * math.pi
local UP = vec3(0, 1, 0)
local WHITE, GOLD = rgb(255, 255, 240), rgb(255, 232, 150)
local RAYS, RIBBONS = 44, 3
local TILES = 4 -- along each side of the circle
local CLEARANCE = 0.06 -- metres between the sigil and the ground
local TURNS = 1.6 -- of a ribbon on its way up

local function feet(fx)
  return fx.params.on == "target" and fx.target or fx.origin
end

-- A point about the one healed: `angle` from straight ahead, `out` in radii and `rise` in heights.
local function around(fx, angle, out, rise)
  local outward = rotate(normalize(fx.forward * vec3(1, 0, 1)), UP, angle)
  return feet(fx) + (outward * (out * fx.params.radius) + UP * (rise * fx.params.height + CLEARANCE)) * fx.scale
end

local function ease_out(t)
  return 1 - (1 - clamp(t, 0, 1)) ^ 3
end

-- Each particle is one tile of the circle, so that it follows the ground.
heal:emitter("circle", { burst = TILES * TILES, life = DURATION, essential = true }, function(p, fx)
  local width, tint = 2 * fx.params.radius * fx.scale, fx.params.tint
  local alpha, once = smoothstep(0, 0.08, p.t) * smoothstep(1, 0.65, p.t), below(p.index, 1)
  -- On a bridge or a roof, the slope of the ground below is no guide.
  local grounded = smoothstep(1, 0.3, math.abs(feet(fx).y - ground(feet(fx))))
  local facing = normalize(mix(UP, light.slope(feet(fx), width), grounded))
  local right = rotate(normalize(cross(fx.forward, facing)), facing, p.age * 0.6)
  local top = cross(facing, right)
  local corner = vec2(p.index % TILES, math.floor(p.index / TILES)) / TILES
  local middle = corner + 0.5 / TILES - 0.5
  local centre = around(fx, 0, 0, 0)
  local function disc(picture, size, color, strength)
    -- A point of this tile, so many tiles to the right of its middle and above it.
    local function laid(across, along)
      local pos = centre + (right * (middle.x + across / TILES) + top * (along / TILES - middle.y)) * (width * size)
      return vec3(pos.x, mix(pos.y, ground(pos) + centre.y - ground(centre), grounded), pos.z)
    end
    local across, along = laid(0.5, 0) - laid(-0.5, 0), laid(0, 0.5) - laid(0, -0.5)
    quad {
      pos = laid(0, 0),
      size = vec2(length(across), length(along)),
      facing = cross(normalize(across), normalize(along)),
      up = along,
      texture = texture(picture),
      uv = { corner, corner + 1 / TILES },
      color = color,
      alpha = strength,
      lit = false,
    }
  end
  disc("dot.png", 1.55, tint * 0.3, alpha * 0.7) -- a dark bed, so that the sigil reads on sunlit ground
  light.pool(feet(fx), width * 2.2, tint, once * alpha * 0.16 * grounded)
  disc("sigil.png", 1.15 * mix(0.4, 1, ease_out(p.age / 0.4)), mix(tint, WHITE, 0.7), alpha)
  disc("ring.png", 2.1 * ease_out(p.age / 0.8), tint, 0.7 * smoothstep(0.7, 0.1, p.age))
  light.glow(around(fx, 0, 0, 0.4), width * 1.7, tint, once * 0.25 * curve(p.t, { 0, 0 }, { 0.3, 1 }, { 0.9, 0 }))
end)

heal:emitter("column", { burst = RAYS, life = { DURATION * 0.7, DURATION } }, function(p, fx)
  local tall = fx.params.height * random(0.5, 1.3) * ease_out(p.t * 2.5 - 0.15)
  quad {
    pos = around(fx, p.index / RAYS * TAU + p.age * 0.6, 0.82, 0),
    size = vec2(fx.params.radius * random(0.12, 0.45), tall) * fx.scale,
    facing = "upright",
    pivot = vec2(0.5, 0.95),
    texture = texture "ray.png",
    color = mix(fx.params.tint, WHITE, random(0, 0.4)),
    alpha = 0.22 * smoothstep(1, 0.4, p.t) * (0.7 + 0.3 * math.sin(p.age * 6 + random(0, TAU))),
    blend = "add",
  }
end)

heal:emitter("ribbons", { burst = RIBBONS, life = DURATION * 0.85, essential = true }, function(p, fx)
  local function path(back)
    local rise = math.max(p.t - back * 0.3, 0)
    return around(fx, (p.index / RIBBONS + rise * TURNS) * TAU, mix(0.9, 0.35, rise ^ 2), rise)
  end
  local alpha, tint = smoothstep(0, 0.12, p.t) * smoothstep(1, 0.75, p.t), fx.params.tint
  light.trail(path, { segments = 20, width = 0.16 * fx.scale, color = WHITE, color_to = tint, alpha = alpha })
  light.glow(path(0), 0.55 * fx.scale, tint, alpha * 0.7)
  quad { pos = path(0), size = 0.4 * fx.scale, texture = texture "sparkle.png", alpha = alpha, lit = false }
end)

local function spark_rate(fx)
  return 70 * fx.intensity * smoothstep(DURATION * 0.8, DURATION * 0.4, fx.time)
end

heal:emitter("sparks", { rate = spark_rate, life = { 0.8, 1.4 } }, function(p, fx)
  local pos = around(fx, random(0, TAU) + p.age * 0.9, random(0.3, 1.05), random(0.4, 1) * p.t ^ 1.3 + random(0, 0.2))
  local size = mix(0.08, 0.32, random() ^ 3) * fx.scale * math.sqrt(math.sin(math.pi * p.t))
  local color = mix(fx.params.tint, GOLD, above(random(), 0.6))
  light.glow(pos, size * 2, color, 0.35)
  quad {
    pos = pos,
    size = size * (0.85 + 0.15 * math.sin(p.age * 14 + random(0, TAU))),
    texture = texture "sparkle.png",
    color = mix(color, WHITE, 0.65),
    lit = false,
  }
end)

return heal
