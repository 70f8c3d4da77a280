"""The three textures that every pack can count on, and those of the weather.

Nearly all are white or grey, for the effects to tint.
"""

import math
from functools import partial

from canvas import Canvas, clamp, fractal, mix, noise, segment_distance, smoothstep


def dot(x, y):
    return smoothstep(0.97, 0.45, math.hypot(x, y))


def glow(x, y):
    radius = math.hypot(x, y)
    return smoothstep(0.98, 0.3, radius) / (1 + (radius / 0.32) ** 2)


def ring(x, y):
    return smoothstep(0.15, 0.02, abs(math.hypot(x, y) - 0.82))


def beam(_, y):
    """The glow across a line."""
    return smoothstep(1, 0, abs(y)) ** 2


def hailstone(x, y):
    radius = math.hypot(x, y) + 0.07 * noise(x * 1.7, y * 1.7, seed=3)
    light = mix(1.0, 0.72, smoothstep(0.3, 1.3, math.hypot(x + 0.25, y - 0.35)))
    return light, light, light, smoothstep(0.92, 0.75, radius)


def petal(breadth, bend, notch, x, y):
    """A teardrop with a cleft tip, blushing towards its base."""
    along = clamp((y + 0.92) / 1.84)
    x -= bend * (y * y - 0.4)
    half_width = breadth * math.sin(math.pi * along**1.35) ** 0.62
    inside = abs(x) < half_width and y < 0.92 - notch + abs(x) * 1.5
    blush = smoothstep(0.6, 0.0, along) + 0.2 * smoothstep(0.25, 0.0, abs(x)) * (1 - along)
    return (*mix((1.0, 1.0, 1.0), (0.98, 0.7, 0.8), clamp(blush)), float(inside))


STALK_END, LEAF_BASE = (0.06, -0.95), (0.0, -0.55)


def leaf(inside, veins, x, y):
    """Shades any outline: a stalk, veins, a fold along the midrib and some mottling."""
    if not inside:
        return 0.55, 0.5, 0.45, float(segment_distance(x, y, STALK_END, LEAF_BASE) < 0.03)
    vein = smoothstep(0.045, 0.01, min(segment_distance(x, y, *ends) for ends in veins))
    light = 0.95 + 0.12 * fractal(x * 2.5, y * 2.5, octaves=2) - 0.1 * (x > 0) - 0.22 * vein
    scorched = light * (1 - 0.14 * smoothstep(0.3, 1.0, math.hypot(x, y)))
    return light, scorched, scorched, 1.0


def maple(x, y):
    lobes = [(0.0, 1.3), (0.72, 1.1), (-0.72, 1.1), (1.55, 0.8), (-1.55, 0.8)]
    heart = (0.0, -0.38)
    angle, radius = math.atan2(x, y - heart[1]), math.hypot(x, y - heart[1])
    edge = max(reach * (1 - 1.15 * abs(angle - heading) ** 0.9) for heading, reach in lobes)
    edge = max(edge * (1 + 0.05 * math.cos(angle * 35)), 0.19)
    tips = [(math.sin(a) * reach * 0.85, heart[1] + math.cos(a) * reach * 0.85) for a, reach in lobes]
    return leaf(radius < edge, [(heart, tip) for tip in tips + [LEAF_BASE]], x, y)


def blade(breadth, skew, lobes, depth, x, y):
    """A leaf with one midrib. `skew` above 1 moves its widest part towards the tip."""
    along = clamp((y + 0.6) / 1.55)
    half_width = breadth * math.sin(math.pi * along**skew) ** 0.85
    half_width *= 1 - depth * (1 - abs(math.sin(math.pi * lobes * (along - abs(x) * 0.3))))
    veins = [(LEAF_BASE, (0.0, 0.85))]
    veins += [((0.0, root), (math.copysign(0.6, x), root + 0.45)) for root in (-0.45, -0.15, 0.15, 0.45)]
    return leaf(abs(x) < half_width, veins, x, y)


def wisp(seed, x, y):
    """A ragged cloud that thins to nothing well inside its frame."""
    u = x + 0.18 * fractal(x * 1.3, y * 1.3, seed + 20, octaves=2)
    v = y + 0.18 * fractal(x * 1.3, y * 1.3, seed + 40, octaves=2)
    body = smoothstep(1.0, 0.0, math.hypot(u, v)) * smoothstep(0.98, 0.75, math.hypot(x, y))
    return body * smoothstep(-0.8, 0.55, fractal(u * 1.8, v * 1.8, seed))


def sheet(size, shades, samples=1):
    return Canvas.sheet([Canvas(size).paint(shade, samples) for shade in shades], columns=2)


def make(assets_dir):
    petals = [(0.66, 0.0, 0.24), (0.58, 0.16, 0.2), (0.72, -0.1, 0.3), (0.48, -0.25, 0.14)]
    blades = [(0.5, 1.25, 4, 0.45), (0.56, 0.72, 11, 0.1), (0.34, 0.9, 1, 0.0)]
    pictures = {
        "dot.png": Canvas(32).paint(dot, samples=2),
        "glow.png": Canvas(128).paint(glow),
        "ring.png": Canvas(128).paint(ring),
        "beam.png": Canvas(4, 64).paint(beam),
        "hailstone.png": Canvas(32).paint(hailstone, samples=2),
        "petals.png": sheet(48, [partial(petal, *shape) for shape in petals], samples=3),
        "leaves.png": sheet(64, [maple] + [partial(blade, *shape) for shape in blades], samples=3),
        "wisps.png": sheet(96, [partial(wisp, 100 * frame) for frame in range(4)]),
    }
    for name, picture in pictures.items():
        picture.save(assets_dir / name)
