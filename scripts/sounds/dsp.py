"""Noises, filters, envelopes and resonances. Times are in seconds and frequencies in hertz.

`wander`, `hiss`, `shaped` and `scatter` wrap from their end to their start, so whatever is
made of them alone is a loop, with no crossfade.
"""

import numpy as np
from scipy import signal

RATE = 32000
SPEED_OF_SOUND = 343.0


def samples(seconds):
    return round(seconds * RATE)


def clock(seconds):
    """The time of each sample."""
    return np.arange(samples(seconds)) / RATE


def unit(sound):
    """Scales to a root mean square of 1."""
    return sound / np.sqrt(np.mean(sound**2))


def full(sound):
    """Scales to a peak of 1."""
    return sound / np.abs(sound).max()


def smoothstep(start, end, x):
    """Eases from 0 at `start` to 1 at `end`, which may be the smaller."""
    t = np.clip((x - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def strike(t, attack, decay):
    """An envelope that rises from time 0 and then dies away."""
    return smoothstep(0, attack, t) * np.exp(-np.maximum(t - attack, 0) / decay)


def between(rng, low, high):
    """A number that is as likely in one octave of the range as in another."""
    return low * (high / low) ** rng.random()


def below(f, corner, order=2):
    """The gain of a low-pass filter."""
    return 1 / np.sqrt(1 + (f / corner) ** (2 * order))


def above(f, corner, order=2):
    """The gain of a high-pass filter."""
    return (f / corner) ** order * below(f, corner, order)


def around(f, centre, q):
    """The gain of a resonance, which is narrower for a larger `q`."""
    return f * centre / np.hypot(f * centre, q * (f**2 - centre**2))


def shaped(sound, gain):
    """Filters a loop by `gain(f)`. It smears a sudden sound both ways, which `filtered` does not."""
    f = np.fft.rfftfreq(len(sound), 1 / RATE)
    return np.fft.irfft(np.fft.rfft(sound, axis=0).T * gain(f), len(sound)).T


def filtered(sound, kind, corners, order=2):
    """Applies a Butterworth "lowpass", "highpass" or "bandpass"."""
    return signal.sosfilt(signal.butter(order, corners, kind, fs=RATE, output="sos"), sound)


def wander(rng, seconds, speed):
    """A smooth random curve with a spread of 1, which turns about `speed` times a second."""
    return unit(shaped(rng.standard_normal(samples(seconds)), lambda f: (f > 0) * np.exp(-((f / speed) ** 2))))


def hiss(rng, seconds, gain):
    """Steady noise with the spectrum `gain(f)`."""
    return unit(shaped(rng.standard_normal(samples(seconds)), gain))


def sweep(rng, seconds, gain):
    """Noise with the changing spectrum `gain(t, f)`. It loops if it lasts whole hundredths of a second."""
    hop, count = samples(0.01), samples(seconds)
    starts = np.arange(0, count, hop)
    where = (starts[:, None] + np.arange(-2 * hop, 2 * hop)) % count
    window = signal.get_window("hann", 4 * hop)
    spectra = np.fft.rfft(rng.standard_normal(count)[where] * window)
    spectra *= gain(starts[:, None] / RATE, np.fft.rfftfreq(4 * hop, 1 / RATE))
    return unit(np.bincount(where.ravel(), (np.fft.irfft(spectra) * window).ravel()))


def tone(frequency):
    """A sine that follows a frequency given for each sample."""
    return np.sin(2 * np.pi * np.cumsum(frequency) / RATE)


def ring(frequency, decay, rise=0.0):
    """A damped resonance. Its pitch goes up by the fraction `rise` in each `decay`."""
    t = clock(8 * decay)
    return np.sin(2 * np.pi * frequency * t * (1 + 0.5 * rise * t / decay)) * np.exp(-t / decay)


def snap(rng, decay):
    """A burst of noise, as of something that breaks."""
    t = clock(8 * decay)
    return rng.standard_normal(len(t)) * np.exp(-t / decay)


def struck(rng, lowest, decay, modes=4):
    """A hard, irregular body that is hit: a tick, and modes that die the sooner the higher they are."""
    body = np.zeros(samples(8 * decay))
    add(body, 0, 0.5 * snap(rng, 0.0004))
    for ratio in np.cumprod([1, *rng.uniform(1.25, 1.8, modes - 1)]):
        if lowest * ratio < 0.45 * RATE:
            add(body, 0, rng.uniform(0.4, 1) / np.sqrt(ratio) * ring(lowest * ratio, decay / ratio**0.7))
    return body


def shock(seconds):
    """Friedlander's blast wave: a jump in pressure that lasts `seconds`, then a longer suction."""
    t = clock(12 * seconds) / seconds
    return (1 - t) * np.exp(-t)


def add(track, time, sound):
    """Mixes a sound in, less whatever falls past the end."""
    part = track[samples(time) : samples(time) + len(sound)]
    part += sound[: len(part)]


def scatter(loop, time, sound):
    """Mixes a sound into a loop."""
    loop[(samples(time) + np.arange(len(sound))) % len(loop)] += sound


def echoed(rng, sound, decay, wet, brightness):
    """Adds the reflections of a place, which grow duller as they die away."""
    seconds = 7 * decay
    tail = sweep(rng, seconds, lambda t, f: below(f, brightness / (1 + 0.5 * t / decay), 1))
    tail *= strike(clock(seconds) - 0.012, 0.02, decay)
    echo = signal.fftconvolve(sound, tail)[: len(sound)]
    return sound + wet * np.std(sound) * unit(echo)


def squashed(sound, drive):
    """Rounds off the peaks, which leaves room for more body under the same peak."""
    fine = signal.resample_poly(full(sound), 4, 1)
    return signal.resample_poly(np.tanh(drive * fine), 1, 4)


def evened(sound, amount, seconds):
    """Takes the fraction `amount` out of the swings in level that are slower than `seconds`."""
    window = np.hanning(samples(seconds))
    power = signal.fftconvolve(sound**2, window, "same")
    return sound / (power + 1e-6 * power.max()) ** (amount / 2)
