"""Libraries by their code alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from jarlab.analysis.arrays import marked
from jarlab.analysis.libraries.claims import LEAST_EVIDENCE, claims, own_classes, twin_names
from jarlab.analysis.libraries.features import DECLARED, features
from jarlab.analysis.libraries.library import Library, main_package
from jarlab.analysis.libraries.likeness import Likeness, Subject, Weights
from jarlab.analysis.libraries.regions import ClassGraph, Mask
from jarlab.analysis.libraries.releases import Verdict, best_releases
from jarlab.analysis.libraries.scrutiny import Scrutiny
from jarlab.analysis.libraries.store import Entry, Store
from jarlab.index.snapshot import Snapshot
from jarlab.maven.versions import version_key
from jarlab.wording import counted

# On the tuning bundles, optimised libraries fit by 0.75 or more. Code borrowed from another project
# fits about as well, but there is little of it. So the worse the fit, the more evidence it takes.
_LEAST_FIT = 0.6
_EVIDENCE_FOR_MISFIT = 400
_HALF = 0.5
# Optimised libraries have 0 to 6% of words that their release lacks, most under 1%. Relatives have 6 to 40%.
_HARDLY_NEW, _TOO_NEW = 0.01, 0.07
_ENOUGH_WORDS, _ENOUGH_CLASSES = 40, 3
# With more of its members unchanged than this, code was neither optimised nor compiled to DEX.
_UNTOUCHED = 0.95


def recognise(snapshot: Snapshot, store: Store, reference: Sequence[Entry]) -> list[Library]:
    if not reference or not snapshot.class_names():
        return []
    subject, graph = Subject(features(snapshot)), ClassGraph(snapshot)
    claimed = claims(store, subject.compare(store, _by_library(reference)), graph.count)
    judge = _Judge(snapshot, store, subject, graph, claimed)
    return [found for claim in claimed for copy in graph.copies(claim) for found in judge.libraries(copy)]


def _by_library(reference: Sequence[Entry]) -> list[list[Entry]]:
    """Each library's releases, oldest first. A jar that states no group joins its only namesake."""
    groups: dict[str, set[str]] = {}
    for entry in reference:
        groups.setdefault(entry.artifact, set()).update(filter(None, [entry.group]))
    libraries: dict[tuple[str, str], dict[str, Entry]] = {}
    for entry in sorted(reference, key=lambda entry: (version_key(entry.version), entry.version)):
        known = groups[entry.artifact]
        group = entry.group or (next(iter(known)) if len(known) == 1 else "")
        releases = libraries.setdefault((group, entry.artifact), {})
        releases.setdefault(f"{entry.version} {entry.sha256}", entry._replace(group=group))
    return [list(libraries[name].values()) for name in sorted(libraries)]


def _source_files(class_names: list[str]) -> int:
    return len({name.partition("$")[0] for name in class_names})


class _Judge:
    def __init__(
        self, snapshot: Snapshot, store: Store, subject: Subject, graph: ClassGraph, claimed: list[Likeness]
    ) -> None:
        self.snapshot, self.store, self.subject, self.graph = snapshot, store, subject, graph
        self.found, self.scrutiny = subject.found, Scrutiny(snapshot)
        self.is_free = np.ones(graph.count, np.bool_)
        for claim in claimed:
            self.is_free[claim.classes] = False
        self.totals = self._by_class(subject.weights)

    def libraries(self, claim: Likeness) -> Iterator[Library]:
        """The library, unless the claim proves to be a passing likeness."""
        graph = self.graph
        known = np.concatenate([self.store.coarse(entry).keys for entry in claim.releases])
        explained = self._by_class(self.subject.weights * np.isin(self.found.coarse.keys, known))
        fits = self.is_free & (explained >= self.totals * _HALF)
        namesakes = self._namesakes(claim)
        neighbours = np.isin(graph.packages, graph.packages[claim.classes[namesakes[claim.classes]]])
        region = graph.grown(np.union1d(claim.classes, np.flatnonzero(neighbours & namesakes & fits)), fits)

        def share(classes: Mask) -> float:
            return float(explained[classes].sum() / self.totals[classes].sum())

        # Where names survive, so do packages. A few borrowed classes stand among the borrower's own.
        if namesakes[claim.classes].mean() > _HALF and share(neighbours & (self.is_free | region)) < _HALF:
            return
        own = claim.of(own_classes(self.store, claim))
        if own.shared.sum() < LEAST_EVIDENCE:
            return
        reach = region | (marked(graph.count, graph.used_by(np.flatnonzero(region))) & self.is_free)
        verdict, fit = best_releases(self.store, claim.releases, self.found, region), share(reach)
        self.scrutiny.forget()
        if not verdict.is_exact and not self._is_credible(own, verdict, reach, fit):
            return
        if len(verdict.near) > 1 and verdict.unchanged < _UNTOUCHED:
            nearest = self.scrutiny.nearest(region, verdict.near)
            verdict = verdict._replace(
                releases=[one for one in nearest if one in verdict.releases] or nearest
            )
        self.is_free &= ~region
        yield self._library(verdict, region, fit)

    def _is_credible(self, claim: Likeness, verdict: Verdict, reach: Mask, fit: float) -> bool:
        """Whether code that is no release's exactly is this library's, and not borrowed or a relative's."""
        release, twins = verdict.releases[-1], twin_names(self.store, claim)
        # People copy a source file, and change it.
        if _source_files(twins) == 1 and _source_files(self.store.class_names(release)) > _ENOUGH_CLASSES:
            return False
        fits = fit >= _LEAST_FIT and claim.shared.sum() >= LEAST_EVIDENCE + (1 - fit) * _EVIDENCE_FOR_MISFIT
        if fits and (max(fit, verdict.unchanged) >= _UNTOUCHED or self._keeps_packages(claim, twins)):
            return True
        novelty, words = self.scrutiny.novelty(reach, release)
        if fits:
            return novelty <= _TOO_NEW
        return novelty <= _HARDLY_NEW and words >= _ENOUGH_WORDS and len(claim.classes) >= _ENOUGH_CLASSES

    def _keeps_packages(self, claim: Likeness, twins: list[str]) -> bool:
        """A distant release has its classes in packages of the same names. A successor takes new ones."""
        ours = self.snapshot.class_names()
        # Relocation replaces the vendor's prefix, so names are compared from the library's own package on.
        below = max((main_package(twins) or "").count("."), 2)
        kept = [
            f".{ours[row]}".endswith("." + twin.split(".", below)[-1])
            for row, twin in zip(claim.classes, twins, strict=True)
        ]
        return sum(kept) > len(kept) * _HALF

    def _by_class(self, weights: Weights) -> Weights:
        return np.bincount(self.found.coarse.classes, weights, self.graph.count).astype(np.float64)

    def _namesakes(self, claim: Likeness) -> Mask:
        """The classes that have the simple name of one of the library's, and most of its members' names."""
        ours = self.found.fine.of(self.found.fine.keys & 3 == DECLARED)
        theirs = [self.store.fine(entry).keys for entry in claim.releases]
        is_known = np.isin(ours.keys, np.concatenate([keys[keys & 3 == DECLARED] for keys in theirs]))
        return np.bincount(ours.classes, is_known - _HALF, self.graph.count) > 0

    def _library(self, verdict: Verdict, region: Mask, fit: float) -> Library:
        rows, newest = np.flatnonzero(region), verdict.releases[-1]
        count = counted(len(rows), "class", "classes")
        return Library(
            newest.group,
            newest.artifact,
            tuple(dict.fromkeys(entry.version for entry in verdict.releases if entry.version)),
            self.snapshot.archives[self.graph.archives[rows[0]]].label,
            f"fingerprint: identical code in {count}"
            if verdict.is_exact
            else f"fingerprint: similar code in {count}, so the version is the nearest in the reference",
            "binary-analysis",
            1.0 if verdict.is_exact else min(round(fit, 2), 0.99),
            newest.license,
            classes=tuple(self.snapshot.class_names()[row] for row in rows),
            original=str(newest.path),
        )
