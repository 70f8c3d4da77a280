-- Weather for a top-down 2D game, drawn in screen space yet fixed to the scrolling map.
-- A rate cannot depend on the screen, so particles are spread over a field larger than most screens, and each
-- screen shows its own part of it: all see the same density. A still larger screen stretches the field thinner.

local flat = {}

local FIELD = vec2(2816, 1696) -- pixels: 2560 by 1440, and the margins
local MARGIN = 128 -- pixels beyond each edge of the screen, for whatever reaches in from there
local SAMPLE = 1000 * 1000 -- square pixels

---The param `pixels_per_metre`, which `flat.project` reads.
flat.SCALE = { default = 32, min = 1, max = 256, about = "The map's scale, which sets how hard the wind pushes" }

---@param density number particles in a square of 1000 by 1000 pixels
---@return number count in the whole field
function flat.count(density)
  return density * FIELD.x * FIELD.y / SAMPLE
end

---Turns a wind or a drift into pixels: +X is to the right, and +Z is down the screen.
---@param fx mizzle.Fx
---@param metres mizzle.Vec
---@return mizzle.Vec
function flat.project(fx, metres)
  return vec2(metres.x, metres.z) * fx.params.pixels_per_metre
end

---Gives a particle its own spot on the map, moved by `offset`, and finds that on the screen.
---@param fx mizzle.Fx
---@param offset mizzle.Vec pixels
---@param zoom number 1 on the ground; what is nearer the eye is magnified, and so scrolls faster
---@return mizzle.Vec pos
---@return number alpha 0 well off the screen, where it would be seen to jump
function flat.place(fx, offset, zoom)
  local half = fx.screen / 2
  local reach = half + vec2(MARGIN, MARGIN)
  local field = math.max(FIELD, reach * 2)
  local spot = vec2(random(0, 1, "flat x"), random(0, 1, "flat y")) * field
  local aside = wrap(spot + offset - fx.camera.scroll - half, vec2(0, 0), field)
  local room = reach - math.abs(aside)
  return half + aside * zoom, smoothstep(0, MARGIN * 0.75, math.min(room.x, room.y))
end

---@class flat.Mist
---@field density number sheets in a square of 1000 by 1000 pixels
---@field alpha number of each sheet
---@field travel mizzle.Vec pixels a second, in a calm

local MIST_LIFE = 7 -- seconds
local MIST_SIZE = vec2(420, 260) -- pixels

---Adds the emitter `mist`: faint sheets, in the param `tint`, that show the gusts as they cross the map.
---@param effect mizzle.Effect
---@param mist flat.Mist
function flat.mist(effect, mist)
  local options = { rate = flat.count(mist.density) / MIST_LIFE, life = MIST_LIFE, prewarm = true }
  effect:emitter("mist", options, function(p, fx)
    local travel = (flat.project(fx, p.drift) + mist.travel * p.age) * random(0.6, 1.1)
    local pos, alpha = flat.place(fx, travel, 1.2)
    quad {
      space = "screen",
      lit = true,
      pos = pos,
      size = MIST_SIZE * random(0.7, 1.3),
      rotation = random(-0.3, 0.3),
      texture = texture("wisps.png", { columns = 2, rows = 2 }),
      frame = random(0, 4),
      color = fx.params.tint,
      -- Heavy weather has more sheets, which must not hide the map.
      alpha = alpha * mist.alpha * math.sin(math.pi * p.t) / math.sqrt(math.max(fx.intensity, 1)),
    }
  end)
end

return flat
