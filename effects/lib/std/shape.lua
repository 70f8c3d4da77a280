-- Surfaces, each drawn as one grid: a `quad` with `segments`. Appearance fields such as `color` are passed on to it:
--
--   shape.ring { pos = p.origin, radius = 4 * p.t, width = 0.5, color = "#ffd080", alpha = 1 - p.t }
--
-- On the round ones, `uv.x` runs anticlockwise about the axis, and `px.normal` points outwards or along the axis.

local axes = require "lib/std/axes"
local floor = require "lib/std/floor"
local options = require "lib/std/options"

local shape = {}

local LIFT = 0.04 -- metres above the floor, to clear the bumps between vertices
local LOOK = "segments texture frame uv color alpha glow blend space depth_test lit fog soft facing"
local IS_LOOK = options.set(LOOK)
local ROUND = "axis start rotation arc "

---What every shape passes on to its quad.
---@class shape.Look
---@field segments? integer|mizzle.Vec columns and rows
---@field texture? mizzle.Texture
---@field color? mizzle.Color|fun(uv: mizzle.Vec): mizzle.Color
---@field alpha? number|fun(uv: mizzle.Vec): number
---@field glow? number|fun(uv: mizzle.Vec): number
---@field blend? mizzle.Blend
---@field [string] any

---@class shape.Round: shape.Look
---@field axis? mizzle.Vec defaults to straight up
---@field start? mizzle.Vec roughly where `uv.x` is 0; defaults to +X for an upright axis
---@field rotation? number radians by which it is turned from there (default 0)
---@field arc? number radians that it spans (default `math.tau`)

---A grid accepts `facing = "camera"` but does not turn to the camera, so report that as an error here.
---@param fields table
---@return string?
local function facing_fault(fields)
  if fields.facing and fields.facing ~= "ground" then
    return 'has no `facing` but "ground"; a ring faces the camera with `axis = fx.camera.forward`'
  end
end

---@param fields table
---@param bent mizzle.Quad the quad's `pos`, and its defaults
local function draw(fields, bent)
  for name, value in pairs(fields) do
    if IS_LOOK[name] then
      bent[name] = value
    end
  end
  quad(bent)
end

---@param fields shape.Round
---@return fun(part: number): mizzle.Vec outward the direction at that part of the way round
---@return mizzle.Vec axis
local function round(fields)
  local outward, axis = axes.about(fields.axis, fields.start)
  return function(part)
    return outward((fields.rotation or 0) + part * (fields.arc or math.tau))
  end, axis
end

---@param value any a value, or a function that gives one
---@param part number|mizzle.Vec
---@return any
local function at(value, part)
  if type(value) == "function" then
    return value(part)
  end
  return value
end

---Draws a grid on the floor that is under `fields.pos`. It fades out where that floor ends.
---@param fields table
---@param segments integer|mizzle.Vec
---@param spot fun(uv: mizzle.Vec): mizzle.Vec
local function lay(fields, segments, spot)
  segments = fields.segments or segments
  local look, rows = {}, (vec2(0, 0) + segments).y
  for name, value in pairs(fields) do
    look[name] = value
  end
  function look.alpha(uv)
    -- Alpha blends across a cell, so it must reach 0 that much before the floor ends.
    local here = spot(uv)
    local cell = length(spot(uv + vec2(0, 1 / rows)) - here)
    local _, shown = floor.beside(fields.pos, here)
    local _, shown_beyond = floor.beside(fields.pos, here + math.sign(here - fields.pos) * (0.8 * cell))
    return at(fields.alpha or 1, uv) * math.min(shown, shown_beyond)
  end
  local function pos(uv)
    return floor.beside(fields.pos, spot(uv)) + vec3(0, fields.lift or LIFT, 0)
  end
  draw(look, { segments = segments, pos = pos, facing = "ground" })
end

---@class shape.Ring: shape.Round
---@field pos mizzle.Vec its middle
---@field radius number metres to its outer edge
---@field width? number metres inwards from there; by default all the way, which makes a disc
---@field facing? "ground" lays it on the floor that is under `pos`
---@field lift? number metres above the floor, if it lies there (default 0.04)

local check_ring = options.checker("shape.ring", "pos radius", "width lift " .. ROUND .. LOOK, facing_fault)

---A flat band. `uv.y` runs from its inner edge to its outer.
---@param fields shape.Ring
function shape.ring(fields)
  check_ring(fields)
  local outward = round(fields)
  local inner = math.max(fields.radius - (fields.width or fields.radius), 0)
  local function pos(uv)
    return fields.pos + outward(uv.x) * mix(inner, fields.radius, uv.y)
  end
  if fields.facing == "ground" then
    lay(fields, vec2(48, 4), pos)
  else
    draw(fields, { segments = vec2(48, 1), pos = pos })
  end
end

---@class shape.Dome: shape.Round
---@field pos mizzle.Vec the middle of its sphere
---@field radius number metres
---@field height? number metres from `pos` to its top; defaults to the radius
---@field spread? number radians from its top to its rim (default `math.pi / 2`). `math.pi` makes a whole sphere

local check_dome = options.checker("shape.dome", "pos radius", "height spread " .. ROUND .. LOOK, facing_fault)

---A part of a sphere. `uv.y` runs from its top to its rim.
---@param fields shape.Dome
function shape.dome(fields)
  check_dome(fields)
  local outward, axis = round(fields)
  local top = axis * (fields.height or fields.radius)
  local function pos(uv)
    local angle = uv.y * (fields.spread or math.pi / 2)
    return fields.pos + top * math.cos(angle) + outward(uv.x) * (fields.radius * math.sin(angle))
  end
  draw(fields, { segments = vec2(32, 12), pos = pos })
end

---Its functions are given `rise`, from 0 at the foot to 1 at the top.
---@class shape.Funnel: shape.Round
---@field pos mizzle.Vec|fun(rise: number): mizzle.Vec the middle of its foot; a function makes it lean or snake
---@field height number metres along the axis
---@field radius number|fun(rise: number): number metres
---@field radius_to? number metres at the top; without it, a cylinder

local check_funnel = options.checker("shape.funnel", "pos height radius", "radius_to " .. ROUND .. LOOK, facing_fault)

---A cylinder, a cone or anything turned on a lathe, with open ends. `uv.y` runs from its top to its foot.
---@param fields shape.Funnel
function shape.funnel(fields)
  check_funnel(fields)
  local outward, axis = round(fields)
  local function pos(uv)
    local rise = 1 - uv.y
    local radius = at(fields.radius, rise)
    radius = mix(radius, fields.radius_to or radius, rise)
    return at(fields.pos, rise) + axis * (fields.height * rise) + outward(uv.x) * radius
  end
  draw(fields, { segments = vec2(32, 8), pos = pos })
end

---Its own functions are given `s`, from 0 to 1 along it.
---@class shape.Ribbon: shape.Look
---@field pos fun(s: number): mizzle.Vec the path of its middle
---@field width number|fun(s: number): number metres
---@field up? mizzle.Vec|fun(s: number): mizzle.Vec from its middle towards its top edge; defaults to straight up

local check_ribbon = options.checker("shape.ribbon", "pos width", "up " .. LOOK, function(fields)
  if type(fields.pos) ~= "function" then
    return "needs a `pos` that is a function of `s`, from 0 to 1 along it"
  end
  return facing_fault(fields)
end)

---A strip that keeps its own tilt, unlike a `line` with `segments`, which faces the camera. `uv.x` runs along it.
---@param fields shape.Ribbon
function shape.ribbon(fields)
  check_ribbon(fields)
  local up = fields.up or vec3(0, 1, 0)
  local function pos(uv)
    return fields.pos(uv.x) + normalize(at(up, uv.x)) * (at(fields.width, uv.x) * (0.5 - uv.y))
  end
  draw(fields, { segments = vec2(32, 1), pos = pos })
end

---@class shape.Trail: shape.Look
---@field past fun(seconds: number): { origin: mizzle.Vec, target: mizzle.Vec } usually `fx.past`
---@field seconds number how far back it reaches

local check_trail = options.checker("shape.trail", "past seconds", LOOK, function(fields)
  local now = type(fields.past) == "function" and fields.past(0)
  if type(now) ~= "table" or not (now.origin and now.target) then
    return "needs a `past` that gives an `origin` and a `target`, as `fx.past` does; "
      .. "for a particle's trail, bend a `line` along `p.state_at`"
  end
  return facing_fault(fields)
end)

---What a blade from the origin to the target has swept. `uv.x` runs into the past, and `uv.y` from hilt to tip.
---@param fields shape.Trail
function shape.trail(fields)
  check_trail(fields)
  local function pos(uv)
    local was = fields.past(fields.seconds * uv.x)
    return mix(was.origin, was.target, uv.y)
  end
  draw(fields, { segments = vec2(32, 4), pos = pos })
end

---@class shape.Decal: shape.Look
---@field pos mizzle.Vec its middle, or any point above that with no floor between
---@field size number|mizzle.Vec metres from edge to edge, or `vec2(width, length)`
---@field rotation? number radians, anticlockwise from above. At 0 the texture's top is towards -Z
---@field lift? number metres above the floor (default 0.04)

local check_decal = options.checker("shape.decal", "pos size", "rotation lift " .. LOOK, facing_fault)

---A texture laid on the floor that is under `pos`.
---@param fields shape.Decal
function shape.decal(fields)
  check_decal(fields)
  lay(fields, 12, function(uv)
    local offset = (uv - 0.5) * fields.size
    return fields.pos + rotate(vec3(offset.x, 0, offset.y), vec3(0, 1, 0), fields.rotation or 0)
  end)
end

return shape
