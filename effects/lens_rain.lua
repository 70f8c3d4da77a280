local air = require "lib/atmosphere/air"
local weather = require "lib/std/weather"

local rain = effect {
  about = "Drops on the lens that bend the view and run down it; none land under a roof",
  params = {
    size = { default = 0.07, min = 0.01, max = 0.2, about = "How wide a large drop is, in heights of the view" },
    refraction = { default = 1, min = 0, max = 3, about = "How strongly a drop bends the view" },
  },
  tick = 0.1,
  catch_up = 0,
}

local DROPS = texture("drops.png", { columns = 4, rows = 2 }) -- four highlights, above their four outlines
local BEADS = 5 -- how many a running drop leaves along its track

---@param p mizzle.Particle
---@param fx mizzle.Fx
---@return number alpha 0 for a drop that never reached the lens
local function landed(p, fx)
  local eye = fx.camera.pos + p.origin - fx.origin -- the camera's position at the spawn, if it follows the player
  local exposure = clamp(0.8 + 0.65 * fx.camera.forward.y, 0, 1) * weather.outdoors(eye, 1)
  return smoothstep(0, 0.1, exposure - random(0, 0.9))
end

---@param pos mizzle.Vec pixels
---@param size mizzle.Vec pixels
local function gloss(pos, size, shape, alpha)
  quad { space = "screen", pos = pos, size = size, texture = DROPS, frame = shape, lit = true, alpha = alpha * 0.65 }
end

---@param pos mizzle.Vec pixels
---@param size mizzle.Vec pixels
local function drop(p, fx, pos, size, alpha)
  local shape, splat = math.floor(random(0, 4)), curve(p.age, { 0, 0.5 }, { 0.05, 1.2 }, { 0.15, 1 })
  local lens = texture(function(px)
    local aside, inwards = px.uv - 0.5, (fx.screen / 2 - px.screen) / fx.screen.y
    local field = math.min(size.x / fx.screen.y * 6, 0.3) -- a tiny drop that refracted more would sparkle
    local bend = (inwards * 0.4 - aside * field * (1 + 3 * dot(aside, aside))) * fx.params.refraction
    -- The depth behind a bent ray is unknown, so whatever is well above the horizon is taken for sky.
    local sky = smoothstep(0, 0.2, px.ray.y - bend.y)
    local guess = { ray = px.ray, scene = { sky = sky, distance = mix(12, 80, sky), pos = fx.camera.pos } }
    local _, inside = sample(DROPS, px.uv, shape + 4)
    local behind = px.scene.color(bend * fx.screen.y)
    -- Where the scene colour holds the earlier effects, the atmosphere has tinted it already.
    return px.scene.has_effects and behind or air.tint(guess, fx, behind), inside
  end)
  quad { space = "screen", pos = pos, size = size * splat, texture = lens, alpha = alpha }
  gloss(pos, size * splat, shape, alpha)
end

rain.update = weather.muffle

rain:emitter("specks", { rate = 30, life = { 2, 6 }, prewarm = true }, function(p, fx)
  local size = fx.params.size * fx.screen.y * mix(0.18, 0.8, random() ^ 3) * mix(1, 0.7, p.t ^ 2)
  local alpha = landed(p, fx) * smoothstep(1, 0.6, p.t)
  drop(p, fx, vec2(random(), random()) * fx.screen, vec2(1, random(0.85, 1.1)) * size, alpha)
end)

rain:emitter("runners", { rate = 4, life = { 3, 5 }, prewarm = true }, function(p, fx)
  local start, reach = vec2(random(), random(-0.1, 0.6)) * fx.screen, random(0.35, 0.9)
  local slant, course = clamp(dot(p.drift, fx.camera.right) / (p.age + 0.01) * 0.03, -0.3, 0.3), random(0, 100)
  local function path(run)
    return start + vec2(slant * run + 0.018 * noise(course + run * 7), run) * fx.screen.y
  end
  -- The drop clings at first, then alternately slips and sticks, getting faster.
  local slip, beat = math.max(p.t - 0.2, 0) / 0.8, random(14, 24)
  local run = reach * (slip - 0.85 * math.sin(slip * beat) / beat) ^ 1.6
  local haste = slip * (1 - 0.85 * math.cos(slip * beat))
  local size, alpha = fx.params.size * fx.screen.y * random(0.75, 1.25), landed(p, fx) * smoothstep(1, 0.8, p.t)
  for bead = 1, BEADS do
    local left_at = reach * 0.7 * (bead - random()) / BEADS
    local is_clear = smoothstep(0.2, 0.6, (run - left_at) / fx.params.size)
    gloss(path(left_at), vec2(1, random(1, 1.8)) * size * random(0.2, 0.36), bead % 4, alpha * is_clear)
    local tail, head = (bead - 1) / BEADS, bead / BEADS
    line {
      space = "screen", from = path(run * tail), to = path(run * head), width = size * 0.5, lit = true,
      texture = texture "beam.png", alpha = 0.1 * alpha * tail, alpha_to = 0.1 * alpha * head,
    }
  end
  drop(p, fx, path(run), vec2(1 - 0.18 * haste, 1 + 0.25 * haste) * size, alpha)
end)

return rain
