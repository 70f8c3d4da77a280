"""What burns, flies burning or explodes."""

import numpy as np

from dsp import (
    above,
    add,
    around,
    below,
    between,
    clock,
    echoed,
    evened,
    filtered,
    full,
    hiss,
    ring,
    samples,
    scatter,
    shock,
    smoothstep,
    snap,
    squashed,
    strike,
    sweep,
    tone,
    unit,
    wander,
)


def crackle(rng):
    """A pocket of steam that bursts, coloured by the hollow that it leaves."""
    pitch = between(rng, 900, 6500)
    return full(np.convolve(snap(rng, between(rng, 0.0003, 0.003)), ring(pitch, 0.7 / pitch)))


def crackles(rng, seconds, times):
    """Many faint crackles and a few loud ones."""
    track = np.zeros(samples(seconds))
    for time in times:
        add(track, time, between(rng, 0.1, 1) * crackle(rng))
    return track


def flutter(rng, seconds, speed, depth):
    """The unsteady strength of a flame."""
    return np.exp(depth * wander(rng, seconds, speed))


def fire(rng):
    seconds = 7
    roar = hiss(rng, seconds, lambda f: above(f, 55) * below(f, 130, 1) * below(f, 700))
    roar *= flutter(rng, seconds, 1, 0.12) * flutter(rng, seconds, 11, 0.2)
    lapping = hiss(rng, seconds, lambda f: around(f, 550, 1) * below(f, 2000)) * flutter(rng, seconds, 5, 0.45)
    steam = hiss(rng, seconds, lambda f: above(f, 2200) * below(f, 7000)) * flutter(rng, seconds, 7, 0.45)
    wood = np.zeros(samples(seconds))
    for time in rng.uniform(0, seconds, 55 * seconds):
        scatter(wood, time, between(rng, 0.25, 2.6) * crackle(rng))
    for start in rng.uniform(0, seconds, 5 * seconds):
        strength = between(rng, 4, 11)
        for i, time in enumerate(start + np.cumsum(rng.uniform(0.008, 0.05, rng.integers(1, 5)))):
            scatter(wood, time, strength / (1 + i) * crackle(rng))
    return roar + 0.2 * lapping + 0.06 * steam + wood


def blast(rng):
    """A shock wave and its bounce off the ground, a fireball that grows duller, and falling grit."""
    seconds = 2.5
    t = clock(seconds)
    ball = sweep(rng, seconds, lambda t, f: above(f, 40) * below(f, 130 + 1500 * np.exp(-t / 0.1), 1) * below(f, 5000))
    sound = 0.6 * ball * strike(t, 0.004, 0.33) * flutter(rng, seconds, 28, 0.3)
    sound += 0.8 * hiss(rng, seconds, lambda f: above(f, 35) * below(f, 130)) * strike(t, 0.03, 0.55)
    sound += 2.2 * tone(42 + 80 * np.exp(-t / 0.05)) * strike(t, 0.003, 0.16)
    add(sound, 0.002, 5 * shock(0.006))
    add(sound, 0.019, 2.5 * shock(0.011))
    grit = filtered(crackles(rng, seconds, 0.15 + rng.gamma(2, 0.33, 170)), "lowpass", 3800)
    sound += 0.9 * grit * np.exp(-t / 0.9)
    return squashed(evened(echoed(rng, sound, 0.4, 0.35, 1200), 0.35, 0.3), 4) * smoothstep(seconds, 1.2, t)


def whoosh(rng):
    """A flame that catches, passes and falls in pitch as it leaves."""
    seconds = 0.9
    t = clock(seconds)

    def gain(t, f):
        centre = np.interp(t, (0, 0.2, 0.45, 0.9), (280, 1200, 560, 260))
        return (around(f, centre, 1.8) + 0.9 * above(f, 60) * below(f, 220)) * below(f, 4 * centre)

    flame = sweep(rng, seconds, gain) * flutter(rng, seconds, 45, 0.22)
    sound = (flame + 0.9 * crackles(rng, seconds, rng.uniform(0.1, 0.8, 40))) * strike(t, 0.19, 0.19)
    return squashed(sound, 1.3) * smoothstep(seconds, 0.55, t)


def pop(rng):
    """A shell that bursts far off, its echoes, and then its stars."""
    seconds = 1.8
    t = clock(seconds)
    report = np.zeros(len(t))
    add(report, 0.003, shock(0.0022))
    add(report, 0.003, 1.6 * filtered(snap(rng, 0.045), "bandpass", (70, 380)))
    add(report, 0.003, 0.4 * snap(rng, 0.014))
    report = filtered(report, "lowpass", 1900)
    sound = report.copy()
    for delay, strength in ((0.13, 0.22), (0.31, 0.11)):
        add(sound, delay, strength * filtered(report, "lowpass", 700))
    stars = filtered(crackles(rng, seconds, 0.3 + 1.4 * rng.beta(2, 3, 150)), "lowpass", 5000)
    sound = full(sound) + 0.26 * stars * smoothstep(2.3, 0.6, t)
    return squashed(echoed(rng, sound, 0.22, 0.55, 1800), 2.2) * smoothstep(seconds, 1.4, t)


def meteor(rng):
    """A roar that grows louder and brighter. It is loudest just before its end, for a blast to follow."""
    seconds = 1.5
    t = clock(seconds)

    def gain(t, f):
        near = t / seconds
        roar = above(f, 45) * below(f, 130 * 7**near, 1) * below(f, 900 * 7**near)
        return roar + 1.3 * near * around(f, 330 * 4**near, 9)

    sound = sweep(rng, seconds, gain) * flutter(rng, seconds, 40, 0.2)
    sound += 0.6 * hiss(rng, seconds, lambda f: above(f, 40) * below(f, 120))
    sound += 1.5 * unit(t) * crackles(rng, seconds, seconds * rng.power(2, 90))
    return squashed(sound * np.exp(1.3 * t), 2) * smoothstep(0, 0.25, t) * smoothstep(seconds - 0.03, 1.35, t)


LOOPS = (fire,)
ONE_SHOTS = (blast, whoosh, pop, meteor)
