"""A tile of three unrelated noises, for texture functions to sample.

Red is soft, green is billowy and blue is a fine grain. Each has a mean of 0.5 and
the same spread, so that a threshold covers about as much of one as of another.
"""

import math
import statistics

from canvas import Canvas, clamp, fractal, hash01

SIZE = 256
SPREAD = 0.16


def soft(u, v):
    return fractal(u * 4, v * 4, seed=11, octaves=5, period=4)


def domes(u, v, cells):
    """Rounded heaps that meet in creases, `cells` of them along each side."""
    x, y = u * cells, v * cells
    nearness = 0.0
    for j in range(math.floor(y) - 1, math.floor(y) + 2):
        for i in range(math.floor(x) - 1, math.floor(x) + 2):
            key = (cells, i % cells, j % cells)
            square = (i + hash01(1, *key) - x) ** 2 + (j + hash01(2, *key) - y) ** 2
            nearness += math.exp(-14 * square)
    return -math.sqrt(0.25 - math.log(nearness) / 14)


def billowy(u, v):
    return sum(domes(u, v, cells) / cells**0.85 for cells in (5, 11, 23, 47))


def grain(u, v):
    return fractal(u * 40, v * 40, seed=23, octaves=2, period=40)


def channel(kind):
    values = [kind(x / SIZE, y / SIZE) for y in range(SIZE) for x in range(SIZE)]
    mean, spread = statistics.fmean(values), statistics.pstdev(values)
    return [clamp(0.5 + (value - mean) / spread * SPREAD) for value in values]


def make(assets_dir):
    tile = Canvas(SIZE)
    for index, rgb in enumerate(zip(channel(soft), channel(billowy), channel(grain))):
        tile.plot(index % SIZE, index // SIZE, rgb)
    tile.save(assets_dir / "noise.png")
