"""Finding many texts in a pool at once, and adding those that it lacks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from jarlab.index.pool import Ints, Pool


def numbers_of(pool: Pool, texts: Sequence[str]) -> Ints:
    """For each of the distinct texts its number, or -1."""
    numbers = np.full(len(texts), -1, np.int32)
    if texts and len(pool):
        places = pc.index_in(pool.arrow, Pool.of(texts).arrow)
        found = _mask(places.is_valid())
        numbers[np.frombuffer(places.buffers()[1], np.int32, len(pool))[found]] = np.flatnonzero(found)
    return numbers


def among(pool: Pool, texts: Iterable[str]) -> NDArray[np.bool_]:
    """For each number whether its text is one of these. -1, the last, is not."""
    found = np.zeros(len(pool) + 1, np.bool_)
    found[numbers_of(pool, list(set(texts)))] = True
    found[-1] = False
    return found


def holding(pool: Pool, numbers: Ints, parts: Iterable[str]) -> Ints:
    """Those of `numbers` whose text holds any of `parts`."""
    texts = pool.join(numbers).arrow
    found = np.zeros(len(numbers), np.bool_)
    for part in parts if len(numbers) else ():
        found |= _mask(pc.match_substring(texts, part))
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
        pool += Pool.of([distinct[at] for at in missing.tolist()])
    return pool, numbers[np.fromiter(map(places.__getitem__, texts), np.intp, len(texts))]


def _mask(flags: pa.BooleanArray) -> NDArray[np.bool_]:
    # Arrow's own conversion would import pandas.
    bits = np.frombuffer(flags.buffers()[1], np.uint8)
    return np.unpackbits(bits, count=len(flags), bitorder="little").view(np.bool_)
