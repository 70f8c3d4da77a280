-- Crystals and frost, which shine a little by themselves so that they read by night. Call these in a particle function,
-- in an effect that has a `tint` param.

local born = require "lib/std/born"
local options = require "lib/std/options"

local ice = {}

local UP, WHITE = vec3(0, 1, 0), rgb(245, 253, 255)
local NOISE = texture "noise.png"
local SHOULDERS = { 0.66, 0.78, 0.7, 0.56, 0.6 } -- the height at which each edge of the crystal turns in to its tip
local ROOT = -0.15 -- the height of its foot, which is buried so that it can lean

local check_crystal = options.checker("ice.crystal", "pos up size strain", "")

---A spike from 0 to 1 along +Y. `uv.x` runs from the middle of each face to its edge, and `uv.y` is the height.
---@return mizzle.Model
local function spike()
  local vertices, normals, uvs = {}, {}, {}
  local function face(corners)
    local middle, normal = UP * 0, normalize(cross(corners[2] - corners[1], corners[3] - corners[1]))
    for _, corner in ipairs(corners) do
      middle = middle + corner / #corners
    end
    for index, corner in ipairs(corners) do
      for _, vertex in ipairs { middle, corner, corners[index % #corners + 1] } do
        table.insert(vertices, vertex)
        table.insert(normals, normal)
        table.insert(uvs, vec2(vertex == middle and 0 or 1, vertex.y))
      end
    end
  end
  local function edge(side)
    local out, shoulder = rotate(vec3(1, 0, 0), UP, side / #SHOULDERS * math.tau), SHOULDERS[side % #SHOULDERS + 1]
    return out * 0.5 + UP * ROOT, out * mix(0.5, 0.33, shoulder) + UP * shoulder
  end
  for side = 1, #SHOULDERS do
    local foot, shoulder = edge(side)
    local next_foot, next_shoulder = edge(side + 1)
    face { foot, next_foot, next_shoulder, shoulder }
    face { shoulder, next_shoulder, UP }
    face { next_foot, foot, UP * (2 * ROOT) }
  end
  return model { vertices = vertices, normals = normals, uvs = uvs }
end

local SPIKE = spike()

---From deep ice at 0, through the tint at a half, to white at 1.
---@param fx mizzle.Fx
---@param paleness number
---@return mizzle.Vec
function ice.color(fx, paleness)
  local tint = fx.params.tint
  return curve(paleness, { 0, tint ^ 3.5 * 0.6 }, { 0.25, tint ^ 2 * 0.9 }, { 0.5, tint }, { 1, WHITE })
end

---@param fx mizzle.Fx
---@return mizzle.Vec light white by day, and dimmer and nearer the tint by night
local function brightness(fx)
  return mix(fx.params.tint ^ 0.15 * 0.88, WHITE, smoothstep(0.2, 0.9, fx.ambient.y))
end

---A solid crystal that stands on `pos`. As its `strain` rises to 1, white cracks spread through it.
---@param fx mizzle.Fx
---@param look { pos: mizzle.Vec, up: mizzle.Vec, size: mizzle.Vec, strain: number }
function ice.crystal(fx, look)
  check_crystal(look)
  local patch, tone = vec2(random(), random()), random(-0.05, 0.05)
  local paint = texture(function(px)
    -- Its flaws are looked up along a bent ray, so that they seem to lie inside and break at each edge.
    local inside = (px.pos - look.pos) / fx.scale + (px.ray - px.normal * 0.6) * 0.3
    local flaws = sample(NOISE, patch + vec2(inside.x + 0.6 * inside.z, inside.y + 0.5 * inside.x) * 0.2)
    local cracks = smoothstep(0.012 + 0.05 * look.strain, 0, math.abs(flaws.x - 0.5)) * (0.12 + 0.5 * look.strain)
    local facet = 0.17 * dot(px.normal, fx.sun) + 0.12 * px.normal.y + 0.3 * (1 + dot(px.normal, px.ray)) ^ 2
    local sheen = 0.14 * smoothstep(0.52, 0.56, flaws.x) + 0.3 * smoothstep(0.87, 0.98, px.uv.x)
    local paleness = 0.6 * px.uv.y - 0.04 + facet + sheen + cracks + tone + 0.12 * look.strain
    return ice.color(fx, paleness) * brightness(fx), 1
  end)
  local up, forward = look.up, born.ring(look.up)
  mesh { model = SPIKE, pos = look.pos, size = look.size, forward = forward, up = up, texture = paint, lit = false }
end

---A round patch of rime with a feathered edge.
---@param fx mizzle.Fx
---@param spread number how much of its quad it covers, from 0 to 1
---@return mizzle.Texture
function ice.frost(fx, spread)
  local patch = vec2(random(), random())
  return texture(function(px)
    local out, spot = px.uv * 2 - 1, (px.pos - fx.shift) / fx.scale
    local needles, grain = sample(NOISE, patch + normalize(out) * 0.36), sample(NOISE, vec2(spot.x, spot.z) * 0.3)
    local depth = spread - length(out) * (0.8 + 0.4 * needles.z + 0.3 * needles.x) - 0.45 * (grain.z - 0.45)
    local veins = smoothstep(0.035, 0, math.abs(grain.x - 0.5))
    local paleness = 0.85 - 0.55 * smoothstep(0.1, 0.65, depth) + 0.5 * (0.5 - grain.y) + 0.25 * veins
    local alpha = smoothstep(0, 0.04, depth) * mix(0.5, 1, smoothstep(0.1, 0.18, depth))
    return ice.color(fx, paleness) * brightness(fx) ^ 3, alpha * smoothstep(1, 0.9, length(out))
  end)
end

return ice
