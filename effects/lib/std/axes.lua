-- Directions about an axis, for `lib/std/born` and `lib/std/shape`. Use it through them.

local axes = {}

local UP = vec3(0, 1, 0)
local PARALLEL = 1e-5 -- radians between `start` and the axis, within which `start` points to no side

-- +X, carried along as +Y is tipped over to `axis`. It turns smoothly unless `axis` passes straight down.
---@param axis mizzle.Vec of length 1
---@return mizzle.Vec
local function beside(axis)
  local upright = 1.0001 + axis.y
  return vec3(upright - axis.x * axis.x, -axis.x * upright, -axis.x * axis.z)
end

---@param axis? mizzle.Vec of any length; defaults to straight up
---@param start? mizzle.Vec roughly where the angle 0 points
---@return fun(angle: number): mizzle.Vec outward the direction at that angle, anticlockwise about the axis
---@return mizzle.Vec axis of length 1
function axes.about(axis, start)
  local along = normalize(axis or UP)
  local points_aside = start and length(cross(along, normalize(start))) > PARALLEL
  local quarter = normalize(cross(along, points_aside and start or beside(along)))
  local first = cross(quarter, along)
  local function outward(angle)
    return first * math.cos(angle) + quarter * math.sin(angle)
  end
  return outward, along
end

return axes
