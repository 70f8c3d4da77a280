-- The walls and the ceiling about a point, as planes that particle functions can keep to. Declare the effect with
-- `state = room.state {}`, and call `room.survey` in a callback. Until then, and in the open, nothing is held back.

local room = {}

local UP, NOWHERE = vec3(0, 1, 0), vec3(0, 0, 0)
local WAYS = { vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1), UP }
local EYE = 0.5 -- metres above the point from which it looks, to see over kerbs
local SKIM = vec3(0, 0.02, 0) -- rays are raised by this, in case they start right on a floor
local NARROWEST = 0.8 -- metres that a wall must stretch to one side. A post or a trunk does not

---Adds the entries that the planes are kept in.
---@param state table<string, any>
---@return table<string, any>
function room.state(state)
  state.room_middle = NOWHERE
  for side in ipairs(WAYS) do
    state["room_normal" .. side], state["room_gap" .. side] = NOWHERE, 0
  end
  return state
end

---@param eye mizzle.Vec
---@param pos mizzle.Vec where a ray from there hit
---@param normal mizzle.Vec
---@return boolean
local function is_wall(eye, pos, normal)
  local behind, aside = pos - normal * 0.2, cross(normal, UP) * NARROWEST
  return math.abs(normal.y) < 0.5 and (raycast(eye, behind + aside) or (raycast(eye, behind - aside)))
end

---@param pos mizzle.Vec
---@param reach number metres
---@return number headroom metres to the ceiling, or `reach` if there is none that near
function room.headroom(pos, reach)
  local hit, top = raycast(pos + SKIM, pos + UP * reach)
  return hit and top.y - pos.y or reach
end

---Like `raycast`, for a projectile. It passes through a ground that the host has not given, which is only a guess.
---@param fx mizzle.Fx
---@param from mizzle.Vec
---@param to mizzle.Vec
---@return boolean hit
---@return mizzle.Vec pos
---@return mizzle.Vec normal
function room.fly(fx, from, to)
  local hit, pos, normal = raycast(from + SKIM, to + SKIM)
  if hit and (fx.has_ground or pos.y > ground(pos) + SKIM.y) then
    return true, pos, normal
  end
  return false, to, NOWHERE
end

---Finds the planes.
---@param fx mizzle.Fx
---@param middle mizzle.Vec
---@param reach number metres
function room.survey(fx, middle, reach)
  local eye = middle + UP * (room.headroom(middle, 2 * EYE) / 2)
  fx.state.room_middle = middle - fx.shift
  for side, way in ipairs(WAYS) do
    local hit, pos, normal = raycast(eye, eye + way * reach)
    local counts = hit and (way == UP or is_wall(eye, pos, normal))
    fx.state["room_normal" .. side] = counts and normal or NOWHERE
    fx.state["room_gap" .. side] = counts and dot(middle - pos, normal) or 0
  end
end

---@param fx mizzle.Fx
---@param side integer
---@param pos mizzle.Vec
---@return number gap metres in front of that plane, or 0 if there is none
---@return mizzle.Vec normal
local function gap(fx, side, pos)
  local normal = fx.state["room_normal" .. side]
  return dot(pos - fx.shift - fx.state.room_middle, normal) + fx.state["room_gap" .. side], normal
end

---Moves smoke back into the room, so that it spreads along the walls and the ceiling.
---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@param margin number metres to keep from each plane
---@return mizzle.Vec
function room.keep(fx, pos, margin)
  for side in ipairs(WAYS) do
    local metres, normal = gap(fx, side, pos)
    pos = pos + normal * math.max(margin - metres, 0)
  end
  return pos
end

---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@return number shown 0 behind any plane, and otherwise 1
function room.holds(fx, pos)
  local least = 0
  for side in ipairs(WAYS) do
    least = math.min(least, (gap(fx, side, pos)))
  end
  return 1 - below(least, 0)
end

---A wide halo would stick out of a building. Multiply its alpha by this.
---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@return number shown 0 if it is in a room and the camera is in the open, and otherwise 1
function room.in_sight(fx, pos)
  return smoothstep(0.9, 0.5, indoors(pos) - indoors(fx.camera.pos))
end

return room
