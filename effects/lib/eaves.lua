-- Rain that runs off roofs, in thin streams from their low edges.

local weather = require "lib/std/weather"

local eaves = {}

local UP, LEVEL = vec3(0, 1, 0), vec3(1, 0, 1)
local STREAMS, LIFE = 700, 4 -- how many look for an eave, most in vain; seconds
local BOX = { width = 24 } -- metres
local RUN = 3 -- metres: the furthest that water runs to an edge
local HALVINGS = 6 -- in the search for it
local PROBE = 0.25 -- metres over which a roof's slope is measured
local STEEPEST = 1.8 -- metres of fall in a metre
local LOWEST = 1.2 -- metres that water must drop to make a stream
local FLAT_SHARE = 0.3 -- of the streams that a flat roof has, since it spills on every side
local GRAVITY = 9.8 -- metres a second squared
local WIDTH = 0.008 -- metres
local GRIP = 0.012 -- metres that the wind bends a stream, for each metre of its fall and each metre a second

---Follows the water from `spot` down a roof.
---@param spot mizzle.Vec
---@return mizzle.Vec lip just past the edge
---@return mizzle.Vec way that it runs, level
---@return boolean spills false if there is no such edge
local function run_off(spot)
  local top = cover(spot)
  local slope = vec3(top - cover(spot + vec3(PROBE, 0, 0)), 0, top - cover(spot + vec3(0, 0, PROBE))) / PROBE
  local fall, heading = length(slope), random(0, math.tau)
  local is_flat = fall < 0.05
  local way = is_flat and vec3(math.cos(heading), 0, math.sin(heading)) or normalize(slope)
  local run, step = 0, RUN
  for _ = 1, HALVINGS do
    step = step / 2
    run = run + step * above(cover(spot + way * (run + step)), top - fall * (run + step) - LOWEST / 2)
  end
  local lip = spot * LEVEL + way * (run + step) + UP * (top - fall * run)
  local is_roof = fall < STEEPEST and top - ground(spot) > LOWEST
  return lip, way, is_roof and (not is_flat or random() < FLAT_SHARE)
end

---Adds the emitter `eaves`, in the param `tint`. The param `splashes` turns it off.
---@param effect mizzle.Effect
function eaves.drip(effect)
  effect:emitter("eaves", { rate = STREAMS / LIFE, life = LIFE, prewarm = true }, function(p, fx)
    if not fx.params.splashes then
      return
    end
    local room = weather.ground(fx, BOX)
    local spot, alpha = room.place(vec3(0, 0, 0))
    local lip, way, spills = run_off(spot)
    local drop = lip.y - cover(lip)
    -- The wall takes the part of the wind that would blow it back under the roof.
    local bend = (fx.wind * LEVEL - way * math.min(dot(fx.wind, way), 0)) * (GRIP * drop)
    -- A flat roof spills at a slant to its edge, so even that may not keep the stream outside.
    if math.max(cover(lip + bend), cover(lip + bend * 0.4), cover(lip + bend * 0.1)) > lip.y - LOWEST / 2 then
      bend = bend * 0
    end
    local beat = random(4, 9)
    local flight, phase = math.sqrt(2 * math.max(drop, 0) / GRAVITY) * beat, p.age * beat + random()
    -- A thread at the lip, which breaks into beads that stretch as they gather speed.
    local beads = texture(function(px)
      local bead = fract(math.sqrt(px.uv.x) * flight - phase)
      return "#ffffff", math.max(smoothstep(0.45, 0.95, bead), 0.6 * smoothstep(0.2, 0, px.uv.x))
    end)
    alpha = alpha * smoothstep(0, 0.15, p.t) * smoothstep(1, 0.85, p.t) * weather.clear_lens(fx, lip - UP, 1.2)
    alpha = alpha * in_zone(lip) -- the water may have run out of the zone that it fell in
    if spills and drop > LOWEST then
      line {
        from = lip,
        to = lip + bend - UP * drop,
        width = weather.legible(fx, room, lip, WIDTH, 0.002),
        texture = beads,
        color = fx.params.tint,
        alpha = alpha * random(0.35, 0.8),
        alpha_to = alpha * 0.25,
      }
    end
  end)
end

return eaves
