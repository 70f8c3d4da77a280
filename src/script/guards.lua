-- Changes to Luau's library. Most bound the calls that can run for minutes without the VM's interrupt seeing them.
-- luacheck: globals table.move table.sort string math.randomseed vector _G

local MAX_MOVED = 2 ^ 20
local MAX_COMPARED = 2 ^ 25

local error, tonumber, type = error, tonumber, type
local move, sort = table.move, table.sort

function table.move(from, first, last, ...)
  if (tonumber(last) or 0) - (tonumber(first) or 0) < MAX_MOVED then
    return move(from, first, last, ...)
  end
  error("table.move is limited to " .. MAX_MOVED .. " items", 2)
end

function table.sort(items, less)
  return sort(items, function(a, b)
    if less then
      return less(a, b)
    end
    return a < b
  end)
end

for _, name in ipairs { "find", "match", "gmatch", "gsub", "split" } do
  local search = string[name]
  string[name] = function(text, pattern, ...)
    if type(text) == "string" and type(pattern) == "string" and #text * #pattern > MAX_COMPARED then
      error("string." .. name .. " is limited to texts and patterns whose lengths multiply to " .. MAX_COMPARED, 2)
    end
    return search(text, pattern, ...)
  end
end

-- Random numbers follow the instance's seed.
function math.randomseed() end

-- A `vec2` is an object, and should pass for one of Luau's vectors.
function _G.type(value)
  local name = typeof(value)
  return name == "vector" and name or type(value)
end

local function widen(value)
  return typeof(value) == "vector" and vector.create(value.x, value.y, value.z) or value
end

for name, native in pairs(vector) do
  if type(native) == "function" and name ~= "create" then
    vector[name] = function(...)
      local args = table.pack(...)
      for place = 1, args.n do
        args[place] = widen(args[place])
      end
      return native(table.unpack(args, 1, args.n))
    end
  end
end
