#!/usr/bin/env python3
"""Paints every bundled texture into assets/, or into the folder given."""

import sys
from pathlib import Path

import blast
import classic
import digits
import magic
import marks
import nature
import noises


def main():
    default = Path(__file__).resolve().parents[2] / "assets"
    assets_dir = Path(sys.argv[1]) if len(sys.argv) > 1 else default
    for module in (nature, classic, magic, marks, noises, blast, digits):
        module.make(assets_dir)


if __name__ == "__main__":
    main()
