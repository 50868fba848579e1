"""Choices that an input makes for itself, so that a finding can be run again from its bytes alone."""

import random
import zlib


def choose(options, data):
    return list(options)[zlib.crc32(data) % len(options)]


def stretched(data):
    """Now and then with a short piece repeated to 100 kB, which shows up deep recursion and slow patterns."""
    checksum = zlib.crc32(data)
    if checksum % 499 or not data:
        return data
    chance = random.Random(checksum)
    start = chance.randrange(len(data))
    piece = data[start : start + chance.choice((1, 1, 2, 3, 8, 30))]
    return data[:start] + piece * (100_000 // len(piece)) + data[start:]
