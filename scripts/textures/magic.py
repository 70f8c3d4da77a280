"""The textures of the sky and of spells. All but the clouds are white or grey, for the effects to tint."""

import math

from canvas import Canvas, clamp, fractal, hash01, mix, segment_distance, smoothstep


def sparkle(x, y):
    """A four-pointed star with a small halo."""
    x, y, radius = abs(x), abs(y), math.hypot(x, y)
    points = smoothstep(1.0, 0.55, x**0.55 + y**0.55)
    return max(points, 0.45 * smoothstep(0.6, 0.0, radius) ** 2)


def ray(x, y):
    """A shaft of light with a crisp foot, which fades as it rises."""
    rise = (y + 1) / 2
    return smoothstep(1, 0, abs(x)) * smoothstep(0.0, 0.1, rise) * clamp((1 - rise) / 0.9) ** 2.4


def sigil(x, y):
    """A flower of eight petals inside a band of made-up letters."""
    radius, angle = math.hypot(x, y), math.atan2(y, x) % math.tau
    strokes = [abs(radius - 0.95) - 0.005, abs(radius - 0.91), abs(radius - 0.73), abs(radius - 0.25)]

    if 0.25 < radius < 0.73:
        for petal in range(8):
            turn = math.tau * petal / 8
            strokes.append(abs(math.hypot(x - 0.365 * math.cos(turn), y - 0.365 * math.sin(turn)) - 0.365))

    letter, across = divmod(angle / math.tau * 24, 1)
    across = (across - 0.5) * math.tau / 24 * radius
    pegs = [(side * 0.038, 0.82 + level * 0.05) for level in (-1, 0, 1) for side in (-1, 0, 1)]
    strokes.append(segment_distance(across, radius, pegs[1], pegs[7]))
    for stroke in range(3):
        start, end = (pegs[int(hash01(int(letter), stroke, tip) * 9)] for tip in range(2))
        strokes.append(segment_distance(across, radius, start, end))

    return smoothstep(0.012, 0.002, min(strokes))


def billows(seed):
    """Balls (x, y, z, radius) heaped on a level base, each large one budding smaller ones."""
    balls = []
    for i in range(9):
        x = (i / 8 * 2 - 1) * 1.35
        radius = mix(0.2, 0.66, hash01(seed, i) ** 0.8 * (1 - (x / 1.5) ** 2))
        y, z = -0.62 + radius * mix(0.5, 1.0, hash01(seed, i, 1)), 0.3 * hash01(seed, i, 2)
        balls.append((x, y, z, radius))
        for bud in range(8):
            around, tilt = math.pi * mix(-0.1, 1.1, hash01(seed, i, bud, 3)), 1.3 * hash01(seed, i, bud, 4)
            out = radius * 0.82
            flat = out * math.cos(tilt)
            size = radius * mix(0.28, 0.5, hash01(seed, i, bud, 5))
            balls.append((x + flat * math.cos(around), y + flat * math.sin(around), z + out * math.sin(tilt), size))
    return balls


def heap(balls, x, y):
    """How thick a heap of balls is at a point, and how far its surface there faces the upper left (-1..1)."""
    body = light = total = 0.0
    for ball_x, ball_y, ball_z, radius in balls:
        dx, dy = (x - ball_x) / radius, (y - ball_y) / radius
        inside = 1 - dx * dx - dy * dy
        if inside > 0:
            # The nearest ball counts most, and the rest soften the creases.
            weight = inside**2 * math.exp(9 * (ball_z + radius * math.sqrt(inside)))
            light += weight * (0.75 * dy - 0.5 * dx)
            total += weight
            body += inside * radius
    return body, light / (total or 1)


def cumulus(seed):
    """A heaped cloud, twice as wide as it is tall, lit from the upper left."""
    balls = billows(seed)
    shadow, sunlit = (0.66, 0.73, 0.86), (1.0, 1.0, 1.0)

    def shade(x, y):
        x *= 2
        u = x + 0.14 * fractal(x * 3.5, y * 3.5, seed)
        v = y + 0.14 * fractal(x * 3.5, y * 3.5, seed + 50)
        body, light = heap(balls, u, v)
        base = smoothstep(-0.74, -0.42, mix(y, v, 0.7))
        bright = smoothstep(-0.75, 0.65, 0.75 * light + 0.8 * (v + 0.2))
        return (*mix(shadow, sunlit, bright), smoothstep(0, 0.26, body) * base)

    return Canvas(256, 128).paint(shade)


def puff(seed):
    """A round billow of fire or smoke, dark in its creases."""
    balls = [(0.0, 0.0, 0.0, 0.5)]
    for i in range(16):
        around, out = i * 2.4 + hash01(seed, i), 0.56 * math.sqrt((i + 0.5) / 16)
        radius = mix(0.18, 0.33, hash01(seed, i, 1))
        balls.append((out * math.cos(around), out * math.sin(around), 0.45 - out**2, radius))

    def shade(x, y):
        body, light = heap(balls, x + 0.15 * fractal(x * 3, y * 3, seed), y + 0.15 * fractal(x * 3, y * 3, seed + 50))
        grey = mix(0.68, 1.0, smoothstep(-0.55, 0.3, light))
        return grey, grey, grey, smoothstep(0, 0.36, body)

    return Canvas(64).paint(shade)


def make(assets_dir):
    pictures = {
        "sparkle.png": Canvas(64).paint(sparkle, samples=2),
        "ray.png": Canvas(16, 128).paint(ray),
        "sigil.png": Canvas(256).paint(sigil),
        "puffs.png": Canvas.sheet([puff(seed) for seed in range(4)], columns=2),
    }
    for name, picture in pictures.items():
        picture.save(assets_dir / name)
    Canvas.sheet([cumulus(seed) for seed in (11, 23, 37, 41)], columns=2).save(assets_dir / "cumulus.png", steps=63)
