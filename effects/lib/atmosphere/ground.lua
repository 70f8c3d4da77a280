-- What the weather leaves on the scenery: damp, puddles and snow.

local air = require "lib/atmosphere/air"
local coats = require "lib/std/coats"
local options = require "lib/std/options"
local shelter = require "lib/std/shelter"
local snow = require "lib/atmosphere/snow"
local water = require "lib/atmosphere/water"

local land = {}

local check_coats = options.checker("land.painter", "", "water snow")

local NOISE = texture "noise.png"
local TAU = 2 * math.pi
local MAP = 304 -- metres before the whole pattern repeats
local BROAD, FINE = 23, 71 -- tiles across it: whole numbers, so that an origin shift changes nothing
local START = vec2(0.56, 0.96) -- of the broad tile, at the world's origin

---@class ground.Spot
---@field at mizzle.Vec where it is on the map, in maps
---@field broad_at mizzle.Vec the same, in broad tiles
---@field broad mizzle.Vec three noises, which blur to 0.5 in the distance
---@field fine mizzle.Vec three more
---@field exposure shelter.Exposure
---@field remote number 1 where the view is so wide that puddles and drifts would be specks
---@field is_flat boolean whether the view has no perspective, so that sprites cannot be told from the ground

---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return ground.Spot
local function survey(px, fx)
  local pos = px.scene.pos
  local fixed = pos * (1 / MAP) - fract(fx.shift / MAP)
  local spot = { at = vec2(fixed.x, fixed.z) }
  -- Warped, so that from far above the tiles do not line up in rows.
  spot.broad_at = spot.at * BROAD + math.sin(vec2(fixed.z, fixed.x) * vec2(5 * TAU, -3 * TAU)) * 0.2 + START
  spot.broad = sample(NOISE, spot.broad_at)
  spot.fine = sample(NOISE, spot.at * FINE)

  local ragged = vec3(spot.fine.x + spot.fine.z - 1, 0, spot.fine.y - spot.fine.z) * 0.45
  spot.exposure = shelter.exposure(px, fx, ragged)

  local camera = fx.camera
  local widening = camera.pixel(camera.pos + camera.forward * 100) - camera.pixel(camera.pos)
  spot.is_flat = widening < 1e-6
  spot.remote = smoothstep(60, 200, px.scene.distance * (widening * fx.screen.y / 100))
  return spot
end

---Makes the texture function that covers the scenery. Features that `has` turns off cost nothing.
---@param has { water: boolean, snow: boolean }
---@return mizzle.TextureFunction
function land.painter(has)
  check_coats(has)
  return function(px, fx)
    local now, paint = air.of(fx, fx.params), coats.new()
    local spot = survey(px, fx)
    if has.water then
      water.soak(paint, px, fx, now, spot)
    end
    if has.snow then
      snow.bury(paint, px, fx, now, spot)
    end
    local color, alpha = paint:result()
    return color, px.scene.sky and 0 or alpha * in_zone(px.scene.pos)
  end
end

return land
