-- The benchmark's scene in LÖVE. Arguments: the texture, systems, particles in each, frames.
-- Prints the medians of an update and of an update and a draw in microseconds, and the particles alive.
-- luacheck: globals love
-- luacheck: read globals io

local LIFE, STEP, PIXELS = 2, 1 / 60, 4

local function median(times)
  table.sort(times)
  return times[math.floor(#times / 2) + 1] * 1e6
end

local function new_system(image, count)
  local system = love.graphics.newParticleSystem(image, count + math.ceil(count / 10))
  system:setEmissionRate(count / LIFE)
  system:setParticleLifetime(LIFE)
  system:setPosition(640, 360)
  system:setEmissionArea("uniform", 640, 360)
  system:setSpread(2 * math.pi)
  system:setSpeed(0, 50)
  system:setLinearAcceleration(0, 30)
  system:setLinearDamping(0.5)
  system:setSpin(-3, 3)
  system:setSizes(PIXELS / image:getWidth())
  system:setColors(1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 0)
  for _ = 1, 21 do
    system:update(LIFE / 20)
  end
  return system
end

function love.load(args)
  local file = assert(io.open(args[1], "rb"))
  local image = love.graphics.newImage(love.filesystem.newFileData(file:read "*a", "dot.png"), { mipmaps = true })
  local systems, updates, frames, alive = {}, {}, {}, 0
  for i = 1, tonumber(args[2]) do
    systems[i] = new_system(image, tonumber(args[3]))
    alive = alive + systems[i]:getCount()
  end
  for frame = 1, tonumber(args[4]) do
    local start = love.timer.getTime()
    for _, system in ipairs(systems) do
      system:update(STEP)
    end
    updates[frame] = love.timer.getTime() - start
    for _, system in ipairs(systems) do
      love.graphics.draw(system)
    end
    frames[frame] = love.timer.getTime() - start
    love.graphics.present()
  end
  print(median(updates), median(frames), alive)
  love.event.quit()
end
