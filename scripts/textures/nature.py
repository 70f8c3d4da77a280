"""The three textures that every pack can count on, and those of the weather."""

import math

from canvas import Canvas, smoothstep


def dot(x, y):
    return smoothstep(0.97, 0.45, math.hypot(x, y))


def glow(x, y):
    radius = math.hypot(x, y)
    return smoothstep(0.98, 0.3, radius) / (1 + (radius / 0.32) ** 2)


def ring(x, y):
    return smoothstep(0.15, 0.02, abs(math.hypot(x, y) - 0.82))


def make(assets_dir):
    Canvas(32).paint(dot, samples=2).save(assets_dir / "dot.png")
    Canvas(128).paint(glow).save(assets_dir / "glow.png")
    Canvas(128).paint(ring).save(assets_dir / "ring.png")
