-- Cuts time into rounds. An effect that starts each one afresh owes nothing to those before, so a player who joins
-- after a week runs only the last round, and still sees what the others see.

local rounds = {}

rounds.LENGTH = 30 -- seconds

---Whether this tick is the first of a later round.
---@param fx mizzle.Fx
---@param dt number
---@return boolean
function rounds.begins(fx, dt)
  return fx.ticks > 0 and fx.ticks % math.round(rounds.LENGTH / dt) == 0
end

---@param fx mizzle.Fx
---@param dt number
---@return number seconds until the next round
function rounds.left(fx, dt)
  return rounds.LENGTH - fx.ticks % math.round(rounds.LENGTH / dt) * dt
end

---What is left of a wait that is 1 on average, for one who arrives in the middle of it.
---@return number
function rounds.rest_of_wait()
  return 2 - 2 * math.sqrt(random())
end

return rounds
