"""The textures of the classic effects and of the 2D weather."""

import math
from functools import partial

from canvas import Canvas, color, fractal, hash01, mix, segment_distance, smoothstep

BLACK = (0.0, 0.0, 0.0)
TILE = 32
FRAMES = 3


def spray():
    """Ragnarok Online's splash, 30 by 70 units. Eighty of them overlap, so it is nearly empty."""
    width, height = 192, 448
    picture = Canvas(width, height)

    def vapour(x, y):
        return 0.02 * smoothstep(1, 0.1, math.hypot(x, y)) * smoothstep(-0.3, 0.6, fractal(x * 3, y * 2, 7, 3))

    def stamp(x, y, reach, shade):
        for row in range(int(y - reach), int(y + reach) + 2):
            for column in range(int(x - reach), int(x + reach) + 2):
                picture.plot(column, row, alpha=shade(math.hypot(column - x, row - y)))

    def scatter(*keys):
        angle, radius = math.tau * hash01(*keys, 1), 0.88 * math.sqrt(hash01(*keys, 2))
        return (1 + math.cos(angle) * radius) * width / 2, (1 + math.sin(angle) * radius) * height / 2

    picture.paint(vapour)
    for speck in range(70):
        strength = 0.25 + 0.5 * hash01(1, speck) ** 2
        stamp(*scatter(1, speck), 2, lambda away: strength * smoothstep(1.4, 0.2, away))
    for ring in range(6):
        radius = 2.5 + 3 * hash01(2, ring)
        stamp(*scatter(2, ring), radius + 1, lambda away: 1.9 / radius * smoothstep(1, 0, abs(away - radius)))
    return picture


def rain_tile(frame):
    """Each drop is high in one frame, low in the next and a splash in the third. They take turns."""
    tile = Canvas(TILE, background=BLACK)
    tail, head = color("#86a8e6"), color("#f2f7ff")
    length, slant = 10, 3
    for drop, (x, y) in enumerate([(4, 29), (15, 18), (26, 8)]):
        to_go = (drop - frame) % FRAMES
        if to_go == 0:
            for dx, dy in [(-2, -1), (2, -1), (-1, 0), (1, 0)]:
                tile.plot(x + dx, y + dy, mix(tail, head, 0.5))
        else:
            for step in range(length):
                height = (to_go - 1) * length + step
                tile.plot(x - height // slant, y - height, mix(head, tail, step / length))
    return tile


def snow_tile(frame):
    """Three frames are too few for a slow fall, so each flake hands over to the next on a winding trail."""
    tile = Canvas(TILE, background=BLACK)
    white, shade = color("#ffffff"), color("#c9d8f0")
    for left, top, flakes, large in [(8, 3, 2, True), (23, 9, 3, False)]:
        for flake in range(flakes):
            along = (flake + frame / FRAMES) / flakes
            x, y = left + round(4 * math.sin(math.tau * along + top)), top + round(along * TILE)
            tile.plot(x, y, white)
            for dx, dy in [(1, 0), (-1, 0), (0, 1), (0, -1)] if large else []:
                tile.plot(x + dx, y + dy, shade)
    return tile


def crystal(core, twigs, x, y):
    """Six arms about a hexagon. `twigs` are (distance along the arm, length)."""
    radius = math.hypot(x, y)
    angle = abs((math.atan2(y, x) + math.pi / 6) % (math.pi / 3) - math.pi / 6)
    x, y = radius * math.cos(angle), radius * math.sin(angle)
    strokes = [((0, 0), (0.84, 0))] + [((root, 0), (root + reach * 0.5, reach * 0.87)) for root, reach in twigs]
    arms = smoothstep(0.1, 0.04, min(segment_distance(x, y, *stroke) for stroke in strokes))
    plate = 0.8 * smoothstep(core + 0.04, core - 0.04, x + y * math.tan(math.pi / 6))
    return max(arms, plate, 0.25 * smoothstep(0.95, 0.2, radius))


def blur(x, y):
    """A flake too near to be in focus."""
    return 0.45 * smoothstep(0.95, 0.3, math.hypot(x, y))


def make(assets_dir):
    tiles = [paint(frame) for paint in (rain_tile, snow_tile) for frame in range(FRAMES)]
    shapes = [(0.15, [(0.48, 0.26)]), (0.42, [(0.66, 0.14)]), (0.25, [(0.36, 0.2), (0.62, 0.18)])]
    flakes = [partial(crystal, *shape) for shape in shapes] + [blur]
    pictures = {
        "effect/rain_gnd.tga": spray(),
        "weather.bmp": Canvas.sheet(tiles, columns=FRAMES),
        "crystals.png": Canvas.sheet([Canvas(48).paint(flake, samples=2) for flake in flakes], columns=2),
    }
    for name, picture in pictures.items():
        picture.save(assets_dir / name)
