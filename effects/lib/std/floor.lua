-- What a spell stands on: the ground, a deck, an upper floor or water.
--
--   local pos, shown = floor.beside(p.origin, p.origin + born.ring() * 3 * p.t)
--   quad { pos = pos, alpha = shown }

local floor = {}

local UP = vec3(0, 1, 0)
local WADE = 1.5 -- metres under water, down to which a point counts as on its surface
local STEP = 0.5 -- metres that a floor may rise, and still be the same floor
local FALL = 0.15 -- metres that a raised floor may sink beyond that, for each metre along it
local CLIFF = 1.2 -- the same for the ground, up or down
local ROOM = 0.7 -- the most that `indoors` gives under eaves or an awning
local CLEAR = 0.3 -- metres above a floor at which its room is judged

---@param pos mizzle.Vec
---@param climb number metres above `pos` from which to look down
---@return number height
---@return boolean is_water
local function top(pos, climb)
  local solid, water = surface_below(pos + UP * climb), water_level(pos)
  local is_water = water > solid and water < pos.y + WADE
  return is_water and water or solid, is_water
end

---@param pos mizzle.Vec
---@param height number of a floor there
---@return boolean
local function is_raised(pos, height)
  return height > ground(pos) + STEP
end

---@param home mizzle.Vec
---@param pos mizzle.Vec
---@return number together 0 if one is in a room and the other outside, and otherwise 1
local function unwalled(home, pos)
  return 1 - math.abs(smoothstep(ROOM, 0.9, indoors(home)) - smoothstep(ROOM, 0.9, indoors(pos)))
end

---The point on the floor straight under `pos`.
---@param pos mizzle.Vec
---@return mizzle.Vec
---@return boolean is_water
function floor.under(pos)
  local height, is_water = top(pos, 0)
  return vec3(pos.x, height, pos.z), is_water
end

---Follows the floor that is under `home` out to `spot`. Past an edge, it carries on level.
---@param home mizzle.Vec
---@param spot mizzle.Vec whose height does not matter
---@return mizzle.Vec pos
---@return number shown to multiply alpha by: 0 past an edge, a cliff or an outer wall, and otherwise 1
---@return boolean is_water
function floor.beside(home, spot)
  local foot = floor.under(home)
  local level = vec3(spot.x, foot.y, spot.z)
  local height, is_water = top(level, STEP)
  local drop, distance = foot.y - height, length(level - foot)
  local is_off = math.abs(drop) > STEP + CLIFF * distance or is_raised(foot, foot.y) and drop > STEP + FALL * distance
  local pos = is_off and level or vec3(spot.x, height, spot.z)
  return pos, is_off and 0 or unwalled(foot + UP * CLEAR, pos + UP * CLEAR), is_water
end

---Hides a stateless particle that has flown through a floor, a roof or an outer wall.
---@param home mizzle.Vec where it set out from
---@param pos mizzle.Vec
---@return number shown to multiply alpha by
function floor.within(home, pos)
  local start = home + UP * CLEAR
  local low, high = math.min(start.y, pos.y), math.max(start.y, pos.y)
  local here, there = surface_below(vec3(home.x, high, home.z)), surface_below(vec3(pos.x, high, pos.z))
  local is_through = math.min(here, there) > low + 0.05 and is_raised(pos, there)
  return is_through and 0 or unwalled(start, pos)
end

return floor
