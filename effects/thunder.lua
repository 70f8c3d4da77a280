local ambience = require "lib/std/ambience"
local rounds = require "lib/rounds"
local shelter = require "lib/std/shelter"
local sky = require "lib/sky"

local thunder = effect {
  about = "Forked lightning, its flash, and a `thunder` event when the sound arrives",
  params = {
    interval = { default = 7, min = 2, max = 120, about = "Mean seconds between strikes" },
    distance = { default = 240, min = 40, max = 2000, about = "Mean metres from the player to a strike" },
    tint = { default = "#a9b8ff", about = "The colour of the glow and the flash" },
  },
  layer = -0.5, -- in front of the clouds, and behind the rain
  catch_up = rounds.LENGTH + 10, -- the sound of the furthest strike takes 9 seconds
}

local FOOT, UP = vec3(0, 0, 0), vec3(0, 1, 0)
local GLOW, BEAM, NOISE = texture "glow.png", texture "beam.png", texture "noise.png"
local SPEED_OF_SOUND = 343 -- metres a second
local CRACK = 240 -- metres within which thunder cracks, and beyond which it only rumbles
local LOUDEST = 120 -- metres within which it has its whole volume
local STRIKE = 0.7 -- seconds
local LEADER = 0.05 -- seconds that the bolt takes to reach the ground
local PAUSE = 1.5 -- least seconds between strikes: with two strokes each, under three flashes a second
local SPREAD = math.rad(28) -- how far to either side of the storm's bearing it strikes
local OPENING = 15 -- seconds for which the storm stays straight ahead of the instance
local STRIDE = math.pi * (3 - math.sqrt(5)) -- it then goes round by the golden angle, which soon visits every side
local LATTICE = 2.6 -- mean distances between the spots of a lattice, whose nearest is then one such distance away
local RANGE = 150 -- metres: a camera this near the player always sees a strike where it is
local ALOFT = 5 -- metres above the ground from which a camera may be one that never sees the sky
local HEIGHT = 0.72 -- of a bolt, for each metre of distance
local CLOUD_BASE, CLOUD_WIDTH = 0.85, 5.5 -- of the cloud that a bolt lights, in the bolt's heights
local LIGHT_RISE, LIGHT_RADIUS = 0.75, 6 -- of its light, in the same
local LIGHT_STRENGTH = { near = 2, far = 12 } -- a strike close by would otherwise bleach the whole view
local FORKS = 8 -- each with a twig
local TRUNK_SEGMENTS, FORK_SEGMENTS = 64, 24
local KINKS = { 3.1, 8.3, 21.7, 57.1 } -- kinks over a bolt's height, from broad to fine

-- The shape follows from `seed`, and not from `random`, so that all the parts of a bolt agree on it.
local ATTRS = { bearing = 0, distance = 1, nearby = 0.5, seed = 0 }

---@param fx mizzle.Fx
---@param age number seconds
---@return number
local function brightness(fx, age)
  return curve(age, { 0, 0 }, { LEADER, 1 }, { 0.1, 0.9 }, { 0.18, 0.35 }, { 0.23, 0.85 }, { 0.4, 0.25 }, { STRIKE, 0 })
    * math.min(fx.intensity, 1)
end

---A spot that players near each other agree on, whichever way they face: the nearest of a lattice fixed in the world.
---@param fx mizzle.Fx
---@return mizzle.Vec
local function shared_spot(fx)
  local around, width, zone = fx.origin, fx.params.distance * LATTICE, fx.zone
  if zone.radius > 0 then
    width = math.min(width, 2 * zone.radius)
    local outward = fx.origin - zone.pos
    around = zone.pos + normalize(outward) * math.min(length(outward), zone.radius - width / 2)
  end
  local spot = wrap(vec3(random(), 0, random()) * width, around, vec3(width, 0, width))
  return vec3(spot.x, fx.origin.y, spot.z)
end

---@param fx mizzle.Fx
---@return boolean has_struck not if the spot is outside its zone
local function strike(fx)
  local distance = fx.params.distance * random(0.5, 1.5)
  local bearing = sky.bearing(fx.forward) + fx.state.turn + random(-SPREAD, SPREAD)
  local spot = fx.origin + sky.heading(bearing) * distance
  if fx.is_synchronized then
    spot = shared_spot(fx)
    if in_zone(spot) < 0.5 then
      return false
    end
    distance = math.max(length(spot - fx.origin), 1)
  end
  local nearby = random(0.2, 0.4) + random(0.1, 0.3) -- its distance in a view from above, in half view heights
  local bolt = { bearing = bearing, distance = distance, nearby = nearby, seed = math.random(1000) }
  if fx.is_synchronized then
    bolt.pos, bolt.bearing, bolt.distance = spot, sky.bearing(spot - fx.origin), fx.params.distance
  end
  fx:emit("trunk", bolt)
  bolt.count = 2 * FORKS
  fx:emit("forks", bolt)
  local pos, delay = vec3(spot.x, cover(spot), spot.z), distance / SPEED_OF_SOUND
  fx:event("thunder", { distance = distance, pos = pos }, delay)
  ambience.distant(fx, distance < CRACK and "thunder_near.ogg" or "thunder_far.ogg", {
    pos = pos,
    delay = delay,
    volume = 0.7 * math.sqrt(math.min(LOUDEST / distance, 1) * math.min(fx.intensity, 1)),
    pitch = mix(0.85, 1.1, hash(bolt.seed)),
  })
  return true
end

function thunder.init(fx)
  fx.state.pause, fx.state.charge, fx.state.struck = random(0.6, 1.4), 0, -STRIKE
  fx.state.turn = 0
end

function thunder.update(fx, dt)
  local state = fx.state
  if rounds.begins(fx, dt) then
    state.pause, state.charge = 0, rounds.rest_of_wait()
    state.turn = random(0, math.tau)
  end
  -- The wait is counted in intervals, not seconds, so that a change to `interval` takes effect at once.
  if state.pause > 0 then
    state.pause = state.pause - dt
  elseif state.charge > 0 then
    state.charge = state.charge - dt / (fx.params.interval - PAUSE)
  elseif fx.intensity > 0 and rounds.left(fx, dt) > PAUSE then
    state.pause, state.charge = PAUSE, random(0.1, 1.9)
    if fx.time > OPENING then
      state.turn = state.turn + STRIDE
    end
    if strike(fx) then
      state.struck = fx.time
    end
  end
  fx:signal("flash", brightness(fx, fx.time - state.struck))
  fx:signal("gloom", 0.75 * math.min(fx.intensity, 1))
  if fx.ticks % 6 == 0 then
    ambience.muffle(fx)
  end
end

function thunder.draw(fx)
  local flash = brightness(fx, fx.time - fx.state.struck)
  if flash > 0 then
    local alpha = 0.012 * flash * (1 - shelter.view(fx)) -- any more turns the shadows milky
    fill { color = fx.params.tint, alpha = alpha, blend = "add" }
  end
end

---Where this view shows a strike: where its event says. A camera far from the player has a storm of its own, and a high
---one that sees no sky has the bolt close by, on the same bearing.
---@param p mizzle.Particle
---@param fx mizzle.Fx
---@return fun(point: mizzle.Vec): mizzle.Vec place from a bolt one unit tall, with its foot at zero, to the world
---@return number height metres
local function stage(p, fx)
  local camera = fx.camera
  local player = wrap(p.origin, camera.focus, vec3(2, 0, 2) * math.max(p.distance, RANGE))
  local heading = sky.heading(p.bearing)
  local across = cross(heading, UP)
  local half_view = camera.pixel(camera.focus) * fx.screen.y / 2
  local sees_sky = (camera.forward * length(camera.focus - camera.pos) + camera.up * half_view).y > 0
  local spot, height = player + heading * p.distance, p.distance * HEIGHT
  if fx.is_synchronized then
    spot = p.origin
  elseif not sees_sky and camera.pos.y - surface_below(camera.focus) > ALOFT and shelter.camera(fx) == 0 then
    spot = wrap(player + heading * (p.nearby * half_view), camera.focus, vec3(3, 0, 3) * half_view)
    height = half_view * 3
    -- A bolt is nearly flat, and would show no forks from its edge.
    across, heading = camera.right, cross(UP, camera.right)
  end
  return function(point)
    return vec3(spot.x, cover(spot), spot.z) + (across * point.x + UP * point.y + heading * point.z) * height
  end, height
end

---@param from mizzle.Vec
---@param way mizzle.Vec to about where it ends
---@param seed number
---@return fun(s: number): mizzle.Vec path with kinks at several scales, which starts exactly at `from`
local function crooked(from, way, seed)
  local function wander(s)
    local sum = vec3(0, 0, 0)
    for _, kinks in ipairs(KINKS) do
      local along = seed + kinks * (1 + s * length(way))
      sum = sum + vec3(noise(along), 0.4 * noise(along + 50), 0.3 * noise(along + 100)) * (0.2 / kinks ^ 0.8)
    end
    return sum
  end
  return function(s) return from + way * s + wander(s) - wander(0) end
end

---A bolt with a place of its own asks about the zone there, and so shows from outside it.
---@param p mizzle.Particle
---@param fx mizzle.Fx
---@return number alpha
local function reach(p, fx)
  return fx.is_synchronized and 1 or in_zone(p.origin)
end

---Draws a white core in a tinted glow, as far down as the leader has come.
---@param p mizzle.Particle
---@param fx mizzle.Fx
---@param look { path: function, weight: function, segments: integer, alpha: number }
local function channel(p, fx, look)
  local place, flash = stage(p, fx), math.min(1.6 * brightness(fx, p.age), 1) * reach(p, fx)
  local function stroke(share, picture, color, strength)
    line {
      segments = look.segments,
      pos = function(s) return place(look.path(s)) end,
      pixels = function(s) return fx.screen.y * share * look.weight(s) end,
      texture = picture,
      color = color,
      alpha = function(s)
        local rise = look.path(s).y
        local shown = rise > 1 - p.age / LEADER and smoothstep(1, 0.8, rise) or 0
        return look.alpha * strength * flash * shown * math.sqrt(look.weight(s))
      end,
      blend = "add",
      fog = false,
    }
  end
  stroke(0.024, BEAM, fx.params.tint, 0.5)
  stroke(0.005, nil, "#ffffff", 1)
end

---The underside of a cloud, lit from within: thin parts glow, and thick heaps stay dark but for the side to the bolt.
---@param seed number
---@return mizzle.Texture
local function lit_cloud(seed)
  return texture(function(px, fx)
    local outward = px.uv * 2 - 1
    local at = px.uv * 1.5 + vec2(hash(seed), hash(seed + 1))
    local heaps, nearer = sample(NOISE, at), sample(NOISE, at - outward * 0.025)
    local thickness = 0.55 * heaps.x + 0.33 * heaps.y + 0.12 * heaps.z
    local lining = smoothstep(0, 0.2, 0.6 * (heaps.x - nearer.x) + 0.4 * (heaps.y - nearer.y))
    local spread = smoothstep(1, 0, length(outward))
    local glow = spread ^ 2 * (0.03 + 0.7 * smoothstep(0.58, 0.34, thickness) ^ 2 + 0.35 * lining) + 0.35 * spread ^ 40
    return mix(fx.params.tint, "#ffffff", 0.7 * glow), glow
  end)
end

thunder:emitter("trunk", { life = STRIKE, attrs = ATTRS, essential = true }, function(p, fx)
  local path, place, height = crooked(FOOT, UP, p.seed), stage(p, fx)
  local flash, cloud = brightness(fx, p.age) * reach(p, fx) * fx.flash_scale, place(path(CLOUD_BASE))
  local farness = smoothstep(0, 1, length(place(FOOT) - fx.camera.focus) / height * HEIGHT)
  light {
    pos = place(UP * LIGHT_RISE),
    color = fx.params.tint,
    strength = mix(LIGHT_STRENGTH.near, LIGHT_STRENGTH.far, farness),
    radius = LIGHT_RADIUS * height,
    alpha = flash * (1 - shelter.view(fx)), -- a host's own lights may shine through walls
  }
  quad {
    pos = cloud,
    size = CLOUD_WIDTH * height,
    facing = UP,
    texture = lit_cloud(p.seed),
    alpha = flash * smoothstep(0, 0.3, (cloud.y - fx.camera.pos.y) / height), -- from above, it would hide the land
    blend = "add",
    fog = false,
    soft = height * 0.2,
  }
  local function glow(s, size, alpha)
    quad {
      pos = place(path(s)),
      size = size * height,
      texture = GLOW,
      color = fx.params.tint,
      alpha = s > 1 - p.age / LEADER and alpha * flash or 0,
      blend = "add",
      fog = false,
      soft = height * 0.02,
    }
  end
  glow(0.86, vec2(1.3, 0.55), 0.15)
  glow(0.55, vec2(0.4, 0.85), 0.13)
  glow(0.2, vec2(0.3, 0.6), 0.12)
  glow(0.015, vec2(0.16, 0.12), 0.9)
  channel(p, fx, { path = path, segments = TRUNK_SEGMENTS, weight = function(s) return mix(0.75, 1, s) end, alpha = 1 })
end)

-- The second stroke lights only the trunk, so the forks fade first.
thunder:emitter("forks", { life = 0.45, attrs = ATTRS, essential = true }, function(p, fx)
  local number, is_twig = p.index % FORKS, p.index % (2 * FORKS) < FORKS
  local seed = p.seed + 16 * number
  local function chance(n, low, high) return mix(low, high, hash(seed + n)) end
  local rise, side = 0.9 - 0.7 * (number + chance(1, 0.1, 1)) / FORKS, math.sign(chance(2, -1, 1))
  local outward = vec3(side * chance(3, 0.4, 1), -chance(4, 0.55, 1), chance(5, -0.25, 0.25))
  local way = outward * (rise * chance(6, 0.2, 0.75))
  -- Each fork starts at a vertex of its parent, since between vertices the path strays from the drawn line.
  local root = crooked(FOOT, UP, p.seed)(math.round(rise * TRUNK_SEGMENTS) / TRUNK_SEGMENTS)
  local kink_seed, thickness = seed + 7, chance(9, 0.25, 0.6)
  if is_twig then
    root = crooked(root, way, kink_seed)(math.round(chance(7, 0.2, 0.6) * FORK_SEGMENTS) / FORK_SEGMENTS)
    way = way * vec3(chance(8, -0.4, 0.7), 0.45, 0.45)
    kink_seed, thickness = kink_seed + 4, 0.22
  end
  local path = crooked(root, way, kink_seed)
  local function weight(s) return thickness * (1 - 0.9 * s) end
  channel(p, fx, { path = path, segments = FORK_SEGMENTS, weight = weight, alpha = smoothstep(0.45, 0.1, p.age) })
end)

return thunder
