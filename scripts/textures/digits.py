"""The figures 0 to 9, a plus and a minus, as fat slanted strokes with a dark outline."""

import math
from functools import partial
from itertools import pairwise

from canvas import Canvas, clamp, mix, segment_distance

WIDTH, HEIGHT = 60, 72  # pixels of one frame
STROKE, OUTLINE = 0.172, 0.158  # half of a stroke's width, and its outline's, where a frame is 2 high
SLANT = 0.12
DROP = 0.05  # how far the outline sags, as a shadow
INK, SHADE = 0.1, 0.8  # the greys of the outline and of a stroke's lower bevel
LEVELS = 5  # steps across an edge. More would make the file larger


def arc(x, y, wide, tall, start, end):
    """Points on an ellipse, between two angles in degrees."""
    angles = (math.radians(mix(start, end, step / 16)) for step in range(17))
    return [(x + wide * math.cos(angle), y + tall * math.sin(angle)) for angle in angles]


SIX = [arc(0, -0.25, 0.35, 0.33, 0, 360), arc(0.2, -0.15, 0.55, 0.73, 88, 188)]
GLYPHS = [
    [arc(0, 0.17, 0.315, 0.41, 0, 180) + arc(0, -0.17, 0.315, 0.41, 180, 360) + [(0.315, 0.17)]],
    [[(-0.26, 0.34), (0.07, 0.58), (0.07, -0.58)], [(-0.26, -0.58), (0.34, -0.58)]],
    [arc(0, 0.27, 0.33, 0.31, 165, -40) + [(-0.34, -0.58), (0.35, -0.58)]],
    [arc(-0.02, 0.31, 0.32, 0.27, 150, -90), arc(-0.02, -0.27, 0.36, 0.31, 90, -150)],
    [[(0.2, -0.58), (0.2, 0.58), (0.12, 0.58), (-0.41, -0.25), (0.39, -0.25)]],
    [[(0.29, 0.58), (-0.25, 0.58)] + arc(-0.03, -0.22, 0.38, 0.36, 130, -145)],
    SIX,
    [[(-0.35, 0.58), (0.35, 0.58), (-0.1, -0.58)]],
    [arc(0, 0.32, 0.3, 0.27, 0, 360), arc(0, -0.27, 0.35, 0.31, 0, 360)],
    [[(-x, -y) for x, y in stroke] for stroke in SIX],
    [[(-0.33, 0), (0.33, 0)], [(0, -0.33), (0, 0.33)]],
    [[(-0.25, 0), (0.3, 0)]],
]


def glyph(strokes, x, y):
    def covered(reach, rise=0.0):
        spot = (x * WIDTH / HEIGHT - SLANT * y, y + rise - DROP / 2)
        distance = min(segment_distance(*spot, *ends) for stroke in strokes for ends in pairwise(stroke))
        return round(clamp(0.5 + (reach - distance) * HEIGHT / 2.4) * LEVELS) / LEVELS

    face = covered(STROKE)
    grey = mix(SHADE, 1, covered(STROKE, -0.1)) if face == 1 else mix(INK, SHADE, face)
    alpha = max(covered(STROKE + OUTLINE), covered(STROKE + OUTLINE, DROP))
    return grey, grey, grey, alpha


def make(assets_dir):
    frames = [Canvas(WIDTH, HEIGHT).paint(partial(glyph, strokes)) for strokes in GLYPHS]
    Canvas.sheet(frames, columns=4).save(assets_dir / "digits.png")
