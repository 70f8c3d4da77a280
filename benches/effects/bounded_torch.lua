return require "lib/flames"(effect { about = "The torch, with a radius", radius = 1.5 })
