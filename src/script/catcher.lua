-- Calls a function, and notes the frames in which it failed. Running out of memory leaves no other trace.
-- Nothing here may allocate, and it runs before the `debug` library is taken away.
-- luacheck: read globals debug.info

local error, info, xpcall = error, debug.info, xpcall
local frames = {}
for place = 1, 64 do
  frames[place] = false
end

local function note(problem)
  for depth = 1, #frames / 2 do
    local owner, line = info(depth + 1, "fl")
    frames[2 * depth - 1], frames[2 * depth] = owner or false, line or false
  end
  return problem
end

local function call(callback, ...)
  local ok, result = xpcall(callback, note, ...)
  if ok then
    return result
  elseif result == "not enough memory" then
    return nil, true
  end
  error(result, 0)
end

return call, frames
