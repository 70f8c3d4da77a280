local direct = effect { about = "Ten thousand quads drawn one by one" }

local DOT = texture "dot.png"

function direct.draw()
  for i = 1, 10000 do
    quad { pos = vec3(i, 1, 0), size = 0.1, alpha = 0.5, texture = DOT }
  end
end

return direct
