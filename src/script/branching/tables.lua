-- Reads tables: by a key that is a formula, and when an entry is there for only some particles.

local runtime, core, native = ...

local NONE = 0
local next_item, next_pair = ipairs({}), pairs({})

local is_choice, narrow = core.is_choice, core.narrow

---A table as the mask sees it. Every particle must agree on which of its numbered entries exist.
---@param source any
---@param counts_names? boolean and on the other entries too
---@return any
function core.view(source, counts_names)
  if not core.has_gaps[source] then
    return source
  end
  local copy = {}
  for key, value in next, source do
    copy[key] = narrow(value)
    if is_choice(copy[key]) and (counts_names or typeof(key) == "number") and core.where_nil(value) ~= NONE then
      core.refuse(
        "this table's length differs from one particle to another",
        "give it the same entries in every branch, and store `false` in those that are not wanted"
      )
    end
  end
  return copy
end

---@param value any
---@return any
function runtime.length(value)
  if is_choice(value) then
    return core.split(value, runtime.length)
  end
  local measure = core.metamethod(value, "__len")
  return measure and measure(value) or #core.view(value)
end

---The entry whose key is nearest to `index`.
---@param list any
---@param index any a formula
---@return any
local function look_up(list, index)
  local keys = {}
  list = core.view(list)
  for key in next, typeof(list) == "table" and list or {} do
    keys[#keys + 1] = typeof(key) == "number" and key or nil
  end
  if #keys == 0 then
    core.refuse("a formula can index only an array, and this is none", "write `{ a, b, c }`, and count from 1")
  end
  table.sort(keys)
  native.note_index(index, keys)
  local function among(first, last)
    if first == last then
      return list[keys[first]]
    end
    local middle = math.floor((first + last) / 2)
    local is_low = native.less(index, (keys[middle] + keys[middle + 1]) / 2)
    return core.merge(is_low, among(first, middle), among(middle + 1, last))
  end
  return among(1, #keys)
end

---@param source any
---@param key any
---@return any
function runtime.get(source, key)
  key = core.plainest(key)
  if is_choice(source) or is_choice(key) then
    return (core.distribute(runtime.get, narrow, source, key))
  elseif core.is_formula(key) then
    return look_up(source, key)
  end
  return source[key]
end

---One table with the entries of every case.
---@param choice Choice
---@return table
local function overlay(choice)
  local merged = {}
  local conditions, tables = core.cases(choice)
  for place = 1, #conditions do
    for key in next, tables[place] do
      merged[key] = core.split(choice, function(case)
        return rawget(case, key)
      end)
    end
  end
  return merged
end

---Takes a particle out of a turn of `pairs` where the entry is nil for it, and out of any other loop for good.
---@param loop Loop
---@param step function
---@param state any
---@return function
local function masked(loop, step, state)
  local tested = (step == next or step == next_item) and 2 or 1
  return function(_, last)
    while true do
      local found = table.pack(step(state, last))
      local absent = is_choice(found[tested]) and core.where_nil(found[tested]) or NONE
      local exit = step == next and "skipped" or "left"
      loop[exit] = core.either(loop[exit], absent)
      core.set_mask(core.both(core.mask, core.others(absent)))
      if core.mask ~= NONE then
        return table.unpack(found, 1, found.n)
      elseif not runtime.next_turn(loop) then
        return nil
      end
      last = found[1]
    end
  end
end

---What a generic `for` loops over.
---@param loop Loop
---@param step any
---@param state any
---@param first any
---@return any step
---@return any state
---@return any first
function runtime.each(loop, step, state, first)
  step = narrow(step)
  if core.metamethod(step, "__iter") then
    step, state, first = core.metamethod(step, "__iter")(step)
  elseif is_choice(step) or (typeof(step) == "table" and not core.metamethod(step, "__call")) then
    step, state, first = next, step, nil
  end
  step = (step == core.next or step == next_pair) and next or step
  if not core.is_tracing or typeof(step) ~= "function" then
    return step, state, first
  end
  state = narrow(state)
  if is_choice(state) and (step == next or step == next_item) then
    state = overlay(state)
  end
  return masked(loop, step, state), nil, first
end
