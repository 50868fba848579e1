"""64-bit hashes in arrays. They are the same in every process, so they can be stored."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from jarlab.analysis.arrays import position

Hashes = NDArray[np.uint64]
Index = NDArray[np.intp]


def of_texts(texts: Iterable[str]) -> Hashes:
    digests = b"".join(blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(digests, "<u8").astype(np.uint64)


def mix(first: NDArray[np.generic], *others: NDArray[np.generic] | int) -> Hashes:
    """One hash for each row of the columns. Their order matters."""
    hashes = _scramble(first.astype(np.uint64))
    for other in others:
        hashes += np.asarray(other).astype(np.uint64)
        hashes = _scramble(hashes)
    return hashes


def total(groups: Index, hashes: Hashes, count: int) -> Hashes:
    """For each of `count` groups, a hash of its rows in any order. An empty group gets 0."""
    sums = np.zeros(count, np.uint64)
    np.add.at(sums, groups, hashes)
    return sums


def distinct(groups: Index, hashes: Hashes) -> Index:
    """The rows that are the first of their hash in their group, in order."""
    order, is_first = _runs(mix(groups, hashes))
    return np.sort(np.minimum.reduceat(order, np.flatnonzero(is_first)))


def ranks(keys: NDArray[np.integer]) -> Index:
    """For each row, how many earlier rows have its key."""
    order, is_first = _runs(keys)
    order, places = np.sort(np.cumsum(is_first) << 32 | order) & 0xFFFFFFFF, np.arange(len(keys))
    starts = np.maximum.accumulate(places * is_first)
    found = np.empty(len(keys), np.intp)
    found[order] = places - starts
    return found


def find(keys: NDArray[np.integer], wanted: NDArray[np.integer]) -> Index:
    """The first row of `keys` that holds each of `wanted`, or -1."""
    order = np.argsort(keys, kind="stable")
    return np.asarray(np.append(order, -1)[position(keys[order], wanted)])


def _runs(keys: NDArray[np.integer]) -> tuple[Index, NDArray[np.bool_]]:
    """An order that sorts the keys, and where each key starts in it. A stable sort takes thrice as long."""
    order = np.argsort(keys)
    ordered, is_first = keys[order], np.ones(len(keys), np.bool_)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return order, is_first


def _scramble(hashes: Hashes) -> Hashes:
    """SplitMix64's step, in place."""
    hashes += np.uint64(0x9E3779B97F4A7C15)
    hashes ^= hashes >> np.uint64(30)
    hashes *= np.uint64(0xBF58476D1CE4E5B9)
    hashes ^= hashes >> np.uint64(27)
    hashes *= np.uint64(0x94D049BB133111EB)
    hashes ^= hashes >> np.uint64(31)
    return hashes
