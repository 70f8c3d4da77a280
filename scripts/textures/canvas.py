"""A small picture that is painted by formula and saved as PNG, TGA or BMP.

Colours are sRGB in 0..1 with straight alpha. Pixels count from the top left.
"""

import math
import struct
from pathlib import Path

import oxipng

WHITE = (1.0, 1.0, 1.0)


def clamp(x, low=0.0, high=1.0):
    return max(low, min(high, x))


def mix(a, b, t):
    """Blends two numbers or two tuples."""
    if isinstance(a, tuple):
        return tuple(mix(x, y, t) for x, y in zip(a, b))
    return a + (b - a) * t


def smoothstep(start, end, x):
    """Eases from 0 at `start` to 1 at `end`, which may be the smaller."""
    t = clamp((x - start) / (end - start))
    return t * t * (3 - 2 * t)


def color(text):
    """Reads "#rrggbb"."""
    return tuple(byte / 255 for byte in bytes.fromhex(text[1:]))


def segment_distance(x, y, start, end):
    """The distance from (x, y) to the line between two points."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    x, y = x - start[0], y - start[1]
    t = clamp((x * dx + y * dy) / (dx * dx + dy * dy or 1))
    return math.hypot(x - t * dx, y - t * dy)


def hash01(*keys):
    """A number in 0..1 that depends only on the given whole numbers."""
    state = 0x9E3779B9
    for key in keys:
        state = (state ^ key) * 0x85EBCA6B & 0xFFFFFFFF
        state = (state ^ state >> 15) * 0xC2B2AE35 & 0xFFFFFFFF
        state ^= state >> 13
    return state / 2**32


def noise(x, y, seed=0, period=256):
    """Smooth noise in about -1..1 that repeats every `period` along both axes."""
    left, top = math.floor(x), math.floor(y)

    def slope(i, j):
        angle = math.tau * hash01(seed, i % period, j % period)
        return math.cos(angle) * (x - i) + math.sin(angle) * (y - j)

    across, down = smoothstep(0, 1, x - left), smoothstep(0, 1, y - top)
    upper = mix(slope(left, top), slope(left + 1, top), across)
    lower = mix(slope(left, top + 1), slope(left + 1, top + 1), across)
    return mix(upper, lower, down) * math.sqrt(2)


def fractal(x, y, seed=0, octaves=4, period=256):
    """Layers of `noise`, each twice as fine and half as strong as the last."""
    scales = [2**octave for octave in range(octaves)]
    layers = (noise(x * s, y * s, seed + s, period * s) / s for s in scales)
    return sum(layers) / sum(1 / s for s in scales)


class Canvas:
    """Starts transparent, or opaque in the colour `background`."""

    def __init__(self, width, height=None, background=None):
        self.width = width
        self.height = height or width
        blank = (*background, 1.0) if background else (*WHITE, 0.0)
        self.rows = [[blank] * self.width for _ in range(self.height)]

    @classmethod
    def sheet(cls, frames, columns):
        """Lays canvases of one size out row by row."""
        width, height = frames[0].width, frames[0].height
        sheet = cls(width * columns, height * math.ceil(len(frames) / columns))
        for index, frame in enumerate(frames):
            left, top = index % columns * width, index // columns * height
            for y, row in enumerate(frame.rows):
                sheet.rows[top + y][left : left + width] = row
        return sheet

    def plot(self, x, y, rgb=WHITE, alpha=1.0):
        """Lays a colour over one pixel. Coordinates wrap, so that tiles join up."""
        alpha = clamp(alpha)
        if alpha == 0:
            return
        row, x = self.rows[y % self.height], x % self.width
        *under, under_alpha = row[x]
        total = alpha + under_alpha * (1 - alpha)
        row[x] = (*mix(tuple(under), tuple(rgb), alpha / total), total)

    def paint(self, shade, samples=1):
        """Lays `shade(x, y)` over every pixel and returns the canvas.

        x and y run from -1 to 1, with y up. `shade` returns (r, g, b, alpha), or
        the alpha alone for white. Each pixel averages `samples` squared points.
        """
        steps = [(i + 0.5) / samples for i in range(samples)]
        for row in range(self.height):
            for column in range(self.width):
                points = [
                    shade((column + i) / self.width * 2 - 1, 1 - (row + j) / self.height * 2)
                    for j in steps
                    for i in steps
                ]
                self.plot(column, row, *_average(points))
        return self

    def save(self, path, steps=255):
        """Writes the format that the suffix names. BMP has no alpha. Fewer steps make a busy picture much smaller."""
        path = Path(path)
        encode = {".png": _png, ".tga": _tga, ".bmp": _bmp}[path.suffix]
        rows = [[bytes(round(round(clamp(c) * steps) * (255 / steps)) for c in pixel) for pixel in row] for row in self.rows]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode(self.width, self.height, rows))


def _average(points):
    points = [point if isinstance(point, tuple) else (*WHITE, point) for point in points]
    weights = [clamp(point[3]) for point in points]
    total = sum(weights)
    if total == 0:
        return WHITE, 0.0
    rgb = tuple(sum(p[i] * w for p, w in zip(points, weights)) / total for i in range(3))
    return rgb, total / len(points)


def _png(width, height, rows):
    """As small as it can be, since every web game downloads these."""
    image = oxipng.RawImage(b"".join(pixel for row in rows for pixel in row), width, height)
    return image.create_optimized_png(level=4, deflate=oxipng.Deflaters.zopfli(5))


def _tga(width, height, rows):
    top_first_with_alpha = 0x28
    header = struct.pack("<BBB5xHHHHBB", 0, 0, 2, 0, 0, width, height, 32, top_first_with_alpha)
    return header + b"".join(pixel[2::-1] + pixel[3:] for row in rows for pixel in row)


def _bmp(width, height, rows):
    padding = bytes(-3 * width % 4)
    pixels = b"".join(b"".join(pixel[2::-1] for pixel in row) + padding for row in reversed(rows))
    info = struct.pack("<IiiHHIIiiII", 40, width, height, 1, 24, 0, len(pixels), 2835, 2835, 0, 0)
    start = 14 + len(info)
    return struct.pack("<2sI4xI", b"BM", start + len(pixels), start) + info + pixels
