"""Whether the two builds keep names and the order of things, judged on pairs that need neither."""

from __future__ import annotations

import re

import numpy as np
from numpy.typing import NDArray

from jarlab.analysis.matching import hashing
from jarlab.analysis.matching.fingerprints import Fingerprints
from jarlab.analysis.matching.hashing import Hashes, Index
from jarlab.analysis.matching.nodes import CLASS, METHOD, Nodes
from jarlab.analysis.matching.similarity import Clues

_READABLE = re.compile(r"(?=.{4})(?:[\w$]*[a-z]{3}|[\w$]*[A-Z]{3}|\w*[a-z][A-Z][a-z])")
_NUMBERED = re.compile(r"\$\d|\$\$|lambda\$")
WRITTEN, NUMBERED, SHORT = range(3)
"""Names that a person may have chosen, that a compiler counts off, and that an obfuscator hands out."""
_LEAST_AGREEMENT = {WRITTEN: 0.8, NUMBERED: 0.8, SHORT: 0.98}
_WEIGHTS = {WRITTEN: 6.0, NUMBERED: 0.5, SHORT: 0.5}
_LEAST_IN_ORDER = 0.95
_LEAST_CLASSES = 20


class Names:
    def __init__(self, prints: Fingerprints) -> None:
        nodes, facts = prints.nodes, prints.nodes.facts
        texts, which = np.unique(facts.members["name"][nodes.members], return_inverse=True)
        simple = [name.rpartition(".")[2] for name in facts.class_names]
        names = [*simple, *facts.texts.texts(texts)]
        which = np.concatenate([np.arange(nodes.classes), which + nodes.classes])
        self.sort: Index = np.array([_sort(name) for name in names], np.intp)[which]
        self.qualified: Hashes = hashing.of_texts(facts.class_names)
        self.simple: Hashes = hashing.mix(hashing.of_texts(names)[which], nodes.kind)
        # One more member shifts the names that are handed out in its class, and one more class all others.
        batch = np.where(nodes.kind == CLASS, np.uint64(nodes.classes), prints.class_prints[nodes.owner])
        is_handed_out = (self.sort == SHORT) | ((self.sort == NUMBERED) & (nodes.kind != CLASS))
        self.simple[is_handed_out] = hashing.mix(self.simple, batch)[is_handed_out]
        self.is_initializer = np.array([name.startswith("<") for name in names], np.bool_)[which]


class Habits:
    """A name counts only if those of its sort agree wherever the code alone settles a pair.

    So a dictionary of words that an obfuscator deals out anew in each build misleads no more than `a` does.
    """

    def __init__(self, old: Fingerprints, new: Fingerprints) -> None:
        self._old, self._new = Names(old), Names(new)
        self.is_initializer = self._old.is_initializer
        """For each node of the old side."""
        self.is_new_initializer = self._new.is_initializer
        olds, news = unique_pairs(old.prints, new.prints)
        self.keeps_order = _keeps_order(old.nodes, new.nodes, olds, news)
        is_member = (old.nodes.kind[olds] != CLASS) & ~self._old.is_initializer[olds]
        owners = np.unique([old.nodes.owner[olds], new.nodes.owner[news]], axis=1)
        # Alike methods in unlike classes are mostly chance, or were moved.
        alone = np.intersect1d(_singles(owners[0]), _singles(owners[1]))
        owners = np.concatenate([owners[:, alone], unique_pairs(old.class_prints, new.class_prints)], axis=1)
        rising = np.diff(np.unique(owners, axis=1)[1]) > 0
        self.keeps_class_order = bool(len(rising) >= _LEAST_CLASSES and rising.mean() >= _LEAST_IN_ORDER)
        self._kept = [self._kept_sorts(*owners), self._kept_sorts(olds[is_member], news[is_member])]
        """For classes and for members, whether each sort of name is kept."""

    def name_clues(self) -> tuple[Clues, Clues]:
        return self._clues(self._old, self._new), self._clues(self._new, self._old)

    def namesakes(self) -> tuple[Index, Index]:
        """The classes that keep a written name, package and all. They are one however much they changed."""
        olds, news = unique_pairs(self._old.qualified, self._new.qualified)
        is_sure = (self._old.sort[olds] == WRITTEN) & self._kept[0][WRITTEN]
        return olds[is_sure], news[is_sure]

    def _kept_sorts(self, olds: Index, news: Index) -> NDArray[np.bool_]:
        old, new = self._old, self._new
        # A name that only one side has was taken away. That says nothing against those that are left.
        is_common = np.isin(old.simple[olds], new.simple) & np.isin(new.simple[news], old.simple)
        olds, news = olds[is_common], news[is_common]
        agrees = old.simple[olds] == new.simple[news]
        samples = [(agrees[old.sort[olds] == sort], least) for sort, least in _LEAST_AGREEMENT.items()]
        return np.array([len(sample) > 0 and sample.mean() >= least for sample, least in samples])

    def _clues(self, own: Names, other: Names) -> Clues:
        is_class = np.arange(len(own.sort)) < len(own.qualified)
        is_kept = np.where(is_class, self._kept[0][own.sort], self._kept[1][own.sort])
        nodes = np.flatnonzero(is_kept & ~own.is_initializer & np.isin(own.simple, other.simple))
        return Clues.of(nodes, own.simple[nodes], np.array([*_WEIGHTS.values()])[own.sort[nodes]])


def unique_pairs(old: Hashes, new: Hashes) -> tuple[Index, Index]:
    """The rows of the values that each side has just once, in the old side's order."""
    olds, news = np.sort(_singles(old)), _singles(new)
    places = hashing.find(new[news], old[olds])
    return olds[places >= 0], news[places[places >= 0]]


def _singles(values: NDArray[np.integer]) -> Index:
    _, rows, counts = np.unique(values, return_index=True, return_counts=True)
    return np.asarray(rows[counts == 1])


def _sort(name: str) -> int:
    if _NUMBERED.search(name):
        return NUMBERED
    return WRITTEN if _READABLE.match(name.rstrip("$").rpartition("$")[2]) else SHORT


def _keeps_order(old: Nodes, new: Nodes, olds: Index, news: Index) -> bool:
    """Compilers and ProGuard keep the order of the source. DEX sorts by name, and others shuffle."""
    olds, news = olds[old.kind[olds] == METHOD], news[old.kind[olds] == METHOD]
    together = (np.diff(old.owner[olds]) == 0) & (np.diff(new.owner[news]) == 0)
    rising = np.diff(news)[together] > 0
    return bool(len(rising) >= 4 and rising.mean() >= _LEAST_IN_ORDER)
