-- Blends translucent layers ("coats") in one texture function, so that one primitive does the work of several.
--
--   local paint = coats.new()
--   paint:add("#000000", damp)
--   paint:add("#ffffff", frost)
--   return paint:result()

local coats = {}

local TRACE = 1 / 4096 -- an alpha too small to see

---@class coats.Stack
---@field private light mizzle.Vec what the coats add. Squaring a colour is near enough to making it linear
---@field private clear number how much of what is behind still shows
---@field private is_bare boolean
local Stack = {}
Stack.__index = Stack

---A stack with no coats, which is transparent.
---@return coats.Stack
function coats.new()
  return setmetatable({ light = vec3(0, 0, 0), clear = 1, is_bare = true }, Stack)
end

---Lays a coat over the others.
---@param color mizzle.Color
---@param alpha number 0..1
function Stack:add(color, alpha)
  if self.is_bare then
    -- When computed on a grid, a transparent vertex's colour bleeds into its cells, so it must not be black.
    self.is_bare, alpha = false, math.max(alpha, TRACE)
  end
  local rest = 1 - alpha
  self.light = self.light * rest + color * color * alpha
  self.clear = self.clear * rest
end

---The single colour and alpha that look like all the coats together.
---@return mizzle.Vec color
---@return number alpha
function Stack:result()
  local alpha = 1 - self.clear
  return math.sqrt(self.light * (1 / math.max(alpha, TRACE))), alpha
end

return coats
