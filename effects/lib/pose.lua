-- Which way an instance faces and turns, whatever transform the host gives it.

local pose = {}

local LEVEL = vec3(1, 0, 1)
local PLUMB = 0.001 -- radians from the vertical, within which `forward` gives no heading

---Multiply an angle by this, so that it turns the other way in a mirror.
---@param fx mizzle.Fx
---@return number hand 1, or -1 if the instance is mirrored
function pose.hand(fx)
  return math.sign(dot(fx.right, cross(fx.forward, fx.up)))
end

---The level direction that the instance faces, or that it faced before it pitched straight up or down.
---@param fx mizzle.Fx
---@return mizzle.Vec heading of length 1
function pose.heading(fx)
  local level = fx.forward * LEVEL
  return normalize(length(level) > PLUMB and level or fx.up * LEVEL * -fx.forward.y)
end

return pose
