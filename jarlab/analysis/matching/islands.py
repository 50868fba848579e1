"""Telling shared code from chance likeness, once the pairs are made.

Two programs that have nothing to do with each other both hold an iterator, an exception and a number
wrapper. What they do not hold is a connected group of classes with much the same code.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from jarlab.analysis.matching import fingerprints as fp
from jarlab.analysis.matching import hashing
from jarlab.analysis.matching.fingerprints import Fingerprints
from jarlab.analysis.matching.hashing import Hashes, Index
from jarlab.analysis.matching.similarity import Floats

_ONE_PROGRAM = 0.5
"""The share of the smaller build's code that, found in the other, makes them two builds of one program."""
_LEAST_CODE, _LEAST_SHARE = 100, 0.7
"""Otherwise, the common code that an island of pairs needs: in traits, and as a share of all that it has."""
_WEIGHTS = {fp.STRING: 3.0, fp.SHAPE: 0.5, fp.SUPERTYPE: 0.5, fp.NUMBER: 0.2}
"""Any other trait counts 1. Any two tables share most small numbers, and any two classes a constructor."""


class Overlap:
    """The code that paired nodes have in common."""

    def __init__(self, old: Fingerprints, new: Fingerprints, old_pair: Index, new_pair: Index) -> None:
        """Each of the two arrays has, for each node of its side, the old node of its pair or -1."""
        self._old, self._pairs = old, (old_pair[: old.nodes.classes], new_pair[: new.nodes.classes])
        (classes, keys, weights), (new_classes, new_keys, new_weights) = (
            _code(old, old_pair),
            _code(new, new_pair),
        )
        is_common = (keys != 0) & np.isin(keys, new_keys)
        self._common = np.bincount(classes, weights * is_common, old.nodes.classes)
        self._sizes = (
            np.bincount(classes, weights, old.nodes.classes),
            np.bincount(new_classes, new_weights, new.nodes.classes),
        )

    def is_one_program(self, allowed: NDArray[np.bool_]) -> bool:
        """`allowed` marks the classes of the new side that count."""
        smaller = min(self._sizes[0].sum(), self._sizes[1][allowed].sum())
        return bool(self._common.sum() >= _ONE_PROGRAM * smaller)

    def believable(self) -> NDArray[np.bool_]:
        """For each old class, whether its island of pairs has enough in common."""
        islands, new_pair = self._islands(), self._pairs[1]
        count, is_paired = len(islands), new_pair >= 0
        common = np.bincount(islands, self._common, count)
        sizes = np.minimum(
            np.bincount(islands, self._sizes[0], count),
            np.bincount(islands[new_pair[is_paired]], self._sizes[1][is_paired], count),
        )
        return np.asarray((common >= _LEAST_CODE) & (common >= _LEAST_SHARE * sizes))[islands]

    def _islands(self) -> Index:
        """For each old class, the first of the paired classes that links join it to."""
        owner, links, is_paired = self._old.nodes.owner, self._old.links, self._pairs[0] >= 0
        sources, targets = owner[links.source], owner[links.target]
        inside = is_paired[sources] & is_paired[targets] & (sources != targets)
        return islands_of(len(is_paired), sources[inside], targets[inside])


def islands_of(count: int, sources: Index, targets: Index) -> Index:
    """For each of `count` nodes, the first of those that links join it to, in either direction."""
    islands = np.arange(count)
    while (islands[sources] != islands[targets]).any():
        ends = islands[sources], islands[targets]
        np.minimum.at(islands, np.maximum(*ends), np.minimum(*ends))
        while (islands != islands[islands]).any():
            islands = islands[islands]
    return islands


def _code(prints: Fingerprints, pair: Index) -> tuple[Index, Hashes, Floats]:
    """The stable traits: the class of each, a key that is 0 unless its node is paired, and its weight."""
    node, kind, value, _ = (column[prints.stable] for column in prints.traits)
    keys = np.where(pair[node] >= 0, hashing.mix(pair[node], value), np.uint64(0))
    classes = prints.nodes.owner[node]
    weights = np.array([_WEIGHTS.get(number, 1.0) for number in range(fp.TRIVIAL)])[kind]
    return classes, keys, weights / (1 + hashing.ranks(hashing.mix(classes, value)))
