-- The globals that traced code sees: the usual ones, taught about choices, formulas and masks.

local runtime, core = ...

local ALL = 1

local pack, unpack = table.pack, table.unpack
local distribute, is_choice, is_formula, narrow = core.distribute, core.is_choice, core.is_formula, core.narrow

---Calls `body` once for each combination of its arguments' cases.
---@param body function
---@param prepare? fun(value: any): any
---@return function
local function by_case(body, prepare)
  return function(...)
    if not core.is_tracing then
      return body(...)
    end
    return distribute(body, prepare or core.plainest, ...)
  end
end

---The same for the fields of a table that it is passed, so that each texture or blend is a draw of its own.
---@param body function
---@return any ...
local function by_field(body, ...)
  local args = pack(...)
  for place = 1, args.n do
    local given = args[place]
    if typeof(given) == "table" then
      local fields = table.clone(given)
      args[place] = fields
      for name, value in next, given do
        value = core.collapse(value)
        rawset(fields, name, value)
        if is_choice(value) then
          return core.split(value, function(case)
            rawset(fields, name, case)
            return by_field(body, unpack(args, 1, args.n))
          end)
        end
      end
    end
  end
  return body(unpack(args, 1, args.n))
end

---For mizzle's own functions, which take formulas.
---@param body function
---@return function
function runtime.lift(body)
  return by_case(function(...)
    if not core.is_tracing then
      return body(...)
    end
    return by_field(body, ...)
  end, core.collapse)
end

---For a function that reads its first argument's entries.
---@param body function
---@param counts_names? boolean
---@return function
local function reading(body, counts_names)
  return by_case(function(source, ...)
    return body(core.view(source, counts_names), ...)
  end)
end

---For one that changes them. It works on a copy, and the differences are stored under the mask.
---@param body function
---@return function
local function changing(body)
  local function change(target, ...)
    local args = pack(...)
    if is_choice(target) then
      return core.split(target, function(case)
        return change(case, unpack(args, 1, args.n))
      end)
    elseif not core.is_tracing or typeof(target) ~= "table" then
      return body(target, ...)
    elseif core.made_under[target] and core.is_own(target) and not core.has_gaps[target] then
      core.note_gap(target, args[args.n])
      return body(target, ...)
    end
    local before = table.clone(core.view(target))
    local after = table.clone(before)
    local results = pack(body(after, ...))
    for _, entries in ipairs { before, after } do
      for key in next, entries do
        if not rawequal(rawget(before, key), rawget(after, key)) then
          core.store(target, key, rawget(after, key), rawget)
          rawset(before, key, rawget(after, key))
        end
      end
    end
    return unpack(results, 1, results.n)
  end
  return change
end

---@param body function
---@return function
local function making(body)
  return function(first, ...)
    return runtime.table(body(core.plainest(first), ...))
  end
end

---@param usual fun(value: any): string
---@return function
local function naming_types(usual)
  return by_case(function(value)
    if not is_formula(value) then
      return usual(value)
    end
    local kind = core.kind(value)
    return (kind == "number" or kind == "test") and "number" or "vector"
  end)
end

---@param call function `pcall` or `xpcall`
---@return function
local function catching(call)
  return function(...)
    local mask = core.mask
    local results = pack(call(...))
    if core.refusal then
      core.refuse(core.refusal[1], core.refusal[2])
    elseif core.mask ~= mask then
      core.refuse("an error that only some particles meet cannot be caught", "test for it first, with an `if`")
    end
    return unpack(results, 1, results.n)
  end
end

---@param library table
---@param wrap fun(body: function): function
---@return table
local function wrapped(library, wrap)
  local copy = table.clone(library)
  for name, value in pairs(library) do
    if typeof(value) == "function" then
      copy[name] = wrap(value)
    end
  end
  return copy
end

local globals = wrapped(_G, runtime.lift)
globals._G, globals.__traced = globals, runtime
globals.math, globals.vector = wrapped(math, runtime.lift), wrapped(vector, runtime.lift)
globals.string, globals.utf8, globals.bit32 = wrapped(string, by_case), wrapped(utf8, by_case), wrapped(bit32, by_case)
globals.table, globals.coroutine = wrapped(table, reading), table.clone(coroutine)

globals.error, globals.pairs, globals.ipairs, globals.effect = error, pairs, ipairs, effect
globals.print, globals.getmetatable = by_case(print), by_case(getmetatable)
globals.type, globals.typeof = naming_types(type), naming_types(typeof)
globals.pcall, globals.xpcall = catching(pcall), catching(xpcall)
globals.unpack, globals.rawlen, globals.next = reading(unpack), reading(rawlen), reading(next, true)
core.next = globals.next

globals.tostring = by_case(function(value)
  return tostring(runtime.text(value))
end)

globals.tonumber = by_case(function(value, ...)
  if is_formula(value) and globals.type(value) == "number" then
    return value
  end
  return tonumber(value, ...)
end)

globals.rawget = by_case(function(source, key)
  return rawget(source, runtime.key(key))
end)

globals.rawequal = by_case(function(a, b)
  if is_formula(a) or is_formula(b) then
    return runtime.equal(a, b)
  end
  return rawequal(a, b)
end)

function globals.rawset(target, key, value)
  return distribute(function(one_target, one_key)
    core.store(one_target, runtime.key(one_key), value, rawget)
    return one_target
  end, narrow, target, key)
end

globals.setmetatable = by_case(function(target, metatable)
  if core.is_tracing and not core.is_own(target) then
    core.refuse("a table's metatable cannot be set for only some particles", "make the table inside the same branch")
  end
  return setmetatable(target, metatable)
end)

function globals.select(place, ...)
  return select(runtime.key(place), ...)
end

function globals.assert(test, ...)
  local hint = "limit the value with `clamp`, or use an `if`"
  local holds = core.plain_truth(test, "`assert` cannot check a formula", hint)
  assert(holds, ...)
  return test, ...
end

function globals.coroutine.yield(...)
  if core.mask ~= ALL then
    core.refuse("a coroutine cannot yield for only some particles", "yield after the `if`, or use a plain function")
  end
  return coroutine.yield(...)
end

local tables = globals.table
local insert, remove, sort = changing(table.insert), changing(table.remove), changing(table.sort)

tables.pack = function(...)
  return runtime.table(pack(...))
end
tables.create, tables.clone = making(table.create), by_case(making(table.clone))
tables.freeze, tables.isfrozen = by_case(table.freeze), by_case(table.isfrozen)
tables.clear = changing(table.clear)

function tables.insert(target, first, ...)
  if select("#", ...) == 0 then
    return insert(target, first)
  end
  return insert(target, runtime.key(first), ...)
end

function tables.remove(target, place)
  if place then
    return remove(target, runtime.key(place))
  end
  return remove(target)
end

function tables.sort(target, less)
  sort(target, function(a, b)
    local hint = "find the least or the greatest with `math.min`, `math.max` or an `if`"
    return core.plain_truth((less or runtime.less)(a, b), "formulas cannot be sorted", hint)
  end)
end

tables.move = by_case(function(source, first, last, place, target)
  local moved = table.move(source, first, last, 1, {})
  for offset = 1, last - first + 1 do
    runtime.put(target or source, place + offset - 1, moved[offset])
  end
  return target or source
end)

tables.find = reading(function(list, wanted, first)
  local found = nil
  for place = #list, first or 1, -1 do
    found = core.merge(core.truth(runtime.equal(list[place], wanted)), place, found)
  end
  return found
end)

return globals
