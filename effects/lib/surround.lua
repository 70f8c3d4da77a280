-- Keeps weather about the camera wherever it goes, while each particle stays put in the world.
-- Particles are folded into nested boxes: small dense ones for what passes the lens, and a
-- large sparse one for the distance. A far, narrow camera has them all spread about its focus.

local surround = {}

---@class surround.Box
---@field name string
---@field width number metres
---@field height number metres
---@field share number its part of all the particles
---@field distant boolean whether it keeps its width for a far, narrow camera

---@type surround.Box[] far to near, the order to draw them in
surround.BOXES = {
  { name = "far", width = 64, height = 15, share = 0.45, distant = true },
  { name = "middle", width = 28, height = 11, share = 0.37, distant = false },
  { name = "near", width = 11, height = 7, share = 0.18, distant = false },
}

local LEAD = 0.33 -- how far ahead of the camera a box's centre is, in widths
local SPREAD = 96 -- metres: how wide the small boxes become for a far, narrow camera

---1 for a long lens or an orthographic view, which watches from outside the weather; 0 for a wide one.
---@param fx mizzle.Fx
---@return number
function surround.remoteness(fx)
  local camera = fx.camera
  local spread = (camera.pixel(camera.focus + camera.forward) - camera.pixel(camera.focus)) * fx.screen.y
  return smoothstep(0.6, 0.35, spread)
end

---Gives a particle its own spot in a box, moved by `offset`. The height is the caller's to choose.
---@param fx mizzle.Fx
---@param box surround.Box
---@param offset mizzle.Vec how far it has travelled
---@return mizzle.Vec pos at the height of the box's centre
---@return number alpha 0 at the box's sides, where it would be seen to jump
function surround.place(fx, box, offset)
  local camera, remote = fx.camera, surround.remoteness(fx)
  local close = camera.pos + camera.forward * (box.width * LEAD)
  -- Seen from above, what is high in the air is nearer the camera than the ground behind it.
  local focus = camera.focus - camera.forward * vec3(1, 0, 1) * (box.height / 2)
  local centre, width, alpha = mix(close, focus, remote), box.width, 1
  if not box.distant then
    -- A change of width moves every particle, so it happens while they are faded out.
    local spread = above(remote, 0.5)
    centre, width, alpha = when(spread, focus, close), when(spread, SPREAD, width), math.abs(2 * remote - 1)
  end
  local spot = vec3(random(0, 1, "surround x"), 0, random(0, 1, "surround z")) * width
  local folded = wrap(spot + offset, centre, vec3(width, 0, width))
  local pos = vec3(folded.x, centre.y, folded.z)
  return pos, alpha * smoothstep(0.47, 0.36, length(pos - centre) / width)
end

---1 if the whole of a streak is under the open sky, and otherwise 0.
---@param head mizzle.Vec
---@param tail mizzle.Vec
---@return number alpha
function surround.in_the_open(head, tail)
  -- It can cut the corner of a roof with both its ends outside.
  local corners = math.max(cover(vec3(head.x, 0, tail.z)), cover(vec3(tail.x, 0, head.z)))
  return above(math.min(head.y, tail.y), math.max(cover(head), cover(tail), corners))
end

---Fades out what comes within `distance` metres of the camera, before it can blot out the view.
---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@param distance number
---@return number alpha
function surround.clear_lens(fx, pos, distance)
  return smoothstep(distance * 0.35, distance, length(pos - fx.camera.pos))
end

---Enlarges `size` where it would cover less than `share` of the view's height.
---@param fx mizzle.Fx
---@param pos mizzle.Vec
---@param size number metres
---@param share number
---@return number metres
function surround.legible(fx, pos, size, share)
  return math.max(size, fx.camera.pixel(pos) * fx.screen.y * share)
end

return surround
