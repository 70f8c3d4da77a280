---@param config table
function love.conf(config)
  config.identity = "mizzle-example"
  config.window.title = "mizzle"
  config.window.width, config.window.height = 720, 480
  config.window.resizable = true
end
