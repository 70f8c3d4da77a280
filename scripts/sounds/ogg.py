"""Ogg Vorbis in memory, with the same bytes for the same sound."""

import io
import struct
import zlib

import soundfile

from dsp import RATE

QUALITY = 0.22
MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def checksum(page):
    """Ogg's CRC, which is zlib's with the bits in the other order and no inversion."""
    crc = zlib.crc32(page.translate(MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return crc.to_bytes(4, "big").translate(MIRRORED)


def renumbered(data, serial):
    """Replaces the stream's serial number, which libsndfile draws at random."""
    pages, start = [], 0
    while start < len(data):
        body = start + 27 + data[start + 26]
        end = body + sum(data[start + 27 : body])
        page = bytearray(data[start:end])
        page[14:18], page[22:26] = struct.pack("<I", serial), bytes(4)
        page[22:26] = checksum(page)
        pages.append(page)
        start = end
    return b"".join(pages)


def encode(sound):
    file = io.BytesIO()
    soundfile.write(file, sound, RATE, format="OGG", subtype="VORBIS", compression_level=1 - QUALITY)
    return renumbered(file.getvalue(), 1)


def decode(data):
    return soundfile.read(io.BytesIO(data))[0]
