-- Helpers for effects in the sky. A camera that looks down sees no sky, so these effects also draw near the ground.

local shelter = require "lib/std/shelter"

local sky = {}

---Metres that the view spans from top to bottom, for each metre of depth.
---@param fx mizzle.Fx
---@return number
local function spread(fx)
  local camera = fx.camera
  return (camera.pixel(camera.focus + camera.forward) - camera.pixel(camera.focus)) * fx.screen.y
end

---1 for a view with almost no sky; 0 for one with plenty, or from a room, where nothing should come near.
---@param fx mizzle.Fx
---@return number
function sky.hidden(fx)
  local top_edge = fx.camera.forward + fx.camera.up * (spread(fx) / 2)
  return smoothstep(0.25, 0.05, top_edge.y) * (1 - shelter.camera(fx))
end

---1 for a long lens or an orthographic view, which watches from far off; 0 for a wide one.
---@param fx mizzle.Fx
---@return number
function sky.remoteness(fx)
  return smoothstep(0.6, 0.35, spread(fx))
end

---The level direction that is `bearing` radians round from +Z towards +X.
---@param bearing number
---@return mizzle.Vec
function sky.heading(bearing)
  return vec3(math.sin(bearing), 0, math.cos(bearing))
end

---The inverse of `heading`.
---@param direction mizzle.Vec
---@return number radians
function sky.bearing(direction)
  return math.atan2(direction.x, direction.z)
end

return sky
