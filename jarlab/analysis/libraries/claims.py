"""Which library each class belongs to, where several have one like it."""

from __future__ import annotations

import functools
import statistics

import numpy as np
from numpy.typing import NDArray

from jarlab.analysis.libraries.library import telling_words
from jarlab.analysis.libraries.likeness import Likeness
from jarlab.analysis.libraries.store import Entry, Store

_NEARLY = 0.85
_A_GOOD_PART, _BY_CHANCE = 0.1, 0.2
LEAST_EVIDENCE = 12.0
"""About half a dozen rare strings, or two methods of some length."""


def claims(store: Store, likenesses: list[Likeness], class_count: int) -> list[Likeness]:
    """The library that explains the most takes its classes, then the next takes of what is left."""
    best = np.zeros(class_count)
    for one in likenesses:
        best[one.classes] = np.maximum(best[one.classes], one.shared)
    rivals = [one.of(one.shared >= best[one.classes] * _NEARLY) for one in likenesses]
    rivals = _without_copies(store, [one for one in rivals if one.shared.sum() >= LEAST_EVIDENCE])
    is_free, claimants, winners = np.ones(class_count, np.bool_), np.zeros(class_count), []
    while rivals := [one for one in rivals if _evidence(one, is_free) >= LEAST_EVIDENCE]:
        # Of a library and a jar that holds it among much else, the first is meant.
        winner = max(rivals, key=lambda one: (_evidence(one, is_free), -one.releases[-1].size))
        winner = _best_covered(store, winner, rivals, is_free)
        winners.append(winner.of(is_free[winner.classes]))
        is_free[winner.classes] = False
        claimants[winner.classes] += 1
    # A class that two of them have alike is left open. It goes to the one that turns out to use it.
    return [
        one.of(claimants[one.classes] == 1) if _evidence(one, claimants == 1) >= LEAST_EVIDENCE else one
        for one in winners
    ]


def twin_names(store: Store, claim: Likeness) -> list[str]:
    """For each class, the name of the library's that it is like."""
    names = {release: store.class_names(claim.releases[release]) for release in set(claim.release.tolist())}
    return [names[release][twin] for release, twin in zip(claim.release, claim.twin, strict=True)]


def own_classes(store: Store, claim: Likeness) -> NDArray[np.bool_]:
    """Which are like the library's own, and not like those that it carries in another project's package."""
    newest = claim.releases[-1]
    words = telling_words(newest.group, newest.artifact)

    def kinship(name: str) -> int:
        return len(words.intersection(name.split(".")[:-1]))

    every, names, home = store.class_names(newest), twin_names(store, claim), f"{newest.group}."
    usual = statistics.median_low(list(map(kinship, every)) or [0])
    # junit-platform-console-standalone carries JUnit 4, whose packages are as much its kin as its own are.
    held, seen = (sum(one.startswith(home) for one in part) / max(len(part), 1) for part in (every, names))
    if "." in newest.group and held > _A_GOOD_PART and seen < held * _BY_CHANCE:
        return np.zeros(len(names), np.bool_)
    return np.array([kinship(name) >= usual or name.startswith(home) for name in names])


def _evidence(likeness: Likeness, counted: NDArray[np.bool_]) -> float:
    return round(float(likeness.shared[counted[likeness.classes]].sum()), 3)


def _best_covered(
    store: Store, winner: Likeness, rivals: list[Likeness], is_free: NDArray[np.bool_]
) -> Likeness:
    """A fat jar explains a little more than any one of its parts, with most of itself left unexplained."""

    def coverage(one: Likeness) -> float:
        return len(one.classes) / max(len(store.class_names(one.releases[-1])), 1)

    def is_most_of_it(one: Likeness) -> bool:
        if one is winner or 2 * _evidence(one, is_free) <= _evidence(winner, is_free):
            return False
        same = set(twin_names(store, one)).intersection(twin_names(store, winner))
        return len(same) >= len(one.classes) * _NEARLY and coverage(one) >= 2 * coverage(winner)

    return max(filter(is_most_of_it, rivals), key=coverage, default=winner)


def _without_copies(store: Store, rivals: list[Likeness]) -> list[Likeness]:
    """A library has no claim to what it has shaded from another in the reference."""
    names = functools.cache(store.class_names)

    def twins(one: Likeness, places: NDArray[np.intp]) -> list[str]:
        rows = zip(one.release[places].tolist(), one.twin[places].tolist(), strict=True)
        return [names(one.releases[release])[twin] for release, twin in rows]

    kept = []
    for host in rivals:
        is_copy = np.zeros(len(host.classes), np.bool_)
        for origin in (one for one in rivals if one is not host):
            _, here, there = np.intersect1d(host.classes, origin.classes, True, return_indices=True)
            for place, copy, name in zip(here, twins(host, here), twins(origin, there), strict=True):
                is_copy[place] |= _is_copy(copy, host.releases[-1], name, origin.releases[-1])
        kept.append(host.of(~is_copy))
    return kept


def _is_copy(copy: str, host: Entry, original: str, origin: Entry) -> bool:
    if "." in original and copy.endswith(f".{original}"):
        return True
    packages = [set(name.split(".")[:-1]) for name in (copy, original)]
    return (
        copy.rpartition(".")[2] == original.rpartition(".")[2]
        and bool(telling_words(origin.group, origin.artifact) & packages[0] & packages[1])
        and not telling_words(host.group, host.artifact) & packages[1]
    )
