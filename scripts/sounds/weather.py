"""Rain, hail, wind and thunder."""

import numpy as np
from scipy import signal

from dsp import (
    RATE,
    SPEED_OF_SOUND,
    above,
    add,
    around,
    below,
    between,
    clock,
    echoed,
    evened,
    filtered,
    hiss,
    ring,
    samples,
    scatter,
    shaped,
    smoothstep,
    snap,
    squashed,
    strike,
    struck,
    sweep,
    unit,
    wander,
)


def nearness(rng, reach):
    """How loud something is that lands anywhere on a disc, from 1 to `reach` away."""
    return 1 / np.sqrt(rng.uniform(1, reach**2))


def bubble(radius):
    """Air that a drop traps in a puddle. It rings at Minnaert's frequency, and higher as it surfaces."""
    frequency = 3.26 / radius
    return ring(frequency, 1 / (0.043 * frequency + 0.0014 * frequency**1.5), rise=0.035)


def drop(rng, bubbles):
    """A tap on leaves or the ground, or with the chance `bubbles` a plink in water."""
    if rng.random() < bubbles:
        radius = between(rng, 0.0003, 0.0022)
        return 0.35 * bubble(radius)
    frequency = between(rng, 700, 7000)
    return np.convolve(snap(rng, between(rng, 0.0003, 0.002)), ring(frequency, 0.5 / frequency)) * frequency / 14000


def drops(rng, seconds, each_second, reach, bubbles):
    loop = np.zeros((samples(seconds), 2))
    for time in rng.uniform(0, seconds, round(each_second * seconds)):
        side = rng.uniform(0, np.pi / 2)
        scatter(loop, time, np.outer(nearness(rng, reach) * drop(rng, bubbles), (np.cos(side), np.sin(side))))
    # One drop far louder than the rest would give the loop away.
    loop = np.tanh(unit(loop) / 7)
    return unit(shaped(loop, lambda f: above(f, 300) * below(f, 9000)))


def wide(make):
    """Left and right from three unrelated takes, one of which they share."""
    middle = make()
    return unit(np.column_stack([make() + 0.6 * middle for _ in range(2)]))


def rain_light(rng):
    seconds = 6
    far = wide(lambda: hiss(rng, seconds, lambda f: above(f, 900, 1) * above(f, 150) * below(f, 5000)))
    far *= 1 + 0.05 * wander(rng, seconds, 0.7)[:, None]
    return 0.6 * far + 0.5 * drops(rng, seconds, 400, 5, 0.15) + 0.55 * drops(rng, seconds, 45, 4, 0.3)


def rain_heavy(rng):
    seconds = 6
    far = wide(lambda: hiss(rng, seconds, lambda f: above(f, 250, 1) * below(f, 1900, 1) * below(f, 8000)))
    far *= 1 + 0.08 * wander(rng, seconds, 0.8)[:, None]
    drumming = wide(lambda: hiss(rng, seconds, lambda f: above(f, 70) * below(f, 320)))
    return far + 0.4 * drumming + 0.7 * drops(rng, seconds, 1800, 8, 0.2) + 0.4 * drops(rng, seconds, 110, 4, 0.25)


def hail(rng):
    """Stones that bounce, each time lower and sooner, over the rattle of those further off."""
    seconds = 6
    near, far = np.zeros((2, samples(seconds)))
    for time in rng.uniform(0, seconds, 42 * seconds):
        pitch, strength, flight = between(rng, 600, 4200), nearness(rng, 5), rng.uniform(0.07, 0.22)
        for _ in range(rng.integers(1, 5)):
            scatter(near, time, strength * struck(rng, pitch * rng.uniform(0.9, 1.1), 4 / pitch))
            kept = rng.uniform(0.35, 0.6)
            time, flight, strength = time + flight, flight * kept, strength * kept
        if rng.random() < 0.2:
            scatter(near, time, strength * ring(between(rng, 180, 420), 0.008))
    for time in rng.uniform(0, seconds, 500 * seconds):
        scatter(far, time, nearness(rng, 4) * struck(rng, between(rng, 500, 4000), 0.001, modes=2))
    bed = hiss(rng, seconds, lambda f: above(f, 140) * below(f, 1200, 1) * below(f, 7000))
    return shaped(unit(squashed(near, 3)) + 0.45 * unit(far), lambda f: above(f, 120) * below(f, 9000)) + 0.3 * bed


def wind(rng):
    """A rush that follows the gusts, and whistles whose pitch is in step with the speed, as eddies' are."""
    seconds = 8
    speeds = np.exp(0.11 * wander(rng, seconds, 0.45) + 0.035 * wander(rng, seconds, 2.5))

    def side(lag):
        def gain(t, f):
            speed = np.interp(t - lag, clock(seconds), speeds, period=seconds)
            rush = above(f, 70) * below(f, 450 * speed, 1) * below(f, 1500 * speed, 1)
            whistles = sum(
                level * around(f, pitch * speed, 22) for pitch, level in ((390, 2.2), (610, 1.5), (1030, 0.5))
            )
            leaves = 0.025 * speed**2 * around(f, 3500, 0.8)
            return speed * (rush + speed * whistles * below(f, 1800) + leaves)

        return sweep(rng, seconds, gain)

    return np.column_stack([side(-0.08), side(0.08)]) + 0.6 * side(0)[:, None]


def channel(rng, start, heading, metres, step):
    """The corners of a stroke of lightning, which kinks at every scale about its `heading`."""
    count = round(metres / step)
    turns = rng.standard_normal((count, 3))
    bends = unit(signal.lfilter([1], [1, -np.exp(-step / 70)], turns, axis=0))
    ways = np.asarray(heading) + 0.55 * bends + 0.35 * rng.standard_normal((count, 3))
    lengths = step * rng.uniform(0.3, 1.7, (count, 1))
    return start + np.cumsum(lengths * ways / np.linalg.norm(ways, axis=1, keepdims=True), axis=0)


def heard(corners, nearest, seconds, width):
    """What reaches the origin from a channel, when each part of it sends out an N-wave about `width` long.

    A part that lies across the line of sight arrives all at once, as a clap. The waves of one that
    points away mostly cancel. Time starts with the sound from the distance `nearest`.
    """
    distances = np.linalg.norm(corners, axis=1)
    arrivals = np.round((distances - nearest) / SPEED_OF_SOUND * RATE).astype(int)
    first = np.minimum(arrivals[:-1], arrivals[1:])
    spread = np.abs(np.diff(arrivals)) + 1
    heights = np.linalg.norm(np.diff(corners, axis=0), axis=1) / distances[1:] ** 0.7 / spread
    size = max(samples(seconds), arrivals.max() + 2)
    pulses = np.cumsum(np.bincount(first, heights, size) - np.bincount(first + spread, heights, size))
    # N-waves that were all of one width would ring like a pipe.
    wave = np.zeros(samples(2 * width))
    for stretch in np.linspace(0.7, 1.3, 32):
        add(wave, 0, np.linspace(1, -1, samples(stretch * width)))
    return signal.fftconvolve(pulses, wave)[: samples(seconds)]


def through_air(sound, nearest):
    """Takes the treble out of each moment by how far it has come: 5 dB a kilometre at 1 kHz."""
    f, t, spectra = signal.stft(sound, RATE, nperseg=256)
    loss = 0.005 * (nearest + SPEED_OF_SOUND * t) * (f[:, None] / 1000) ** 1.4
    return signal.istft(spectra * 10 ** (-loss / 20), RATE)[1][: len(sound)]


def stroke(channels, seconds, widths):
    """The thunder of some channels, with N-waves of several (width, weight)."""
    nearest = min(np.linalg.norm(corners, axis=1).min() for corners in channels) - 2
    waves = [
        weight * unit(sum(heard(corners, nearest, seconds, width) for corners in channels)) for width, weight in widths
    ]
    return unit(through_air(sum(waves), nearest))


def thunder_near(rng):
    seconds = 6
    t = clock(seconds)
    trunk = channel(rng, (130, 0, 0), (0.3, 0, 1), 3000, 3)
    limbs = [channel(rng, trunk[i], (*rng.normal(0, 0.8, 2), 0.3), 1100, 4) for i in (150, 260, 380)]
    twigs = [channel(rng, trunk[i], (*rng.normal(0, 0.5, 2), -0.6), 70, 0.6) for i in (12, 25, 40, 60)]
    roll = stroke([trunk, *limbs], seconds, ((0.004, 0.5), (0.009, 0.8), (0.017, 0.7)))
    crack = stroke([trunk[:80], *twigs], seconds, ((0.0005, 0.7), (0.0015, 1)))
    sound = filtered(roll + 0.7 * crack, "highpass", 35)
    sound = evened(echoed(rng, sound, 0.5, 0.7, 1200), 0.55, 0.5)
    return squashed(sound, 6) * smoothstep(seconds + 0.1, 3, t)


def thunder_far(rng):
    seconds = 7
    t = clock(seconds)
    trunk = channel(rng, (2600, 0, 500), (0.8, 0, 0.6), 3600, 6)
    limbs = [channel(rng, trunk[i], (0.6, rng.normal(), 0.3), 1400, 6) for i in (30, 140, 250)]
    roll = filtered(stroke([trunk, *limbs], seconds, ((0.007, 0.7), (0.013, 1), (0.023, 0.7))), "bandpass", (35, 520))
    sound = evened(echoed(rng, roll, 0.45, 1.2, 400), 0.4, 0.6) * strike(t + 0.1, 0.8, 7)
    return squashed(sound, 1.6) * smoothstep(seconds, 4.5, t)


LOOPS = (rain_light, rain_heavy, wind, hail)
ONE_SHOTS = (thunder_near, thunder_far)
