"""Pairing the classes, methods and fields of two builds.

Classes that resemble each other and nothing else are paired first, then their members. Each pair is a new
clue to its neighbours, so the rounds repeat, and ask for less as the doubtful cases are all that is left.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jarlab.analysis.matching.clues import Side
from jarlab.analysis.matching.extraction import fingerprints
from jarlab.analysis.matching.fingerprints import CALLS, Fingerprints
from jarlab.analysis.matching.habits import Habits, unique_pairs
from jarlab.analysis.matching.hashing import Index
from jarlab.analysis.matching.hints import Groups, common_hints
from jarlab.analysis.matching.islands import Overlap
from jarlab.analysis.matching.nodes import KINDS, METHOD, Nodes
from jarlab.analysis.matching.similarity import Candidates, Clues, Floats, candidates
from jarlab.formats.access import BRIDGE, STATIC
from jarlab.index import columns
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task

if TYPE_CHECKING:
    import pyarrow as pa


class Demand(NamedTuple):
    score: float
    lead: float
    """How much of the way from the best rival to a perfect score the pair must go."""
    evidence: float
    """The weight of common clues that two classes need if they have no paired neighbour in common."""

    def met_by(self, found: Candidates) -> NDArray[np.bool_]:
        return (found.score >= self.score) & (found.score - found.rival >= self.lead * (1 - found.rival))


# Small classes look alike in any two programs, so those that no pair leads to wait for the third.
_DEMANDS = (Demand(0.6, 0.4, 30), Demand(0.4, 0.2, 30), Demand(0.6, 0.4, 0), Demand(0.3, 0.1, 30))
_MOST_ROUNDS = 12
"""For each demand."""
_RICH = 5
_MOVED_SCORE = 0.5


@dataclass(frozen=True)
class Pairs:
    """One to one, in the order of the old side's nodes."""

    old_nodes: Nodes
    new_nodes: Nodes
    old: Index
    new: Index
    score: Floats

    def ids(self) -> dict[str, str]:
        """From old symbol ids to new ones."""
        return dict(zip(self.old_nodes.ids(self.old), self.new_nodes.ids(self.new), strict=True))

    def table(self) -> pa.Table:
        import pyarrow as pa

        return columns.table(
            kind=columns.words(self.old_nodes.kind[self.old], KINDS),
            old=columns.texts(self.old_nodes.ids(self.old)),
            new=columns.texts(self.new_nodes.ids(self.new)),
            score=pa.array(np.round(self.score, 3)),
        )


def match(old: Snapshot, new: Snapshot, *, within: Collection[str] | None = None) -> Pairs:
    """Either may be a small part of the other. Whatever is in doubt is left out.

    Args:
        within: The only classes of `new` that may be paired.
    """
    prints = fingerprints(old), fingerprints(new)
    allowed = np.array([within is None or name in within for name in new.class_names()], np.bool_)
    with Task("Matching", len(_DEMANDS)) as task:
        matching = _Matching(*prints, allowed, same_format=old.is_android == new.is_android)
        for demand in _DEMANDS:
            for _ in range(_MOST_ROUNDS):
                task.advance(0)
                if not matching.pair_classes(demand) + matching.pair_members(demand):
                    break
            task.advance()
        matching.finish()
    return matching.pairs()


class _Matching:
    def __init__(
        self, old: Fingerprints, new: Fingerprints, allowed: NDArray[np.bool_], *, same_format: bool
    ) -> None:
        self.habits, self.groups = Habits(old, new), Groups.of(old.nodes, new.nodes)
        hints = map(Clues.joined, self.habits.name_clues(), common_hints(old.nodes, new.nodes))
        self.old, self.new = (
            Side(prints, given, same_format=same_format)
            for prints, given in zip((old, new), hints, strict=True)
        )
        self.allowed = allowed
        self.scores = np.zeros(len(old.nodes))
        olds, news = self.habits.namesakes()
        self._join(olds[allowed[news]], news[allowed[news]], 1.0)

    def pairs(self) -> Pairs:
        olds, news = self._paired(len(self.new.nodes))
        order = np.argsort(olds)
        return Pairs(self.old.nodes, self.new.nodes, olds[order], news[order], self.scores[olds[order]])

    def pair_classes(self, demand: Demand) -> int:
        """Gives the number of new pairs."""
        olds, news = self._paired(self.new.nodes.classes)
        groups = [groups.paired(olds, news) for groups in self.groups]
        in_order = self.habits.keeps_class_order
        found = candidates(
            self.old.class_clues(self.old.open_classes, [old for old, _ in groups], in_order=in_order),
            self.new.class_clues(
                self.new.open_classes & self.allowed, [new for _, new in groups], in_order=in_order
            ),
        )
        is_backed = (found.ties > 0) | (found.evidence >= demand.evidence)
        return self._accept(found, demand.met_by(found) & is_backed)

    def pair_members(self, demand: Demand) -> int:
        in_order = self.habits.keeps_order
        found = candidates(self.old.member_clues(in_order=in_order), self.new.member_clues(in_order=in_order))
        # A method that was inlined into a constructor resembles it.
        is_same_sort = self.habits.is_initializer[found.old] == self.habits.is_new_initializer[found.new]
        return self._accept(found, demand.met_by(found) & is_same_sort)

    def finish(self) -> None:
        self._part_crossed_bridges()
        overlap = Overlap(self.old.prints, self.new.prints, self.old.pair, self.new.pair)
        if overlap.is_one_program(self.allowed):
            self._pair_moved_methods()
        else:
            olds, news = self._paired(len(self.new.nodes))
            is_chance = ~overlap.believable()[self.old.nodes.owner[olds]]
            self.old.pair[olds[is_chance]] = self.new.pair[news[is_chance]] = -1

    def _part_crossed_bridges(self) -> None:
        """A class's bridges differ only in what they call, so their order may have outweighed that."""
        olds, news = self._paired(len(self.new.nodes))
        ours, theirs = _paired_targets(self.old)[olds], _paired_targets(self.new)[news]
        # ProGuard takes the flag off a bridge that it names otherwise than its target.
        is_bridge = (self.old.nodes.access[olds] | self.new.nodes.access[news]) & BRIDGE != 0
        is_crossed = is_bridge & (ours >= 0) & (theirs >= 0) & (ours != theirs)
        self.old.pair[olds[is_crossed]] = self.new.pair[news[is_crossed]] = -1

    def _pair_moved_methods(self) -> None:
        """R8 gathers static methods in other classes. One that is rich and unchanged can be followed."""
        old, new = self.old, self.new
        olds, news = unique_pairs(old.prints.prints, new.prints.prints)
        is_moved = (old.pair[olds] < 0) & (new.pair[news] < 0) & self.allowed[new.nodes.owner[news]]
        is_moved &= (old.nodes.kind[olds] == METHOD) & (old.nodes.access[olds] & STATIC != 0)
        is_moved &= ~self.habits.is_initializer[olds]
        is_moved &= np.bincount(old.prints.traits.node[old.prints.stable])[olds] >= _RICH
        self._join(olds[is_moved], news[is_moved], _MOVED_SCORE)

    def _paired(self, below: int) -> tuple[Index, Index]:
        news = np.flatnonzero(self.new.pair[:below] >= 0)
        return self.new.pair[news], news

    def _accept(self, found: Candidates, rows: NDArray[np.bool_]) -> int:
        self._join(found.old[rows], found.new[rows], found.score[rows])
        return int(rows.sum())

    def _join(self, olds: Index, news: Index, scores: Floats | float) -> None:
        self.old.pair[olds] = self.new.pair[news] = olds
        self.scores[olds] = scores


def _paired_targets(side: Side) -> Index:
    """For each node that makes one call, the pair of the method that it calls. Otherwise -1."""
    links, found = side.prints.links, np.full(len(side.nodes), -1)
    rows = links.label == CALLS
    rows &= np.bincount(links.source[rows], minlength=len(found))[links.source] == 1
    found[links.source[rows]] = side.pair[links.target[rows]]
    return found
