-- For textures that redraw the scene, bent.

local lens = {}

---0 over a sky that the host's copy of the scene lacks, which the texture would erase, and otherwise 1.
---@param px mizzle.Pixel
---@param fx mizzle.Fx
---@return number
function lens.alpha(px, fx)
  if fx.has_sky and px.scene.sky and not px.scene.has_effects then
    return 0
  end
  return 1
end

return lens
