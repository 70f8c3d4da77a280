-- Divides time into rounds. If an effect resets its state at the start of each round, a player who joins after a week
-- needs to run only the last round, and still sees what the others see.

local rounds = {}

rounds.LENGTH = 30 -- seconds

---Whether this tick starts a new round. It is false for the first round.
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

---The random time that remains of a wait whose mean length is 1, for a round that starts partway through the wait.
---@return number
function rounds.rest_of_wait()
  return 2 - 2 * math.sqrt(random())
end

return rounds
