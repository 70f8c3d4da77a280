-- Keeps what a weather does to the whole view out of rooms, and what it leaves on the ground out from under roofs.
--
--   local shelter = require "lib/std/shelter"
--   local gloaming = effect { about = "Violet light, out of doors", layer = -1 }
--   local tint = shelter.tinter()
--   function gloaming.draw(fx)
--     tint(shelter.view(fx), "#b090ff")
--   end
--   return gloaming

local shelter = {}

local UP, LEVEL, WHITE = vec3(0, 1, 0), vec3(1, 0, 1), vec3(1, 1, 1)
local PORCH, ROOM = 0.66, 0.86 -- values of `indoors`
local DOORSTEP = 2.5 -- metres from which a camera sees into a room as if it were in it
local THRESHOLD = 0.9 -- metres inside a door at which `indoors` is back to that of the room
local BOOM = { 4, 7 } -- metres over which a camera gets too far from its focus to share its room
local HEADROOM = 2 -- metres: far from the focus, `indoors` cannot tell the top of a room from its roof
local SMALLEST_ROOM = 4 -- metres
local FAN = { -0.7, -0.35, 0, 0.35, 0.7 } -- radians from straight ahead
local DOUBLINGS, HALVINGS = 4, 4 -- in the search for the far side of a building
local BEYOND = 4 -- metres over which a large sprite fades in, past that

---1 in a room, and 0 in the open or under a roof with few walls.
---@param pos mizzle.Vec
---@return number
function shelter.room(pos)
  return smoothstep(PORCH, ROOM, indoors(pos))
end

-- `shelter.room`, blended between the corners of a grid that is fixed in the world.
local function blurred(pos, blur)
  local across = fract(pos / blur) * LEVEL
  local function corner(east, south)
    return shelter.room(pos + (vec3(east, 0, south) - across) * blur)
  end
  return mix(mix(corner(0, 0), corner(1, 0), across.x), mix(corner(0, 1), corner(1, 1), across.x), across.z)
end

-- Like `shelter.room`, but with no step at a door. It is 1 right up to the walls.
local function eased(pos)
  return smoothstep(0, 0.3, blurred(pos, 1))
end

---1 while the camera itself is in a room, easing to 0 just outside it.
---@param fx mizzle.Fx
---@return number
function shelter.camera(fx)
  return eased(fx.camera.pos)
end

-- 1 for a camera above the roof that its focus is under. Such a game hides the roof to show the room.
local function overhead(fx)
  return smoothstep(0, 1, fx.camera.pos.y - cover(fx.camera.focus))
end

---1 while the view is of a room: from within it, from its doorstep, or from above a focus that is in it.
---@param fx mizzle.Fx
---@return number
function shelter.view(fx)
  local camera = fx.camera
  local eye, focus = camera.pos, camera.focus
  local follows = math.max(smoothstep(BOOM[2], BOOM[1], length(focus - eye)), overhead(fx))
  local ahead = blurred(eye + camera.forward * LEVEL * DOORSTEP, DOORSTEP)
  return math.max(eased(eye), ahead, eased(focus) * follows)
end

-- Metres from `from` to where the building ends. Unlike a ray, it passes inner walls, and stops at a door.
local function extent(from, way)
  local function is_in(metres)
    return above(indoors(from + way * metres), PORCH)
  end
  local found, still = SMALLEST_ROOM, 1
  for step = 1, DOUBLINGS do
    still = still * is_in(SMALLEST_ROOM * 2 ^ step)
    found = found + found * still
  end
  local step = found
  for _ = 1, HALVINGS do
    step = step / 2
    found = found + step * is_in(found + step)
  end
  return found + step
end

---Metres from the camera to the far side of the building that it looks into. It means nothing out of doors.
---@param fx mizzle.Fx
---@return number
function shelter.depth(fx)
  local camera = fx.camera
  local from = mix(camera.pos, camera.focus, overhead(fx) * (1 - shelter.room(camera.pos)))
  local ahead, furthest = normalize((camera.forward - camera.up * (camera.forward.y * 0.5)) * LEVEL), 0
  for _, angle in ipairs(FAN) do
    furthest = math.max(furthest, extent(from, rotate(ahead, UP, angle)))
  end
  return length(from - camera.pos) + furthest
end

---Fades out a sprite at `pos` that is so large that it could reach through a wall, into the camera's room.
---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@return number alpha
function shelter.clear_room(fx, pos)
  local past = dot(pos - fx.camera.pos, fx.camera.forward) - shelter.depth(fx)
  return 1 - shelter.camera(fx) * smoothstep(BEYOND, 0, past)
end

-- Metres by which to step clear of a surface. The engine knows the scenery less finely further from the focus.
local function clearance(px, fx)
  return 0.08 + 0.02 * length((px.scene.pos - fx.camera.focus) * LEVEL)
end

---`shelter.room` for the scenery behind a pixel. A wall is in a room on one side only.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return number
function shelter.scene(px, fx)
  local pos = px.scene.pos + (px.scene.normal - px.ray * 0.5) * clearance(px, fx)
  local roof = cover(pos)
  if px.scene.sky or pos.y >= roof then
    return 0
  end
  pos = vec3(pos.x, math.max(math.min(pos.y, roof - HEADROOM), ground(pos)), pos.z)
  -- `indoors` dips around a door, which must not stain the wall above it.
  local nearer = pos - px.ray * LEVEL * math.min(px.scene.distance, THRESHOLD)
  return math.max(shelter.room(pos), shelter.room(nearer))
end

---1 where the line of sight to a pixel's scenery stays in the room that the view is of, and so crosses no weather.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return number
function shelter.sight(px, fx)
  local eye = fx.camera.pos
  local midway = mix(eye, px.scene.pos, 0.5)
  -- A room across the yard is behind the weather.
  local stays = math.max(above(cover(midway), midway.y), below(px.scene.distance, 2 * BOOM[2]), overhead(fx))
  return shelter.view(fx) * shelter.scene(px, fx) * stays
end

---Makes a texture for a fill that stays out of rooms. Call it at the top level.
---@param paint mizzle.TextureFunction which must return an alpha
---@return fun(inside: number): mizzle.Texture choose given `shelter.view`; out of doors, its texture costs no more
function shelter.texture(paint)
  local plain = texture(paint)
  local masked = texture(function(px, fx)
    local color, alpha = paint(px, fx)
    return color, alpha * (1 - shelter.sight(px, fx))
  end)
  return function(inside)
    return inside > 0 and masked or plain
  end
end

---Makes a function for `draw` that multiplies all but the rooms by a colour. Call it at the top level.
---@return fun(inside: number, color: mizzle.Color) tint given `shelter.view`
function shelter.tinter()
  local outside = texture(function(px, fx)
    return WHITE, 1 - shelter.scene(px, fx)
  end)
  return function(inside, color)
    -- Only a plain fill reaches walls and figures when the host gives no depth.
    if inside < 1 then
      fill { space = "world", blend = "multiply", color = (WHITE * color) ^ (1 - inside) }
    end
    if inside > 0 then
      fill { space = "world", blend = "multiply", color = (WHITE * color) ^ inside, texture = outside }
    end
  end
end

---@class shelter.Exposure
---@field open number 1 under the sky, and 0 under a roof or on water
---@field lying number `open`, but 0 on whatever is known not to be scenery, such as a walker
---@field pooling number `lying`, but 0 on whatever is not known to be the ground or a roof
---@field aired number 0 in a room or on water, where not even fine dust settles

---How far what falls from the sky can reach the scenery behind a pixel.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@param ragged? mizzle.Vec a noise, in metres, that roughens the edge of a roof's shelter
---@return shelter.Exposure
function shelter.exposure(px, fx, ragged)
  local pos, normal, step = px.scene.pos, px.scene.normal, clearance(px, fx)
  -- With a sample to either side, the lower finds the sky past a post, and the higher finds a roof at its very edge.
  local aside = LEVEL * step + (ragged or 0) * LEVEL
  local first, second = cover(pos + aside), cover(pos - aside)
  local low, high = math.min(first, second), math.max(first, second)

  -- Far terrain is drawn more coarsely than the host's heights, and a cover field climbs a slope in steps.
  local slack = px.scene.distance * 0.004 + length(normal * LEVEL) * smoothstep(0.1, 0.4, normal.y) * 0.9
  local unroofed = smoothstep(0.4, 0.2, low - ground(pos))
  local dry = smoothstep(0.02, 0.06, pos.y - water_level(pos) - px.scene.distance * 0.0005)
  local aired = dry * (1 - shelter.room(pos + normal * step))
  -- The top of a wall, and a ceiling, are too near their roof for the heights to tell.
  local wall, ceiling = below(normal.y, 0.1) * above(high, pos.y), smoothstep(-0.3, -0.6, normal.y)
  local tucked = math.max(wall, ceiling) * (1 - unroofed)
  local open = smoothstep(0.5, 0.25, low - pos.y - slack - 0.6 * unroofed) * (1 - tucked) * aired
  -- Far from the focus, a tree's top is too fine for `cover` to tell it from a hat.
  local grounded = math.max(smoothstep(0.65, 0.35, pos.y - high - slack - step), smoothstep(0.7, 1, step))
  return {
    open = open,
    lying = fx.has_scenery and open * grounded or open,
    pooling = fx.has_ground and open * grounded or open,
    aired = aired,
  }
end

return shelter
