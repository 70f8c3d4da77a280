-- Weather for a top-down 2D game, drawn in screen space yet fixed to the scrolling map, on a screen of any size.
--
--   local overhead = require "lib/std/overhead"
--   local seeds = effect { about = "Seeds on the wind", params = { pixels_per_metre = overhead.SCALE } }
--   seeds:emitter("seeds", { rate = overhead.count(200) / 4, life = 4, prewarm = true }, function(p, fx)
--     overhead.place(fx, overhead.project(fx, p.drift), 1, function(pos, alpha, scale)
--       quad { space = "screen", pos = pos, size = 3 * scale, alpha = alpha * math.sin(math.pi * p.t) }
--     end)
--   end)
--   return seeds
--
-- A rate cannot depend on the screen, so particles are spread over a fixed field, of which each screen shows its own
-- part. For a screen larger than the field, it doubles, and so does everything in it.

local options = require "lib/std/options"

local overhead = {}

local LARGEST = vec2(3840, 2160) -- pixels: the largest screen that the field covers at its own size
local MARGIN = 128 -- pixels beyond each edge of the screen, for whatever reaches in from there
local FIELD = LARGEST + 2 * MARGIN
local COPIES = 2 -- the places where each particle is drawn, which is cheaper than moving twice as many
local SAMPLE = 1000 * 1000 -- square pixels
local CROSSING = 0.08 -- the fraction of a doubling in which all move to the larger field, before the margin runs out
local FADE = 0.01 -- the fraction of a doubling over which each particle fades out to move
local MIST_LIFE = 7 -- seconds
local MIST_SIZE = vec2(420, 260) -- pixels

---The param `pixels_per_metre`, which `overhead.project` reads.
overhead.SCALE = { default = 32, min = 1, max = 256, about = "The map's scale, which sets how hard the wind pushes" }

---@param density number things in a square of 1000 by 1000 pixels
---@return number count how many particles that takes
function overhead.count(density)
  return density * FIELD.x * FIELD.y / SAMPLE / COPIES
end

---Turns a wind or a drift into pixels: +X is to the right, and +Z is down the screen.
---@param fx mizzle.Fx
---@param metres mizzle.Vec
---@return mizzle.Vec
function overhead.project(fx, metres)
  return vec2(metres.x, metres.z) * fx.params.pixels_per_metre
end

-- Like `overhead.place`, but ignores roofs.
local function spread(fx, travel, zoom, draw)
  local half, excess = fx.screen / 2, fx.screen / LARGEST
  local steps = math.log(math.max(excess.x, excess.y, 1)) / math.log(2)
  local past = fract(steps) - random(FADE, CROSSING - FADE, "overhead crossing")
  local scale = 2 ^ math.floor(steps) * (past > 0 and 2 or 1)
  local field, settled = FIELD * scale, math.min(math.abs(past) / FADE, 1)
  local reach = math.min(half + MARGIN * scale, field / 2)
  local moved = (travel * scale - (fx.camera.scroll + half) % (FIELD * 2 ^ math.floor(steps + 1))) / field
  for copy = 1, COPIES do
    local spot = vec2(random(0, 1, "overhead x" .. copy), random(0, 1, "overhead y" .. copy))
    local aside = (fract(spot + moved) - 0.5) * field
    local room = (reach - math.abs(aside)) / scale
    draw(half + aside * zoom, settled * smoothstep(0, MARGIN * 0.75, math.min(room.x, room.y)), scale)
  end
end

-- Whether a map view shows a roof at `pos`, and whether water. A view with no camera looks level, and shows neither.
local function survey(fx, pos)
  local camera = fx.camera
  local aside = (pos - fx.screen / 2) * camera.pixel(camera.focus)
  local is_map = camera.forward.y < 0 and camera.pixel(camera.focus) < camera.pixel(camera.pos) * 1.000001
  local spot = camera.focus + vec3(aside.x, 0, aside.y)
  local land, water = ground(spot), water_level(spot)
  return is_map and cover(spot) > math.max(land, water), is_map and water > land
end

---Gives a particle its own spots on the map, moved by `travel`, and calls `draw` for each with its place on the screen.
---`alpha` is 0 wherever it would be seen to jump, and over a map's houses. `scale` multiplies its sizes.
---@param fx mizzle.Fx
---@param travel mizzle.Vec pixels
---@param zoom number 1 on the ground; what is nearer the eye is magnified, and so scrolls faster
---@param draw fun(pos: mizzle.Vec, alpha: number, scale: number, is_on_water: boolean)
function overhead.place(fx, travel, zoom, draw)
  spread(fx, travel, zoom, function(pos, alpha, scale)
    local is_roofed, is_on_water = survey(fx, pos)
    draw(pos, is_roofed and 0 or alpha, scale, is_on_water)
  end)
end

---@class overhead.Mist
---@field density number sheets in a square of 1000 by 1000 pixels
---@field alpha number of each sheet
---@field travel mizzle.Vec pixels a second, in a calm

local check_mist = options.checker("overhead.mist", "density alpha travel", "")

---Adds the emitter `mist`: faint sheets, in the param `tint`, that show the gusts as they cross the map.
---@param effect mizzle.Effect
---@param mist overhead.Mist
function overhead.mist(effect, mist)
  check_mist(mist)
  local spawning = { rate = overhead.count(mist.density) / MIST_LIFE, life = MIST_LIFE, prewarm = true }
  effect:emitter("mist", spawning, function(p, fx)
    local travel = (overhead.project(fx, p.drift) + mist.travel * p.age) * random(0.6, 1.1)
    spread(fx, travel, 1.2, function(pos, alpha, scale)
      quad {
        space = "screen",
        lit = true,
        pos = pos,
        size = MIST_SIZE * (random(0.7, 1.3) * scale),
        rotation = random(-0.3, 0.3),
        texture = texture("wisps.png", { columns = 2, rows = 2 }),
        frame = random(0, 4),
        color = fx.params.tint,
        -- Heavy weather has more sheets, which must not hide the map.
        alpha = alpha * mist.alpha * math.sin(math.pi * p.t) / math.sqrt(math.max(fx.intensity, 1)),
      }
    end)
  end)
end

return overhead
