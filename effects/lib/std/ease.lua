-- Easing curves from 0 to 1. Each clamps `t`, so `ease.out(p.age / 0.3)` takes 0.3 seconds and then stays at 1.

local ease = {}

local BOUNCES = 3 -- after the first fall

---Starts slowly.
---@param t number
---@param power? number defaults to 2; more is sharper
---@return number
function ease.into(t, power)
  return clamp(t, 0, 1) ^ (power or 2)
end

---Ends slowly.
---@param t number
---@param power? number defaults to 2; more is sharper
---@return number
function ease.out(t, power)
  return 1 - ease.into(1 - t, power)
end

---Starts and ends slowly.
---@param t number
---@param power? number defaults to 2; more is sharper
---@return number
function ease.in_out(t, power)
  return (ease.into(2 * t, power) + ease.out(2 * t - 1, power)) / 2
end

---Overshoots, and comes back.
---@param t number
---@param pull? number defaults to 1.7, which overshoots by a tenth
---@return number
function ease.back(t, pull)
  local left = 1 - clamp(t, 0, 1)
  return 1 - left * left * (left - (pull or 1.7) * (1 - left))
end

---Overshoots, and quivers to a halt.
---@param t number
---@param swings? number defaults to 3
---@return number
function ease.elastic(t, swings)
  local done = clamp(t, 0, 1)
  return 1 - (1 - done) ^ 5 * math.cos(done * math.tau * (swings or 3))
end

---Falls to 1, and bounces on it.
---@param t number
---@return number
function ease.bounce(t)
  -- The first fall takes one unit of time, and each hop half as long as the one before.
  local time, reach, height = clamp(t, 0, 1) * (3 - 2 / 2 ^ BOUNCES), 1, 0
  for _ = 0, BOUNCES do
    height = math.max(height, reach * reach - time * time)
    time = time - 1.5 * reach
    reach = reach / 2
  end
  return 1 - height
end

---An envelope: from 0 up to 1, and back to 0 at the end.
---@param t number
---@param rise? number the fraction spent fading in (default 0.1)
---@param fall? number the fraction spent fading out (default 0.3)
---@return number
function ease.fade(t, rise, fall)
  return smoothstep(-1e-6, rise or 0.1, t) * smoothstep(-1e-6, fall or 0.3, 1 - t)
end

return ease
