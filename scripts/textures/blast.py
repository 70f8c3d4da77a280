"""What an explosion throws up. Both sheets are grey, for the effects to tint."""

import math

from canvas import Canvas, fractal, hash01, mix, smoothstep
from magic import heap


def buds(ball, count, *keys):
    """Smaller balls (x, y, z, radius), spread over the near side of one."""
    x, y, z, radius = ball
    for i in range(count):
        around, out = i * 2.4 + hash01(*keys, i), 0.86 * radius * math.sqrt((i + 0.7) / count)
        near = math.sqrt((0.88 * radius) ** 2 - out**2)
        size = radius * mix(0.36, 0.56, hash01(*keys, i, 1))
        yield x + out * math.cos(around), y + out * math.sin(around), z + near, size


def billow(seed):
    """A cauliflower of smoke, lit from the upper left. It thins towards its edge, so it can be eaten away."""
    core = (0.0, 0.0, 0.0, 0.6)
    lobes = list(buds(core, 11, seed))
    balls = [core, *lobes, *(bud for i, lobe in enumerate(lobes) for bud in buds(lobe, 7, seed, i))]

    def shade(x, y):
        u = 0.86 * x + 0.07 * fractal(x * 4, y * 4, seed)
        v = 0.86 * y + 0.07 * fractal(x * 4, y * 4, seed + 50)
        body, light = heap(balls, u, v)
        _, broad = heap([core, *lobes], u, v)
        grey = mix(0.45, 1.0, smoothstep(-0.85, 0.75, 0.5 * light + 0.55 * broad + 0.45 * v - 0.2 * u))
        return grey, grey, grey, smoothstep(0, 0.6, body) ** 0.8 * smoothstep(1, 0.88, math.hypot(x, y))

    return Canvas(128).paint(shade)


def rock(seed):
    """A chip of stone: the space under a few flat faces."""
    faces = [(0.3, -0.2, 0.55)]
    for i in range(7):
        around, steep = math.tau * (i + 0.7 * hash01(seed, i)) / 7, mix(1.0, 2.4, hash01(seed, i, 1))
        faces.append((steep * math.cos(around), steep * math.sin(around), steep * mix(0.5, 0.8, hash01(seed, i, 2))))

    def shade(x, y):
        height, east, north = min((top - east * x - north * y, east, north) for east, north, top in faces)
        light = (0.7 * north - 0.5 * east + 0.5) / math.hypot(east, north, 1)
        grey = mix(0.4, 1.0, smoothstep(-0.7, 1.0, light + 0.25 * fractal(x * 4, y * 4, seed)))
        return grey, grey, grey, float(height > 0)

    return Canvas(32).paint(shade, samples=3)


def make(assets_dir):
    Canvas.sheet([billow(seed) for seed in range(4)], columns=2).save(assets_dir / "billows.png", steps=63)
    Canvas.sheet([rock(seed) for seed in range(4)], columns=2).save(assets_dir / "rocks.png")
