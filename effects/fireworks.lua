local ambience = require "lib/std/ambience"
local born = require "lib/std/born"
local ease = require "lib/std/ease"
local lighting = require "lib/light"
local rounds = require "lib/rounds"
local sky = require "lib/sky"

local fireworks = effect {
  about = "An endless show of rockets, with `launch`, `burst` and `crackle` events when each sound arrives",
  params = {
    interval = { default = 0.7, min = 0.4, max = 20, about = "Mean seconds between rockets" },
    distance = { default = 110, min = 40, max = 600, about = "Mean metres from the player to the rockets" },
    size = { default = 1, min = 0.5, max = 1.6, about = "How large the bursts are, as a factor" },
    smoke = { default = true, about = "Whether bursts leave smoke on the wind" },
  },
  layer = -0.5, -- in front of the clouds, and behind the rain
  catch_up = rounds.LENGTH + 15, -- the smoke of the round before is gone by then
}

local UP = vec3(0, 1, 0)
local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
local DOT, GLOW, SPARKLE = texture "dot.png", texture "glow.png", texture "sparkle.png"
local SPEED_OF_SOUND = 343 -- metres a second
local LOUDEST = 80 -- metres within which a burst has its whole volume
local RISE = 1.5 -- seconds; the same for all, so that bursts are as far apart as launches
local PAUSE = 0.36 -- least seconds between rockets, which keeps under three flashes a second
local FLASH, AFTERGLOW = 0.35, 1.8 -- seconds
local SPREAD = math.rad(26) -- how far to either side of straight ahead they rise
local DEPTH = 0.2 -- how much nearer or further they rise, as a part of the distance
local RADIUS = 0.185 -- of a burst, for each metre of distance
local CLOSE = { field = 70, reach = vec3(13, 0, 7), radius = 4.2 } -- metres: the show for a camera that looks down
local HALO = 0.28 -- radii across the soft light round a trail
local GRIP = 0.02 -- radii that a burst moves for each metre that the air does
local GOLD, EMBER, WHITE = rgb(255, 200, 110), rgb(255, 110, 40), rgb(255, 250, 235)
local COLORS = { "#ff3c50", "#ff9628", "#50ff82", "#3cc8ff", "#6e78ff", "#ff5adc" }

-- Lengths are in radii. `drag` is how quickly a star slows, `sink` its final speed, `trail` seconds of its path.
local SHELLS = {
  { name = "peony", stars = 120, life = 2.2, drag = 3, sink = 0.16, trail = 0.7, heart = true },
  { name = "willow", stars = 80, life = 3.8, drag = 2.2, sink = 0.27, trail = 1.9, color = GOLD, glitter = 10 },
  { name = "chrysanthemum", stars = 90, life = 2.5, drag = 2.6, sink = 0.18, trail = 1.2, glitter = 5 },
  { name = "ring", stars = 44, life = 2, drag = 3.2, sink = 0.12, trail = 0.45, flat = true, heart = true },
  { name = "crackle", stars = 22, life = 1.05, drag = 2.2, sink = 0.2, trail = 0.9, splits = 14 },
  { name = "heart", stars = 40, life = 1.7, drag = 3.4, sink = 0.14, trail = 0.25, reach = 0.42 },
}
local KINDS, HEART = #SHELLS - 1, #SHELLS -- the last only ever bursts inside another

-- Every particle of a rocket carries these. `spot` is -1..1 across the show and into it, and `later` a second colour.
local ATTRS = { kind = 1, bearing = 0, spot = vec2(0, 0), apex = 2, size = 1, color = GOLD, later = GOLD, axis = UP }

---@param fx mizzle.Fx
local function launch(fx)
  local state = fx.state
  -- Neither the kind nor the place follows itself.
  state.kind = (state.kind + math.random(0, 2)) % KINDS + 1
  state.side = (state.side + random(0.3, 0.7)) % 1
  local shell, hue = SHELLS[state.kind], math.random(#COLORS)
  local rocket = {
    kind = state.kind,
    bearing = sky.bearing(fx.forward),
    spot = vec2(state.side * 2 - 1, random(-1, 1)),
    apex = random(1.6, 2.3),
    size = random(0.8, 1.15) * fx.params.size,
    color = shell.color or COLORS[hue],
    later = shell.color and EMBER or COLORS[(hue + math.random(0, 2)) % #COLORS + 1],
    axis = normalize(fx.forward + UP * random(-1.2, 1.2) + random(vec3(-0.6, 0, -0.6), vec3(0.6, 0, 0.6))),
  }
  local function emit(name, count, delay, life)
    rocket.count, rocket.delay, rocket.life = count, delay, life
    fx:emit(name, rocket)
  end
  emit("rocket", 2, 0)
  emit("exhaust", 50, 0)
  emit("smoke", 6, RISE)
  emit("stars", shell.stars, RISE, { shell.life * (shell.splits and 1 or 0.8), shell.life })
  emit("glitter", shell.stars * (shell.glitter or 0), RISE, shell.life + 0.6)
  emit("splits", shell.stars * (shell.splits or 0), RISE + shell.life)
  if shell.heart then
    rocket.kind, rocket.color, rocket.later = HEART, rocket.later, WHITE
    emit("stars", SHELLS[HEART].stars, RISE, { SHELLS[HEART].life * 0.8, SHELLS[HEART].life })
  end

  local distance = fx.params.distance * (1 + DEPTH * rocket.spot.y)
  local pad = fx.origin + sky.heading(rocket.bearing + SPREAD * rocket.spot.x) * distance
  local top = pad + UP * (rocket.apex * RADIUS * distance)
  local function announce(name, pos, delay)
    local way = length(pos - fx.origin)
    local arrival = delay + way / SPEED_OF_SOUND
    fx:event(name, { pos = pos, distance = way, shell = shell.name }, arrival)
    return arrival, math.sqrt(math.min(LOUDEST / way, 1))
  end
  announce("launch", pad, 0)
  local arrival, nearness = announce("burst", top, RISE)
  local pitch = fx.params.size ^ 0.5 / rocket.size -- a larger shell is deeper
  ambience.distant(fx, "pop.ogg", { pos = top, delay = arrival, volume = 0.5 * nearness, pitch = pitch })
  if shell.splits then
    announce("crackle", top, RISE + shell.life)
  end
end

function fireworks.init(fx)
  fx.state.kind, fx.state.side = math.random(KINDS), random()
  fx.state.pause, fx.state.fuse = 0, 0
end

function fireworks.update(fx, dt)
  local state = fx.state
  if rounds.begins(fx, dt) then
    fireworks.init(fx)
    state.fuse = rounds.rest_of_wait()
  end
  -- The fuse is counted in intervals, not seconds, so that a new `interval` or intensity tells at once.
  state.pause = state.pause - dt
  state.fuse = state.fuse - dt * fx.intensity / fx.params.interval
  if state.pause <= 0 and state.fuse < 0 and rounds.left(fx, dt) > PAUSE then
    state.pause, state.fuse = PAUSE, random(0.3, 1.7)
    launch(fx)
  end
  if fx.ticks % 6 == 0 then
    ambience.muffle(fx)
  end
end

---Where this view shows a rocket.
---@param p mizzle.Particle
---@param fx mizzle.Fx
---@return fun(offset: mizzle.Vec): mizzle.Vec at from radii about its burst to the world
---@return number radius metres
local function stage(p, fx)
  local camera, close = fx.camera, sky.hidden(fx)
  local distance = fx.params.distance * (1 + DEPTH * p.spot.y)
  local player = wrap(p.origin, camera.focus, vec3(1, 0, 1) * mix(distance, CLOSE.field, close))
  local ahead = sky.heading(p.bearing)
  -- A wide lens is near the player, so its show is smaller and further ahead, or it would burst about the camera.
  local remote = sky.remoteness(fx)
  local zoom, depth = mix(0.55, 1, remote), p.spot.y + mix(0.6, -0.7, remote)
  local nearby = (cross(UP, ahead) * (CLOSE.reach.x * p.spot.x) + ahead * (CLOSE.reach.z * depth)) * zoom
  local pad = player + mix(sky.heading(p.bearing + SPREAD * p.spot.x) * distance, nearby, close)
  local unit = mix(RADIUS * distance, CLOSE.radius * zoom, close)
  local centre, radius = pad + UP * (p.apex * unit), unit * p.size
  return function(offset) return centre + offset * radius end, radius
end

---@type fun(name: string, life: mizzle.Life, draw: fun(p: mizzle.Particle, fx: mizzle.Fx, at, radius))
local function emitter(name, life, draw)
  fireworks:emitter(name, { life = life, attrs = ATTRS }, function(p, fx)
    draw(p, fx, stage(p, fx))
  end)
end

---@type fun(pos: mizzle.Vec, size: number, picture: mizzle.Texture, color: mizzle.Color, alpha: number)
local function spark(pos, size, picture, color, alpha)
  quad { pos = pos, size = size, texture = picture, color = color, alpha = alpha, lit = false, fog = false }
end

---@type fun(pos: mizzle.Vec, size: number, color: mizzle.Color, alpha: number)
local function halo(pos, size, color, alpha)
  quad { pos = pos, size = size, texture = GLOW, color = color, alpha = alpha, blend = "add", fog = false, soft = 2 }
end

---@type fun(segments: integer, path: function, width: number, head: mizzle.Vec, tail: mizzle.Vec, alpha: function)
local function trail(segments, path, width, head, tail, alpha)
  line {
    segments = segments,
    pos = path,
    width = width,
    width_to = 0.3 * width,
    texture = texture "beam.png",
    color = function(back) return mix(head, tail, math.sqrt(back)) end,
    alpha = alpha,
    lit = false,
    fog = false,
  }
end

---The opacity of a trail's halo, which eases in so that it has no square end.
---@type fun(back: number): number
local function haze_along(back)
  return 0.17 * smoothstep(0, 0.12, back) * (1 - back)
end

---@type fun(age: number): number
local function twinkle(age)
  return smoothstep(-0.5, 0.7, math.sin(age * random(14, 26) + random(0, math.tau)))
end

---@type fun(p: mizzle.Particle, age: number): mizzle.Vec
local function climb(p, age)
  local left = 1 - clamp(age / RISE, 0, 1)
  local lean = vec3(p.axis.x, 0, p.axis.z) * 0.3 + sky.heading(age * 11) * 0.012
  return lean * left - UP * (p.apex / p.size * left ^ 1.8)
end

---A star's glitter and its splits work out the same path as it does.
---@param p mizzle.Particle
---@return fun(age: number): mizzle.Vec path
---@return table shell its row of SHELLS
local function star_path(p)
  local shell = SHELLS[p.kind]
  local star = p.index % shell.stars
  local level, spacing, reach = 0, math.tau / shell.stars, shell.reach or 1
  if not shell.flat then
    level, spacing = 1 - 2 * (star + 0.5) / shell.stars, GOLDEN_ANGLE
    reach = reach * mix(0.85, 1.05, hash(star))
  end
  local side = rotate(normalize(cross(p.axis, UP)), p.axis, star * spacing)
  local throw = (p.axis * level + side * math.sqrt(1 - level ^ 2)) * reach
  return function(age)
    local spent = 1 - math.exp(-shell.drag * age)
    return throw * spent - UP * (shell.sink * (age - spent / shell.drag)) + p.drift * GRIP
  end, shell
end

emitter("smoke", 7, function(p, fx, at, radius)
  if fx.params.smoke then
    quad {
      pos = at(born.ball() * (0.6 * p.t ^ 0.2) + p.drift * GRIP),
      size = radius * mix(0.7, 1.9, math.sqrt(p.t)),
      rotation = random(0, math.tau),
      texture = texture("wisps.png", { columns = 2, rows = 2 }),
      frame = random(0, 4),
      color = "#b4b0b8",
      alpha = 0.2 * smoothstep(0, 0.1, p.t) * (1 - p.t) ^ 2,
    }
  end
end)

-- Its glow on the way up becomes the flash of the burst.
-- It is two particles, a core and a halo, which share their draw calls.
emitter("rocket", RISE + AFTERGLOW, function(p, fx, at, radius)
  local head, since = at(climb(p, p.age)), p.age - RISE
  local burning = since < 0 and curve(p.age, { 0, 0 }, { 0.08, 1 }, { RISE * 0.6, 0.9 }, { RISE, 0.4 }) or 0
  local flash, fade = smoothstep(FLASH, 0, since) ^ 2, smoothstep(0, 0.07, since) * (1 - since / AFTERGLOW) ^ 2
  local is_halo = p.index % 2 == 0
  local function behind(back) return at(climb(p, p.age - back * 0.4)) end
  local function strength(back) return burning * (is_halo and haze_along(back) or 1 - back) end
  trail(8, behind, radius * (is_halo and HALO or 0.04), is_halo and GOLD or WHITE, EMBER, strength)
  lighting.pool(head, radius * 6, p.color, is_halo and 0.09 * fade * sky.hidden(fx) or 0)
  local size, color, alpha = 0.2, GOLD, 0.7 * burning
  if is_halo then
    size, color, alpha = 4.5, p.color, 0.09 * fade
  elseif since > 0 then
    size, color, alpha = 1.2, mix(p.color, WHITE, 0.6), flash
  end
  halo(head, radius * size, color, alpha)
end)

emitter("exhaust", RISE + 0.8, function(p, _, at, radius)
  local shed = RISE * random(0, 0.9)
  local age = p.age - shed
  if age <= 0 then
    return
  end
  local fall = random(-vec3(1, 2, 1), vec3(1, 0, 1)) * (0.07 * age) + (p.drift - p.drift_at(shed)) * GRIP
  local alpha = smoothstep(0.9, 0.1, age) * twinkle(age)
  spark(at(climb(p, shed) + fall), radius * 0.02, DOT, mix(GOLD, EMBER, age), alpha)
end)

emitter("stars", 1, function(p, _, at, radius)
  local path, shell = star_path(p)
  local color = mix(p.color, p.later, smoothstep(0.45, 0.7, p.t))
  local alpha = smoothstep(1, shell.splits and 0.85 or 0.6, p.t) * smoothstep(0, 0.08, p.age)
  local span, tail = math.min(shell.trail, p.age * 0.8), shell.glitter and mix(p.color, EMBER, 0.5) or p.color
  local function behind(back) return at(path(p.age - span * back)) end
  local width = radius * HALO * ease.out(p.age / 0.6) -- while the stars are bunched, wide halos would hide them
  trail(8, behind, width, color, tail, function(back) return alpha * haze_along(back) end)
  trail(5, behind, radius * 0.042, mix(color, WHITE, 0.3), tail, function(back) return alpha * (1 - back) end)
  local shine = alpha * mix(1, twinkle(p.age), smoothstep(0.5, 0.8, p.t))
  halo(behind(0), radius * 0.13, color, shine * 0.3)
  spark(behind(0), radius * 0.028, DOT, mix(color, WHITE, mix(0.8, 0.2, p.t)), shine)
end)

emitter("glitter", 1, function(p, _, at, radius)
  local path, shell = star_path(p)
  local shed = shell.life * random(0.05, 0.75)
  local age = math.max(p.age - shed, 0)
  local fall = random(-vec3(1, 2.5, 1), vec3(1, -0.5, 1)) * (0.04 * age)
  local alpha = smoothstep(0, 0.2, age) * smoothstep(1.2, 0.4, age) * twinkle(age)
  spark(at(path(shed) + fall), radius * 0.017, DOT, mix(WHITE, GOLD, age), alpha)
end)

emitter("splits", { 0.9, 1.4 }, function(p, fx, at, radius)
  local parent, shell = star_path(p)
  local from, throw = parent(shell.life) + fx.wind * (shell.life * GRIP), born.sphere() * 0.26
  local function path(back)
    local age = p.age * (1 - 0.75 * back)
    return at(from + throw * (1 - math.exp(-5 * age)) - UP * (0.08 * age ^ 2))
  end
  local alpha = smoothstep(1, 0.4, p.t)
  trail(2, path, radius * 0.034, mix(WHITE, p.later, 0.4), p.later, function(back) return alpha * (1 - back) end)
  spark(path(0), radius * 0.1, SPARKLE, mix(WHITE, p.later, 0.3), alpha * twinkle(p.age))
end)

return fireworks
