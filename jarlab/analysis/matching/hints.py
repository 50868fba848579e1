"""Clues that a shrinker may strip: annotations, source file names, packages and nesting.

Each counts only as far as both builds still have it.
"""

from __future__ import annotations

import numpy as np

from jarlab.analysis.matching import hashing
from jarlab.analysis.matching.hashing import Index
from jarlab.analysis.matching.nodes import Nodes
from jarlab.analysis.matching.similarity import Clues
from jarlab.analysis.matching.spelling import Speller
from jarlab.formats.scan import kinds
from jarlab.symbols import outermost_name, package_of

_LEAST_SHARE = 0.75


def common_hints(old: Nodes, new: Nodes) -> tuple[Clues, Clues]:
    olds, news = _hints(old), _hints(new)
    return olds.where(np.isin(olds.value, news.value)), news.where(np.isin(news.value, olds.value))


def _hints(nodes: Nodes) -> Clues:
    facts, speller = nodes.facts, Speller(nodes.facts)
    strings = facts.tables["strings"]
    annotated = strings["place"] == kinds.IN_ANNOTATION
    types = speller.descriptors(facts.tables["annotations"]["descriptor"]).blanked
    named = np.flatnonzero(facts.classes["source_file"] >= 0)
    return Clues.joined(
        Clues.of(nodes.holding("strings")[annotated], speller.verbatim(strings["text"][annotated]), 2),
        Clues.of(nodes.holding("annotations"), hashing.mix(types, 1), 0.2),
        Clues.of(named, hashing.mix(speller.verbatim(facts.classes["source_file"][named]), 2), 1),
    ).once()


class Groups:
    """The packages, or the outer classes, of both builds."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        """The lists name the group of each class."""
        self._old, self._new = _numbered(old), _numbered(new)

    @staticmethod
    def of(old: Nodes, new: Nodes) -> list[Groups]:
        names = old.facts.class_names, new.facts.class_names
        return [Groups(*([*map(group, side)] for side in names)) for group in (package_of, _outermost)]

    def paired(self, olds: Index, news: Index) -> tuple[Index, Index]:
        """For each class of each side a number for its group, or -1, given the pairs of classes so far.

        Two groups get one number if the paired classes of either lie mostly in the other.
        """
        keys, counts = np.unique(self._old[olds] << 32 | self._new[news], return_counts=True)
        groups = keys >> 32, keys & 0xFFFFFFFF
        sizes = np.maximum(*(np.bincount(side, counts)[side] for side in groups))
        same = counts >= _LEAST_SHARE * sizes
        return hashing.find(groups[0][same], self._old), hashing.find(groups[1][same], self._new)


def _numbered(names: list[str]) -> Index:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.intp)


def _outermost(name: str) -> str:
    return f"{package_of(name)}.{outermost_name(name)}"
