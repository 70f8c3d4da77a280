-- A hooded figure with its arms flung out, for an effect to destroy. It is 1 tall, stands on its origin and faces +Z.
-- Its triangles are small, because a host that takes triangles cuts away whole ones.

local effigy = {}

local ROBE, TRIM, BELT, SKIN, SHADOW = "#5a4c9c", "#dcb458", "#4a3226", "#c8d0b8", "#14101c"
local SIDES, BAND = 18, 0.035 -- faces round a pleated part, and the greatest length of one along any
local LID = vec3(0, 0.008, 0) -- from the middle of an eye to its top

local vertices, colors = {}, {}

---Adds a tube through some rings, each of which is a middle, a radius and the colour from there on.
---@param rings { [1]: mizzle.Vec, [2]: number, [3]: string? }[]
---@param depth number how thick it is from front to back, for its width
---@param pleats number how deep its folds are, as a part of its radius
local function tube(rings, depth, pleats)
  local axis = normalize(rings[#rings][1] - rings[1][1])
  local across = normalize(cross(axis, vec3(0, 0, 1)))
  local front, color = cross(across, axis), ROBE
  for index = 2, #rings do
    local from, to = rings[index - 1], rings[index]
    local bands = math.max(math.ceil(length(to[1] - from[1]) / BAND), 1)
    local function corner(band, side)
      local angle, radius = side / SIDES * math.tau, mix(from[2], to[2], band / bands)
      local out = across * math.sin(angle) + front * (depth * math.cos(angle))
      return mix(from[1], to[1], band / bands) + out * (radius * (1 + pleats * (hash(side % SIDES) - side % 2)))
    end
    color = from[3] or color
    local step = pleats > 0 and 1 or 3
    for band = 1, bands do
      for side = step, SIDES, step do
        local a, b = corner(band - 1, side - step), corner(band - 1, side)
        local c, d = corner(band, side), corner(band, side - step)
        for _, vertex in ipairs { a, b, c, a, c, d } do
          table.insert(vertices, vertex)
          table.insert(colors, color)
        end
      end
    end
  end
end

---@type fun(height: number, radius: number, color: string?, ahead: number?): table
local function ring(height, radius, color, ahead)
  return { vec3(0, height, ahead or 0), radius, color }
end

local SKIRT = { ring(0.05, 0.18, TRIM), ring(0.09, 0.172, ROBE), ring(0.53, 0.085) }
local CHEST = { ring(0.52, 0.092, BELT), ring(0.56, 0.09, ROBE), ring(0.72, 0.118) }
local CAPE = { ring(0.72, 0), ring(0.68, 0.16, TRIM), ring(0.7, 0.157, ROBE), ring(0.78, 0.135), ring(0.82, 0.04) }
local HOOD = { ring(0.8, 0.05), ring(0.85, 0.082), ring(0.93, 0.072), ring(1, 0, ROBE, -0.06) }
local FACE = { ring(0.81, 0, SHADOW, 0.06), ring(0.87, 0.055, SHADOW, 0.055), ring(0.95, 0, SHADOW, 0.05) }

tube(SKIRT, 0.8, 0.12)
tube(CHEST, 0.8, 0)
tube(CAPE, 0.72, 0.06)
tube(HOOD, 1.05, 0)
tube(FACE, 0.8, 0)
for _, side in ipairs { -1, 1 } do
  local shoulder, elbow, cuff = vec3(0.1 * side, 0.75, 0), vec3(0.22 * side, 0.66, 0.02), vec3(0.31 * side, 0.74, 0.07)
  local hem, hand, eye = mix(elbow, cuff, 0.85), mix(elbow, cuff, 1.65), vec3(0.02 * side, 0.88, 0.092)
  tube({ { shoulder, 0.045 }, { elbow, 0.045 }, { mix(shoulder, elbow, 1.2), 0 } }, 1, 0)
  tube({ { elbow, 0.043 }, { hem, 0.06, TRIM }, { cuff, 0.063, SHADOW }, { hem, 0 } }, 1, 0)
  tube({ { hem, 0.015, SKIN }, { mix(cuff, hand, 0.45), 0.03 }, { hand, 0.008 } }, 0.6, 0)
  tube({ { eye - LID, 0, TRIM }, { eye, 0.013 }, { eye + LID, 0 } }, 0.6, 0)
  tube({ { vec3(0.06 * side, 0, 0.04), 0.04, BELT }, { vec3(0.06 * side, 0.08, 0), 0.025 } }, 2, 0)
end

local both_sides = {}
for first = 1, #vertices, 3 do
  for _, corner in ipairs { 0, 1, 2, 0, 2, 1 } do
    table.insert(both_sides, first + corner)
  end
end

effigy.painted = model { vertices = vertices, colors = colors }
effigy.blank = model { vertices = vertices, triangles = both_sides } -- white, and with an inside to show through holes

return effigy
