#!/usr/bin/env python3
"""Synthesises every bundled sound into sounds/, or into the folder given.

It needs `pip install numpy scipy "soundfile>=0.13"`. Each sound is seeded by its name, so
the same versions of those write the same bytes. The sounds are checked as they decode,
and if a check fails nothing is written.
"""

import sys
import zlib
from pathlib import Path

import numpy as np

import checks
import flames
import ogg
import spells
import weather
from dsp import RATE, above, filtered, samples, shaped, smoothstep


def levelled(sound, measure, target):
    """Encodes a sound so that it has the `target` level once decoded. Coding moves the peaks."""
    tries = []
    gain = target - measure(sound)
    for _ in range(6):
        data = ogg.encode(sound * 10 ** (gain / 20))
        miss = target - measure(ogg.decode(data))
        tries.append((abs(miss), data))
        if abs(miss) < 0.15:
            break
        gain += 0.7 * miss
    return min(tries)[1]


def as_loop(sound):
    """Encodes a loop. The encoder does not know that its ends meet, so it is cut where they still do."""
    sound = shaped(sound, lambda f: above(f, 25))
    for start in range(0, samples(3), samples(0.05)):
        data = levelled(np.roll(sound, -start, axis=0), checks.loudness, checks.LOOP_LUFS)
        faults = list(checks.loop_faults(ogg.decode(data), sound.shape))
        if not faults:
            break
    return data, faults


def as_one_shot(sound):
    """Encodes a one-shot. It starts a moment late, as coding spreads an attack backwards."""
    t = np.arange(len(sound)) / RATE
    sound = filtered(sound * smoothstep(0, 0.001, t), "highpass", 25)
    sound = np.pad(sound, (samples(0.008), 0))[: len(t)] * smoothstep(t[-1] - 0.004, t[-1] - 0.03, t)
    window = np.hanning(len(t))
    sound -= window * sound.sum() / window.sum()
    data = levelled(sound, checks.peak, checks.ONE_SHOT_PEAK)
    return data, list(checks.one_shot_faults(ogg.decode(data), sound.shape))


def main():
    default = Path(__file__).resolve().parents[2] / "sounds"
    sounds_dir = Path(sys.argv[1]) if len(sys.argv) > 1 else default
    modules = (weather, flames, spells)
    recipes = [(recipe, as_loop) for module in modules for recipe in module.LOOPS]
    recipes += [(recipe, as_one_shot) for module in modules for recipe in module.ONE_SHOTS]

    files, failures = {}, []
    for recipe, finish in recipes:
        name = f"{recipe.__name__}.ogg"
        files[name], faults = finish(recipe(np.random.default_rng(zlib.crc32(name.encode()))))
        failures += [f"{name}: {fault}" for fault in faults]
        sound = ogg.decode(files[name])
        levels = f"{checks.loudness(sound):6.1f} LUFS {checks.peak(sound):6.1f} dBFS"
        print(f"{name:17} {len(sound) / RATE:5.2f} s {levels} {len(files[name]) / 1000:6.1f} KB")

    total = sum(map(len, files.values()))
    print(f"{total / 1000:.1f} KB in all")
    if total > checks.MOST_BYTES:
        failures.append(f"the sounds take {total} bytes, more than {checks.MOST_BYTES}")
    if failures:
        sys.exit("\n".join(failures))
    sounds_dir.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (sounds_dir / name).write_bytes(data)


if __name__ == "__main__":
    main()
