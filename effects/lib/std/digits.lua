-- Draws a whole number, which may be a formula, as a row of quads:
--
--   digits.draw { value = p.amount, pos = p.origin + vec3(0, 2 + p.t, 0), size = 0.4, color = "#ffd040" }

local options = require "lib/std/options"

local digits = {}

local SHEET = texture("digits.png", { columns = 4, rows = 3 })
local PLUS, MINUS = 10, 11 -- their frames
local ASPECT = 60 / 72 -- a frame's width, for its height
local ADVANCE = 0.73 -- frames' widths from one digit to the next, so that their outlines merge
local PLACES, MOST_PLACES = 5, 7 -- a formula's 32 bits hold no more exactly
local LOOK = "pos color alpha glow blend facing rotation up space depth_test lit fog soft"
local IS_LOOK = options.set(LOOK)

---@class digits.Number
---@field value number rounded to a whole number
---@field pos mizzle.Vec
---@field size? number the height of a digit's frame (default 1)
---@field places? integer the most digits, from 1 to 7 (default 5). A larger value shows as all nines
---@field plus? boolean whether a value above 0 has a plus sign (default false)
---@field align? number which part of the row is at `pos`, from 0 for its left end to 1 for its right (default 0.5)
---@field [string] any the fields of a quad that set its look

local check = options.checker("digits.draw", "value pos", "size places plus align " .. LOOK:sub(5), function(given)
  local places = given.places or PLACES
  for allowed = 1, MOST_PLACES do
    if rawequal(places, allowed) then
      return nil
    end
  end
  return ("needs `places` to be a plain whole number from 1 to %d"):format(MOST_PLACES)
end)

---In a particle function, this takes a draw call for each of its `places`, and one for the sign.
---@param given digits.Number
function digits.draw(given)
  check(given)
  local places, whole = given.places or PLACES, math.round(given.value)
  local amount, count = math.min(math.abs(whole), 10 ^ places - 1), 1
  for place = 1, places - 1 do
    count = count + above(amount, 10 ^ place - 0.5)
  end
  local is_signed = whole < 0 or (given.plus and whole > 0)
  local span = is_signed and count + 1 or count

  local function put(place, frame)
    -- Moving the pivot in place of `pos` keeps the row together under any facing or rotation.
    local offset = (span * (1 - (given.align or 0.5)) - place - 0.5) * ADVANCE
    local size = vec2(ASPECT, 1) * (given.size or 1)
    local fields = { size = size, pivot = vec2(0.5 - offset, 0.5), texture = SHEET, frame = frame, lit = false }
    for name, value in pairs(given) do
      if IS_LOOK[name] then
        fields[name] = value
      end
    end
    quad(fields)
  end
  for place = 0, places - 1 do
    if place < count then
      put(place, math.floor(amount / 10 ^ place) % 10)
    end
  end
  if is_signed then
    put(count, whole < 0 and MINUS or PLUS)
  end
end

return digits
