"""Why a method may run although no path to it was found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.reach.entries import entry_points
from jarlab.analysis.reach.linking import linker
from jarlab.analysis.reach.queries import NO_ENTRY_POINTS, Reach, reach_for_paths
from jarlab.analysis.reach.solving import Algorithm
from jarlab.analysis.reflection.unresolved import unresolved
from jarlab.analysis.unread import unread_notice
from jarlab.analysis.values.sites import call_sites
from jarlab.index.platform import platform_notice
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol
from jarlab.wording import listed

_EXAMPLES = 3
_PAGES = (".jsp", ".jspx", ".jspf", ".tag", ".tagx")


def caveats(
    snapshot: Snapshot,
    found: Reach,
    algorithm: Algorithm,
    sources: Sequence[Symbol] | None,
    targets: Sequence[Symbol],
) -> Iterator[str]:
    if notice := unread_notice(snapshot):
        yield notice
    names = (name for archive in snapshot.archives for name in archive.container.names)
    if pages := [name for name in names if name.endswith(_PAGES)]:
        yield f"Code in JSPs is not read: {_some(pages)}. Search them for the target."
    if sources is None and not entry_points(snapshot):
        yield NO_ENTRY_POINTS
        return
    types = hierarchy(snapshot)
    foreign = (one for one in targets if not types.is_own(one.owner) and not one.name.startswith("<"))
    overridden = [one._replace(owner=above) for one in foreign for above in types.supertypes(one.owner)]
    if paths := found.paths(sources, overridden, 1):
        yield f"There is a path to {paths[0][-1].method}, which the target overrides. Ask for that one."
    if sources is not None and algorithm == "rta" and found.paths(None, targets, 1):
        yield "The entry points reach the target, though not through the source. Leave source out."
    elif algorithm == "rta" and reach_for_paths(snapshot, sources, "cha")[0].paths(sources, targets, 1):
        yield "There is a path if classes that no reached code creates have instances: try algorithm cha."
    reached = found.onward(sources)
    sites = call_sites(snapshot)
    uses = sites.at(sites.of(*targets))
    callers = [site.method for site in uses if site.method not in targets]
    if callers and not any(caller in reached for caller in dict.fromkeys(callers)):
        yield f"Only code that is not reached calls the target: {_some([one.id for one in callers])}."
    elif not callers and not paths:
        yield f"No instruction in the listed classes calls the target{', except its own' if uses else ''}."
    if unknown := unresolved(snapshot, reached):
        counts = ", ".join(
            f"{count:,} {kind}" for kind, count in Counter(one.kind for one in unknown).items()
        )
        examples = _some([f"{one.site.method.owner}.{one.site.method.name}" for one in unknown])
        yield (
            f"Reached code has calls that could not be followed ({counts}), in {examples}. "
            "See the table unresolved_calls."
        )
    links = linker(snapshot)
    absent = {
        one.owner
        for one in reached.unlisted()
        if snapshot.declaration(one.owner) is None and one.owner[0] != "["
    }
    above = links.lineage.gather(
        np.unique(links.owner[np.flatnonzero(reached.flags[: links.listed_methods])])
    )
    absent |= {links.names[one] for one in np.unique(above[links.is_missing[above]]).tolist()}
    if absent:
        advice = (
            "If the archive bundles all its libraries, these are optional ones."
            if any(archive.parent for archive in snapshot.archives)
            else "Open their libraries too."
        )
        yield f"Reached code needs missing classes: {_some(sorted(absent))}. {advice}"
    if snapshot.classpath.libs:
        yield "Code in libs is not followed. Open those archives with the application to follow it."
    if notice := platform_notice(snapshot):
        yield notice
    if not all(types.is_own(one.owner) for one in targets):
        yield "The target is outside the listed classes, and calls made out there are not followed."


def _some(names: list[str]) -> str:
    return listed(dict.fromkeys(names), _EXAMPLES)
