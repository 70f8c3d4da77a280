-- Evenly distributed spawn positions. The round shapes have radius 1, so multiply each to get an offset or a velocity:
--
--   local pos = p.origin + born.disc() * 0.5 + born.cone(0.3) * (4 * p.age)
--
-- Each call gives a new random result, as `random` does.

local axes = require "lib/std/axes"

local born = {}

---Any direction: a point on a sphere.
---@return mizzle.Vec
function born.sphere()
  return born.cone(math.pi)
end

---A point inside a sphere.
---@return mizzle.Vec
function born.ball()
  return born.sphere() * random() ^ (1 / 3)
end

---A direction near an axis.
---@param spread number the most radians from the axis; `math.pi / 2` makes a dome
---@param axis? mizzle.Vec defaults to straight up
---@return mizzle.Vec
function born.cone(spread, axis)
  local outward, along = axes.about(axis)
  local rise = mix(1, math.cos(spread), random())
  return along * rise + outward(random(0, math.tau)) * math.sqrt(1 - rise * rise)
end

---A direction at right angles to an axis: a point on a circle.
---@param axis? mizzle.Vec defaults to straight up
---@return mizzle.Vec
function born.ring(axis)
  local outward = axes.about(axis)
  return outward(random(0, math.tau))
end

---A point inside a circle.
---@param axis? mizzle.Vec defaults to straight up
---@return mizzle.Vec
function born.disc(axis)
  return born.ring(axis) * math.sqrt(random())
end

---An offset from the middle of a box.
---@param size mizzle.Vec from edge to edge
---@return mizzle.Vec
function born.box(size)
  return random(size * -0.5, size * 0.5)
end

---A point between two others.
---@param from mizzle.Vec
---@param to mizzle.Vec
---@return mizzle.Vec
function born.line(from, to)
  return mix(from, to, random())
end

return born
