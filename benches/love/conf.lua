-- luacheck: globals love
-- luacheck: read globals os
function love.conf(t)
  t.window.width, t.window.height, t.window.vsync = 1280, 720, 0
  t.gammacorrect = os.getenv "LINEAR_LIGHT" == "true"
  t.modules.audio, t.modules.sound, t.modules.joystick = false, false, false
end
