-- Keeps weather about the camera wherever it goes, while each particle stays put in the world.
-- Particles are folded into nested boxes: small dense ones for what passes the lens, and a
-- large sparse one for the distance, which is all that a far, narrow camera sees.

local surround = {}

---@class surround.Box
---@field name string
---@field width number metres
---@field height number metres
---@field share number its part of all the particles
---@field distant boolean whether a far, narrow camera sees it

---@type surround.Box[] far to near, the order to draw them in
surround.BOXES = {
  { name = "far", width = 64, height = 15, share = 0.45, distant = true },
  { name = "middle", width = 28, height = 11, share = 0.37, distant = false },
  { name = "near", width = 11, height = 7, share = 0.18, distant = false },
}

local LEAD = 0.33 -- how far ahead of the camera a box's centre is, in widths

---1 for a long lens or an orthographic view, which watches from outside the weather; 0 for a wide one.
---@param fx table
---@return number
function surround.remoteness(fx)
  local camera = fx.camera
  local spread = (camera.pixel(camera.focus + camera.forward) - camera.pixel(camera.focus)) * fx.screen.y
  return smoothstep(0.6, 0.35, spread)
end

---Gives a particle its own spot in a box, moved by `offset`. The height is the caller's to choose.
---@param fx table
---@param box surround.Box
---@param offset any how far it has travelled
---@return any pos at the height of the box's centre
---@return number alpha 0 at the box's sides, where it would be seen to jump
function surround.place(fx, box, offset)
  local camera, remote = fx.camera, surround.remoteness(fx)
  local centre = camera.pos + camera.forward * (box.width * LEAD)
  local alpha = 1 - remote
  if box.distant then
    -- Seen from above, what is high in the air is nearer the camera than the ground behind it.
    local focus = camera.focus - camera.forward * vec3(1, 0, 1) * (box.height / 2)
    centre, alpha = mix(centre, focus, remote), 1
  end
  local spot = vec3(random(0, box.width, "surround x"), 0, random(0, box.width, "surround z"))
  local folded = wrap(spot + offset, centre, vec3(box.width, 0, box.width))
  local pos = vec3(folded.x, centre.y, folded.z)
  return pos, alpha * smoothstep(0.5, 0.36, length(pos - centre) / box.width)
end

---Fades out what comes within `distance` metres of the camera, before it can blot out the view.
---@param fx table
---@param pos any
---@param distance number
---@return number alpha
function surround.clear_lens(fx, pos, distance)
  return smoothstep(distance * 0.35, distance, length(pos - fx.camera.pos))
end

---Enlarges `size` where it would cover less than `share` of the view's height.
---@param fx table
---@param pos any
---@param size number metres
---@param share number
---@return number metres
function surround.legible(fx, pos, size, share)
  return math.max(size, fx.camera.pixel(pos) * fx.screen.y * share)
end

return surround
