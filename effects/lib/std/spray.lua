-- A ready-made particle function, for fountains, sparks and puffs: dots that are thrown, fall and fade.
--
--   fountain:emitter("drops", { rate = 600, life = 1.4 }, spray { speed = 7, spread = 0.15, color = "#a8dcff" })

local born = require "lib/std/born"
local ease = require "lib/std/ease"
local force = require "lib/std/force"

local SLOWEST = 0.75 -- the part of `speed` that the slowest have
local OWN = { speed = true, spread = true, gravity = true, drag = true }

---Any other field goes to the `quad`.
---@class spray.Options: force.Air
---@field speed? number metres a second, of the fastest: 5
---@field spread? number the most radians from the instance's `up`: 0.3
---@field size? number|mizzle.Vec metres: 0.1
---@field alpha? number before it fades: 1
---@field texture? mizzle.Texture `dot.png`
---@field [string] any

---@param options spray.Options
---@return mizzle.ParticleFunction
local function spray(options)
  return function(p, fx)
    local velocity = born.cone(options.spread or 0.3, p.up) * ((options.speed or 5) * random(SLOWEST, 1))
    local fields = { texture = texture "dot.png" }
    for name, value in pairs(options) do
      if not OWN[name] then
        fields[name] = value
      end
    end
    fields.pos = p.origin + force.throw(velocity, p.age, options) * fx.scale
    fields.size = (options.size or 0.1) * fx.scale
    fields.alpha = (options.alpha or 1) * ease.fade(p.t, 0, 0.3)
    quad(fields)
  end
end

return spray
