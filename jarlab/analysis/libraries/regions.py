"""From the classes that gave a library away to all of its classes, and to each copy of it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from jarlab.analysis.arrays import marked
from jarlab.analysis.libraries.claims import LEAST_EVIDENCE
from jarlab.analysis.libraries.likeness import Likeness
from jarlab.analysis.matching.extraction import fingerprints
from jarlab.analysis.matching.hashing import Index
from jarlab.analysis.matching.islands import islands_of
from jarlab.index.ranges import expand
from jarlab.index.snapshot import Snapshot

Mask = NDArray[np.bool_]

_LEAST_REPEATED = 0.25


class ClassGraph:
    """Which class uses which, within each archive."""

    def __init__(self, snapshot: Snapshot) -> None:
        prints, facts = fingerprints(snapshot), snapshot.facts
        self.archives, self.count = facts.class_archives, prints.nodes.classes
        self._names = facts.class_names
        owner = prints.nodes.owner
        pairs = np.unique(owner[prints.links.source] << 32 | owner[prints.links.target])
        pairs = pairs[self.archives[pairs >> 32] == self.archives[pairs & 0xFFFFFFFF]]
        self._sources, self._targets = pairs >> 32, pairs & 0xFFFFFFFF
        self._bounds = np.searchsorted(self._sources, np.arange(self.count + 1))
        known: dict[tuple[int, str], int] = {}
        places = zip(self.archives.tolist(), facts.class_names, strict=True)
        self.packages = np.array(
            [known.setdefault((archive, name.rpartition(".")[0]), len(known)) for archive, name in places]
        )

    def used_by(self, classes: Index) -> Index:
        return np.unique(self._targets[expand(self._bounds, classes, "The classes in use")[1]])

    def grown(self, classes: Index, fits: Mask) -> Mask:
        """With all that they use, directly or not, as far as it fits. A library never uses its users."""
        found = marked(self.count, classes)
        while len(classes):
            classes = self.used_by(classes)
            classes = classes[fits[classes] & ~found[classes]]
            found[classes] = True
        return found

    def copies(self, claim: Likeness) -> Iterator[Likeness]:
        """One for each archive, and for each time that the library stands in it under other names."""
        for archive in np.unique(self.archives[claim.classes]):
            within = claim.of(self.archives[claim.classes] == archive)
            yield from (one for one in self._split(within) if one.shared.sum() >= LEAST_EVIDENCE)

    def _split(self, claim: Likeness) -> list[Likeness]:
        twins = claim.release << 32 | claim.twin
        repeated = np.ones(len(twins), np.bool_)
        repeated[np.unique(twins, return_index=True)[1]] = False
        if claim.shared[repeated].sum() < max(claim.shared.sum() * _LEAST_REPEATED / 2, LEAST_EVIDENCE):
            return [claim]
        # Classes that use one another are of one copy. They join the nearest copy, if that lacks their like.
        parts = self._parts(claim.classes)
        packages = [self._names[row].split(".")[:-1] for row in claim.classes]
        copies: list[Mask] = []
        for part in np.argsort(-np.bincount(parts, claim.shared), kind="stable"):
            new = parts == part
            nearness = [_common_depth(packages[new.argmax()], packages[one.argmax()]) for one in copies]
            for copy, near in zip(copies, nearness, strict=True):
                if near == max(nearness) and np.isin(twins[new], twins[copy]).mean() < _LEAST_REPEATED:
                    copy[new] = True
                    break
            else:
                copies.append(new)
        large = [copy for copy in copies[1:] if copy.sum() >= copies[0].sum() * _LEAST_REPEATED]
        return [claim.of(copy) for copy in (copies[0], *large)]

    def _parts(self, classes: Index) -> Index:
        """For each class, the number of its connected part among `classes`."""
        inside = marked(self.count, classes)
        kept = inside[self._sources] & inside[self._targets]
        labels = islands_of(self.count, self._sources[kept], self._targets[kept])
        return np.unique(labels[classes], return_inverse=True)[1]


def _common_depth(one: list[str], other: list[str]) -> int:
    return next(
        (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
