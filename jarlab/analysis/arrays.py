"""Sets and one-to-many relations as integer arrays."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jarlab.index.ranges import expand

Numbers = NDArray[Any]
Flags = NDArray[np.bool_]


def pack(high: Numbers, low: Numbers) -> Numbers:
    """Pairs as single keys, which sort by `high` and then by `low`."""
    return np.asarray(high.astype(np.int64) << 32 | low)


def unpack(keys: Numbers) -> tuple[Numbers, Numbers]:
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


def distinct(keys: Numbers) -> Numbers:
    """Sorted. `np.unique` hashes, which takes several times as long on keys that are mostly different."""
    keys = np.sort(keys)
    return keys[starts_of_runs(keys)]


def starts_of_runs(keys: Numbers) -> Flags:
    starts = np.ones(len(keys), np.bool_)
    starts[1:] = keys[1:] != keys[:-1]
    return starts


def position(keys: Numbers, wanted: Numbers) -> Numbers:
    """Where each stands in the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[at] == wanted, at, -1)


def marked(size: int, numbers: Numbers | list[int]) -> Flags:
    flags = np.zeros(size, np.bool_)
    flags[numbers] = True
    return flags


class Relation(NamedTuple):
    """The values of key `k` are `values[bounds[k] : bounds[k + 1]]`."""

    bounds: Numbers
    values: Numbers

    @staticmethod
    def of(size: int, keys: Numbers, values: Numbers) -> Relation:
        """With each pair once, and each key's values in order."""
        keys, values = unpack(distinct(pack(keys, values)))
        return Relation(np.append(0, np.cumsum(np.bincount(keys, minlength=size))), values)

    def one(self, key: int) -> Numbers:
        return self.values[self.bounds[key] : self.bounds[key + 1]]

    def join(self, keys: Numbers) -> tuple[Numbers, Numbers]:
        """Each position in `keys` with each of that key's values."""
        positions, items = expand(self.bounds, keys, "The call graph", row_bytes=24)
        return positions, self.values[items]

    def gather(self, keys: Numbers) -> Numbers:
        starts = self.bounds[keys]
        counts = self.bounds[keys + 1] - starts
        items = np.repeat(starts - (np.cumsum(counts) - counts), counts)
        return np.asarray(self.values[items + np.arange(len(items))])


def take_new(seen: Flags, numbers: Numbers) -> Numbers:
    """Those not yet seen, each once. They are seen from now on."""
    new = distinct(numbers[~seen[numbers]])
    seen[new] = True
    return new
