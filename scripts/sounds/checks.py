"""Measures decoded sounds, and names what is wrong with them."""

import numpy as np
from scipy import linalg, signal

from dsp import RATE, samples

LOOP_LUFS = -26
ONE_SHOT_PEAK = -3
MOST_BYTES = 600_000


def decibels(amplitude):
    return 20 * np.log10(np.maximum(amplitude, 1e-10))


def channels(sound):
    return np.atleast_2d(sound.T)


def peak(sound):
    """In dBFS, counting the peaks between samples, which a mixer that resamples brings out."""
    return decibels(np.abs(signal.resample_poly(sound, 4, 1)).max())


def loudness(sound):
    """The gated loudness of ITU-R BS.1770, in LUFS. Its filters are given for 48 kHz."""
    shelf = (1.53512485958697, -2.69169618940638, 1.19839281085285, 1, -1.69065929318241, 0.73248077421585)
    low_cut = (1, -2, 1, 1, -1.99004745483398, 0.99007225036621)
    weighted = signal.sosfilt((shelf, low_cut), signal.resample_poly(channels(sound), 48000, RATE, axis=1))
    power, block = np.sum(weighted**2, axis=0), 19200
    starts = range(0, max(len(power) - block, 0) + 1, block // 4)
    blocks = np.array([power[start : start + block].sum() / block for start in starts])
    blocks = blocks[blocks > 10 ** ((-70 + 0.691) / 10)]
    return -0.691 + 10 * np.log10(blocks[blocks > blocks.mean() / 10].mean())


def surprise(loop, order=16):
    """How far each sample is from what those before it predict. It shows a click that a low tone hides."""
    correlation = np.fft.irfft(np.abs(np.fft.rfft(loop)) ** 2, len(loop))
    weights = linalg.solve_toeplitz(correlation[:order], correlation[1 : order + 1])
    return np.abs(loop - sum(weight * np.roll(loop, lag) for lag, weight in enumerate(weights, 1)))


def octaves(loop, size=1024):
    """The level of each octave, in overlapping windows. The first is centred on the seam."""
    where = (np.arange(0, len(loop), size // 4)[:, None] + np.arange(-size // 2, size // 2)) % len(loop)
    power = np.abs(np.fft.rfft(loop[where] * signal.get_window("hann", size))) ** 2
    return decibels(np.sqrt(np.add.reduceat(power, 2 ** np.arange(1, 9), axis=1)))


def seam_faults(loop):
    """Compares the seam of one channel with everywhere else in it."""
    steps = np.abs(loop - np.roll(loop, 1))
    if steps[0] > np.percentile(steps, 90):
        yield "the step at its seam is larger than 90% of the others"
    surprises = surprise(loop)
    if surprises[:4].max() > np.percentile(surprises, 98):
        yield "it clicks at its seam"
    levels = octaves(loop)
    low, high = np.percentile(levels, (1, 99), axis=0)
    if np.any((levels[0] < low - 1) | (levels[0] > high + 1)):
        yield "the spectrum across its seam is unlike that elsewhere"
    changes = np.linalg.norm(np.roll(levels, -2, axis=0) - np.roll(levels, 2, axis=0), axis=1)
    if changes[0] > np.percentile(changes, 99):
        yield "the spectrum changes more at its seam than elsewhere"


def common_faults(sound, shape):
    if sound.shape != shape:
        yield f"it decodes to {sound.shape} samples, not {shape}"
    if not peak(sound) < -1:
        yield f"it peaks at {peak(sound):.1f} dBFS, too near clipping"
    if decibels(np.abs(sound.mean(axis=0)).max()) > -66:
        yield "it has a DC offset"


def loop_faults(sound, shape):
    yield from common_faults(sound, shape)
    if abs(loudness(sound) - LOOP_LUFS) > 0.5:
        yield f"it is at {loudness(sound):.1f} LUFS, not {LOOP_LUFS}"
    for channel in channels(sound):
        yield from seam_faults(channel)


def one_shot_faults(sound, shape):
    yield from common_faults(sound, shape)
    if abs(peak(sound) - ONE_SHOT_PEAK) > 0.5:
        yield f"it peaks at {peak(sound):.1f} dBFS, not {ONE_SHOT_PEAK}"
    if decibels(np.abs(sound[:4]).max()) > -50:
        yield "it clicks at its start"
    if decibels(np.abs(sound[-samples(0.002) :]).max()) > -60:
        yield "it clicks at its end"
