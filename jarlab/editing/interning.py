"""Finding many texts in a pool at once, and adding those that it lacks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from jarlab.formats.mutf8 import shown
from jarlab.index.pool import Ints, Pool

_SKETCH_BITS = 22
_ODD = np.uint64(0x9E3779B97F4A7C15)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_KEPT: WeakKeyDictionary[Pool, Ints] = WeakKeyDictionary()


def numbers_of(pool: Pool, texts: Sequence[str]) -> Ints:
    """For each of the distinct texts its number, or -1."""
    sieve = np.zeros(1 << _SKETCH_BITS, np.bool_)
    sieve[_sketch(Pool.of(texts))] = True
    likely = np.flatnonzero(sieve[_sketches(pool)]).astype(np.int32)
    known = dict(zip(pool.texts(likely), likely.tolist(), strict=True))
    spelled = texts if all(map(str.isascii, texts)) else map(shown, texts)
    return np.fromiter(map(known.get, spelled, repeat(-1)), np.int32, len(texts))


def among(pool: Pool, texts: Iterable[str]) -> NDArray[np.bool_]:
    """For each number whether its text is one of these. -1, the last, is not."""
    found = np.zeros(len(pool) + 1, np.bool_)
    found[numbers_of(pool, list(set(texts)))] = True
    found[-1] = False
    return found


def holding(pool: Pool, numbers: Ints, parts: Iterable[str]) -> Ints:
    """Those of `numbers` whose text holds any of `parts`."""
    texts = pool.join(numbers)
    data, ends = texts.data.tobytes(), texts.offsets[1:]
    found = np.zeros(len(numbers), np.bool_)
    for part in map(str.encode, map(shown, parts)):
        starts = np.fromiter(_places(data, part), np.int32)
        rows = np.searchsorted(ends, starts, "right")
        found[rows[starts + len(part) <= ends[rows]]] = True
    return numbers[found]


def shared_texts(pool: Pool, numbers: Ints) -> list[str]:
    """As `pool.texts`, with one object for each distinct text, which is then decoded and hashed once."""
    distinct, which = np.unique(numbers, return_inverse=True)
    return list(map(pool.texts(distinct).__getitem__, which.tolist()))


def interned(pool: Pool, texts: Sequence[str]) -> tuple[Pool, Ints]:
    """The pool with these texts in it, once each, and their numbers."""
    distinct = list(dict.fromkeys(texts))
    places = dict(zip(distinct, range(len(distinct)), strict=True))
    numbers = numbers_of(pool, distinct)
    missing = np.flatnonzero(numbers < 0)
    if len(missing):
        numbers[missing] = len(pool) + np.arange(len(missing))
        added = Pool.of([distinct[at] for at in missing.tolist()])
        sketches = np.append(_sketches(pool), _sketch(added))
        pool += added
        _KEPT[pool] = sketches
    return pool, numbers[np.fromiter(map(places.__getitem__, texts), np.intp, len(texts))]


def _sketches(pool: Pool) -> Ints:
    if pool not in _KEPT:
        _KEPT[pool] = _sketch(pool)
    return _KEPT[pool]


def _sketch(pool: Pool) -> Ints:
    """A hash of each text's size and of a few of its bytes. Arrow would be exact, but is slow to import."""
    starts, sizes = pool.offsets[:-1], np.diff(pool.offsets)
    padded = np.append(pool.data, np.zeros(8, np.uint8))
    words = np.ndarray(len(pool.data) + 1, "<u8", padded, strides=(1,))
    room = np.maximum(sizes - 8, 0)
    own = _LOW_BYTES[np.minimum(sizes, 8)]
    hashes = sizes.astype(np.uint64)
    for at in (0, room // 2, room - room // 4, room):
        hashes = (hashes ^ hashes >> 32 ^ words[starts + at] & own) * _ODD
    return (hashes >> 64 - _SKETCH_BITS).astype(np.int32)


def _places(data: bytes, part: bytes) -> Iterator[int]:
    at = -1
    while 0 <= (at := data.find(part, at + 1)) < len(data):
        yield at
