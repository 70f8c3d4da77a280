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

local UP, STILL = vec3(0, 1, 0), vec3(0, 0, 0)
local GRAVITY = 9.8 -- metres a second squared
local PROBE = 0.1 -- metres between the heights that give a slope
local LONGEST_STEP = 0.1 -- seconds: a body that is deeper than this explains was put there, and did not fall in
local TICK = 1 / 60 -- seconds, unless the effect says otherwise
local FORESIGHT = 2 -- ticks of its path that a body looks along
local GAP = 0.02 -- metres that a body keeps from walls, so that rounding never puts it behind one
local SINK = 0.19 -- metres under a floor, down to which `surface_below` finds it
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
---@field bounce? number the fraction of its speed into a surface that it gets back (default 0.5)
---@field friction? number 0 slides for ever, and 1 holds on a slope of 45 degrees (default 0.4)
---@field radius? number metres that its middle stays from a surface (default 0)
---@field settle? number metres a second below which contact is not a hit (default 0.7). Must exceed gravity times `dt`
---@field dt? number seconds in a tick (default 1/60)

local check_surface = options.checker("force.bounce", "", "bounce friction radius settle dt")

---Turns a body's velocity away from a surface.
---@param body force.Body|table
---@param surface force.Surface with every field
---@param normal mizzle.Vec zero where there is no contact
---@param is_water boolean
---@return number impact metres a second into the surface if that is a hit, and otherwise 0
local function rebound(body, surface, normal, is_water)
  local impact = math.max(-dot(body.velocity, normal), 0)
  local hard = impact > surface.settle and not is_water and impact or 0
  local slide, back = body.velocity + normal * impact, hard * surface.bounce
  local braking = math.min((impact + back) * surface.friction, length(slide))
  body.velocity = slide - normalize(slide) * braking + normal * back
  return hard
end

---The floor that a body is over, or has just sunk into.
---@param body force.Body|table
---@param dt number
---@return mizzle.Vec point straight under the body
---@return mizzle.Vec normal
---@return boolean is_deep whether nothing can be under it, as with the ground and water
---@return boolean is_water
local function floor_of(body, dt)
  local pos = body.pos
  local lowest, water, height = ground(pos), water_level(pos), surface_below(pos)
  -- A body that is further under a raised floor than it can have fallen came from below.
  if height - pos.y > math.min(math.max(-body.velocity.y, 0) * (FORESIGHT * dt) + 0.75 * GAP, SINK) then
    height = lowest
  end
  local is_ground, is_water = height < lowest + GAP, water > height
  local spot = vec3(pos.x, height, pos.z)
  local function drop(aside) -- the gentler side, since a kerb or the edge of a deck is no slope
    local ahead, behind = height - surface_below(spot + aside), surface_below(spot - aside) - height
    return math.abs(ahead) < math.abs(behind) and ahead or behind
  end
  local normal = is_water and UP or normalize(vec3(drop(vec3(PROBE, 0, 0)), PROBE, drop(vec3(0, 0, PROBE))))
  return vec3(pos.x, math.max(height, water), pos.z), normal, is_ground or is_water, is_water
end

---Bounces a body that has sunk into its floor.
---@param body force.Body|table
---@param surface force.Surface with every field
---@param rest mizzle.Vec where its middle would be if it lay there
---@param normal mizzle.Vec
---@param is_water boolean
---@return number impact
local function land(body, surface, rest, normal, is_water)
  local depth, bounce = dot(rest - body.pos, normal), surface.bounce --[[@as number]]
  local impact = rebound(body, surface, depth > 0 and normal or STILL, is_water)
  -- It met the floor partway through the step, and rose for the rest. Without that, each bounce would lose height.
  -- The rise must give back less than the bounce takes, or small hops could go on for ever.
  local rise = bounce >= 1 and 1 or math.min(bounce, (1 - bounce) * impact / surface.settle)
  local out = clamp(depth, 0, impact * LONGEST_STEP) * (1 + rise)
  -- Straight up there is no wall to cross, but that way it would climb a cliff.
  local sideways = normal.y < 0.5 and out or 0
  body.pos = body.pos + normal * sideways + UP * ((math.max(depth, out) - sideways) / normal.y)
  return impact
end

---After a step, keeps a body out of the scenery. It bounces, then slides, and comes to rest. On water it floats.
---@param body force.Body|table usually `p.state`
---@param given? force.Surface
---@return number hit 1 if it has just bounced, and otherwise 0
function force.bounce(body, given)
  given = given or {}
  check_surface(given)
  local surface = { bounce = given.bounce or 0.5, friction = given.friction or 0.4, settle = given.settle or 0.7 }
  local radius, dt = given.radius or 0, given.dt or TICK
  local point, upward, is_deep, is_water = floor_of(body, dt)
  local impact = land(body, surface, point + UP * radius, upward, is_water)

  -- A body that has passed through a wall looks just like one that has bounced off its far side. So walls are found
  -- before the step that would cross them, and the body goes straight to where its path meets them.
  local clearance = math.max(radius, GAP)
  local function look_ahead(is_wanted)
    local from = vec3(body.pos.x, math.max(body.pos.y, point.y + GAP / 4), body.pos.z)
    local to = from + body.velocity * (FORESIGHT * dt) + normalize(body.velocity) * clearance
    if is_deep or -body.velocity.y * dt < 0.9 * SINK then -- it will land on its floor in time, so look past that
      to = to + upward * math.max(dot(point - to, upward) + GAP / 4, 0)
    end
    return raycast(from, is_wanted and to or from) -- a ray of no length costs next to nothing
  end
  local was_turned, met_ceiling = true, false
  for turn = 1, 2 do
    local hit, pos, normal = look_ahead(was_turned)
    if hit then
      body.pos = pos + normal * clearance - normalize(body.velocity) * (GAP / 4) -- and clear of any wall beside it
    end
    impact = impact + rebound(body, surface, normal, turn == 1 and water_level(pos) > pos.y - GAP)
    was_turned, met_ceiling = hit, met_ceiling or normal.y < -0.5
  end
  if look_ahead(was_turned) then -- it is wedged in a corner
    body.velocity = STILL
  end
  -- Just under a thin roof, it would seem to have fallen into that from above.
  local pos = body.pos
  local roof = surface_below(pos)
  if met_ceiling and roof > pos.y then
    body.pos = vec3(pos.x, math.min(pos.y, roof - SINK), pos.z)
  end
  return above(impact, 0)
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
