-- Assignments under a mask, and the check that a traced function leaves nothing behind for the next particle.

local runtime, core, native = ...

local NONE, ALL = 0, 1
local VARIABLES = {} -- stands for the table that outer variables would be in

-- The tables that hold a choice, so that an entry may be nil for only some particles.
core.has_gaps = setmetatable({}, { __mode = "k" })
-- The mask under which each table of this trace was made.
core.made_under = {}

-- By table and key: the last value stored outside the function, with its file and line. One for each pass.
local written, written_before = {}, nil

---@param target table
---@param key any
---@param value any
local function note_write(target, key, value)
  written[target] = written[target] or {}
  written[target][key] = { value, native.here() }
end

function runtime.start_passes()
  written, written_before = {}, nil
end

---@param value any
---@return boolean
local function is_plain(value)
  local name = typeof(value)
  return name == "number" or name == "string" or name == "boolean" or name == "vector" or name == "nil"
end

---One trace stands for every particle, so a second must end as the first did.
---@return boolean is_needed whether to trace again
function runtime.end_pass()
  if not written_before then
    written, written_before = {}, written
    return next(written_before) ~= nil
  end
  for target, entries in pairs(written) do
    local before = written_before[target]
    for key, entry in pairs(before and entries or {}) do
      local value = entry[1]
      if not before[key] or (is_plain(value) and value == value and before[key][1] ~= value) then
        native.refuse(
          "this changes a value that the next particle would see, but a traced function runs only once for them all",
          "declare it with `local` inside the function; `p.index` counts particles, and `p.state` remembers",
          entry[2],
          entry[3]
        )
      end
    end
  end
  return false
end

---@param old any
---@param new any
---@return any
function runtime.set(old, new)
  return core.merge(core.mask, new, old)
end

---The same for a global or an upvalue.
---@param old any
---@param new any
---@param name string
---@return any
function runtime.set_outer(old, new, name)
  local merged = core.merge(core.mask, new, old)
  if core.is_tracing then
    note_write(VARIABLES, name, merged)
  end
  return merged
end

---@param key any
---@return any
function runtime.key(key)
  key = core.plainest(key)
  if core.is_formula(key) or core.is_choice(key) then
    core.refuse(
      "a formula cannot be the key that is stored in a table: its value is not known yet",
      "loop over the keys, and store inside `if key == … then`"
    )
  end
  return key
end

---@param target table
---@param value any one of its entries
function core.note_gap(target, value)
  if core.is_choice(value) then
    core.has_gaps[target] = true
  end
end

---@param made table
---@return table
function runtime.table(made)
  if core.is_tracing then
    core.made_under[made] = core.mask
    for _, value in next, made do
      core.note_gap(made, value)
    end
  end
  return made
end

---Whether the mask has every particle that can see a table.
---@param target table
---@return boolean
function core.is_own(target)
  return core.both(core.made_under[target] or ALL, core.others(core.mask)) == NONE
end

---@param target table
---@param key any
---@param value any
---@param read fun(target: table, key: any): any gives the old value
function core.store(target, key, value, read)
  if not core.is_own(target) then
    value = core.merge(core.mask, value, read(target, key))
  end
  core.note_gap(target, value)
  rawset(target, key, value)
  if core.is_tracing and not core.made_under[target] then
    note_write(target, key, value)
  end
end

---@param target any
---@param key any
---@param value any
function runtime.put(target, key, value)
  if core.is_choice(target) or core.is_choice(key) then
    return core.distribute(function(one_target, one_key)
      runtime.put(one_target, one_key, value)
    end, core.narrow, target, key)
  end
  key = runtime.key(key)
  if typeof(target) ~= "table" then
    target[key] = value
    return
  end
  local handler = rawequal(rawget(target, key), nil) and core.metamethod(target, "__newindex")
  if not handler then
    core.store(target, key, value, runtime.get)
  elseif typeof(handler) == "function" then
    handler(target, key, value)
  else
    runtime.put(handler, key, value)
  end
end
