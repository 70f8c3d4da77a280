-- Checks the tables of options that the other modules are given.

local options = {}

local SCRIPT = 3 -- the level for `error`: past the check, and the function that it guards
local ANY = "..." -- among the optional names, lets a table hold the script's own fields too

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

---How many letters must be added, removed, changed or swapped with a neighbour to turn one word into another.
---@param from string
---@param to string
---@return integer
local function edits(from, to)
  local rows = {}
  for i = 0, #from do
    local row = { [0] = i }
    for j = 1, #to do
      if i == 0 then
        row[j] = j
      else
        local change = from:byte(i) == to:byte(j) and 0 or 1
        row[j] = math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + change)
        if i > 1 and j > 1 and from:byte(i) == to:byte(j - 1) and from:byte(i - 1) == to:byte(j) then
          row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
        end
      end
    end
    rows[i] = row
  end
  return rows[#from][#to]
end

---The name that `key` is most likely a slip for, by the same rule as the engine uses for its own fields.
---@param key any
---@param names string separated by spaces
---@return string?
local function nearest(key, names)
  if type(key) ~= "string" then
    return nil
  end
  local word, allowed = key:lower(), math.max(math.floor(#key / 3), 1)
  -- In a branch on a formula, a variable that is assigned again would become one too. A new table's entries do not.
  local best = { edits = allowed + 1 }
  for name in names:gmatch "[%w_]+" do
    local shared = math.min(#word, #name)
    local extends = shared >= 3 and word:sub(1, shared) == name:sub(1, shared)
    local apart = math.abs(#word - #name) > allowed and math.huge or edits(word, name)
    local count = extends and math.min(apart, allowed) or apart
    if count < best.edits then
      best.name, best.edits = name, count
    end
  end
  return best.name
end

---Makes a checker, once, at the top level. Call that directly from the function it guards, or errors name a wrong line.
---@param owner string that function's name
---@param required string names, separated by spaces
---@param optional string the same, or "..." for a table that may hold anything else
---@param find_fault? fun(given: table): string? returns any other error, worded to follow the function's name
---@return fun(given: any) check
function options.checker(owner, required, optional, find_fault)
  local needed, known = {}, options.set(required .. " " .. optional)
  for name in required:gmatch "%S+" do
    table.insert(needed, name)
  end
  local choices = "; it needs " .. listed(required)
  if required == "" then
    choices = "; it may have " .. listed(optional)
  elseif optional ~= "" and optional ~= ANY then
    choices = choices .. ", and may have " .. listed(optional)
  end
  return function(given)
    if type(given) ~= "table" then
      error(("`%s` takes its options in a table%s"):format(owner, choices), SCRIPT)
    end
    for name in pairs(given) do
      if not known[name] then
        local meant = nearest(name, required .. " " .. optional)
        if optional ~= ANY or (meant and given[meant] == nil) then
          local hint = meant and ("; did you mean `%s`?"):format(meant) or choices
          error(("`%s` has no option `%s`%s"):format(owner, tostring(name), hint), SCRIPT)
        end
      end
    end
    for _, name in ipairs(needed) do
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
