-- The operators that Lua cannot leave to a metamethod, and the metamethods of a choice.

local runtime, core, native = ...

local Choice, boolean, distribute, narrow = core.Choice, core.boolean, core.distribute, core.narrow
local is_choice, is_formula, others, truth = core.is_choice, core.is_formula, core.others, core.truth

---@param value any
---@param name string
---@return any
function core.metamethod(value, name)
  local metatable = typeof(value) == "table" and getmetatable(value)
  return typeof(metatable) == "table" and rawget(metatable, name) or nil
end

---Lua would turn its result into a plain boolean.
---@param a any
---@param b any
---@param name string
---@return function?
local function shared_metamethod(a, b, name)
  local own = core.metamethod(a, name)
  return own == core.metamethod(b, name) and own or nil
end

---@param value any
---@return boolean|Choice
function runtime.negate(value)
  return boolean(others(truth(value)))
end

---A result of `above` or `below` that is tested while the file loads, and so is a plain number.
---@param value any
---@return any
function runtime.flag(value)
  return not rawequal(value, 0) and value
end

---@param a any
---@param b any
---@return boolean|Choice
function runtime.less(a, b)
  if typeof(a) == "number" and typeof(b) == "number" then
    return a < b
  elseif is_choice(a) or is_choice(b) then
    return distribute(runtime.less, narrow, a, b)
  elseif is_formula(a) or is_formula(b) then
    return boolean(native.less(a, b))
  end
  local compare = shared_metamethod(a, b, "__lt")
  if compare then
    return boolean(truth(compare(a, b)))
  end
  return a < b
end

---@param a any
---@param b any
---@return boolean|Choice
function runtime.at_most(a, b)
  if typeof(a) == "number" and typeof(b) == "number" then
    return a <= b
  elseif is_choice(a) or is_choice(b) then
    return distribute(runtime.at_most, narrow, a, b)
  end
  local compare = shared_metamethod(a, b, "__le")
  if compare then
    return boolean(truth(compare(a, b)))
  end
  return runtime.negate(runtime.less(b, a))
end

---@param a any
---@param b any
---@return boolean|Choice
function runtime.greater(a, b)
  return runtime.less(b, a)
end

---@param a any
---@param b any
---@return boolean|Choice
function runtime.at_least(a, b)
  return runtime.at_most(b, a)
end

---@param a any
---@param b any
---@return boolean|Choice
function runtime.equal(a, b)
  if is_choice(a) or is_choice(b) then
    return distribute(runtime.equal, narrow, a, b)
  elseif is_formula(a) or is_formula(b) then
    return boolean(native.equal(a, b))
  end
  local compare = shared_metamethod(a, b, "__eq")
  if compare then
    return boolean(truth(compare(a, b)))
  end
  return a == b
end

---@param a any
---@param b any
---@return boolean|Choice
function runtime.unequal(a, b)
  return runtime.negate(runtime.equal(a, b))
end

---A value that is about to become text.
---@param value any
---@return any
function runtime.text(value)
  value = core.plainest(value)
  if is_formula(value) or is_choice(value) then
    core.refuse(
      "a formula cannot be part of a string: its value is not known yet",
      "choose between whole strings with an `if`, or pick an image by its `frame`"
    )
  end
  return value
end

---@param a any
---@param b any
---@return any
function runtime.concat(a, b)
  if is_choice(a) or is_choice(b) then
    return distribute(runtime.concat, narrow, a, b)
  end
  return runtime.text(a) .. runtime.text(b)
end

local ARITHMETIC = {
  __add = function(a, b) return a + b end,
  __sub = function(a, b) return a - b end,
  __mul = function(a, b) return a * b end,
  __div = function(a, b) return a / b end,
  __idiv = function(a, b) return math.floor(a / b) end,
  __mod = function(a, b) return a % b end,
  __pow = function(a, b) return a ^ b end,
}

for name, operator in pairs(ARITHMETIC) do
  Choice[name] = function(a, b)
    return (distribute(operator, core.collapse, a, b))
  end
end

function Choice.__unm(choice)
  return (distribute(function(value) return -value end, core.collapse, choice))
end

function Choice.__index(choice, key)
  return (core.split(choice, function(value) return value[key] end))
end

function Choice.__call(choice, ...)
  local args = table.pack(...)
  return core.split(choice, function(body) return body(table.unpack(args, 1, args.n)) end)
end

function Choice.__tostring(choice)
  return tostring(runtime.text(choice))
end
