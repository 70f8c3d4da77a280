-- Values that differ between particles. Numbers and vectors merge into formulas. Anything else becomes a choice: a list
-- of conditions, and a list of the value that it has under each.
-- A condition is a set of particles, which `formula/condition.rs` knows by a number.

---@alias Condition number
---@alias Choice [Condition[], any[]]

local runtime, core, native = ...

local NONE, ALL = 0, 1
local MAX_EQUAL_COLORS = 64 -- cases of a choice, past which equal colours share one

local pack, unpack = table.pack, table.unpack
local Choice = { __name = "Choice" }

core.Choice = Choice
core.mask = ALL -- the particles that are running the present statement
core.is_tracing = false -- until the file has loaded

local native_mask, first_condition = ALL, 0

---@param a Condition
---@param b Condition
---@return Condition
local function both(a, b)
  if a == ALL or b == NONE then
    return b
  elseif b == ALL or a == NONE or a == b then
    return a
  end
  return native.both(a, b)
end

---@param a Condition
---@param b Condition
---@return Condition
function core.either(a, b)
  if a == NONE or b == ALL then
    return b
  elseif b == NONE or a == ALL then
    return a
  end
  return native.either(a, b)
end

---@param condition Condition
---@return Condition
local function others(condition)
  return condition <= ALL and ALL - condition or native.others(condition)
end

---@param mask Condition
local function set_mask(mask)
  core.mask = mask
  -- Nothing runs under an empty mask.
  if mask ~= NONE and mask ~= native_mask then
    native_mask = mask
    native.set_mask(mask)
  end
end

---Every traced function is called through this.
---@param traced function
function runtime.trace(traced, ...)
  core.mask, native_mask, first_condition = ALL, ALL, native.first_condition()
  core.is_tracing, core.made_under, core.refusal = true, {}, nil
  return traced(...)
end

---Fails the load, even inside a `pcall`.
---@param message string
---@param hint string
function core.refuse(message, hint)
  core.refusal = { message, hint }
  native.refuse(message, hint)
end

---@param value any
---@return boolean
local function is_choice(value)
  return typeof(value) == "table" and getmetatable(value) == Choice
end

---@param value any
---@return boolean
local function is_formula(value)
  return typeof(value) == "Formula"
end

---Those that a particle in the mask may have.
---@param choice Choice
---@return Condition[] conditions
---@return any[] values
local function cases(choice)
  local conditions, values = {}, {}
  for place, condition in ipairs(choice[1]) do
    if both(core.mask, condition) ~= NONE then
      conditions[#conditions + 1] = condition
      values[#conditions] = choice[2][place]
    end
  end
  return conditions, values
end

---A choice with one case left is that case.
---@param value any
---@return any
local function narrow(value)
  if not is_choice(value) then
    return value
  end
  local conditions, values = cases(value)
  if #conditions == 1 then
    return values[1]
  end
  return value
end

---The same, and a formula that is one number for all the mask is that number.
---@param value any
---@return any
function core.plainest(value)
  value = narrow(value)
  return is_formula(value) and native.plainest(value) or value
end

---The same, and a choice of colours or numbers is one formula.
---@param value any
---@return any
function core.collapse(value)
  value = core.plainest(value)
  return is_choice(value) and native.collapse(value) or value
end

---Values of one kind merge into a formula.
---@param value any
---@return string?
local function kind(value)
  local name = typeof(value)
  if name == "number" then
    return name
  elseif name == "vector" or name == "Formula" then
    return native.kind(value)
  end
end

---Equal colours are kept apart, since an edit to one must not change the shader.
---@param value any
---@return boolean
local function is_color(value)
  return typeof(value) == "string" and value:sub(1, 1) == "#"
end

---@param merged Choice
---@param condition Condition
---@param value any
---@param test Condition tells the cases that came first from this one
local function add_case(merged, condition, value, test)
  local conditions, values, own_kind = merged[1], merged[2], kind(value)
  local may_share = #conditions > MAX_EQUAL_COLORS or not is_color(value)
  for place = 1, may_share and #conditions or 0 do
    local known = values[place]
    if (own_kind and own_kind == kind(known)) or rawequal(known, value) then
      conditions[place] = core.either(conditions[place], condition)
      values[place] = own_kind and native.select(test, known, value) or known
      return
    end
  end
  conditions[#conditions + 1] = condition
  values[#conditions] = value
end

---@param merged Choice
---@param within Condition
---@param value any
---@param test Condition
local function add_cases(merged, within, value, test)
  -- One that is left from an earlier trace is an error only if it is used.
  if not is_choice(value) or value[1][1] < first_condition then
    return add_case(merged, within, value, test)
  end
  for place, condition in ipairs(value[1]) do
    local shared = both(within, condition)
    if shared ~= NONE then
      add_case(merged, shared, value[2][place], test)
    end
  end
end

---@param test Condition
---@param yes any
---@param no any
---@return any
local function merge(test, yes, no)
  if test == ALL then
    return yes
  elseif test == NONE then
    return no
  end
  local merged = { {}, {} }
  add_cases(merged, test, yes, test)
  add_cases(merged, others(test), no, test)
  if #merged[1] < 2 then
    return merged[2][1]
  end
  return setmetatable(merged, Choice)
end

---@param conditions Condition[] the last is not needed
---@param results table[] a packed list of values for each
---@return any ...
function core.merge_results(conditions, results)
  local merged = results[#results] or { n = 0 }
  for case = #results - 1, 1, -1 do
    merged.n = math.max(merged.n, results[case].n)
    for place = 1, merged.n do
      merged[place] = merge(conditions[case], results[case][place], merged[place])
    end
  end
  return unpack(merged, 1, merged.n)
end

---Calls `body` with each case, under that case's mask, and merges what it returns.
---@param choice Choice
---@param body function
---@return any ...
local function split(choice, body)
  local mask, results = core.mask, {}
  local conditions, values = cases(choice)
  for place, condition in ipairs(conditions) do
    set_mask(both(mask, condition))
    results[place] = pack(body(values[place]))
  end
  set_mask(mask)
  return core.merge_results(conditions, results)
end

---Calls `body` with every combination of its arguments' cases.
---@param body function
---@param prepare fun(value: any): any at least narrows an argument
---@return any ...
local function distribute(body, prepare, ...)
  local args = pack(...)
  for place = 1, args.n do
    args[place] = prepare(args[place])
    if is_choice(args[place]) then
      return split(args[place], function(value)
        args[place] = value
        return distribute(body, prepare, unpack(args, 1, args.n))
      end)
    end
  end
  return body(unpack(args, 1, args.n))
end

---Where a value counts as true.
---@param value any
---@return Condition
function core.truth(value)
  if not value then
    return NONE
  elseif is_formula(value) then
    return native.truth(value)
  elseif not is_choice(value) then
    return ALL
  end
  local holds = NONE
  for place, condition in ipairs(value[1]) do
    holds = core.either(holds, both(condition, core.truth(value[2][place])))
  end
  return holds
end

---@param condition Condition
---@return boolean|Choice
function core.boolean(condition)
  return narrow(merge(condition, true, false))
end

---The particles of the mask for which a value is nil.
---@param value any
---@return Condition
function core.where_nil(value)
  if not is_choice(value) then
    return rawequal(value, nil) and core.mask or NONE
  end
  for place, condition in ipairs(value[1]) do
    if rawequal(value[2][place], nil) then
      return both(core.mask, condition)
    end
  end
  return NONE
end

core.both, core.others, core.set_mask = both, others, set_mask
core.is_choice, core.is_formula, core.kind, core.cases, core.narrow = is_choice, is_formula, kind, cases, narrow
core.merge, core.split, core.distribute = merge, split, distribute
