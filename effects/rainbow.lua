local shelter = require "lib/std/shelter"
local weather = require "lib/std/weather"

local rainbow = effect {
  about = "A double rainbow opposite the sun; from above, an arch that stands by the player",
  params = {
    distance = { default = 70, min = 2, max = 2000, about = "Metres to the shower; nearer scenery hides the bow" },
    rise = { default = 12, min = 0, max = 40, about = "The least height of its top, in degrees, however high the sun" },
    secondary = { default = 0.22, min = 0, max = 1, about = "How bright the outer bow is, relative to the inner" },
  },
  tick = 0.1,
  catch_up = 0,
  layer = -0.8, -- in front of the atmosphere's sky, and behind the clouds
}

local UP, SEGMENTS = vec3(0, 1, 0), 64
-- Degrees from the axis to the edges of the spectrum texture, so that its colours fall at their true angles.
local PRIMARY, SECONDARY = { violet = 38.8, red = 43 }, { violet = 56.5, red = 49.5 }

---@return mizzle.Vec axis away from the sun
---@return mizzle.Vec top at right angles to it
local function axes(fx)
  local dip = math.min(math.asin(clamp(fx.sun.y, -1, 1)), math.rad(42 - fx.params.rise))
  local away = rotate(vec3(0, 0, -1), UP, math.atan2(fx.sun.x, fx.sun.z))
  return away * math.cos(dip) - UP * math.sin(dip), away * math.sin(dip) + UP * math.cos(dip)
end

-- Drops send light to the inside of the first bow and the outside of the second, and none between.
local SHOWER = texture(function(px, fx)
  local angle = math.deg(math.acos(dot(px.ray, (axes(fx)))))
  local sheen, gap = smoothstep(15, 41, angle) * smoothstep(43, 38, angle), smoothstep(39, 44, angle)
  local alpha = 0.14 * sheen + 0.32 * gap * smoothstep(68, 46, angle)
  return mix(fx.sunlight, "#283450", gap), alpha * smoothstep(-0.1, 0.03, px.ray.y)
end)

---@param bow { violet: number, red: number }
---@param eye mizzle.Vec the viewpoint from which the bow has its true angles
local function arc(fx, bow, eye, distance, alpha)
  local axis, top = axes(fx)
  local angle, spread = math.rad(bow.red + bow.violet) / 2, math.rad(bow.red - bow.violet)
  local middle, across = rotate(axis, cross(axis, top), angle), rotate(top, cross(axis, top), angle)
  local points, widths, alphas = {}, {}, {}
  for i = -1, SEGMENTS + 1 do
    local turn = math.tau * (i / SEGMENTS - 0.5) * math.sign(spread) -- running backwards flips the texture
    local point = eye + rotate(middle, axis, turn) * distance
    -- A line is widened on the screen, where a wide lens stretches angles towards the edges.
    local ahead = math.max(dot(normalize(point - fx.camera.pos), fx.camera.forward), 0.3)
    local stretch = length(vec2(1, dot(rotate(across, axis, turn), fx.camera.forward) / ahead))
    local patch = 0.85 + 0.15 * math.sin(3 * turn + fx.time * 0.15)
    points[i], widths[i] = point, math.abs(spread) * distance * stretch
    alphas[i] = alpha * patch * smoothstep(-0.03, 0.12, (point.y - ground(point)) / distance)
  end
  for i = 1, SEGMENTS do
    line {
      before = points[i - 2], from = points[i - 1], to = points[i], after = points[i + 1],
      width = widths[i - 1], width_to = widths[i], alpha = alphas[i - 1], alpha_to = alphas[i],
      texture = texture "spectrum.png", color = mix(fx.sunlight, 1, 0.4), lit = false, fog = false, soft = distance / 3,
    }
  end
end

rainbow.update = weather.muffle

function rainbow.draw(fx)
  local camera, sunshine = fx.camera, smoothstep(0.45, 0.9, fx.sunlight.x) * smoothstep(-0.03, 0.03, fx.sun.y)
  local aloft = smoothstep(5, 9, camera.pos.y - ground(camera.pos)) * (1 - shelter.camera(fx))
  local overhead = smoothstep(-0.4, -0.55, camera.forward.y) * aloft
  local alpha = 0.5 * math.min(math.sqrt(fx.intensity), 2) * sunshine
  if alpha > 0 and overhead < 1 then
    fill { space = "world", depth_test = true, texture = SHOWER, alpha = 2 * alpha * (1 - overhead) }
    arc(fx, PRIMARY, camera.pos, fx.params.distance, alpha * (1 - overhead))
    arc(fx, SECONDARY, camera.pos, fx.params.distance, alpha * (1 - overhead) * fx.params.secondary)
  end
  if alpha > 0 and overhead > 0 then -- the bow that someone near the focus would see, sized to fit the view
    local span = camera.pixel(camera.focus) * fx.screen.y * 0.6
    arc(fx, PRIMARY, camera.focus + (fx.sun * vec3(0.75, 0, 0.75) + UP * 0.35) * span, span, alpha * overhead)
  end
end

return rainbow
