-- A ready-made particle function, for fountains, sparks and puffs: dots that are thrown, fall and fade.
--
--   fountain:emitter("drops", { rate = 600, life = 1.4 }, spray { speed = 7, spread = 0.15, color = "#a8dcff" })

local born = require "lib/std/born"
local ease = require "lib/std/ease"
local floor = require "lib/std/floor"
local force = require "lib/std/force"
local options = require "lib/std/options"

local SLOWEST = 0.75 -- the speed of the slowest particles, as a fraction of `speed`
local LOOK = "size texture frame uv color alpha glow blend rotation facing up pivot space depth_test lit fog soft"
local IS_LOOK = options.set(LOOK)

---It may also have the `quad`'s other fields, except `pos` and `segments`.
---@class spray.Options: force.Air
---@field speed? number metres a second, of the fastest particles (default 5)
---@field spread? number the greatest angle from the instance's `up`, in radians (default 0.3)
---@field size? number|mizzle.Vec metres (default 0.1)
---@field alpha? number the alpha before it fades (default 1)
---@field texture? mizzle.Texture defaults to `dot.png`
---@field [string] any

local check = options.checker("spray", "", "speed spread gravity drag " .. LOOK)

---@param given spray.Options
---@return mizzle.ParticleFunction
local function spray(given)
  check(given)
  local air = { gravity = given.gravity, drag = given.drag }
  return function(p, fx)
    local velocity = born.cone(given.spread or 0.3, p.up) * ((given.speed or 5) * random(SLOWEST, 1))
    local fields = { texture = texture "dot.png" }
    for name, value in pairs(given) do
      if IS_LOOK[name] then
        fields[name] = value
      end
    end
    fields.pos = p.origin + force.throw(velocity, p.age, air) * fx.scale
    fields.size = (given.size or 0.1) * fx.scale
    fields.alpha = (given.alpha or 1) * ease.fade(p.t, 0, 0.3) * floor.within(p.origin, fields.pos)
    quad(fields)
  end
end

return spray
