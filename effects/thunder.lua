local thunder = effect {
  about = "Forked lightning, its flash, and a `thunder` event when the sound arrives",
  params = {
    interval = { default = 7, min = 2, max = 120, about = "Mean seconds between strikes" },
    distance = { default = 240, min = 40, max = 2000, about = "Mean metres from the player to a strike" },
    tint = { default = "#a9b8ff", about = "The colour of the glow and the flash" },
  },
  layer = -1, -- behind the rain
}

local TAU = 2 * math.pi
local UP = vec3(0, 1, 0)
local GLOW, BEAM = texture "glow.png", texture "beam.png"
local SPEED_OF_SOUND = 343 -- metres a second
local STRIKE = 0.7 -- seconds
local LEADER = 0.05 -- seconds that the bolt takes to reach the ground
local PAUSE = 1.5 -- least seconds between strikes: with two strokes each, under three flashes a second
local SPREAD = math.rad(28) -- how far to either side of straight ahead it strikes
local HEIGHT = 0.56 -- of a bolt, for each metre of distance
local FORKS = 7

local function brightness(age)
  return curve(age, { 0, 0 }, { LEADER, 1 }, { 0.1, 0.9 }, { 0.18, 0.35 }, { 0.23, 0.85 }, { 0.4, 0.25 }, { STRIKE, 0 })
end

local function scatter(reach)
  return vec3(random(-reach, reach), random(-reach, reach) * 0.4, random(-reach, reach))
end

-- A crooked path, made by nudging the middle of each segment `depth` times over.
local function crooked(from, to, depth)
  local points = { from, to }
  for _ = 1, depth do
    for i = #points, 2, -1 do
      local a, b = points[i - 1], points[i]
      table.insert(points, i, (a + b) / 2 + scatter(length(b - a) * 0.19))
    end
  end
  return points
end

-- The channels of a bolt one unit tall with its foot at zero, the trunk first.
local function grow_bolt()
  local trunk = crooked(UP + scatter(0.25), vec3(0, 0, 0), 6)
  local channels = { { points = trunk, weight = 1, taper = 0.2 } }
  local function fork(root, reach, weight, depth)
    local outward = rotate(vec3(random(0.5, 1), -random(0.6, 1), 0), UP, random(0, TAU))
    local points = crooked(root, root + outward * reach, depth)
    table.insert(channels, { points = points, weight = weight, taper = 1 })
    return points
  end
  for i = 1, FORKS do
    local root = trunk[math.ceil(#trunk * 0.75 * (i - random(0, 0.9)) / FORKS)]
    local reach = root.y * random(0.25, 0.55)
    local branch = fork(root, reach, random(0.35, 0.6), 4)
    fork(branch[math.random(4, 10)], reach * 0.45, 0.28, 3)
  end
  return channels
end

local function strike(fx)
  local distance = fx.params.distance * random(0.5, 1.5)
  local bearing = math.atan2(fx.forward.x, fx.forward.z) + random(-SPREAD, SPREAD)
  local spot = fx.origin + vec3(math.sin(bearing), 0, math.cos(bearing)) * distance
  local pos = vec3(spot.x, cover(spot), spot.z)
  fx:event("thunder", { distance = distance, pos = pos }, distance / SPEED_OF_SOUND)
  return { time = fx.time, player = fx.origin - fx.shift, bearing = bearing, distance = distance, bolt = grow_bolt() }
end

function thunder.init(fx)
  fx.state.pause = random(0.6, 1.4)
  fx.state.charge = 0
end

function thunder.update(fx, dt)
  local state = fx.state
  -- The wait is counted in intervals, not seconds, so that a new `interval` tells at once.
  if state.pause > 0 then
    state.pause = state.pause - dt
  elseif state.charge > 0 then
    state.charge = state.charge - dt / (fx.params.interval - PAUSE)
  else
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

-- Where this view shows a strike, and how tall. Lightning that nobody sees is wasted, so a view that
-- faces away gets it turned about the player in whole steps, and one that looks down gets it close by.
local function stage(fx, current)
  local camera = fx.camera
  local player = wrap(current.player + fx.shift, camera.focus, vec3(1, 0, 1) * (2 * current.distance))
  local half_view = camera.pixel(camera.focus) * fx.screen.y / 2
  local sees_sky = (camera.forward * length(camera.focus - camera.pos) + camera.up * half_view).y > 0
  local step = 2 * SPREAD
  local turn = (math.atan2(camera.forward.x, camera.forward.z) - current.bearing + math.pi) % TAU - math.pi
  local bearing = current.bearing + step * math.floor(turn / step + 0.5)
  local heading = vec3(math.sin(bearing), 0, math.cos(bearing))
  local spot, height = player + heading * current.distance, current.distance * HEIGHT
  if not sees_sky then
    local side = (hash(math.floor(current.distance)) - 0.5) * 2.4
    spot, height = camera.focus + (camera.right * side - heading * 0.3) * half_view, half_view * 2.6
  end
  return vec3(spot.x, cover(spot), spot.z), height
end

local function draw_channel(channel, foot, height, reached, look)
  local points = channel.points
  local function at(i)
    return points[i] and foot + points[i] * height
  end
  local function weight(i)
    return channel.weight * (1 - channel.taper * (i - 1) / #points)
  end
  local function alpha(i)
    return look.alpha * math.sqrt(weight(i)) * smoothstep(1, 0.8, points[i].y) * above(points[i].y, reached)
  end
  for i = 1, #points - 1 do
    line {
      before = at(i - 1),
      from = at(i),
      to = at(i + 1),
      after = at(i + 2),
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
  local light = brightness(age) * math.min(fx.intensity, 1)
  local foot, height = stage(fx, current)

  local function glow(point, size, alpha)
    local pos = foot + point * height
    quad {
      pos = pos,
      size = size * height,
      texture = GLOW,
      color = tint,
      alpha = alpha * light,
      blend = "add",
      fog = false,
      soft = height * 0.05,
    }
  end
  local trunk = current.bolt[1].points
  glow(trunk[6], vec2(1.8, 0.7), 0.4)
  glow(trunk[#trunk] + UP * 0.02, vec2(0.22, 0.16), 0.7)
  for i = 8, #trunk, 6 do
    glow(trunk[i], vec2(0.3, 0.3), 0.1)
  end

  local reached = 1 - age / LEADER
  for i, channel in ipairs(current.bolt) do
    -- The second stroke follows the trunk alone, so the branches die first.
    local alpha = i == 1 and math.min(light * 1.6, 1) or light * smoothstep(0.45, 0.1, age)
    draw_channel(channel, foot, height, reached, { pixels = fx.screen.y * 0.02, texture = BEAM, color = tint, alpha = alpha * 0.6 })
    draw_channel(channel, foot, height, reached, { pixels = fx.screen.y * 0.004, color = "#ffffff", alpha = alpha })
  end

  fill { color = tint, alpha = 0.05 * light, blend = "add" }
end

return thunder
