return require "lib/flames"(effect { about = "Sixteen particles, to be played a thousand times over" })
