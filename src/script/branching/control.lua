-- Branches, loops and returns. `syntax/walk/blocks.rs` writes the calls.

---@class Branch
---@field rest Condition those that no arm has taken yet
---@field finished Condition those that reached the end of an arm

---@class Loop
---@field left Condition by `break`
---@field skipped Condition by `continue`

---@class Call
---@field mask Condition at its start
---@field conditions Condition[] one for each `return` that was reached
---@field results table[]

local runtime, core = ...

local NONE = 0

local both, either, others, set_mask, truth = core.both, core.either, core.others, core.set_mask, core.truth

---@return boolean
function runtime.is_done()
  return core.mask == NONE
end

---@return Branch
function runtime.branch()
  return { rest = NONE, finished = NONE }
end

---@param branch Branch
---@param test any
---@return boolean is_taken by any particle
function runtime.when(branch, test)
  local holds = truth(test)
  branch.rest = both(core.mask, others(holds))
  set_mask(both(core.mask, holds))
  return core.mask ~= NONE
end

---@param branch Branch
---@return boolean is_taken
function runtime.otherwise(branch)
  branch.finished = either(branch.finished, core.mask)
  set_mask(branch.rest)
  branch.rest = NONE
  return core.mask ~= NONE
end

---@param branch Branch
function runtime.join(branch)
  set_mask(either(either(branch.finished, core.mask), branch.rest))
end

---@return Loop
function runtime.loop()
  return { left = NONE, skipped = NONE }
end

---@param loop Loop
function runtime.leave_loop(loop)
  loop.left = either(loop.left, core.mask)
  set_mask(NONE)
end

---@param loop Loop
function runtime.skip_turn(loop)
  loop.skipped = either(loop.skipped, core.mask)
  set_mask(NONE)
end

---@param loop Loop
---@return boolean goes_on
function runtime.next_turn(loop)
  set_mask(either(core.mask, loop.skipped))
  loop.skipped = NONE
  return core.mask ~= NONE
end

---@param loop Loop
function runtime.end_loop(loop)
  set_mask(either(either(core.mask, loop.skipped), loop.left))
end

---The truth of a value that must be the same for the whole mask.
---@param test any
---@param message string
---@param hint string
---@return boolean
function core.plain_truth(test, message, hint)
  local holds = both(core.mask, truth(test))
  if holds ~= NONE and holds ~= core.mask then
    core.refuse(message, hint)
  end
  return holds ~= NONE
end

---The test of a `while` or an `until`.
---@param test any
---@return boolean
function runtime.holds(test)
  return core.plain_truth(
    test,
    "a loop's test cannot be a formula: every particle must take the same number of turns",
    "loop a fixed number of times, and leave early with `if … then break end`"
  )
end

---@param bound any
---@return any
function runtime.bound(bound)
  bound = core.plainest(bound)
  if core.is_formula(bound) or core.is_choice(bound) then
    core.refuse(
      "a loop's bound cannot be a formula: every particle must take the same number of turns",
      "loop to the largest count, and start the body with `if i > count then break end`"
    )
  end
  return bound
end

---@return Call
function runtime.enter()
  return { mask = core.mask, conditions = {}, results = {} }
end

---@param call Call
function runtime.result(call, ...)
  local place = #call.results + 1
  call.conditions[place], call.results[place] = core.mask, table.pack(...)
  set_mask(NONE)
end

---@param call Call
---@return any ...
function runtime.leave(call)
  if core.mask ~= NONE then
    runtime.result(call)
  end
  set_mask(call.mask)
  return core.merge_results(call.conditions, call.results)
end

---An `if` expression.
---@param test any
---@param yes function
---@param no function
---@return any
function runtime.choose(test, yes, no, ...)
  local mask, holds = core.mask, truth(test)
  local taken = both(mask, holds)
  if taken == mask then
    return yes(...)
  elseif taken == NONE then
    return no(...)
  end
  set_mask(taken)
  local first = yes(...)
  set_mask(both(mask, others(holds)))
  local second = no(...)
  set_mask(mask)
  return core.merge(holds, first, second)
end

---`and`.
---@param left any
---@param right function
---@return any
function runtime.both(left, right, ...)
  return runtime.choose(left, right, function()
    return left
  end, ...)
end

---`or`.
---@param left any
---@param right function
---@return any
function runtime.either(left, right, ...)
  return runtime.choose(left, function()
    return left
  end, right, ...)
end
