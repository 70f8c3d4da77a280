local rounds = require "lib/rounds"

local thunder = effect {
  about = "Forked lightning, its flash, and a `thunder` event when the sound arrives",
  params = {
    interval = { default = 7, min = 2, max = 120, about = "Mean seconds between strikes" },
    distance = { default = 240, min = 40, max = 2000, about = "Mean metres from the player to a strike" },
    tint = { default = "#a9b8ff", about = "The colour of the glow and the flash" },
  },
  layer = -1, -- behind the rain
  catch_up = rounds.LENGTH + 10, -- the sound of the furthest strike takes 9 seconds
}

local TAU = 2 * math.pi
local UP = vec3(0, 1, 0)
local GLOW, BEAM = texture "glow.png", texture "beam.png"
local SPEED_OF_SOUND = 343 -- metres a second
local STRIKE = 0.7 -- seconds
local LEADER = 0.05 -- seconds that the bolt takes to reach the ground
local PAUSE = 1.5 -- least seconds between strikes: with two strokes each, under three flashes a second
local SPREAD = math.rad(28) -- how far to either side of straight ahead it strikes
local HEIGHT = 0.72 -- of a bolt, for each metre of distance
local FORKS = 7

local function brightness(age)
  return curve(age, { 0, 0 }, { LEADER, 1 }, { 0.1, 0.9 }, { 0.18, 0.35 }, { 0.23, 0.85 }, { 0.4, 0.25 }, { STRIKE, 0 })
end

local function either_way()
  return random() < 0.5 and -1 or 1
end

local function scatter(reach)
  return vec3(random(-1, 1), random(-0.4, 0.4), random(-0.3, 0.3)) * reach
end

-- A crooked path, made by nudging the middle of each segment `depth` times over.
local function crooked(from, to, depth)
  local points = { from, to }
  for pass = 1, depth do
    local roughness = math.min(0.07 + 0.04 * pass, 0.24)
    for i = #points, 2, -1 do
      local a, b = points[i - 1], points[i]
      table.insert(points, i, (a + b) / 2 + scatter(length(b - a) * roughness))
    end
  end
  return points
end

-- The channels of a bolt one unit tall with its foot at zero, the trunk first. It spreads along X.
local function grow_bolt()
  local trunk = crooked(UP + scatter(0.2), vec3(0, 0, 0), 6)
  local channels = { { points = trunk, weight = 1, taper = 0.25 } }
  local function fork(root, reach, side, weight, depth)
    local outward = vec3(side * random(0.4, 1), -random(0.55, 1), random(-0.25, 0.25))
    local points = crooked(root, root + outward * reach, depth)
    table.insert(channels, { points = points, weight = weight, taper = 0.9 })
    return points
  end
  for i = 1, FORKS do
    local root = trunk[math.ceil(#trunk * (0.1 + 0.7 * (i - random(0, 0.9)) / FORKS))]
    local reach, side = root.y * random(0.15, 0.75), either_way()
    local branch = fork(root, reach, side, random(0.25, 0.6), reach > 0.3 and 5 or 4)
    fork(branch[math.ceil(#branch * random(0.2, 0.6))], reach * 0.45, side * random(-0.8, 1.5), 0.22, 3)
  end
  return channels
end

local function strike(fx)
  local distance = fx.params.distance * random(0.5, 1.5)
  local bearing = math.atan2(fx.forward.x, fx.forward.z) + random(-SPREAD, SPREAD)
  local spot = fx.origin + vec3(math.sin(bearing), 0, math.cos(bearing)) * distance
  local pos = vec3(spot.x, cover(spot), spot.z)
  fx:event("thunder", { distance = distance, pos = pos }, distance / SPEED_OF_SOUND)
  return {
    time = fx.time,
    player = fx.origin - fx.shift,
    bearing = bearing,
    distance = distance,
    side = random(0.4, 1.1) * either_way(), -- for a view from above, in half its height
    bolt = grow_bolt(),
  }
end

function thunder.init(fx)
  fx.state.pause = random(0.6, 1.4)
  fx.state.charge = 0
end

function thunder.update(fx, dt)
  local state = fx.state
  if rounds.begins(fx, dt) then
    state.pause, state.charge = 0, rounds.rest_of_wait()
  end
  -- The wait is counted in intervals, not seconds, so that a new `interval` tells at once.
  if state.pause > 0 then
    state.pause = state.pause - dt
  elseif state.charge > 0 then
    state.charge = state.charge - dt / (fx.params.interval - PAUSE)
  elseif fx.intensity > 0 and rounds.left(fx, dt) > PAUSE then
    state.pause, state.charge = PAUSE, random(0.1, 1.9)
    state.strike = strike(fx)
  end
  if state.strike and fx.time - state.strike.time > STRIKE then
    state.strike = nil
  end
  local strength = math.min(fx.intensity, 1)
  fx:signal("flash", state.strike and brightness(fx.time - state.strike.time) * strength or 0)
  fx:signal("gloom", 0.75 * strength)
end

-- Where this view shows a strike, how tall, and which way it spreads. Lightning that nobody sees is wasted, so
-- a view that faces away gets it turned about the player by right angles, and one that looks down gets it close by.
local function stage(fx, current)
  local camera = fx.camera
  local player = wrap(current.player + fx.shift, camera.focus, vec3(2, 0, 2) * current.distance)
  local turns = math.round((math.atan2(camera.forward.x, camera.forward.z) - current.bearing) / (TAU / 4))
  local bearing = current.bearing + turns * TAU / 4
  local heading = vec3(math.sin(bearing), 0, math.cos(bearing))
  local across = cross(heading, UP)
  local spot, height = player + heading * current.distance, current.distance * HEIGHT

  local half_view = camera.pixel(camera.focus) * fx.screen.y / 2
  local sees_sky = (camera.forward * length(camera.focus - camera.pos) + camera.up * half_view).y > 0
  if not sees_sky then
    spot = wrap(player + (across * current.side - heading * 0.4) * half_view, camera.focus, vec3(3, 0, 3) * half_view)
    height = half_view * 3
  end
  return vec3(spot.x, cover(spot), spot.z), height, across
end

local function draw_channel(channel, points, reached, look)
  local function weight(i)
    return channel.weight * (1 - channel.taper * (i - 1) / #points)
  end
  local function alpha(i)
    local y = channel.points[i].y
    return y > reached and look.alpha * math.sqrt(weight(i)) * smoothstep(1, 0.8, y) or 0
  end
  for i = 1, #points - 1 do
    line {
      before = points[i - 1],
      from = points[i],
      to = points[i + 1],
      after = points[i + 2],
      pixels = look.pixels * weight(i),
      width_to = look.pixels * weight(i + 1),
      texture = look.texture,
      color = look.color,
      alpha = alpha(i),
      alpha_to = alpha(i + 1),
      blend = "add",
      fog = false,
    }
  end
end

function thunder.draw(fx)
  local current = fx.state.strike
  if not current then
    return
  end
  local age, tint = fx.time - current.time, fx.params.tint
  local light, reached = brightness(age) * math.min(fx.intensity, 1), 1 - age / LEADER
  local foot, height, across = stage(fx, current)
  local ahead, paths = cross(UP, across), {}
  for i, channel in ipairs(current.bolt) do
    paths[i] = {}
    for j, point in ipairs(channel.points) do
      paths[i][j] = foot + (across * point.x + UP * point.y + ahead * point.z) * height
    end
  end

  local function glow(pos, size, alpha)
    quad {
      pos = pos,
      size = size * height,
      texture = GLOW,
      color = tint,
      alpha = alpha * light,
      blend = "add",
      fog = false,
      soft = height * 0.02,
    }
  end
  local trunk = paths[1]
  glow(trunk[10], vec2(1.3, 0.55), 0.3)
  glow(foot + UP * (height * 0.015), vec2(0.16, 0.12), reached < 0 and 0.9 or 0)
  for i = 8, #trunk, 6 do
    glow(trunk[i], vec2(0.26, 0.26), 0.09)
  end

  local function stroke(look, strength)
    for i, channel in ipairs(current.bolt) do
      -- The second stroke follows the trunk alone, so the branches die first.
      look.alpha = strength * math.min(light * 1.6, 1) * (i == 1 and 1 or smoothstep(0.45, 0.1, age))
      if look.alpha > 0 then
        draw_channel(channel, paths[i], reached, look)
      end
    end
  end
  stroke({ pixels = fx.screen.y * 0.024, texture = BEAM, color = tint }, 0.5)
  stroke({ pixels = fx.screen.y * 0.005, color = "#ffffff" }, 1)

  fill { color = tint, alpha = 0.012 * light, blend = "add" } -- any more turns the shadows milky
end

return thunder
