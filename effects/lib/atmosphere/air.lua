-- Computes the light and the haze from the weather's signals, for both the sky and the ground.

local coats = require "lib/std/coats"
local shelter = require "lib/std/shelter"

local air = {}

local WHITE, LUMINANCE = vec3(1, 1, 1), vec3(0.3, 0.55, 0.15)
local MIST, MURK, SAND, WHITEOUT = "#d0deee", "#4c5a6c", "#d2a066", "#e6ecf6"
local STORM_LIGHT = vec3(0.54, 0.55, 0.66) -- what the thickest cloud lets through: least of the sun's yellow
local NEAR_VIEW = 11 -- metres: a camera further than this from its subject sees through thinner air
local EASE = 0.7 -- how much thin haze is held back, since a little of it goes a long way over something dark
local PEAKS = 0.3 -- scenery counts as this much of its height, to hide the fair-weather fog that the host has put on it
local EVERY_PART = { gloom = true, haze = true }

---These values are the same for every pixel, so they add nothing to a texture function's cost.
---@class air.Air
---@field daylight mizzle.Vec the colour of something white under a clear sky
---@field overcast number how much of the sky is hidden, 0..1
---@field sunshine mizzle.Vec the direct light that still gets through
---@field murk number how dark the clouds are, 0..1
---@field gloom number the signal, or 0 if the scene is not to be dimmed
---@field greying number how much of the scenery's colour the gloom takes
---@field dust number the signal, or 0 if there is to be no haze
---@field dimming mizzle.Vec what the scene is multiplied by
---@field color mizzle.Vec of the haze, away from the sun
---@field glow mizzle.Vec what is added to that towards the sun
---@field density number of the haze at the ground, for each metre
---@field thinning number how fast the haze thins with height, for each metre
---@field floor number the height of that ground

---The distance to the subject, in metres. The host may not set a focus, so a high camera uses the ground instead.
---@param camera mizzle.Camera
---@param floor number
---@return number
local function viewing_distance(camera, floor)
  return math.max(length(camera.focus - camera.pos), (camera.pos.y - floor) / math.max(-camera.forward.y, 0.5))
end

---Reads the signals, in `draw` or a traced function.
---@param fx mizzle.Fx
---@param parts? { gloom: boolean, haze: boolean } which to include; all by default
---@return air.Air
function air.of(fx, parts)
  parts = parts or EVERY_PART
  local gloom, snow = clamp(fx.signals.gloom, 0, 1), clamp(fx.signals.snow, 0, 1)
  local haze, dust = clamp(fx.signals.haze, 0, 1), clamp(fx.signals.dust, 0, 1)
  local overcast = math.min(math.max(gloom * 2.2, haze * 1.3, dust), 1)

  -- Hosts keep `ambient` high so that effects show after dark. The sun is a better guide to the time of day.
  local day = math.min(dot(fx.sunlight, LUMINANCE) * smoothstep(-0.2, 0.5, fx.sun.y) * 1.1, 1)
  -- A sky's twilight outlasts its sun.
  day = math.max(day, fx.has_sky and 0.45 * smoothstep(0.45, 0.9, dot(fx.ambient, LUMINANCE)) or 0)
  local daylight = fx.ambient * mix(0.27, 1, day)
  local sunlight = fx.sunlight * smoothstep(-0.15, 0, fx.sun.y)
  local low_sun = smoothstep(0.5, 0.15, fx.sun.y)

  local scene_gloom, scene_dust = parts.gloom and gloom or 0, parts.haze and dust or 0
  -- The eye expects snow to be the brightest thing in view, so a snowy scene keeps more of its light.
  local whiteness = smoothstep(0, 0.6, snow)
  local dimming = mix(WHITE, STORM_LIGHT, scene_gloom * mix(0.35, 1, day)) ^ mix(1, 0.65, whiteness)
  -- Snow and mist scatter what light there is, and a dark night has little left to lose.
  local murk = gloom * mix(0.75, 1, day) * (1 - 0.5 * math.max(snow, haze))
  local droplets = mix(mix(MIST, MURK, murk), WHITEOUT, 0.55 * whiteness * haze * haze)
  local mist = droplets * mix(daylight, fx.ambient, 0.15 * haze)
  local sand = SAND * (1 - 0.5 * gloom) * mix(daylight, dot(daylight, LUMINANCE), 0.6)
  local floor = math.max(ground(fx.camera.focus), water_level(fx.camera.focus))
  local nearness = NEAR_VIEW / math.max(viewing_distance(fx.camera, floor), NEAR_VIEW)
  -- Seen from above, haze adds no sense of depth and only hides the scene, so it is thinned.
  local veiling = mix(1, 0.65, smoothstep(-0.3, -0.7, fx.camera.forward.y))
  local density = 0.016 * gloom * gloom + 0.03 * haze + 0.04 * haze * haze + 0.022 * dust
  return {
    daylight = daylight,
    overcast = overcast,
    sunshine = sunlight * (1 - 0.9 * overcast),
    dust = scene_dust,
    murk = murk,
    gloom = scene_gloom,
    greying = 0.32 * scene_gloom * (1 - 0.85 * whiteness),
    dimming = dimming * mix(WHITE, "#ffd9a8", scene_dust * 0.8),
    color = mix(mist, sand, smoothstep(0, 0.8, dust)),
    glow = sunlight * sunlight * mix(0.14, 0.4, low_sun) * (1 - gloom) ^ 1.5,
    density = parts.haze and density * nearness * veiling or 0,
    thinning = nearness / (9 + 10 * haze + 6 * dust),
    floor = floor,
  }
end

---1 straight towards the sun, falling to 0 at right angles to it.
---@param fx mizzle.Fx
---@param ray mizzle.Vec
---@return number
function air.sunward(fx, ray)
  local facing = math.max(dot(ray, fx.sun), 0)
  return facing / (7 - 6 * facing)
end

---A fine, even pattern from 0 to 1.
---@param px mizzle.Pixel
---@return number
function air.dither(px)
  return fract(52.98 * fract(dot(px.screen, vec2(0.06711, 0.005837))))
end

---A colour with just enough grain that a dark gradient of it shows no bands.
---@param px mizzle.Pixel
---@param color mizzle.Vec
---@return mizzle.Vec
function air.dithered(px, color)
  return color + (air.dither(px) - 0.5) * (1.5 / 255)
end

---The haze in front of something. The sky is only something very far, so the two meet without a seam.
---@param now air.Air
---@param sunward number from `air.sunward`
---@param distance number metres
---@param height number of the thing, in the world
---@return mizzle.Vec color
---@return number alpha
function air.haze(now, sunward, distance, height)
  local hidden = 1 - math.exp(distance * -now.density / (1 + math.max(height - now.floor, 0) * now.thinning))
  return now.color + now.glow * sunward, hidden * (1 - EASE + EASE * hidden)
end

---Makes every primitive fade as the scenery at its place does. Call it in `draw`.
---@param fx mizzle.Fx
---@param now air.Air
---@param start number metres that are clear
function air.haze_primitives(fx, now, start)
  haze {
    color = now.color + now.glow * (air.sunward(fx, fx.camera.forward) / 2), -- about the mean over the view
    density = now.density,
    start = start,
    floor = now.floor,
    thinning = now.thinning * PEAKS,
    ease = EASE,
  }
end

---The coat that takes the colour and the contrast out of sunlit scenery.
---@param now air.Air
---@return mizzle.Vec color
---@return number alpha
function air.grey(now)
  local dull = now.daylight * now.dimming * "#565c62"
  return mix(dull, now.color * 0.75, math.sqrt(now.dust)), math.max(now.greying, 0.3 * now.dust)
end

---The colour to paint on the ground, so that it comes out as near to `color` as it can once it is dimmed and greyed.
---@param now air.Air
---@param color mizzle.Vec
---@return mizzle.Vec
function air.undimmed(now, color)
  local grey, alpha = air.grey(now)
  local linear = (color * color - grey * grey * alpha) * (1 / (now.dimming * now.dimming * (1 - alpha)))
  return math.sqrt(clamp(linear, 0, 1))
end

---Makes the texture function that greys the scenery and puts the haze before it.
---@param sees_a_room boolean whether to leave rooms clear, which costs more
---@return mizzle.TextureFunction
function air.painter(sees_a_room)
  return function(px, fx)
    local now, paint, scene = air.of(fx, fx.params), coats.new(), px.scene
    local distance, greyed, hazed = scene.distance, 1, 1
    if sees_a_room then
      distance = math.max(distance - shelter.camera(fx) * shelter.depth(fx), 0)
      greyed, hazed = 1 - shelter.view(fx) * shelter.scene(px, fx), 1 - shelter.sight(px, fx)
    end
    local grey, greyness = air.grey(now)
    local mist, mistiness = air.haze(now, air.sunward(fx, px.ray), distance, mix(now.floor, scene.pos.y, PEAKS))
    paint:add(grey, greyness * greyed)
    paint:add(mist, mistiness * hazed)
    local color, alpha = paint:result()
    return air.dithered(px, color), scene.sky and 0 or alpha
  end
end

---Roughly how a scene colour looks through `atmosphere`. It leaves out puddles, snow and single clouds.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@param color mizzle.Vec from `px.scene.color`
---@param sky? number 1 if the colour is the sky's, and 0 if it is the scenery's (default `px.scene.sky`)
---@return mizzle.Vec
function air.tint(px, fx, color, sky)
  sky = sky or px.scene.sky
  local now, paint = air.of(fx), coats.new()
  paint:add(color * now.dimming * (1 - 0.15 * fx.signals.wetness), 1)
  paint:add(air.grey(now))
  paint:add(now.color * 0.85, sky * now.overcast)
  paint:add(air.haze(now, air.sunward(fx, px.ray), px.scene.distance, px.scene.pos.y))
  return mix((paint:result()), color, shelter.camera(fx) * (1 - sky))
end

return air
