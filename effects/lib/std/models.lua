-- Simple models for `mesh`, which need no file. Make each one once, at the top level:
--
--   local SHARD = models.crystal { sides = 5 }
--
-- Each is white, about a metre across, centred on its origin and upright along +Y. `mesh` stretches and colours it.

local options = require "lib/std/options"

local models = {}

local UP = vec3(0, 1, 0)
local GOLDEN = (1 + math.sqrt(5)) / 2
local CUTS = 14 -- flat faces that are chipped off a rock
local RANGES = {
  sides = { least = 3, most = 64, is_whole = true },
  rows = { least = 1, most = 64, is_whole = true },
  seed = { least = 0, most = 10000, is_whole = true },
  taper = { least = 0, most = 1 },
  tip = { least = 0.05, most = 0.5 },
  roughness = { least = 0, most = 1 },
}

---@param given table
---@return string?
local function range_fault(given)
  for name, value in pairs(given) do
    local range = RANGES[name]
    if not range then
      if type(value) ~= "boolean" then
        return ("needs `%s` to be true or false"):format(name)
      end
    elseif
      type(value) ~= "number"
      or not (value >= range.least and value <= range.most)
      or (range.is_whole and value % 1 ~= 0)
    then
      local kind = range.is_whole and "whole number" or "number"
      return ("needs `%s` to be a %s from %g to %g"):format(name, kind, range.least, range.most)
    end
  end
end

local check_sphere = options.checker("models.sphere", "", "sides smooth", range_fault)
local check_cone = options.checker("models.cone", "", "sides rows smooth", range_fault)
local check_cylinder = options.checker("models.cylinder", "", "sides rows taper smooth", range_fault)
local check_crystal = options.checker("models.crystal", "", "sides tip", range_fault)
local check_rock = options.checker("models.rock", "", "seed roughness coarse", range_fault)

---Turns an outline about +Y. `uv.x` runs anticlockwise round it, and `uv.y` from the top down.
---@param strips mizzle.Vec[][] lines of (radius, height), from the top down, with a hard edge between two lines
---@param sides integer
---@param is_smooth boolean?
---@return mizzle.Model
local function lathe(strips, sides, is_smooth)
  local vertices, normals, uvs, triangles = {}, {}, {}, {}
  local function join(a, b, c)
    local count = #triangles
    triangles[count + 1], triangles[count + 2], triangles[count + 3] = a, b, c
  end
  for _, strip in ipairs(strips) do
    for row, point in ipairs(strip) do
      local above, along = strip[row - 1], (strip[row + 1] or point) - (strip[row - 1] or point)
      for side = 0, sides do
        local out = rotate(vec3(1, 0, 0), UP, (side + 0.5) / sides * math.tau)
        local here = #vertices + 1
        vertices[here], uvs[here] = out * point.x + UP * point.y, vec2(side / sides, 0.5 - point.y)
        normals[here] = normalize(UP * along.x - out * along.y)
        if above and side > 0 and point.x > 0 then
          join(here - sides - 2, here - 1, here)
        end
        if above and side > 0 and above.x > 0 then
          join(here - sides - 2, here, here - sides - 1)
        end
      end
    end
  end
  return model { vertices = vertices, triangles = triangles, uvs = uvs, normals = is_smooth and normals or nil }
end

---@param given models.Round
---@param top number the radius there
---@return mizzle.Model
local function column(given, top)
  local wall, rows = {}, given.rows or 1
  for row = 0, rows do
    table.insert(wall, vec2(mix(top, 0.5, row / rows), 0.5 - row / rows))
  end
  local lid, base = { vec2(0, 0.5), vec2(top, 0.5) }, { vec2(0.5, -0.5), vec2(0, -0.5) }
  return lathe({ lid, wall, base }, given.sides or 12, given.smooth ~= false)
end

---A cube. Each face shows the whole texture.
---@return mizzle.Model
function models.box()
  local vertices, uvs = {}, {}
  for _, out in ipairs { vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1), UP, -UP } do
    local up = out.y == 0 and UP or vec3(0, 0, -out.y)
    for _, uv in ipairs { vec2(0, 0), vec2(0, 1), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(1, 0) } do
      table.insert(vertices, out / 2 + cross(up, out) * (uv.x - 0.5) + up * (0.5 - uv.y))
      table.insert(uvs, uv)
    end
  end
  return model { vertices = vertices, uvs = uvs }
end

---@class models.Sphere
---@field sides? integer faces round it (default 12)
---@field smooth? boolean false shows its facets (default true)

---@param given? models.Sphere
---@return mizzle.Model
function models.sphere(given)
  given = given or {}
  check_sphere(given)
  local sides = given.sides or 12
  local outline, rows = { vec2(0, 0.5) }, math.ceil(sides / 2)
  for row = 1, rows - 1 do
    table.insert(outline, vec2(math.sin(math.pi * row / rows), math.cos(math.pi * row / rows)) / 2)
  end
  table.insert(outline, vec2(0, -0.5))
  return lathe({ outline }, sides, given.smooth ~= false)
end

---@class models.Round: models.Sphere
---@field rows? integer bands from its top to its base (default 1)

---A cone that points up.
---@param given? models.Round
---@return mizzle.Model
function models.cone(given)
  given = given or {}
  check_cone(given)
  return column(given, 0)
end

---@class models.Cylinder: models.Round
---@field taper? number how much narrower its top is, as a fraction of its base (default 0)

---A cylinder with closed ends.
---@param given? models.Cylinder
---@return mizzle.Model
function models.cylinder(given)
  given = given or {}
  check_cylinder(given)
  return column(given, (1 - (given.taper or 0)) / 2)
end

---@class models.Crystal
---@field sides? integer faces round it (default 6)
---@field tip? number the length of each point, as a fraction of its height (default 0.25)

---A prism with a point at each end.
---@param given? models.Crystal
---@return mizzle.Model
function models.crystal(given)
  given = given or {}
  check_crystal(given)
  local shoulder = 0.5 - (given.tip or 0.25)
  local outline = { vec2(0, 0.5), vec2(0.5, shoulder), vec2(0, -0.5) }
  if shoulder > 0 then
    table.insert(outline, 3, vec2(0.5, -shoulder))
  end
  return lathe({ outline }, given.sides or 6)
end

---@return mizzle.Vec[][] faces the corners of each, which are 1 from the middle
local function icosahedron()
  local faces = {}
  for _, x in ipairs { -1, 1 } do
    for _, y in ipairs { -1, 1 } do
      local a, b = vec3(x, y * GOLDEN, 0), vec3(x * GOLDEN, 0, 1)
      local c = vec3(b.x, 0, -1)
      for _ = 1, 3 do
        table.insert(faces, { a, b, c })
        a, b, c = vec3(a.y, a.z, a.x), vec3(b.y, b.z, b.x), vec3(c.y, c.z, c.x)
      end
      for _, z in ipairs { -1, 1 } do
        table.insert(faces, { vec3(x, y * GOLDEN, 0), vec3(x * GOLDEN, 0, z), vec3(0, y, z * GOLDEN) })
      end
    end
  end
  for index, face in ipairs(faces) do
    local a, b, c = normalize(face[1]), normalize(face[2]), normalize(face[3])
    faces[index] = dot(cross(b - a, c - a), a) > 0 and { a, b, c } or { a, c, b }
  end
  return faces
end

---@class models.Rock
---@field seed? integer each gives another rock (default 0)
---@field roughness? number from 0 for a ball to 1 for a deeply chipped lump (default 0.6)
---@field coarse? boolean 20 triangles in place of 80, for debris (default false)

---A ball with flat faces chipped off it. It has no `uv`.
---@param given? models.Rock
---@return mizzle.Model
function models.rock(given)
  given = given or {}
  check_rock(given)
  local cuts, vertices = {}, {}
  for cut = 1, CUTS do
    local n = 4 * (CUTS * (given.seed or 0) + cut)
    local normal = normalize(vec3(hash(n), hash(n + 1), hash(n + 2)) - 0.5)
    cuts[cut] = { normal = normal, distance = 1 - (given.roughness or 0.6) * mix(0.25, 0.6, hash(n + 3)) }
  end
  local function add(...)
    for _, way in ipairs { ... } do
      local shrink = 1
      for _, cut in ipairs(cuts) do
        shrink = math.max(shrink, dot(way, cut.normal) / cut.distance)
      end
      table.insert(vertices, way / (2 * shrink))
    end
  end
  for _, face in ipairs(icosahedron()) do
    local a, b, c = face[1], face[2], face[3]
    if given.coarse then
      add(a, b, c)
    else
      local ab, bc, ca = normalize(a + b), normalize(b + c), normalize(c + a)
      add(a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca)
    end
  end
  return model { vertices = vertices }
end

return models
