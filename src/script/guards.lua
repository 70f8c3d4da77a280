-- Bounds the library calls that can run for minutes without the VM's interrupt seeing them.
-- luacheck: globals table.move table.sort string math.randomseed

local MOST_MOVED = 2 ^ 20
local MOST_COMPARED = 2 ^ 25

local error, tonumber, type = error, tonumber, type
local move, sort = table.move, table.sort

function table.move(from, first, last, ...)
  if (tonumber(last) or 0) - (tonumber(first) or 0) < MOST_MOVED then
    return move(from, first, last, ...)
  end
  error("table.move is limited to " .. MOST_MOVED .. " items", 2)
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
    if type(text) == "string" and type(pattern) == "string" and #text * #pattern > MOST_COMPARED then
      error("string." .. name .. " is limited to texts and patterns whose lengths multiply to " .. MOST_COMPARED, 2)
    end
    return search(text, pattern, ...)
  end
end

-- Random numbers follow the instance's seed.
function math.randomseed() end
