local digits = require "lib/std/digits"
local ease = require "lib/std/ease"
local shape = require "lib/std/shape"

local DURATION = 0.95 -- seconds

local damage_number = effect {
  about = "A number that pops out over whoever is hit, floats up and fades",
  params = {
    amount = { default = 128, min = 0, max = 999999, about = "The number to show, which is rounded" },
    critical = { default = false, about = "Whether it is a critical hit, which is larger and lands on a starburst" },
    height = { default = 1.9, min = 0, max = 5, about = "Metres above the origin at which it appears" },
    tint = { default = "#fff6e0", about = "The colour of an ordinary hit's number" },
    critical_tint = { default = "#ffdc3c", about = "The colour of a critical hit's number" },
  },
  state = { lean = 0 },
  duration = DURATION,
  tick = DURATION,
  layer = 10, -- over the spell that did the damage
  radius = 14, -- metres, with its params at their greatest, from far away
}

local UP = vec3(0, 1, 0)
local SIZE, CRITICAL_SIZE = 0.42, 0.62 -- metres
local LEAST_SHARE, MOST_SHARE = 0.045, 0.12 -- of the view's height, between which it stays at any distance
local MOST_GROWTH = 3.5 -- times its size that it may grow to do so
local HOP, FLOAT, SWERVE = 0.35, 0.3, 0.45 -- metres that it jumps, then rises, and moves aside
local POP = 0.22 -- seconds in which it springs to its size
local POINTS = 14 -- of the starburst
local WHITE = rgb(255, 255, 255)

function damage_number.init(fx)
  fx.state.lean = random(-1, 1) -- keeps quick hits from covering each other
  fx:emit("streaks", { count = (fx.params.critical and 16 or 8) * fx.intensity })
end

---@param p mizzle.Particle
---@param fx mizzle.Fx
---@return mizzle.Vec pos the middle of the number
---@return number size metres, once it has settled
---@return mizzle.Vec color
local function label(p, fx)
  local start = p.origin + UP * (fx.params.height * fx.scale)
  local share = SIZE / (fx.screen.y * fx.camera.pixel(start))
  local zoom = math.min(clamp(share, LEAST_SHARE, MOST_SHARE) / share, MOST_GROWTH) * fx.scale
  local rise = HOP * ease.out(p.age / POP, 3) + FLOAT * ease.into(p.age / DURATION, 3)
  local pos = start + (fx.camera.up * rise + fx.camera.right * (SWERVE * fx.state.lean * ease.out(p.age, 4))) * zoom
  if fx.params.critical then
    return pos, CRITICAL_SIZE * zoom, fx.params.critical_tint
  end
  return pos, SIZE * zoom, fx.params.tint
end

---@param fx mizzle.Fx
---@param angle number radians, anticlockwise from the number's right
---@return mizzle.Vec way in the plane of the view, stretched to fit round the number
local function outward(fx, angle)
  local wide = 0.75 + 0.2 * math.floor(math.log(fx.params.amount + 0.5) / math.log(10) + 1)
  local way = fx.camera.right * (wide * math.cos(angle)) + fx.camera.up * math.sin(angle)
  return rotate(way, fx.camera.forward, 0.15 * fx.state.lean)
end

damage_number:emitter("ring", { burst = 1, life = 0.3, essential = true }, function(p, fx)
  local pos, size, color = label(p, fx)
  shape.ring {
    pos = pos,
    axis = fx.camera.forward,
    radius = size * mix(0.3, 1.5, ease.out(p.t, 3)),
    width = size * 0.2 * (1 - p.t) ^ 2,
    color = color,
    alpha = 0.8 * (1 - p.t),
    lit = false,
    fog = false,
    depth_test = false,
  }
end)

damage_number:emitter("streaks", { life = { 0.3, 0.5 } }, function(p, fx)
  local pos, size, color = label(p, fx)
  local way = outward(fx, 2.4 * p.index + random(0, 0.5)) * (size * random(1.2, 1.8))
  line {
    from = pos + way * mix(0.4, 1, ease.out(p.t, 4)),
    to = pos + way * mix(0.1, 1, ease.out(p.t, 1.5)),
    width = 0.09 * size * (1 - p.t),
    width_to = 0,
    color = color,
    glow = 1.5,
    lit = false,
    fog = false,
    depth_test = false,
  }
end)

damage_number:emitter("starburst", { burst = 1, life = 0.95 * DURATION, essential = true }, function(p, fx)
  if not fx.params.critical then
    return
  end
  local pos, size, color = label(p, fx)
  local swell = ease.out(p.age / 0.08) * ease.out((1 - p.t) / 0.12)
  local red = color ^ 12 * 0.85
  for _, coat in ipairs { { 0.09, red * 0.2, red * 0.2 }, { 0, color ^ 3, red } } do
    local border, middle, rim = coat[1], coat[2], coat[3]
    quad {
      segments = vec2(2 * POINTS, 1),
      pos = function(uv)
        local corner = math.round(uv.x * 2 * POINTS) % (2 * POINTS)
        local reach = corner % 2 == 0 and mix(0.85, 1.2, hash(corner + 4)) + 2 * border or 0.62 + 0.6 * border
        return pos + outward(fx, uv.x * math.tau) * (uv.y * reach * size * swell)
      end,
      color = function(uv) return mix(middle, rim, uv.y) end,
      lit = false,
      fog = false,
      depth_test = false,
    }
  end
end)

damage_number:emitter("number", { burst = 1, life = DURATION, essential = true }, function(p, fx)
  local pos, size, color = label(p, fx)
  digits.draw {
    value = fx.params.amount,
    places = 6,
    pos = pos,
    size = size * mix(0.4, 1, ease.back(p.age / POP, 6)) * mix(1, 0.6, ease.into(p.t, 10)),
    rotation = -0.15 * fx.state.lean,
    color = mix(WHITE, color, ease.into(p.age / POP)),
    alpha = ease.fade(p.t, 0, 0.18),
    fog = false,
    depth_test = false,
  }
end)

return damage_number
