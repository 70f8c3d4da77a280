-- A cottage, by day and night. Put mizzle.lua and mizzle's library in this folder, and run `love .` here.

local mizzle = require("mizzle")

local TILE = 32 -- pixels, and one metre
local ZOOM = 1.5
local WALK = 110 -- pixels a second
local WEATHERS = { "rain_2d", "snow_2d", "autumn", "clear" }
local DAY = 180 -- seconds
local SUN_SHARE = 0.4 -- how much of the sunlight the map catches
local MAP = {
  "T.T..T....T...T..T.T",
  "..T.........T.....T.",
  "T...HHHH........T...",
  ".T..HHHH...T......T.",
  "T...HHHH......~~~...",
  "..T..=.......~~~~~.T",
  ".....=.......~~~~...",
  "===========.........",
  "..........==========",
  "T..T......=.....T...",
  ".T....T...=..T....T.",
  "T..T......=....T...T",
}
local COLORS = { ["="] = { 0.47, 0.39, 0.29 }, ["~"] = { 0.16, 0.3, 0.43 } }
local GRASS = { 0.2, 0.35, 0.22 }

local effects = mizzle.new({ pixelsPerMetre = TILE })
local camera = love.math.newTransform()
local player = { x = 9.5 * TILE, y = 6.5 * TILE }
local weatherIndex = 1

---@param x number
---@param y number
---@return boolean
local function isWalkable(x, y)
  local line, column = MAP[math.floor(y / TILE) + 1], math.floor(x / TILE) + 1
  return line ~= nil and column >= 1 and line:sub(column, column):match("[.=]") ~= nil
end

---@param key love.KeyConstant
---@return integer
local function held(key)
  return love.keyboard.isDown(key) and 1 or 0
end

---@param visit fun(tile: string, x: number, y: number)
local function eachTile(visit)
  for row, line in ipairs(MAP) do
    for column = 1, #line do
      visit(line:sub(column, column), (column - 1) * TILE, (row - 1) * TILE)
    end
  end
end

---@param tile string
---@param x number
---@param y number
local function drawGround(tile, x, y)
  local color, shade = COLORS[tile] or GRASS, 0.92 + 0.14 * love.math.noise(x * 0.37, y * 0.37)
  love.graphics.setColor(color[1] * shade, color[2] * shade, color[3] * shade)
  love.graphics.rectangle("fill", x, y, TILE, TILE)
end

---@param tile string
---@param x number
---@param y number
local function drawTree(tile, x, y)
  if tile == "T" then
    love.graphics.setColor(0.25, 0.17, 0.12)
    love.graphics.rectangle("fill", x + 13, y + 18, 6, 12)
    for tier = 0, 2 do
      local base, half = y + 22 - tier * 11, 17 - tier * 4
      love.graphics.setColor(0.08, 0.21 + tier * 0.03, 0.16)
      love.graphics.polygon("fill", x + 16 - half, base, x + 16 + half, base, x + 16, base - 22)
    end
  end
end

---@param x number
---@param y number
local function drawHouse(x, y)
  love.graphics.setColor(0.68, 0.62, 0.52)
  love.graphics.rectangle("fill", x, y + 48, 128, 48)
  love.graphics.setColor(0.45, 0.19, 0.16)
  love.graphics.polygon("fill", x + 8, y, x + 120, y, x + 136, y + 52, x - 8, y + 52)
  love.graphics.setColor(0.28, 0.18, 0.12)
  love.graphics.rectangle("fill", x + 38, y + 64, 20, 32)
  love.graphics.setColor(1, 0.82, 0.42)
  love.graphics.rectangle("fill", x + 10, y + 64, 16, 16)
  love.graphics.rectangle("fill", x + 82, y + 64, 28, 16)
end

local function drawPlayer()
  love.graphics.setColor(0.9, 0.7, 0.2)
  love.graphics.polygon("fill", player.x - 8, player.y, player.x + 8, player.y, player.x, player.y - 26)
  love.graphics.setColor(0.95, 0.8, 0.68)
  love.graphics.circle("fill", player.x, player.y - 22, 5)
end

---Multiplies what has been drawn by the light of the hour.
local function drawDaylight()
  local environment = effects:getEnvironment()
  if environment then
    local light = {}
    for channel = 1, 3 do
      light[channel] = environment.ambient[channel] + SUN_SHARE * environment.sun.color[channel]
    end
    love.graphics.push("all")
    love.graphics.origin()
    love.graphics.setBlendMode("multiply", "premultiplied")
    love.graphics.setColor(light)
    love.graphics.rectangle("fill", 0, 0, love.graphics.getDimensions())
    love.graphics.pop()
  end
end

function love.load()
  love.graphics.setBackgroundColor(0.08, 0.16, 0.12)

  -- The roof keeps the rain off.
  local roofs = {}
  eachTile(function(tile, x, y)
    local row, column = y / TILE + 1, x / TILE + 1
    roofs[row] = roofs[row] or {}
    roofs[row][column] = tile == "H" and 2 * TILE
  end)
  effects:setCover(roofs)

  -- The sky cannot be seen from above, but it still gives the light.
  effects:play("sky"):setVisible(false)
  effects:setDayLength(DAY):setWorldTime(DAY * 16 / 24)

  effects:setSound(true)
  effects:setWind(60, 0)
  effects:setWeather(WEATHERS[weatherIndex])
  effects:preload("heal")
  effects:play("campfire"):setPosition(8 * TILE, 9.3 * TILE)
end

---@param dt number
function love.update(dt)
  local x = player.x + (held("right") - held("left")) * WALK * dt
  local y = player.y + (held("down") - held("up")) * WALK * dt
  if isWalkable(x, y) then
    player.x, player.y = x, y
  end
  local width, height = love.graphics.getDimensions()
  camera:setTransformation(width / 2, height / 2, 0, ZOOM, ZOOM, player.x, player.y)

  effects.weather:setPosition(player.x, player.y)
  effects:update(dt)
end

function love.draw()
  love.graphics.push()
  love.graphics.applyTransform(camera)
  eachTile(drawGround)
  drawHouse(4 * TILE, 2 * TILE)
  eachTile(drawTree)
  drawPlayer()
  drawDaylight()
  effects:draw()
  love.graphics.pop()

  love.graphics.setColor(1, 1, 1)
  love.graphics.print("Arrows: walk    Click: heal    Space: change the weather    Tab: three hours on", 12, 10)
end

---@param x number
---@param y number
function love.mousepressed(x, y)
  effects:play("heal"):setPosition(camera:inverseTransformPoint(x, y))
end

---@param key love.KeyConstant
function love.keypressed(key)
  if key == "space" then
    weatherIndex = weatherIndex % #WEATHERS + 1
    effects:setWeather(WEATHERS[weatherIndex], 2)
  elseif key == "tab" then
    effects:setWorldTime(effects:getWorldTime() + DAY / 8)
  elseif key == "escape" then
    love.event.quit()
  end
end
