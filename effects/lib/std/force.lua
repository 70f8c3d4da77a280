-- Forces. A stateful particle adds up accelerations, in metres a second squared, and passes them to `force.step`:
--
--   update = function(p, fx, dt)
--     force.step(p.state, dt, force.gravity() + force.drag(p.state.velocity, 0.5, fx.wind))
--     if force.bounce(p.state) then
--       p:emit("dust", { count = 4, pos = p.state.pos })
--     end
--   end
--
-- A stateless particle uses `force.throw`, which costs the CPU nothing.

local options = require "lib/std/options"

local force = {}

local GRAVITY = 9.8 -- metres a second squared
local PROBE = 0.1 -- metres between the heights that give a slope
local LONGEST_STEP = 0.1 -- seconds: a body that is deeper than this explains was put there, and did not fall in
local LEAST_DRAG = 0.02 -- a second: below this, `throw` would jitter in 32 bits

---@class force.Body
---@field pos mizzle.Vec
---@field velocity mizzle.Vec metres a second

---The downward acceleration of gravity.
---@param strength? number defaults to 9.8; use a negative value for smoke that rises
---@return mizzle.Vec
function force.gravity(strength)
  return vec3(0, -(strength or GRAVITY), 0)
end

---An acceleration that slows a body to rest, or to the wind's velocity.
---@param velocity mizzle.Vec
---@param rate number about two thirds of the difference go in `1 / rate` seconds; keep it below `1 / dt`
---@param wind? mizzle.Vec
---@return mizzle.Vec
function force.drag(velocity, rate, wind)
  return ((wind or vec3(0, 0, 0)) - velocity) * rate
end

---An acceleration towards a point, equally strong at any distance.
---@param pos mizzle.Vec
---@param centre mizzle.Vec
---@param strength number less than 0 repels
---@return mizzle.Vec
function force.attraction(pos, centre, strength)
  return normalize(centre - pos) * strength
end

---An anticlockwise swirl about an axis through `centre`. Alone it flings things out: add drag and attraction.
---@param pos mizzle.Vec
---@param centre mizzle.Vec
---@param strength number
---@param axis? mizzle.Vec defaults to straight up
---@return mizzle.Vec
function force.vortex(pos, centre, strength, axis)
  return normalize(cross(axis or vec3(0, 1, 0), pos - centre)) * strength
end

---An acceleration along fixed eddies. Pass `pos - fx.shift`. To move the eddies, also subtract an offset that grows.
---@param pos mizzle.Vec
---@param strength number
---@param size? number about how many metres an eddy spans (default 1)
---@return mizzle.Vec
function force.turbulence(pos, strength, size)
  return curl(pos / (size or 1)) * strength
end

---Moves a body on by one tick.
---@param body force.Body|table usually `p.state`
---@param dt number
---@param acceleration mizzle.Vec
function force.step(body, dt, acceleration)
  if type(dt) ~= "number" then
    error("`force.step(state, dt, acceleration)` needs a number for `dt`, as in `update = function(p, fx, dt)`", 2)
  end
  body.velocity = body.velocity + acceleration * dt
  body.pos = body.pos + body.velocity * dt
end

---@class force.Surface
---@field bounce? number the fraction of its speed into the ground that it gets back (default 0.5)
---@field friction? number 0 slides for ever, and 1 holds on a slope of 45 degrees (default 0.4)
---@field radius? number metres that its middle stays above the ground (default 0)
---@field settle? number metres a second below which contact is not a hit (default 0.7). Must exceed gravity times `dt`

local check_surface = options.checker("force.bounce", "", "bounce friction radius settle")

---After a step, keeps a body out of the ground. It bounces off the slope, then slides, and comes to rest.
---@param body force.Body|table usually `p.state`
---@param surface? force.Surface
---@return number hit 1 if it has just bounced, and otherwise 0
function force.bounce(body, surface)
  surface = surface or {}
  check_surface(surface)
  local pos = body.pos
  local height = ground(pos)
  local east, south = ground(pos + vec3(PROBE, 0, 0)), ground(pos + vec3(0, 0, PROBE))
  local normal = normalize(vec3(height - east, PROBE, height - south))
  local radius, bounce = surface.radius or 0, surface.bounce or 0.5
  local depth = (height + radius - pos.y) * normal.y

  local impact = depth > 0 and math.max(-dot(body.velocity, normal), 0) or 0
  local settle = surface.settle or 0.7
  local rebound = impact > settle and impact * bounce or 0
  local slide = body.velocity + normal * impact
  local braking = math.min((impact + rebound) * (surface.friction or 0.4), length(slide))
  body.velocity = slide - normalize(slide) * braking + normal * rebound
  if impact > settle then
    -- It met the ground partway through the step, and rose for the rest. Without that, each bounce would lose height.
    -- The rise must give back less than the bounce takes, or small hops could go on for ever.
    local rise = bounce >= 1 and 1 or math.min(bounce, (1 - bounce) * impact / settle)
    pos = pos + normal * (math.min(depth, impact * LONGEST_STEP) * (1 + rise))
  end
  body.pos = vec3(pos.x, math.max(pos.y, ground(pos) + radius), pos.z)
  return above(impact, settle)
end

---@class force.Air
---@field gravity? number defaults to 9.8
---@field drag? number like the `rate` of `force.drag`; none by default

local check_air = options.checker("force.throw", "", "gravity drag")

---The position and velocity of a thrown thing at a given age, for a stateless particle.
---@param velocity mizzle.Vec at the start
---@param age number seconds; before 0 it waits at the start, which suits a tail
---@param air? force.Air
---@return mizzle.Vec offset from the start
---@return mizzle.Vec velocity now
function force.throw(velocity, age, air)
  air = air or {}
  check_air(air)
  local time, gravity = math.max(age, 0), force.gravity(air.gravity)
  if air.drag == nil then
    return (velocity + gravity * (time / 2)) * time, velocity + gravity * time
  end
  local drag = math.max(air.drag, LEAST_DRAG)
  local terminal, kept = gravity / drag, math.exp(-drag * time)
  return terminal * time + (velocity - terminal) * ((1 - kept) / drag), mix(terminal, velocity, kept)
end

return force
