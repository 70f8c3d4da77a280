"""Magic, a blade and ice."""

import numpy as np

from dsp import (
    RATE,
    above,
    add,
    around,
    below,
    between,
    clock,
    echoed,
    filtered,
    full,
    hiss,
    ring,
    samples,
    smoothstep,
    snap,
    squashed,
    strike,
    struck,
    sweep,
    tone,
    wander,
)

# The modes of a bar that is free at both ends, as multiples of its lowest.
BAR = (1, 2.756, 5.404, 8.933)


def hum(rng):
    """A drone whose harmonics beat against their twins. Each fits the loop a whole number of times."""
    seconds = 3
    t = clock(seconds)

    def partial(frequency):
        return np.sin(2 * np.pi * (round(frequency * seconds) * t / seconds + rng.random()))

    sound = np.zeros(len(t))
    for harmonic in range(1, 21):
        pitch = 73.4 * harmonic
        formant = 1 + 2 * around(pitch, 620 * np.exp(0.4 * np.sin(2 * np.pi * t / seconds)), 4)
        twin = pitch + rng.integers(2, 5 + harmonic) / seconds
        sound += formant / harmonic**1.3 * (partial(pitch) + 0.35 * partial(twin))
    for pitch in (1175, 1760, 2349, 2637):
        sound += 0.025 * partial(pitch) * np.exp(0.5 * wander(rng, seconds, 3))
    air = hiss(rng, seconds, lambda f: around(f, 2200, 0.8) * below(f, 7000))
    return sound + 0.035 * air * (1 + 0.3 * partial(2))


def zap(rng):
    """A falling, clangorous tone, with the buzz of an arc."""
    seconds = 0.5
    t = clock(seconds)
    pitch = (210 + 2300 * np.exp(-t / 0.06)) * (1 + 0.03 * wander(rng, seconds, 90))
    bolt = np.sin(2 * np.pi * np.cumsum(pitch) / RATE + 1.6 * np.exp(-t / 0.15) * tone(1.41 * pitch))
    arc = hiss(rng, seconds, lambda f: above(f, 2000) * below(f, 8000)) * (0.5 + 0.5 * tone(70 + 0.05 * pitch)) ** 4
    sound = (bolt + 0.4 * tone(0.5 * pitch) + 0.55 * arc) * strike(t, 0.004, 0.1)
    return echoed(rng, sound, 0.08, 0.25, 5000) * smoothstep(seconds, 0.3, t)


def hit(rng):
    """A thump, a puff and a few sparks."""
    seconds = 0.4
    t = clock(seconds)
    sound = tone(85 + 300 * np.exp(-t / 0.018)) * strike(t, 0.002, 0.05)
    puff = sweep(rng, seconds, lambda t, f: around(f, 600 + 2600 * np.exp(-t / 0.04), 1.2) * below(f, 7000))
    sound += 0.35 * puff * strike(t, 0.002, 0.035)
    for time in rng.uniform(0.004, 0.13, 9):
        add(sound, time, 0.2 * np.exp(-time / 0.1) * ring(between(rng, 1300, 5200), 0.04))
    return squashed(echoed(rng, sound, 0.07, 0.25, 4000), 1.5) * smoothstep(seconds, 0.25, t)


def slash(rng):
    """The eddies that a blade sheds, whose pitch and strength follow its speed, and the ring of the steel."""
    seconds = 0.35
    t = clock(seconds)

    def speed(t):
        return np.exp(-(((t - 0.085) / np.where(t < 0.085, 0.07, 0.12)) ** 2))

    def gain(t, f):
        pitch = 450 + 2000 * speed(t)
        return (around(f, pitch, 4) + 0.5 * around(f, 0.45 * pitch, 3) + 0.3 * around(f, 2.3 * pitch, 3)) * below(
            f, 9000
        )

    sound = sweep(rng, seconds, gain) * speed(t) ** 2.5
    for ratio in BAR[1:]:
        sound += 0.35 * tone(np.full(len(t), 990 * ratio)) * strike(t - 0.07, 0.015, 0.2 / np.sqrt(ratio))
    return sound * smoothstep(0, 0.02, t) * smoothstep(seconds, 0.24, t)


def chime(rng):
    """Small bars struck in a rising major chord, with a breath of glitter."""
    seconds = 2
    t = clock(seconds)
    sound = np.zeros(len(t))
    for i, semitones in enumerate((0, 4, 7, 12, 16, 19)):
        for ratio in BAR:
            pitch = 659.26 * 2 ** (semitones / 12) * ratio
            if pitch < 12000:
                pair = tone(np.full(len(t), pitch)) + 0.35 * tone(np.full(len(t), pitch + rng.uniform(2, 5)))
                add(sound, 0.085 * i, 0.9**i / ratio**1.5 * pair * strike(t, 0.004, 0.42 / ratio**0.7))
    sound += 0.22 * tone(np.full(len(t), 329.63)) * strike(t, 0.25, 0.5)
    sound += 0.025 * hiss(rng, seconds, lambda f: around(f, 7000, 2) * above(f, 3000)) * strike(t, 0.4, 0.3)
    return echoed(rng, sound, 0.3, 0.35, 6000) * smoothstep(seconds, 1.3, t)


def fracture(rng, size):
    """A crack in a sheet of ice. Its bending waves outrun each other, so the treble arrives first."""
    t = clock(0.25)
    sound = 0.45 * tone(250 + 7000 / (1 + t / (0.022 * size)) ** 2) * strike(t, 0.001, 0.03 * size)
    add(sound, 0, 0.8 * snap(rng, 0.005 * size))
    add(sound, 0, 0.6 * struck(rng, between(rng, 400, 700) / size**2, 0.02 * size, modes=6))
    return sound


def ice(rng):
    """Frost that ticks ever faster and higher, creaks under the strain, and cracks."""
    seconds = 1.2
    t = clock(seconds)
    sound = np.zeros(len(t))
    for time in 0.8 * rng.power(1.5, 240):
        pitch = between(rng, 1500, 5000) * (1 + time)
        add(sound, time, between(rng, 0.03, 0.22) * (0.5 + time) * struck(rng, pitch, between(rng, 0.001, 0.01), 3))
    creak, time = struck(rng, 520, 0.004, modes=5), 0.15
    while time < 0.74:
        add(sound, time, 0.25 * time * rng.uniform(0.4, 1) * creak)
        time += rng.uniform(0.7, 1.3) * (0.034 - 0.034 * time)
    frost = sweep(rng, seconds, lambda t, f: around(f, 3500 + 5000 * t, 2))
    sound += 0.03 * frost * smoothstep(0, 0.6, t) * smoothstep(1, 0.7, t)
    for time, size in ((0.01, 0.35), (0.33, 0.45), (0.56, 0.55), (0.76, 1.3), (0.82, 0.7)):
        add(sound, time, size * fracture(rng, size))
    sound = filtered(sound, "lowpass", 11000)
    return squashed(echoed(rng, sound, 0.11, 0.3, 7000), 3) * smoothstep(seconds, 0.98, t)


def shatter(rng):
    """A break, the ring of the shards as they part, and their bounces."""
    seconds = 1
    t = clock(seconds)
    sound = np.zeros(samples(seconds))
    for time in 0.003 + rng.exponential(0.035, 60):
        shard = struck(rng, between(rng, 1100, 6500), between(rng, 0.008, 0.05))
        add(sound, time, between(rng, 0.2, 1) * np.exp(-time / 0.1) * shard)
    sound = full(sound) + 0.3 * hiss(rng, seconds, lambda f: above(f, 900) * below(f, 8000)) * strike(t, 0.002, 0.04)
    add(sound, 0.003, 0.5 * struck(rng, 210, 0.025, modes=5))
    for time in 0.08 + rng.gamma(2, 0.1, 36):
        shard = struck(rng, between(rng, 2200, 8000), between(rng, 0.008, 0.035), modes=3)
        strength, flight = between(rng, 0.08, 0.4) * np.exp(-time / 0.5), rng.uniform(0.07, 0.2)
        for _ in range(3):
            add(sound, time, strength * shard)
            time, flight, strength = time + flight, 0.6 * flight, 0.5 * strength
    sound = filtered(sound, "lowpass", 12000)
    return squashed(echoed(rng, sound, 0.09, 0.25, 8000), 1.6) * smoothstep(seconds, 0.75, t)


LOOPS = (hum,)
ONE_SHOTS = (zap, hit, slash, chime, ice, shatter)
