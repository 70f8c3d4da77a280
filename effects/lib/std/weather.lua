-- Keeps weather in view of any camera, from a map to a scope, while each particle stays put in the world.
--
--   local weather = require "lib/std/weather"
--   local motes = effect { about = "Dust that hangs in the air" }
--   for _, box in ipairs(weather.BOXES) do
--     motes:emitter(box.name, { rate = 800 * box.share, life = 5, prewarm = true }, function(p, fx)
--       local room = weather.air(fx, box)
--       local pos, alpha = room.place(p.drift, random(0, box.height))
--       local size = weather.legible(fx, room, pos, 0.02, 0.004)
--       quad { pos = pos, size = size, alpha = alpha * weather.outdoors(pos, 1) * math.sin(math.pi * p.t) }
--     end)
--   end
--   return motes
--
-- Particles wrap around inside boxes that follow the view. Resizing a box smoothly would slide all its particles, so
-- its width only doubles or halves. As the camera zooms, each particle in turn fades out and moves to the new width.
-- The alpha from `place` also keeps the weather of a zone inside it, and any other weather out.

local options = require "lib/std/options"
local shelter = require "lib/std/shelter"

local weather = {}

---@class weather.Box
---@field width number metres, for a camera at eye level
---@field height number metres
---@field name? string for its emitter
---@field share? number its fraction of all the particles

---@type weather.Box[] far to near, the order to draw them in
weather.BOXES = {
  { name = "far", width = 64, height = 15, share = 0.45 },
  { name = "middle", width = 28, height = 11, share = 0.37 },
  { name = "near", width = 11, height = 7, share = 0.18 },
}

---A box that has been fitted to the view, for one particle.
---@class weather.Room
---@field scale number the factor by which motion is scaled: 1 for most views, more on a map, less in a scope
---@field place fun(travel: mizzle.Vec, height?: number): mizzle.Vec, number see `weather.air` and `weather.ground`

local UP, LEVEL = vec3(0, 1, 0), vec3(1, 0, 1)
local FULL_WIDTH = 64 -- metres: the widest box in which things move at their true speed
local LEAD = 0.33 -- how far ahead of the camera a box's centre is at least, in widths
local FIT = 0.29 -- the height of a view that a box fills, in widths
local SLACK = 1.6 -- how much wider than that a box may be before it shrinks
local WIDE = { 0.325, 0.55 } -- half a view's width at a box's centre, in widths, over which the box starts to fan out
local FAN = 1.75 -- how far to either side it then fans out, in such half views
local CROSSING = 0.07 -- the fraction of a doubling in width over which a particle fades out, and again in
local EYE_LEVEL = 2.5 -- metres above the ground
local GLANCING = 0.35 -- the sine of the shallowest angle at which a view is taken to meet the ground
local FASTEST = 30 -- metres a second: the most camera speed that counts, so that a cut draws no long streaks
local SHEET_BLUR = 6 -- metres over which a sheet fades as it nears a roof
local FINE_BLUR = 2 -- metres: with a wider blur, a thing is too large to vanish at a wall
local STEEPEST = 1.5 -- metres of rise in a metre, beyond which a surface has an edge and not a slope

-- The height of the ground, or of the water over it.
local function land_or_water(pos)
  return math.max(ground(pos), water_level(pos))
end

-- How many metres tall the view is, `depth` metres ahead.
local function view_height(fx, depth)
  return fx.camera.pixel(fx.camera.pos + fx.camera.forward * depth) * fx.screen.y
end

-- How much taller the view gets with each metre: 0 if it is orthographic.
local function spread(fx)
  return (view_height(fx, 101) - view_height(fx, 1)) / 100
end

-- 1 for a screen of 16 by 9, and more for a wider one.
local function breadth(fx)
  return length(fx.screen) / fx.screen.y / length(vec2(16 / 9, 1))
end

-- The width of a box that fills the view, `depth` metres ahead.
local function width_to_fill(fx, depth)
  return view_height(fx, depth) * breadth(fx) / FIT
end

local function focus_depth(fx)
  return math.max(dot(fx.camera.focus - fx.camera.pos, fx.camera.forward), 0)
end

local function doublings(ratio)
  return math.log(math.max(ratio, 1e-4)) / math.log(2)
end

-- Each particle switches at its own random `progress`. Returns whether this one has, and an alpha that hides the jump.
local function crossing(progress)
  local past = progress - random(CROSSING, 1 - CROSSING, "weather crossing")
  return past > 0, math.min(math.abs(past) * (1 / CROSSING), 1)
end

-- The two widths between which a box of about `wanted` metres lies. It is the same for all particles.
local function fit(box, centre, wanted)
  local steps = doublings(wanted / box.width)
  local narrow = box.width * 2 ^ math.floor(steps)
  local function scale_at(width)
    local excess = doublings(width / math.max(box.width, FULL_WIDTH))
    return math.max(math.min(width / box.width, 1), 2 ^ math.floor(excess + 0.01))
  end
  return {
    centre = centre,
    -- Both widths tile the wider one, so one `wrap` a frame keeps the numbers small for either.
    corner = wrap(vec3(0, 0, 0), centre, LEVEL * (2 * narrow)) - centre,
    narrow = narrow,
    progress = fract(steps),
    narrow_scale = scale_at(narrow),
    wide_scale = scale_at(2 * narrow),
  }
end

-- Returns the particle's scale, and a function that wraps its position into the box, moved by `aside` widths.
local function enter(fitted, aside)
  local is_wide, shown = crossing(fitted.progress)
  local width, scale = fitted.narrow, fitted.narrow_scale
  if is_wide then
    width, scale = 2 * fitted.narrow, fitted.wide_scale
  end
  return scale, function(travel)
    local moved = (fitted.corner + travel * scale) / width - aside
    local east = fract(random(0, 1, "weather x") + moved.x) - 0.5
    local south = fract(random(0, 1, "weather z") + moved.z) - 0.5
    local inside = smoothstep(0.475 ^ 2, 0.36 ^ 2, east ^ 2 + south ^ 2)
    local spot = fitted.centre + vec3((east + aside.x) * width, 0, (south + aside.z) * width)
    return spot, inside * shown * in_zone(spot)
  end
end

-- Fits a box to the view at `reach` metres ahead, or just before the camera if that is further.
local function fit_in_air(fx, box, reach)
  local forward, depth = fx.camera.forward, math.max(reach, box.width * LEAD)
  local wanted, steepness = math.max(width_to_fill(fx, reach), box.width), math.abs(forward.y)
  if box.width < FULL_WIDTH then
    -- At their true density, a scope would see almost no particles. The outermost box keeps them at life size.
    wanted = math.min(wanted, width_to_fill(fx, depth) * SLACK)
  end
  local height = box.height * math.max(wanted / FULL_WIDTH, 1)
  -- Seen from above, what is high in the air is nearer the camera than the ground behind it.
  local nearer = forward * LEVEL * (height / 2 * steepness * reach / depth)
  local fitted = fit(box, fx.camera.pos + forward * depth - nearer, wanted)
  -- A box is low and wide, so for a tall view from the side its particles are spread over several storeys.
  fitted.storeys = math.max(view_height(fx, reach) * 1.2 - wanted * 0.7 * steepness - height * 0.4, 0)
  -- A round box is shallow at the sides of a wide view, so there each particle has the box at its own place in a row.
  local half_view = view_height(fx, depth) * fx.screen.x / fx.screen.y / 2 / wanted
  fitted.fan = fx.camera.right * LEVEL * (FAN * half_view * smoothstep(WIDE[1], WIDE[2], half_view))
  return fitted
end

---1 for a long lens or an orthographic view, which watches from outside the weather; 0 for a wide one.
---@param fx mizzle.Fx
---@return number
function weather.remoteness(fx)
  return smoothstep(0.9, 0.25, spread(fx))
end

local check_air = options.checker("weather.air", "width height", "...")

---Fits a box to the air that the camera looks through.
---
---`place(travel, height)` gives the particle its own spot, moved sideways by `travel` and `height` metres above the
---ground, both times `scale`. For a high camera the box repeats upwards. Without `height`, the spot is level with the
---view. The second result is an alpha, which is 0 wherever the particle would be seen to jump.
---@param fx mizzle.Fx
---@param box weather.Box
---@return weather.Room
function weather.air(fx, box)
  check_air(box)
  local downward = smoothstep(-0.1, -0.6, fx.camera.forward.y)
  local reach, pull = focus_depth(fx), weather.remoteness(fx)
  if box.width >= FULL_WIDTH then
    pull = math.max(pull, downward)
  elseif box.width < FULL_WIDTH / 4 then
    reach = reach * mix(0.2, 0.7, downward) -- in front of the other boxes, and of scenery before the focus
  end

  -- Moving a box from the camera to a far focus would make its particles flicker, so they switch one by one.
  local is_distant, shown = crossing(pull * smoothstep(LEAD, 1.5 * LEAD, reach / box.width))
  -- Choosing between two fits, and not between two reaches, keeps the fitting out of each particle's work.
  local fitted = is_distant and fit_in_air(fx, box, reach) or fit_in_air(fx, box, 0)
  local scale, fold = enter(fitted, fitted.fan * random(-1, 1, "weather side"))
  local storeys = fitted.storeys * random(-0.5, 0.5, "weather storey")

  local function place(travel, height)
    local spot, alpha = fold(travel)
    alpha = alpha * shown
    if not height then
      return spot + vec3(0, storeys, 0), alpha
    end
    local storey, floor = box.height * scale, land_or_water(spot)
    local sill = math.max((spot.y + storeys - floor) / storey - 0.5, 0)
    local within = fract(height / box.height - sill)
    -- A particle that leaves through the bottom of the box returns at the top. No fade is needed at ground level.
    alpha = alpha * smoothstep(1, 0.9, within) * math.min(within / clamp(sill, 1e-4, 0.1), 1)
    return vec3(spot.x, floor + (sill + within) * storey, spot.z), alpha
  end
  return { scale = scale, place = place }
end

-- The height of what the camera watches. A small box stays with a player who is up on a bridge or a roof.
local function watched_level(camera, box)
  local level = land_or_water(camera.focus)
  if box.width < FULL_WIDTH / 2 then
    local underfoot = surface_below(camera.pos)
    local is_standing = camera.pos.y - underfoot < EYE_LEVEL
    level = math.max(level, surface_below(camera.focus), is_standing and underfoot or level)
  end
  return level
end

local check_ground = options.checker("weather.ground", "width", "...")

---Fits a box to the ground that the camera sees, however far off that is.
---
---`place(travel, height)` gives the particle its own spot, moved sideways by `travel` times `scale`, and `height`
---metres above the ground or the water. The second result is an alpha, which is 0 wherever it would be seen to jump.
---@param fx mizzle.Fx
---@param box weather.Box
---@return weather.Room
function weather.ground(fx, box)
  check_ground(box)
  local camera = fx.camera
  local altitude = math.max(camera.pos.y - watched_level(camera, box) - EYE_LEVEL, 0)
  -- A wide lens sees more ground beyond the middle of its view than before it.
  local beyond = 1 + 0.35 * math.min(spread(fx), 1.5) * length(camera.forward * LEVEL) * (1 - weather.remoteness(fx))
  local reach = altitude / math.max(-camera.forward.y, GLANCING) * beyond
  reach = math.max(reach, focus_depth(fx) * weather.remoteness(fx))
  local centre = camera.pos + camera.forward * math.max(reach, box.width * LEAD)
  local scale, fold = enter(fit(box, centre, math.max(width_to_fill(fx, reach), box.width)), vec3(0, 0, 0))

  local function place(travel, height)
    local spot, alpha = fold(travel)
    return vec3(spot.x, land_or_water(spot) + (height or 0), spot.z), alpha
  end
  return { scale = scale, place = place }
end

---The size to draw a small thing at: `size`, or `share` of the view's height if that is larger.
---@param fx mizzle.Fx
---@param room weather.Room
---@param pos mizzle.Vec
---@param size number metres
---@param share number
---@return number metres
function weather.legible(fx, room, pos, size, share)
  -- A box that fills a wide screen has sparser particles, so each is drawn larger.
  local pixels = fx.screen.y * share * math.max(breadth(fx), 1) ^ mix(0.5, 0.75, weather.remoteness(fx))
  return math.max(size * math.min(room.scale, 1), fx.camera.pixel(pos) * pixels)
end

---A velocity relative to the camera, so that streaks slant past a runner. A long lens's own motion is ignored.
---@param fx mizzle.Fx
---@param velocity mizzle.Vec metres a second
---@return mizzle.Vec
function weather.apparent(fx, velocity)
  local own = fx.camera.velocity
  return velocity - normalize(own) * (math.min(length(own), FASTEST) * (1 - weather.remoteness(fx)))
end

---Fades out what comes within `distance` metres of the camera, before it can blot out the view.
---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@param distance number
---@return number alpha
function weather.clear_lens(fx, pos, distance)
  return smoothstep(distance * 0.35, distance, length(pos - fx.camera.pos))
end

---1 under the open sky and 0 under a roof. It changes over about `blur` metres, so that slow things do not blink.
---@param pos mizzle.Vec
---@param blur number metres
---@return number alpha
function weather.outdoors(pos, blur)
  -- Roofs have sharp edges, so this blends samples from the corners of a grid that is fixed in the world.
  local corner = wrap(vec3(0, 0, 0), pos - LEVEL * (blur / 2), LEVEL * blur)
  local across = (pos - corner) / blur
  local function open(east, south)
    local at = corner + vec3(east, 0, south) * blur
    return smoothstep(0.4, 0, cover(at) - math.max(pos.y, ground(at)))
  end
  local north, south = mix(open(0, 0), open(1, 0), across.x), mix(open(0, 1), open(1, 1), across.x)
  local alpha = smoothstep(0.4, 1, mix(north, south, across.z))
  if blur <= FINE_BLUR then
    alpha = alpha * (1 - shelter.room(pos))
  end
  return alpha
end

---How far under a roof the player is. Unlike `fx.signals.shelter`, it does not make the effect a reader of signals.
---@param fx mizzle.Fx
---@return number shelter 0..1
function weather.sheltered(fx)
  return 1 - weather.outdoors(fx.origin + UP, 1)
end

---Sets the signal `shelter`, by which a game muffles the weather under a roof.
---@param fx mizzle.Fx
function weather.muffle(fx)
  fx:signal("shelter", weather.sheltered(fx))
end

---Sets the signals `rain` and `shelter`, by which a game plays the sound of rain and muffles it indoors.
---@param fx mizzle.Fx
---@param loudness number at intensity 1
function weather.patter(fx, loudness)
  fx:signal("rain", math.min(loudness * math.sqrt(fx.intensity), 1))
  weather.muffle(fx)
end

---1 if the whole of a streak is under the open sky, and otherwise 0.
---@param head mizzle.Vec
---@param tail mizzle.Vec
---@return number alpha
function weather.in_the_open(head, tail)
  -- It can cut the corner of a roof with both its ends outside.
  local corners = math.max(cover(vec3(head.x, 0, tail.z)), cover(vec3(tail.x, 0, head.z)))
  return above(math.min(head.y, tail.y), math.max(cover(head), cover(tail), corners))
end

---Finds the top surface at `spot`, which is a roof, water or the ground, for a mark that lies on it.
---@param fx mizzle.Fx
---@param spot mizzle.Vec
---@return mizzle.Vec pos
---@return mizzle.Vec normal
---@return number alpha 0 from beneath a sloping roof, whose heights come in steps that would poke through the ceiling
function weather.surface(fx, spot)
  local height = cover(spot)
  local function unless_edge(rise)
    return math.abs(rise) < STEEPEST and rise or 0
  end
  -- Of the rises to either side, the gentler is the slope: the other may be a wall or an eave.
  local function slope(step)
    local ahead, behind = cover(spot + step) - height, height - cover(spot - step)
    local rise = math.abs(ahead) < math.abs(behind) and ahead or behind
    return unless_edge(rise), math.abs(unless_edge(ahead)) + math.abs(unless_edge(behind))
  end
  local east, uneven_east = slope(vec3(1, 0, 0))
  local south, uneven_south = slope(vec3(0, 0, 1))
  local pos, normal = vec3(spot.x, height, spot.z), normalize(vec3(-east, 1, -south))
  local is_hidden = dot(fx.camera.pos - pos, normal) < 0 and uneven_east + uneven_south > 0.05
  return pos, normal, is_hidden and 0 or 1
end

---@class weather.Sheet
---@field pos mizzle.Vec on the ground
---@field size mizzle.Vec its width and its height, in metres
---@field rise number how far up its middle is, in heights
---@field texture mizzle.Texture
---@field frame? number
---@field rotation? number radians from level
---@field color? mizzle.Vec|string
---@field fog? boolean
---@field alpha number

local check_sheet = options.checker("weather.sheet", "pos size rise alpha", "texture frame rotation color fog")

---Draws a soft sprite of fog or dust that stands on the ground. It stays level when the camera rolls, grows in a map
---view, and fades out indoors and near the camera.
---@param fx mizzle.Fx
---@param room weather.Room
---@param sheet weather.Sheet
function weather.sheet(fx, room, sheet)
  check_sheet(sheet)
  local camera, width = fx.camera, sheet.size.x * room.scale
  local from_above = camera.forward.y ^ 2
  local height = sheet.size.y * mix(1, room.scale, math.abs(camera.forward.y))
  local pos = sheet.pos + UP * (height * sheet.rise)
  -- In a map view the sheets are larger than houses, so only a roof that is high for their size hides them.
  local open = weather.outdoors(sheet.pos + UP * math.min(height * sheet.rise, room.scale ^ 2), SHEET_BLUR)
  quad {
    pos = pos,
    -- From above, it shows its breadth instead of its height.
    size = vec2(width, mix(height, width * 0.55, from_above)),
    -- Straight down there is no horizon to be level with.
    up = UP + camera.up * (0.3 * from_above ^ 8),
    rotation = sheet.rotation,
    texture = sheet.texture,
    frame = sheet.frame,
    color = sheet.color,
    fog = sheet.fog,
    alpha = sheet.alpha * open * shelter.clear_room(fx, pos) * weather.clear_lens(fx, pos, 7),
    soft = mix(2.5, 0.8, from_above ^ 2) * room.scale,
  }
end

---The part of the view's height that is above the horizon, from 0 to 1.
---@param fx mizzle.Fx
---@return number
function weather.sky(fx)
  local forward = fx.camera.forward
  local rise = forward.y / math.max(length(forward * LEVEL), 0.01)
  return clamp(0.5 + rise / math.max(spread(fx), 0.2), 0, 1)
end

return weather
