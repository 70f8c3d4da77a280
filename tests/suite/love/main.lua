-- Checks the LÖVE binding, and exits with 0 or 1. love.rs puts mizzle.lua, the library and effects/own.lua beside it.

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

love.filesystem.setIdentity("mizzle-test")

local mizzle = require("mizzle")
local graphics = love.graphics

local WIDTH, HEIGHT = 320, 240
local PROBE = [[
local probe = effect {
  about = "A square",
  params = {
    size = { default = 0.5, min = 0.1, max = 4 },
    tint = "#00ff00",
    offset = { default = vec3(0, 0, 0) },
    loud = false,
    mood = { choices = { "calm", "wild" } },
  },
  layer = 2,
}
function probe.init(fx)
  fx:event("hello", { pos = fx.origin, hits = { { damage = 7 } }, word = "hi", tint = vec3(1, 0.5, 0) })
  fx:signal("light", 0.5)
  if fx.params.loud then print("loud") end
end
probe:emitter("square", { burst = 1, life = 100, essential = true }, function(p, fx)
  quad { pos = fx.origin + fx.params.offset, size = fx.params.size, color = fx.params.tint, lit = true }
end)
return probe
]]
-- One stored file: effects/zipped.lua, which is `return effect { about = "zipped" }`.
local ZIP = "UEsDBBQAAAAAAAAAIQAoc7KxIgAAACIAAAASAAAAZWZmZWN0cy96aXBwZWQubHVhcmV0dXJuIGVmZmVjdCB7IGFib3V0ID0gInpp"
  .. "cHBlZCIgfVBLAQIUAxQAAAAAAAAAIQAoc7KxIgAAACIAAAASAAAAAAAAAAAAAACAAQAAAABlZmZlY3RzL3ppcHBlZC5sdWFQSwUG"
  .. "AAAAAAEAAQBAAAAAUgAAAAAA"

local function writeEffect(name, source)
  love.filesystem.createDirectory("mod/effects")
  assert(love.filesystem.write("mod/effects/" .. name .. ".lua", source))
end

local function newEngine(options)
  options = options or {}
  options.packs, options.waitForShaders, options.watch = options.packs or { "mod" }, true, options.watch or false
  local engine = mizzle.new(options)
  engine.onDiagnostic = function(diagnostic) error(diagnostic.text) end
  return engine
end

local function playing(effect, x, y, options)
  local engine = newEngine(options)
  local instance = engine:play(effect):setPosition(x, y)
  for _ = 1, 3 do
    engine:update(0.2)
  end
  return engine, instance
end

local function equal(found, expected)
  if found ~= expected then
    error(("expected %s, found %s"):format(tostring(expected), tostring(found)), 2)
  end
end

local function near(expected, tolerance, ...)
  for index, found in ipairs({ ... }) do
    if expected[index] and (found ~= found or math.abs(found - expected[index]) > tolerance) then
      error(("expected %s, found %s"):format(table.concat(expected, " "), table.concat({ ... }, " ")), 2)
    end
  end
  assert(select("#", ...) >= #expected and ... ~= nil, "too few values")
end

local function raises(words, call, ...)
  local succeeded, message = pcall(call, ...)
  if succeeded or not message:find(words, 1, true) then
    error(("expected an error with `%s`, found %s"):format(words, tostring(message)), 2)
  end
end

local function onScreen(draw)
  local picture
  graphics.reset()
  graphics.clear(0, 0, 0, 1)
  draw()
  graphics.captureScreenshot(function(captured) picture = captured end)
  graphics.present()
  return picture
end

local function inCanvas(settings, draw, withDepth)
  local canvas = graphics.newCanvas(200, 160, settings)
  graphics.reset()
  graphics.setCanvas({ canvas, depth = withDepth })
  graphics.clear(0, 0, 0, 1)
  draw()
  graphics.setCanvas()
  return canvas:newImageData()
end

-- The middle of the green pixels, and their count.
local function green(picture, least)
  local sumX, sumY, count = 0, 0, 0
  for y = 0, picture:getHeight() - 1 do
    for x = 0, picture:getWidth() - 1 do
      if select(2, picture:getPixel(x, y)) > (least or 0.25) then
        sumX, sumY, count = sumX + x + 0.5, sumY + y + 0.5, count + 1
      end
    end
  end
  return sumX / count, sumY / count, count
end

local function greenCount(engine, options, least)
  return (select(3, green(onScreen(function() engine:draw(options) end), least)))
end

-- A heal as low as can be, so that its middle is near its feet.
local function healAt(x, y, scale)
  local engine = newEngine()
  engine:play("heal"):setPosition(x, y):setParam("height", 1):setSeed(1):setScale(scale or 1)
  for _ = 1, 3 do
    engine:update(0.2)
  end
  return engine
end

local checks = {}

local function check(name, run)
  checks[#checks + 1] = { name = name, run = run }
end

check("rain is drawn", function()
  local engine = newEngine()
  equal(greenCount(engine, nil, 0.1), 0)
  engine:setWeather("rain_2d")
  engine:update(0.1)
  assert(greenCount(engine, nil, 0.1) > 300)
  equal(engine:getPendingShaders(), 0)
end)

check("a heal is at its pixel on the screen, under a camera and in a Canvas", function()
  local engine = healAt(120, 50)
  near({ 120, 50 }, 8, green(onScreen(function() engine:draw() end)))
  near({ 120, 50 }, 8, green(inCanvas({}, function() engine:draw() end)))
  near({ 140, 150 }, 16, green(onScreen(function()
    graphics.translate(-100, 50)
    graphics.scale(2)
    engine:draw()
  end)))
end)

check("a square is exactly in place on every kind of target", function()
  local engine = playing("probe", 60, 40)
  local function draw() engine:draw() end
  near({ 60, 40, 256 }, 1, green(onScreen(draw)))
  near({ 60, 40, 256 }, 1, green(inCanvas({ msaa = 4 }, draw)))
  near({ 60, 40, 256 }, 1, green(inCanvas({}, draw, true)))
  near({ 120, 80, 1024 }, 1, green(inCanvas({ dpiscale = 2 }, draw)))
  near({ 130, 60, 1024 }, 1, green(onScreen(function()
    graphics.translate(10, -20)
    graphics.scale(2)
    draw()
  end)))
  equal(select(3, green(onScreen(function()
    graphics.scale(0)
    draw()
  end))), 0)
end)

-- What `draw` puts in a Canvas of these settings, as it looks on the screen.
local function throughCanvas(settings, draw)
  local canvas = graphics.newCanvas(WIDTH, HEIGHT, settings)
  graphics.reset()
  canvas:renderTo(draw)
  return onScreen(function()
    graphics.setBlendMode("alpha", "premultiplied")
    graphics.draw(canvas)
  end)
end

check("a square covers LÖVE's own under any transform", function()
  local engine = playing("probe", 60, 40)
  for _, transform in ipairs({
    love.math.newTransform(0, 0, 0.5),
    love.math.newTransform(150, 20, 2, 1.5, 1.5, 20, 30),
    love.math.newTransform(190, 0, 0, -1, 1),
    love.math.newTransform(0, 150, 0, 1, -2),
    love.math.newTransform(10, 0, 0.2, 2, 1, 0, 0, 0.5, 0),
  }) do
    local function under(draw)
      return function()
        graphics.applyTransform(transform)
        graphics.setColor(0, 1, 0)
        draw()
      end
    end
    local own = under(function() graphics.rectangle("fill", 52, 32, 16, 16) end)
    local ours = under(function() engine:draw() end)
    for _, capture in ipairs({ onScreen, function(draw) return inCanvas({ dpiscale = 2 }, draw) end }) do
      local x, y, count = green(capture(own))
      local foundX, foundY, foundCount = green(capture(ours))
      near({ x, y }, 0.5, foundX, foundY)
      near({ count }, count / 50, foundCount)
    end
  end
end)

check("the scissor is followed", function()
  local engine = playing("probe", 60, 40)
  local function draw()
    graphics.setScissor(60, 0, 100, 40)
    engine:draw()
    graphics.setScissor()
  end
  near({ 64, 36, 64 }, 0.1, green(onScreen(draw)))
  near({ 64, 36, 64 }, 0.1, green(inCanvas({}, draw)))
  near({ 128, 72, 256 }, 0.1, green(inCanvas({ dpiscale = 2 }, draw)))
  equal(greenCount(engine), 256)
end)

check("a Canvas that holds only effects is premultiplied, and keeps their glow", function()
  writeEffect("glow", (PROBE:gsub("lit = true", 'blend = "add"')))
  local engine = playing("glow", 60, 40)
  engine:play("probe"):setPosition(120, 40):setOpacity(0.5)
  engine:update(0.1)
  local function draw() engine:draw() end
  local direct, layered = onScreen(draw), throughCanvas({}, draw)
  for _, x in ipairs({ 60, 120 }) do
    assert(select(2, direct:getPixel(x, 40)) > 0.4)
    near({ direct:getPixel(x, 40) }, 0.01, layered:getPixel(x, 40))
  end
end)

check("a metre is as many pixels as asked, and height goes up the screen", function()
  local engine, probe = playing("probe", 0, 0, { pixelsPerMetre = 16 })
  probe:teleport(100, 100, 30)
  engine:update(0.1)
  near({ 100, 70, 64 }, 1, green(onScreen(function() engine:draw() end)))
end)

check("a colour is the same as LÖVE's", function()
  local engine, probe = playing("probe", 60, 40)
  probe:setParam("tint", { 0.2, 0.5, 0.8 })
  engine:update(0.1)
  local function draw()
    graphics.setColor(0.2, 0.5, 0.8)
    graphics.rectangle("fill", 0, 0, 20, 20)
    engine:draw()
  end
  for _, picture in ipairs({ onScreen(draw), inCanvas({}, draw) }) do
    near({ picture:getPixel(10, 10) }, 0.01, picture:getPixel(60, 40))
  end
  for _, format in ipairs({ "rgba8", "srgba8", "rgba16", "rgb10a2", "rgba16f", "rgba32f" }) do
    near({ 0.2, 0.5, 0.8 }, 0.01, throughCanvas({ format = format }, draw):getPixel(60, 40))
  end
end)

check("a 3D camera", function()
  local engine = playing("probe", 1, 1, { axes = { east = { 1, 0, 0 }, up = { 0, 1, 0 }, south = { 0, 0, 1 } } })
  local camera = {
    view = love.math.newTransform():setMatrix(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -4, 0, 0, 0, 1),
    projection = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, -1.02, -0.202 }, { 0, 0, -1, 0 } },
    focus = { 0, 0, 0 },
    id = 1,
  }
  near({ 200, 90 }, 1, green(onScreen(function() engine:draw(camera) end)))
  near({ 125, 60 }, 1, green(inCanvas({}, function() engine:draw(camera) end, true)))
  camera.fog = { color = { 0, 0, 0 }, start = 0, finish = 1 }
  equal(greenCount(engine, camera), 0)
end)

check("parts, light and hiding", function()
  local engine, probe = playing("probe", 60, 40)
  probe:setGroup(31)
  engine:update(0.1)
  equal(greenCount(engine, { groups = { 3, 31 }, fromLayer = 2 }), 256)
  for _, options in ipairs({ { groups = { 0 } }, { groups = {} }, { untilLayer = 2 }, { ambient = { 1, 0, 1 } } }) do
    equal(greenCount(engine, options), 0)
  end
  probe:setVisible(false)
  engine:update(0.1)
  equal(greenCount(engine), 0)
end)

local function newScenery()
  local pixels = love.image.newImageData(8, 8)
  pixels:mapPixel(function(x, y) return x / 8, y / 8, 0.5, 0.8 end)
  local image, other = graphics.newImage(pixels), graphics.newImage(pixels)
  local shader = graphics.newShader([[
    uniform Image other;
    vec4 effect(vec4 color, Image own, vec2 uv, vec2 spot) { return Texel(own, uv).bgra * Texel(other, uv.yx) * 2.0; }
  ]])
  shader:send("other", other)
  -- `between` runs while each state is in force, and LÖVE believes that it need not set it again.
  return function(between)
    graphics.draw(image, 0, 0, 0, 8)
    between()
    graphics.draw(image, 20, 20, 0, 8)
    graphics.print("mizzle", 10, 90)
    between()
    graphics.print("drizzle", 10, 110)
    graphics.setShader(shader)
    graphics.draw(image, 90, 0, 0, 4)
    between()
    graphics.draw(image, 90, 40, 0, 4)
    graphics.setShader()
    graphics.setScissor(30, 30, 70, 50)
    for index, mode in ipairs({ "add", "subtract", "multiply", "screen" }) do
      graphics.setBlendMode(mode, "premultiplied")
      graphics.setColor(0.6, 0.3, 0.2 * index)
      between()
      graphics.circle("fill", 20 * index, 50, 25)
    end
  end
end

check("LÖVE draws the same with and without mizzle", function()
  local engine, scenery = healAt(210, 125, 0.4), newScenery()
  for _, capture in ipairs({ onScreen, function(draw) return inCanvas({}, draw) end }) do
    local without = capture(function() scenery(function() end) end)
    local with = capture(function() scenery(function() engine:draw() end) end)
    assert(with:getString() ~= without:getString(), "the heal is missing")
    -- The heal and its light are right of the scenery.
    with:paste(without, 125, 0, 125, 0, WIDTH, HEIGHT)
    assert(with:getString() == without:getString(), "LÖVE's drawing has changed")
  end
end)

check("what LÖVE has batched goes underneath", function()
  local engine = playing("probe", 60, 40)
  near({ 60, 40, 256 }, 1, green(onScreen(function()
    graphics.setColor(1, 0, 0)
    graphics.rectangle("fill", 0, 0, 100, 100)
    engine:draw()
  end)))
end)

check("a new window harms neither mizzle nor LÖVE", function()
  -- A fresh context gives mizzle low names, which LÖVE's images take in the next.
  love.window.setMode(WIDTH, HEIGHT)
  local engine, scenery = playing("probe", 60, 40), newScenery()
  local released, collected = healAt(60, 40), { healAt(60, 40) }
  local function drawScenery() scenery(function() end) end
  local before = onScreen(drawScenery)
  onScreen(function()
    engine:draw()
    released:draw()
    collected[1]:draw()
  end)
  love.window.setMode(WIDTH, HEIGHT, { msaa = 4 })
  near({ 60, 40, 256 }, 1, green(onScreen(function() engine:draw() end)))
  love.window.setMode(WIDTH, HEIGHT)
  local images = {}
  for index = 1, 200 do
    images[index] = graphics.newImage(love.image.newImageData(1, 1, "rgba8", "\0\255\0\255"))
  end
  released:release()
  collected[1] = nil
  collectgarbage()
  equal(select(3, green(onScreen(function()
    for index, image in ipairs(images) do
      graphics.draw(image, index, 0)
    end
  end))), #images)
  near({ 60, 40, 256 }, 1, green(onScreen(function() engine:draw() end)))
  assert(onScreen(drawScenery):getString() == before:getString(), "LÖVE's drawing has changed")
end)

check("packs come from the game's root, a folder or a zip", function()
  local engine = mizzle.new()
  equal(engine:getInfo("own").about, "The game's own")
  assert(engine:play("own"):isPlaying())
  assert(love.filesystem.write("mod.zip", love.data.decode("string", "base64", ZIP)))
  engine = newEngine({ packs = { "mod/", "mod.zip" }, bundled = false })
  equal(engine:getInfo("zipped").about, "zipped")
  equal(engine:getInfo("probe").about, "A square")
  raises("heal", engine.play, engine, "heal")
end)

check("a saved file is reloaded", function()
  writeEffect("saved", "return effect { about = 'first' }")
  local watching, still = newEngine({ watch = true }), newEngine({ bundled = false })
  watching:preload("saved")
  still:preload("saved")
  writeEffect("saved", "return effect { about = 'the second' }")
  local deadline = love.timer.getTime() + 60
  while watching:getInfo("saved").about == "first" do
    assert(love.timer.getTime() < deadline, "the save was not seen")
    love.timer.sleep(0.01)
    watching:update(0)
  end
  equal(still:getInfo("saved").about, "first")
  still:reload()
  equal(still:getInfo("saved").about, "the second")
  still:unload("saved")
end)

check("a call that has grown hot can read a file", function()
  local engine, names = newEngine():preload("idle"), {}
  for index = 1, 500 do
    names[index] = index < 500 and "idle" or "probe"
  end
  for _, name in ipairs(names) do
    engine:play(name):kill()
  end
end)

check("an error in love.filesystem does not unwind through the library", function()
  local engine, read = newEngine(), love.filesystem.read
  rawset(love.filesystem, "read", error)
  pcall(engine.play, engine, "probe")
  rawset(love.filesystem, "read", read)
  raises("refused", engine.update, engine, 0)
end)

check("events, signals and diagnostics", function()
  local engine, heard, told = newEngine(), {}, {}
  engine.onEvent = function(event) heard[#heard + 1] = event end
  engine.onDiagnostic = function(diagnostic) told[#told + 1] = diagnostic end
  local probe = engine:play("probe"):setPosition(64, 32, 8):setParam("loud", true)
  engine:update(0.1)
  local event = engine:getEvents()[1]
  assert(#heard == 1 and heard[1] == event and event.instance == probe)
  equal(event.name .. " " .. event.effect, "hello probe")
  near({ 64, 32, 8 }, 0.01, event:getPosition("pos"))
  near({ 1, 0.5, 0 }, 0.01, event:getColor("tint"))
  equal(event:getNumber("hits.1.damage"), 7)
  equal(event:getString("word"), "hi")
  equal(event:getNumber("none") or event:getString("none") or event:getPosition("none"), nil)
  near({ 0.5, 0.5 }, 0, engine:getSignal("light"), probe:getSignal("light"))
  equal(told[1].severity .. " " .. told[1].message .. " " .. told[1].file, "print loud effects/probe.lua")
  engine:update(0.1)
  raises("until the next update", event.getNumber, event, "hits.1.damage")
end)

check("params", function()
  local _, probe = playing("probe", 0, 0)
  probe:setParam("size", 2):setParam("tint", "#ff0000"):setParam("offset", { 1, 2, 3 }):setParam("mood", "wild")
  equal(probe:getParam("size"), 2)
  equal(probe:getParam("mood"), "wild")
  equal(probe:getParam("loud"), false)
  near({ 1, 0, 0 }, 0, unpack(probe:getParam("tint")))
  near({ 1, 2, 3 }, 0, unpack(probe:getParam("offset")))
  equal(probe:resetParams():getParam("size"), 0.5)
  equal(probe:kill():setParam("size", 2):setParam("sise", true):getParam("size"), nil)
end)

check("killAll ends every instance and the weather", function()
  local engine, probe = playing("probe", 60, 40)
  engine:setWeather("rain_2d")
  engine:update(0.1)
  engine:killAll():update(0.1)
  assert(not probe:isPlaying() and engine:getWeather() == nil)
  equal(greenCount(engine, nil, 0.1), 0)
end)

check("the limits on overdraw and on all scripts' memory are taken", function()
  writeEffect("thick", [[
    local thick = effect {}
    thick:emitter("sheets", { burst = 40, life = 100 }, function(p, fx) quad { pos = fx.origin, size = 50 } end)
    return thick
  ]])
  writeEffect("heavy", [[
    local heavy = effect {}
    function heavy.init(fx) fx.state.kept = string.rep("x", 4e6) end
    return heavy
  ]])
  local function toldOf(effect, limits)
    local engine, told = newEngine({ limits = limits }), ""
    engine.onDiagnostic = function(diagnostic) told = told .. diagnostic.text end
    engine:play(effect)
    for _ = 1, 3 do
      engine:update(0.1)
      engine:draw()
    end
    return told
  end
  equal(toldOf("thick") .. toldOf("heavy"), "")
  assert(toldOf("thick", { overdraw = 4 }):find("thick"))
  assert(toldOf("heavy", { total_script_memory_mib = 2 }):find("memory"))
end)

check("on Windows, the library loads from a folder whose name is not ASCII", function()
  local ffi, loaded = require("ffi"), {}
  local library = {}
  local sdl = {
    SDL_GetError = function() return "no such file" end,
    SDL_LoadObject = function(path)
      loaded["mizzle.dll"] = path == "C:\\Users\\José\\mizzle.dll" and library or nil
      return loaded["mizzle.dll"]
    end,
  }
  loaded.SDL2 = sdl
  -- As there, ffi.load cannot read such a path, but finds by its name a library that is already loaded.
  local windows = { os = "Windows", cdef = function() end, load = function(name) return assert(loaded[name]) end }
  local function over(base, fields) return setmetatable(fields, { __index = base }) end
  local function loadFrom(folder)
    local filesystem = over(love.filesystem, { getSourceBaseDirectory = function() return folder end })
    local globals = { love = over(love, { filesystem = filesystem }) }
    function globals.require() return over(ffi, windows) end
    return setfenv(love.filesystem.load("mizzle.lua"), over(_G, globals))()
  end
  raises("no such file", loadFrom, "C:/Users/Zoë")
  library.mizzle_version = function() return "1.2.3" end
  equal(loadFrom("C:/Users/José").getVersion(), "1.2.3")
end)

check("instance controls", function()
  local engine = newEngine():setSeed(5):setQuality(0.5):setFlashLimit(false):setFlashScale(0.5)
  local probe = engine:play("probe"):setSeed(4000000000, 4000000001):setSpeed(2)
  probe:setTarget(1, 2):setForward(1, 0):setUp(0, 0, 1):setScale(2):setIntensity(2):setOpacity(0.5)
  probe:setTransform(love.math.newTransform(30, 20))
  engine:update(0.1)
  near({ 30, 20, 0 }, 0.01, engine:getEvents()[1]:getPosition("pos"))
  near({ 4000000000, 4000000001 }, 0, probe:getSeed())
  local age = probe:getAge()
  probe:setSpeed(1):skip(3)
  engine:skip(2):update(0)
  near({ age + 5 }, 0.01, probe:getAge())
  local brief, stopped = engine:play("idle"):setDuration(0.1), engine:play("idle"):stop()
  engine:update(0.2)
  engine:update(0.2)
  assert(probe:isPlaying() and not brief:isPlaying() and not stopped:isPlaying())
end)

check("weather, ids and lists", function()
  local engine = newEngine()
  equal(engine:setWeather(161, 1), engine.weather)
  equal(engine:getWeather(), "ef_rain")
  engine:setWeather(nil)
  equal(engine:getWeather(), nil)
  equal(engine:getName(162), "ef_snow")
  equal(engine:getName(9999), nil)
  assert(engine:play(297):isPlaying())
  engine:update(0.1)
  assert(engine:getStats()[1].instances >= 1)
  equal(engine:getIds()[1].name, "clear")
  assert(table.concat(engine:getEffects(), " "):find("probe") and #engine:getWeathers() > 3)
  assert(engine:getInfo("storm").isWeather and engine:getInfo("heal").duration == 2)
  local mood = engine:getInfo("probe").params[2]
  equal(table.concat({ mood.name, mood.kind, mood.default, unpack(mood.choices) }, " "), "mood choice calm calm wild")
  assert(mizzle.getVersion():match("^%d+%.%d+%.%d+"))
end)

check("wind, ground and cover", function()
  local engine = newEngine():setWind(64, -32):setSun({ 0, 0, 1 }, { 1, 1, 1 })
  engine:update(0.1)
  near({ 64, -32, 0 }, 0.01, engine:getWind())
  engine:resetWind():setGround({ { 0, 10, 20 }, { 0, 30, 40 } }):updateGround(3, 1, { { 25 } })
  near({ 48, 48, 30 }, 0.01, engine:getGround(48, 48))
  near({ 80, 16, 25 }, 0.01, engine:getGround(80, 16))
  engine:setGround(nil):setCover({ { false, 64 }, { false, false } }, { tileSize = 10, corner = { 100, 0 } })
  near({ 111, 9, 64 }, 0.01, engine:getCover(111, 9))
  near({ 109, 9, 0 }, 0.01, engine:getCover(109, 9))
  engine:updateCover(1, 2, { { 50, false } }):shiftOrigin(100, 0)
  near({ 5, 15, 50 }, 0.01, engine:getCover(5, 15))
  engine:setGroundGat(love.data.pack("string", "<c4BBI4I4ffffI4", "GRAT", 1, 2, 1, 1, -5, -5, -5, -5, 0))
  near({ 0, 0, 32 }, 0.01, engine:getGround(0, 0))
end)

-- A level square, 10 m wide, whose front is up.
local SQUARE, FACES = { { 0, 0 }, { 320, 0 }, { 320, 320 }, { 0, 320 } }, { 1, 2, 3, 1, 3, 4 }

local function raisedBy(height)
  return { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, height }, { 0, 0, 0, 1 } }
end

check("scenery gives the ground, roofs and water, until it is removed", function()
  local engine = newEngine()
  engine:addScenery(SQUARE, { indices = FACES, transform = raisedBy(16) })
  local roof = engine:addScenery({ { 0, 0, 128 }, { 320, 0, 128 }, { 0, 320, 128 } })
  engine:addScenery(SQUARE, { indices = FACES, transform = raisedBy(48), material = "water" })
  equal(engine:isSceneryReady(), false)
  engine:prepareScenery(80, 80):update(0)
  equal(engine:isSceneryReady(), true)
  near({ 80, 80, 16 }, 0.01, engine:getGround(80, 80))
  near({ 80, 80, 128 }, 0.01, engine:getCover(80, 80))
  near({ 80, 80, 128 }, 0.01, engine:surfaceBelow(80, 80, 200))
  near({ 80, 80, 16 }, 0.01, engine:surfaceBelow(80, 80, 100))
  assert(engine:indoors(80, 80, 64) > 0.1 and engine:indoors(80, 80, 200) == 0)
  equal(engine:removeScenery(roof), true)
  equal(engine:removeScenery(roof), false)
  engine:addScenery({ { 0, 0, 128 }, { 320, 0, 128 }, { 0, 320, 128 } }, { indices = {} })
  near({ 80, 80, 48 }, 0.01, engine:prepareScenery(80, 80):getCover(80, 80))
end)

check("scenery comes from a Data, with other things between the positions", function()
  local engine = newEngine()
  local data = love.data.pack("data", ("f"):rep(12), 0, 0, 64, -1, 320, 0, 64, -1, 0, 320, 64, -1)
  engine:addScenery(data, { stride = 16, transform = love.math.newTransform(1000, 0) })
  near({ 1080, 80, 64 }, 0.01, engine:prepareScenery(1080, 80):getGround(1080, 80))
  raises("whole vertices of 20 bytes", engine.addScenery, engine, data, { stride = 20 })
  raises("from 12", engine.addScenery, engine, data, { stride = 3 })
end)

check("particles start on an instance's shape, and follow it", function()
  writeEffect("skin", [[
    local skin = effect {}
    skin:emitter("dots", { burst = 200, life = 100 }, function(p, fx)
      local pos = point_on(fx.shape)
      quad { pos = pos, size = 0.2, color = "#00ff00" }
    end)
    return skin
  ]])
  local engine, skin = playing("skin", 30, 30)
  local function middle()
    engine:update(0.1)
    return green(onScreen(function() engine:draw() end))
  end
  local triangle = { { 90, 90 }, { 120, 90 }, { 90, 120 } }
  equal(skin:setShape(triangle), skin)
  near({ 100, 100 }, 3, middle())
  skin:setShape(triangle, { indices = { 1, 2, 3 }, transform = love.math.newTransform(100, 0) })
  near({ 200, 100 }, 3, middle())
  skin:setShape(nil)
  near({ 30, 30 }, 1, middle())
  raises("whole triangles", skin.setShape, skin, SQUARE)
  raises("no option `material`", skin.setShape, skin, triangle, { material = "water" })
  equal(skin:kill():setShape(triangle), skin)
end)

check("bad scenery raises an error", function()
  local engine = newEngine({ limits = { triangles = 3, mesh_triangles = 9, asset_memory_mib = 1, voices = 2 } })
  local add = engine.addScenery
  raises("a list of vertices or a Data, got nil", add, engine)
  raises("a list of vertices or a Data, got userdata", add, engine, love.math.newTransform())
  raises("vertex 1 is a number", add, engine, { 0, 0, 0 })
  raises("expected a number, got nil", add, engine, { { x = 1, y = 2 } })
  raises("4 vertices do not make whole triangles", add, engine, SQUARE)
  raises("from 1 to 4, got 0", add, engine, SQUARE, { indices = { 0, 1, 2 } })
  raises("from 1 to 4, got 5", add, engine, SQUARE, { indices = { 1, 2, 5 } })
  raises("no material `lava`", add, engine, SQUARE, { material = "lava" })
  raises("only for vertices in a Data", add, engine, SQUARE, { stride = 12 })
  raises("not finite", add, engine, SQUARE, { indices = FACES, transform = raisedBy(0 / 0) })
  raises("expected a number, got nil", engine.removeScenery, engine)
  engine:addScenery(SQUARE, { indices = FACES })
  raises("`triangles` limit of 3", add, engine, SQUARE, { indices = FACES })
end)

check("the world's clock", function()
  local engine = newEngine()
  equal(engine:getHour(), 10)
  engine:setDayLength(240):setWorldTime(540):update(0.25)
  near({ 540.25, 6.025, 2 }, 1e-6, engine:getWorldTime(), engine:getHour(), engine:getDay())
  equal(engine:holdHour(0):getHour(), 0)
  near({ 6.025 }, 1e-6, engine:holdHour():getHour())
  raises("from 0 to 1000000000, got -1", engine.setWorldTime, engine, -1)
  raises("nan", engine.setWorldTime, engine, 0 / 0)
  raises("from 1 to", engine.setDayLength, engine, 0)
  raises("from 0 to 24", engine.holdHour, engine, -2)
  raises("expected a number, got boolean", engine.holdHour, engine, false)
end)

check("a synchronized climate has the weather of its forecast", function()
  love.filesystem.createDirectory("isle/effects")
  assert(love.filesystem.write("isle/effects/pack.toml", [=[
    weather = { calm = { about = "Calm" }, still = { about = "Still" } }
    [climate.isle]
    fade = 1
    weathers = [{ weather = "calm", lasts = [50, 90] }, { weather = "still", lasts = [50, 90] }]
  ]=]))
  local engine = newEngine({ packs = { "isle" }, bundled = false })
  equal(table.concat(engine:getClimates()), "isle")
  local periods = engine:getForecast("isle", 2 ^ 32 + 7, 1000, 6)
  assert(#periods == 6 and periods[1].start <= 1000 and periods[1].finish > 1000)
  engine:setWeather("isle")
  for index, period in ipairs(periods) do
    equal(period.start, index > 1 and periods[index - 1].finish or period.start)
    engine:synchronize({ 7, 1 }, period.finish - 1):update(0)
    equal(engine:getWeatherWeights()[period.weather], 1)
  end
  assert(#engine:getForecast("isle", 1, 0) == 1 and #engine:getForecast("isle", 1, 1e9 - 1, 9) < 9)
  raises("no climate `aisle`", engine.getForecast, engine, "aisle", 1, 0)
  raises("from 1 to 10000", engine.getForecast, engine, "isle", 1, 0, math.huge)
  raises("whole number", engine.synchronize, engine, 0.5, 0)
  raises("got -1", engine.synchronize, engine, 1, 0, -1)
end)

check("a synchronized weather is as old as it is told", function()
  writeEffect("aging", [[
    local aging = effect {}
    function aging.update(fx) fx:signal("age", fx.time) end
    return aging
  ]])
  local engine = newEngine()
  engine:setWeather("aging")
  engine:synchronize(3, 500, 470):update(0.1)
  near({ 30 }, 0.5, engine:getSignal("age"))
end)

check("zones are circles or polygons, and can be moved and removed", function()
  local engine = newEngine()
  local function weightAt(x, y)
    engine.weather:teleport(x, y)
    engine:update(0.1)
    return engine:getWeatherWeights().idle or 0
  end
  local circle = engine:addZone("idle", { position = { 1000, 0 }, radius = 320, border = 100, seed = 2 })
  near({ 1, 0.5, 0 }, 0.01, weightAt(1000, 200), weightAt(1000, 270), weightAt(1000, 330))
  equal(circle:move(0, 2000), circle)
  near({ 0, 1 }, 0, weightAt(1000, 0), weightAt(0, 2000))
  equal(circle:remove(1), true)
  assert(weightAt(0, 2000) > 0.5)
  equal(circle:remove(), false)
  engine:skip(2)
  equal(circle:move(0, 0), circle)
  engine:addZone("idle", { position = { 500, 0 }, corners = { { 0, 0 }, { 320, 0 }, { 0, 320 } }, border = 0 })
  near({ 1, 0, 0 }, 0, weightAt(502, 300), weightAt(800, 300), weightAt(0, 2000))
  engine:addZone("idle", { radius = 100, fade = 10 })
  assert(weightAt(0, 0) < 0.1)

  local add = engine.addZone
  raises("either a `radius` or `corners`", add, engine, "idle")
  raises("either a `radius` or `corners`", add, engine, "idle", { radius = 1, corners = SQUARE })
  raises("this has 0", add, engine, "idle", { corners = {} })
  raises("is a number", add, engine, "idle", { corners = { 0, 0, 1, 0, 1, 1 } })
  raises("above 0", add, engine, "idle", { radius = -1 })
  raises("not finite", add, engine, "idle", { radius = 1, position = { 0 / 0, 0 } })
  raises("strom", add, engine, "strom", { radius = 1 })
  raises("colon", circle.move, 1, 2)
  engine:release()
  raises("released", circle.remove, circle)
end)

check("an instance's state can be set", function()
  writeEffect("heap", [[
    local heap = effect { state = { depth = 0 } }
    function heap.update(fx) fx:signal("depth", fx.state.depth) end
    return heap
  ]])
  local engine, heap = playing("heap", 0, 0)
  equal(heap:setState("depth", 0.75), heap)
  engine:update(0.1)
  equal(heap:getSignal("depth"), 0.75)
  raises("no number `dept`", heap.setState, heap, "dept", 1)
  raises("expected a number, got string", heap.setState, heap, "depth", "1")
  equal(heap:kill():setState("depth", 1), heap)
end)

check("a hidden sky's environment lights effects, and can be given to draw", function()
  writeEffect("heaven", [[
    local heaven = effect {}
    function heaven.environment(fx)
      local day = vec3(1, 1, 1) * (fx.hour / 12)
      return { sun = vec3(0, 1, 0), sunlight = day, ambient = day, fog_color = vec3(0, 0.5, 1), fog_density = 0.0032 }
    end
    return heaven
  ]])
  local engine = playing("probe", 60, 40)
  equal(engine:getEnvironment(), nil)
  engine:play("heaven"):setVisible(false)
  engine:holdHour(12):update(0.1)
  local noon = engine:getEnvironment()
  engine:holdHour(0):update(0.1)
  near({ 0, 0, 1 }, 1e-6, unpack(noon.sun.direction))
  near({ 1, 1, 0.5, 0.0001 }, 1e-6, noon.sun.color[1], noon.ambient[1], noon.fog.color[2], noon.fog.density)
  equal(engine:getEnvironment().ambient[2], 0)
  assert(greenCount(engine, nil, 0.5) == 0 and greenCount(engine, noon, 0.5) == 256)
end)

check("a light is drawn, or listed for the game", function()
  writeEffect("lamp", [[
    local lamp = effect {}
    function lamp.draw(fx) light { pos = fx.origin + vec3(0, 0.5, 0), color = "#00ff00", strength = 8, radius = 2 } end
    return lamp
  ]])
  local engine = playing("lamp", 100, 120)
  engine:play("lamp"):setPosition(5000, 120)
  engine:update(0.1)
  local function onFloor(options)
    return green(onScreen(function()
      graphics.clear(0.2, 0.2, 0.2)
      engine:draw(options)
    end))
  end
  near({ 100, 120 }, 2, onFloor())
  equal(select(3, onFloor({ lights = false })), 0)
  local lights = engine:getLights(8)
  equal(#lights, 1)
  near({ 100, 120, 16 }, 0.01, unpack(lights[1].position))
  near({ 8, 64, 0, 1, 0 }, 0.01, lights[1].strength, lights[1].radius, unpack(lights[1].color))
  engine:update(0.1)
  equal(engine:getLights(8)[1].id, lights[1].id)
  equal(#engine:getLights(0), 0)
  graphics.translate(-4900, 0)
  local other = engine:getLights(2 ^ 32 - 1)[1]
  assert(other.position[1] == 5000 and other.id ~= lights[1].id)
  graphics.scale(0)
  equal(#engine:getLights(8), 0)
  raises("whole number", engine.getLights, engine, -1)
  raises("expected a boolean", engine.draw, engine, { lights = 0 })
end)

check("a solid mesh is drawn, with and without a depth buffer", function()
  writeEffect("ball", [[
    local BALL = require("lib/std/models").sphere()
    local ball = effect {}
    function ball.draw(fx) mesh { model = BALL, pos = fx.origin + vec3(0, 1, 0), color = "#00ff00", lit = false } end
    return ball
  ]])
  local engine = playing("ball", 100, 100)
  for _, withDepth in ipairs({ false, true }) do
    near({ 100, 68 }, 1, green(inCanvas({}, function() engine:draw() end, withDepth)))
  end
end)

-- A stereo WAV file, whose samples are 1,000 on the left and 3,000 on the right.
local function writeSound(seconds)
  local samples = love.data.pack("string", "<i2i2", 1000, 3000):rep(8000 * seconds)
  local format = love.data.pack("string", "<I2I2I4I4I2I2", 1, 2, 8000, 32000, 4, 16)
  local chunks = love.data.pack("string", "<c4c4s4c4s4", "WAVE", "fmt ", format, "data", samples)
  love.filesystem.createDirectory("mod/assets")
  assert(love.filesystem.write("mod/assets/tone.wav", love.data.pack("string", "<c4s4", "RIFF", chunks)))
end

-- Returns an engine with its sound on, and a function that plays a long sound in it.
local function sounding(options)
  writeSound(20)
  writeEffect("tone", [[
    local tone = effect { params = { loop = true, placed = true, muffle = 0 } }
    function tone.init(fx)
      fx.state.sound = fx:sound("tone.wav", { loop = fx.params.loop, follow = fx.params.placed, range = 2 })
    end
    function tone.update(fx) fx:set(fx.state.sound, { muffle = fx.params.muffle }) end
    return tone
  ]])
  local engine = newEngine():setSound(true, options):setListener({ 0, 0 })
  return engine, function(x) return engine:play("tone"):setPosition(x, 0) end
end

check("sounds are listed while sound is on", function()
  local engine, play = sounding({ play = false })
  local tone = play(128)
  engine:update(0.2)
  local sound = engine:getSounds()[1]
  assert(sound.path == "tone.wav" and sound.isLooping and sound.pan > 0.3)
  near({ 1, 0.5, 64, 1 }, 0.01, sound.volume, sound.gain, sound.range, sound.pitch)
  near({ 0, 20000 }, 0.01, sound.muffle, sound.cutoff)
  near({ 128, 0, 0 }, 0, unpack(sound.position))
  near({ 20, 3000 / 32767 }, 1e-4, sound.data:getDuration(), sound.data:getSample(159999, 2))
  tone:setSpeed(0)
  engine:setListener({ 0, 0 }, { -1, 0 }):update(0.2)
  local later = engine:getSounds()[1]
  assert(later.id == sound.id and later.data == sound.data and later.pan == -sound.pan and later.pitch == 0)
  equal(love.audio and love.audio.getActiveSourceCount() or 0, 0)
  equal(#engine:setSound(false):getSounds(), 0)
  raises("expected a boolean, got nil", engine.setSound, engine)
  raises("no option `list`", engine.setSound, engine, true, { list = true })
  raises("expected a table", engine.setListener, engine, 1, 2)
  raises("from 0 to 1", engine.setVolume, engine, 2)
end)

check("sound can be turned on without love.sound and love.audio", function()
  local engine, play = sounding()
  local sound, audio = love.sound, love.audio
  rawset(love, "sound", nil)
  rawset(love, "audio", nil)
  play(0)
  local succeeded, sounds = pcall(function()
    engine:setSound(true):update(0.1)
    return engine:getSounds()
  end)
  rawset(love, "sound", sound)
  rawset(love, "audio", audio)
  assert(succeeded, sounds)
  assert(#sounds == 1 and sounds[1].data == nil)
end)

-- love.rs gives one run love.audio, on OpenAL's null device.
local function checkAudio(name, run)
  if love.audio then
    check(name, run)
  end
end

local function sourcesAfter(engine, dt)
  engine:update(dt)
  local sources = love.audio.pause()
  love.audio.play(sources)
  table.sort(sources, function(a, b) return a:getVolume() > b:getVolume() end)
  return sources
end

checkAudio("a Source follows its sound", function()
  local engine, play = sounding()
  local tone = play(128)
  local source = sourcesAfter(engine, 0.05)[1]
  assert(source:isLooping() and source:isRelative() and source:getPosition() > 0 and not source:getFilter())
  near({ 0.5, 1 }, 0.01, source:getVolume(), source:getPitch())
  tone:setPosition(-256, 0):setSpeed(2):setParam("muffle", 1)
  engine:setVolume(0.5):update(0.1)
  near({ 0.125, 2 }, 0.01, source:getVolume(), source:getPitch())
  assert(source:getPosition() < 0 and source:getFilter().highgain < 0.05)
  tone:setParam("muffle", 0)
  engine:update(0.1)
  equal(source:getFilter().highgain, 1)
  tone:kill()
  engine:update(0.025)
  near({ 0.0625 }, 0.01, source:getVolume())
  equal(#sourcesAfter(engine, 0.03), 0)
  play(0):setParam("placed", false):setParam("loop", false)
  source = sourcesAfter(engine, 0.001)[1]
  assert(source:getChannelCount() == 2 and not source:isLooping())
  near({ 0.3 }, 0.01, source:getVolume())
  engine:release()
end)

checkAudio("a sound is taken up at its time after a pause, a stop and a save", function()
  local engine, play = sounding()
  local tone = play(0)
  engine:update(0.1)
  tone:setSpeed(0)
  equal(#sourcesAfter(engine, 0.1), 0)
  tone:setSpeed(1):skip(10)
  near({ 14 }, 4, sourcesAfter(engine, 0.1)[1]:tell())
  love.audio.stop()
  near({ 14 }, 4, sourcesAfter(engine, 0.1)[1]:tell())
  writeSound(3)
  engine:reload():update(0.1)
  local sources = sourcesAfter(engine, 0.1)
  near({ 1, 3 }, 0.01, #sources, sources[1]:getDuration())
  engine:release()
end)

checkAudio("when LÖVE runs out of Sources, the loudest sounds get those that are left", function()
  local engine, play = sounding()
  local silence, own = love.sound.newSoundData(8000, 8000, 16, 1), {}
  repeat
    local source = love.audio.newSource(silence)
    source:setLooping(true)
    source:setVolume(0)
    own[#own + 1] = source:play() and source or nil
  until not source:isPlaying()
  play(640)
  equal(sourcesAfter(engine, 0.1)[1]:getVolume(), 0)
  own[1]:stop()
  near({ 0.1 }, 0.01, sourcesAfter(engine, 0.1)[1]:getVolume())
  play(0)
  local sources = sourcesAfter(engine, 0.1)
  near({ 1, 0, #own }, 0, sources[1]:getVolume(), sources[2]:getVolume(), #sources)
  love.audio.stop(own)
  equal(#sourcesAfter(engine, 0.1), 2)
  engine:release()
end)

checkAudio("an engine falls silent when it is turned off, released or collected", function()
  for _, silence in ipairs({
    function(engines) engines[1]:setSound(false) end,
    function(engines) engines[1]:setSound(true, { play = false }) end,
    function(engines) engines[1]:release() end,
    function(engines)
      engines[1] = nil
      collectgarbage()
      collectgarbage()
    end,
  }) do
    local engines = { (sounding()) }
    engines[1]:play("tone")
    equal(#sourcesAfter(engines[1], 0.1), 1)
    silence(engines)
    equal(love.audio.getActiveSourceCount(), 0)
  end
end)

check("mistakes raise errors", function()
  local engine, probe = playing("probe", 0, 0)
  raises("main.lua", function() engine:play("hael") end)
  raises("there is no effect `hael`", engine.play, engine, "hael")
  raises("9999", engine.play, engine, 9999)
  raises("whole number", engine.play, engine, -1)
  raises("expected a string, got nil", engine.play, engine)
  raises("strom", engine.setWeather, engine, "strom")
  raises("nothing", engine.preload, engine, "nothing")
  raises("nothing", engine.getInfo, engine, "nothing")
  raises("colon", engine.update, 0.1)
  raises("colon", probe.setPosition, 1, 2)
  raises("expected a number, got nil", probe.setPosition, probe, 1)
  raises("from 0 to 31", probe.setGroup, probe, 32)
  raises("sise", probe.setParam, probe, "sise", 1)
  raises("sise", probe.getParam, probe, "sise")
  raises("size", probe.setParam, probe, "size", 99)
  raises("sise", probe.setParam, engine:setWeather("probe"), "sise", 1)
  raises("row 2", engine.setGround, engine, { { 1, 2 }, { 1 } })
  raises("no option `group`", engine.draw, engine, { group = 1 })
  raises("expected a table", engine.draw, engine, { view = love.math.newTransform() })
  raises("`groups` is a list", engine.draw, engine, { groups = 1 })
  raises("`packs` is a list", mizzle.new, { packs = "effects.zip" })
  raises("no option `pixelsPerMeter`", mizzle.new, { pixelsPerMeter = 16 })
  raises("nowhere", mizzle.new, { packs = { "nowhere" } })
  raises("zip", mizzle.new, { packs = { "main.lua" } })
  raises("right angles", mizzle.new, { axes = { east = { 1, 0 }, up = { 1, 0 }, south = { 1, 0 } } })
  local small = playing("probe", 0, 0, { limits = { instances = 1 } })
  raises("instances", small.play, small, "probe")
  equal(engine:release(), true)
  equal(engine:release(), false)
  raises("released", engine.draw, engine)
  raises("released", probe.stop, probe)
end)

local function trackMethods()
  local uncalled = {}
  local engine = newEngine()
  local probe = engine:play("probe")
  engine:update(0.1)
  local event, zone = engine:getEvents()[1], engine:addZone("idle", { radius = 1 })
  for class, object in pairs({ Engine = engine, Instance = probe, Event = event, Zone = zone }) do
    local methods = getmetatable(object)
    for name, method in pairs(methods) do
      if type(method) == "function" then
        uncalled[class .. ":" .. name] = true
        methods[name] = function(...)
          uncalled[class .. ":" .. name] = nil
          return method(...)
        end
      end
    end
  end
  return uncalled
end

function love.load()
  love.window.setMode(WIDTH, HEIGHT)
  writeEffect("probe", PROBE)
  writeEffect("idle", "return effect {}")
  local uncalled = trackMethods()
  check("every method is called", function() equal(next(uncalled), nil) end)

  local failures = 0
  for _, each in ipairs(checks) do
    local succeeded, message = xpcall(each.run, debug.traceback)
    if not succeeded then
      failures = failures + 1
      io.stderr:write("FAILED ", each.name, ": ", message, "\n")
    end
    graphics.reset()
    collectgarbage()
  end
  print(("%d of %d checks passed"):format(#checks - failures, #checks))

  -- An engine that has drawn and is sounding is still alive at the end, as in most games.
  local survivor = newEngine({ watch = true }):setSound(true)
  survivor:play("tone")
  survivor:update(0.1)
  function love.draw() survivor:draw() end
  love.draw()
  love.event.quit(failures == 0 and 0 or 1)
end
