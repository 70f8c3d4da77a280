-- Glowing things. Additive light alone washes out in bright daylight, so each also has a body of plain colour.

local floor = require "lib/std/floor"
local options = require "lib/std/options"

local lighting = {}

local BEAM, GLOW = texture "beam.png", texture "glow.png"
local LANDSCAPE = 8 -- metres: a wider pool lies on the ground, whatever roof is under its middle

---A soft ball of added light.
---@param pos mizzle.Vec
---@param size number metres
---@param color mizzle.Vec|string
---@param alpha number
function lighting.glow(pos, size, color, alpha)
  quad { pos = pos, size = size, texture = GLOW, color = color, alpha = alpha, blend = "add", soft = size * 0.2 }
end

---Which way the ground faces under something `size` metres wide.
---@param pos mizzle.Vec
---@param size number metres
---@return mizzle.Vec facing for `quad`
function lighting.slope(pos, size)
  local east, south = vec3(size / 4, 0, 0), vec3(0, 0, size / 4)
  return normalize(vec3(ground(pos - east) - ground(pos + east), size / 2, ground(pos - south) - ground(pos + south)))
end

---The light that a glow throws on the floor beneath it, as one flat quad. `shape.decal` also stops at an edge.
---@param pos mizzle.Vec
---@param size number metres
---@param color mizzle.Vec|string
---@param alpha number
function lighting.pool(pos, size, color, alpha)
  local height = size > LANDSCAPE and math.max(ground(pos), water_level(pos)) or floor.under(pos).y
  quad {
    pos = vec3(pos.x, height + 0.05 + size * 0.04, pos.z), -- raised to clear the bumps that it spans
    size = size,
    facing = height > ground(pos) + 0.05 and vec3(0, 1, 0) or lighting.slope(pos, size),
    texture = GLOW,
    color = color,
    alpha = alpha,
    blend = "add",
    soft = size * 0.04,
  }
end

---@class light.Trail
---@field segments integer
---@field width number metres, at the head
---@field color mizzle.Vec|string at the head
---@field color_to mizzle.Vec|string at the tail
---@field alpha number at the head
---@field fog? boolean

local check_trail = options.checker("light.trail", "segments width color color_to alpha", "fog")

---A ribbon that narrows and fades from its head at `path(0)` to its tail at `path(1)`.
---@param path fun(back: number): mizzle.Vec
---@param look light.Trail
function lighting.trail(path, look)
  check_trail(look)
  local points = {}
  for i = 0, look.segments do
    points[i] = path(i / look.segments)
  end
  for i = 1, look.segments do
    local near, far = (i - 1) / look.segments, i / look.segments
    line {
      before = points[i - 2],
      from = points[i - 1],
      to = points[i],
      after = points[i + 1],
      width = look.width * (1 - 0.7 * near),
      width_to = look.width * (1 - 0.7 * far),
      texture = BEAM,
      color = mix(look.color, look.color_to, math.sqrt(near)),
      color_to = mix(look.color, look.color_to, math.sqrt(far)),
      alpha = look.alpha * (1 - near),
      alpha_to = look.alpha * (1 - far),
      lit = false,
      fog = look.fog,
    }
  end
end

return lighting
