"""The marks that light, water and ash leave: a spectrum, shafts, caustics, drops on glass, cinders and an ember."""

import cmath
import math
from functools import partial

from canvas import Canvas, clamp, color, fractal, hash01, mix, noise, smoothstep

# From a bow's inner edge to its outer, with the faint repeats that lie inside the violet.
SPECTRUM = [
    ("#d8a8ff", 0.00), ("#d8a8ff", 0.14), ("#90ffd8", 0.12), ("#d090ff", 0.30), ("#98e8e0", 0.22),
    ("#a468ff", 0.60), ("#5878ff", 0.72), ("#30d8d8", 0.72), ("#58f060", 0.82), ("#fff040", 0.95),
    ("#ff9020", 1.00), ("#ff3830", 0.90), ("#f02840", 0.35), ("#f02840", 0.00),
]  # fmt: skip


def spectrum(_, y):
    place = (y + 1) / 2 * (len(SPECTRUM) - 1)
    inner, outer = ((*color(name), alpha) for name, alpha in SPECTRUM[int(place) : int(place) + 2])
    return mix(inner, outer, place % 1)


def shaft(seed, x, y):
    """A sheaf of streaks of uneven length, which run along x."""
    streaks = smoothstep(-0.6, 0.5, fractal(y * 2.2, 0.37, seed, octaves=2))
    reach = 0.8 + 0.2 * noise(y * 3, 0.6, seed + 9)
    return streaks * smoothstep(1, 0.25, abs(y)) * smoothstep(-1, -0.8, x) * smoothstep(reach, -0.7, x)


def ripples(side):
    """How far a tile of waves bends the light at each point, as complex numbers."""
    turns = [cmath.rect(1, math.tau * n / side) for n in range(side)]
    bends = [[0j] * side for _ in range(side)]
    for j in range(9):
        waves = [
            (i, complex(i, j) / math.hypot(i, j) ** 3 * hash01(i, j, 1), int(hash01(i, j, 2) * side))
            for i in range(-8 if j else 1, 9)
            if 3.5 < math.hypot(i, j) < 9
        ]
        # Waves with the same j differ only along x, so two rows serve for the whole tile.
        cosines = [sum(pull * turns[(i * x + phase) % side].real for i, pull, phase in waves) for x in range(side)]
        sines = [sum(pull * turns[(i * x + phase) % side].imag for i, pull, phase in waves) for x in range(side)]
        for y, row in enumerate(bends):
            turn = turns[j * y % side]
            row[:] = [bend + c * turn.real - s * turn.imag for bend, c, s in zip(row, cosines, sines)]
    return bends


def caustics(size=256, rays=3):
    """Follows light through the ripples to where it gathers. Blue bends furthest."""
    bends = ripples(size * rays)

    def gather(depth):
        light = [[0.0] * size for _ in range(size)]
        for y, row in enumerate(bends):
            for x, bend in enumerate(row):
                spot = complex(x, y) / rays + bend * depth
                (left, east), (top, south) = divmod(spot.real, 1), divmod(spot.imag, 1)
                for j, share in ((0, 1 - south), (1, south)):
                    lit = light[int(top + j) % size]
                    lit[int(left) % size] += share * (1 - east)
                    lit[int(left + 1) % size] += share * east
        return [1 - math.exp(-((value / rays**2 / 2.6) ** 1.3)) for row in light for value in row]

    tile = Canvas(size)
    for index, rgb in enumerate(zip(*(gather(size * depth) for depth in (0.218, 0.228, 0.238)))):
        tile.plot(index % size, index // size, rgb)
    return tile


def drop_radius(seed, x, y):
    """1 on the outline of a drop, which sags."""
    return math.hypot(x * (1.04 + 0.16 * y), y) / 0.86 + 0.1 * noise(x * 0.9 + 0.3, y * 0.9 + 0.6, seed)


def drop_body(seed, x, y):
    return smoothstep(1.04, 0.88, drop_radius(seed, x, y))


def drop_gloss(seed, x, y):
    """A drop turns the world over, so its brow is dark and the sky gathers along its foot."""
    radius = drop_radius(seed, x, y)
    dark = smoothstep(0.55, 0.95, radius) * mix(0.3, 0.75, smoothstep(-0.5, 0.6, y))
    foot = smoothstep(0.5, 0.78, radius) * smoothstep(0.95, 0.8, radius) * smoothstep(-0.2, -0.75, y - 0.25 * x)
    glint = smoothstep(0.2, 0.04, math.hypot(x + 0.27, (y - 0.36) * 1.25))
    light = clamp(0.5 * foot + 0.85 * glint + 0.02)
    alpha = light + dark * (1 - light)
    return (*mix((0.05, 0.07, 0.1), (1.0, 1.0, 1.0), light / alpha), alpha * drop_body(seed, x, y))


def cinder(seed, x, y):
    """A torn scrap, charred in patches."""
    radius = math.hypot(x, y * 1.25) + 0.5 * fractal(x * 1.3 + 0.4, y * 1.3 + 0.7, seed, octaves=3)
    grey = clamp(0.85 + 0.45 * fractal(x * 2, y * 2, seed + 5, octaves=2))
    return grey, grey, grey, smoothstep(0.8, 0.62, radius) * smoothstep(1, 0.9, math.hypot(x, y))


def ember(x, y):
    glow = smoothstep(1, 0, math.hypot(x, y))
    fire = mix(color("#ff3c08"), color("#ff8a1c"), smoothstep(0.3, 0.8, glow))
    return (*mix(fire, color("#ffe9a0"), smoothstep(0.75, 1, glow)), glow**3)


def four(shade, width, height=None):
    return [Canvas(width, height).paint(partial(shade, seed)) for seed in (3, 17, 29, 43)]


def make(assets_dir):
    pictures = {
        "spectrum.png": Canvas(4, 128).paint(spectrum),
        "shafts.png": Canvas.sheet(four(shaft, 64), columns=2),
        "drops.png": Canvas.sheet(four(drop_gloss, 64) + four(drop_body, 64), columns=4),
        "cinders.png": Canvas.sheet(four(cinder, 32), columns=2),
        "ember.png": Canvas(32).paint(ember),
    }
    for name, picture in pictures.items():
        picture.save(assets_dir / name)
    caustics().save(assets_dir / "caustics.png", steps=31)
