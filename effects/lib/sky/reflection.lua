-- The whole sky with its clouds, which `sky` shares as the small texture "sky".

local reflection = {}

local SPAN = 0.49 -- from the zenith in the middle to the horizon, clear of the edge where the texture repeats

---The direction that a texel of the shared texture shows.
---@param uv mizzle.Vec
---@return mizzle.Vec
function reflection.ray(uv)
  local out = (uv - 0.5) / SPAN
  return normalize(vec3(2 * out.x, math.max(1 - dot(out, out), 0), 2 * out.y))
end

---The sky's colour along a ray, in a texture function. A ray that points down is mirrored, as by level water.
---@param ray mizzle.Vec of length 1
---@return mizzle.Vec color
---@return number alpha 0 if no sky is shared
function reflection.color(ray)
  return sample(texture("sky", { shared = true }), vec2(ray.x, ray.z) * (SPAN / (1 + math.abs(ray.y))) + 0.5)
end

return reflection
