max_line_length = 120
include_files = {
  "benches/**/*.lua", "bindings/**/*.lua", "effects/**/*.lua", "examples/**/*.lua", "include/*.lua", "src/**/*.lua",
  "tests/suite/love/*.lua",
}

stds.mizzle = {
  read_globals = {
    "effect", "line", "quad", "fill", "texture", "sample",
    "vec2", "vec3", "rgb", "length", "normalize", "dot", "cross", "rotate",
    "wrap", "ground", "cover", "surface_below", "water_level", "indoors", "in_zone", "raycast", "haze",
    "light", "mesh", "model", "point_on",
    "mix", "clamp", "fract", "smoothstep", "below", "above", "when", "curve",
    "random", "hash", "noise", "curl",
    math = { fields = { "clamp", "lerp", "round", "sign", "tau" } },
  },
}
std = "lua51+mizzle"

-- What the sandbox takes away.
not_globals = {
  "collectgarbage", "debug", "dofile", "gcinfo", "getfenv", "io", "load", "loadfile", "loadstring", "module",
  "newproxy", "os", "package", "setfenv",
}

-- Definitions set the globals that scripts read, and use none of their arguments.
files["include"] = { ignore = { "121", "122", "142", "212" } }

-- These run in LÖVE, outside the sandbox.
for _, folder in ipairs { "bindings/love", "examples/love", "tests/suite/love" } do
  files[folder] = { std = "luajit+love", read_globals = not_globals }
end

-- The runtime's own files use more of Luau's library.
files["src"] = {
  read_globals = {
    "typeof", "rawlen", "vector", "utf8", "bit32",
    table = { fields = { "clear", "clone", "create", "find", "freeze", "isfrozen", "move", "pack", "unpack" } },
  },
}
