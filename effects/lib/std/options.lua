-- Checks the tables of options that `lib/std/force`, `lib/std/shape` and `lib/std/spray` are given.

local options = {}

local SCRIPT = 3 -- the level for `error`: past the check, and the function that it guards

---@param names string separated by spaces
---@return table<string, true>
function options.set(names)
  local set = {}
  for name in names:gmatch "%S+" do
    set[name] = true
  end
  return set
end

---@param names string separated by spaces
---@return string
local function listed(names)
  return (names:gsub(" +", ", "))
end

---Makes a checker, once, at the top level. Call that directly from the function it guards, or errors name a wrong line.
---@param owner string that function's name
---@param required string names, separated by spaces
---@param optional string the same
---@param find_fault? fun(given: table): string? returns any other error, worded to follow the function's name
---@return fun(given: any) check
function options.checker(owner, required, optional, find_fault)
  local needed, known = options.set(required), options.set(required .. " " .. optional)
  local needs = required == "" and "" or "needs " .. listed(required) .. ", and "
  local choices = "; it " .. needs .. "may have " .. listed(optional)
  return function(given)
    if type(given) ~= "table" then
      error(("`%s` takes its options in a table%s"):format(owner, choices), SCRIPT)
    end
    for name in pairs(given) do
      if not known[name] then
        error(("`%s` has no option `%s`%s"):format(owner, tostring(name), choices), SCRIPT)
      end
    end
    for name in pairs(needed) do
      if given[name] == nil then
        error(("`%s` is missing `%s`%s"):format(owner, name, choices), SCRIPT)
      end
    end
    local fault = find_fault and find_fault(given)
    if fault then
      error(("`%s` %s"):format(owner, fault), SCRIPT)
    end
  end
end

return options
