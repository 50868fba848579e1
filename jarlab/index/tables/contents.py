"""The entries of the archives, and what could not be read in them."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from jarlab import settings
from jarlab.errors import BadArchive, LimitExceeded
from jarlab.formats.containers import Problem
from jarlab.index import columns
from jarlab.index.archive import Archive, Location
from jarlab.index.entries import entry_kind, listed_entries
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task


def entries(snapshot: Snapshot) -> pa.Table:
    found = [location for archive in snapshot.archives for location in listed_entries(archive)]
    kinds = []
    with Task("Listing entries", len(found)) as task:
        for location in found:
            kinds.append(entry_kind(location))
            task.advance()
    packed = [archive.container.compressed_sizes[position] for archive, position in found]
    return columns.table(
        name=columns.texts(location.name for location in found),
        kind=columns.texts(kinds),
        size=columns.integers(np.array([location.size for location in found], np.int64)),
        compressed_size=columns.integers(np.array(packed, np.int64)),
        shadowed=columns.booleans([one.archive.container.find(one.name) != one.position for one in found]),
        archive=columns.texts(location.archive.label for location in found),
    )


def problems(snapshot: Snapshot) -> pa.Table:
    """A fault in a resource shows only on reading it, so this reads those that the scan did not."""
    found = set(snapshot.facts.faults)
    unread = [location for archive in snapshot.archives for location in _resources(archive)]
    budget, largest = settings.TOTAL_SIZE.value, settings.ENTRY_SIZE.value
    if sum(location.size for location in unread if location.size <= largest) > budget:
        budget = -1
    with Task("Checking entries", len(unread)) as task:
        for location in unread:
            try:
                if budget < 0:
                    raise settings.TOTAL_SIZE.exceeded("Not checked from here on: the size of the resources")
                budget -= len(location.read())
            except (BadArchive, LimitExceeded) as error:
                found.add((location.archive, Problem(location.name, error.code, str(error))))
                if budget < 0:
                    break
            task.advance()
    found.update(
        (archive, problem) for archive in snapshot.archives for problem in list(archive.container.problems)
    )
    order = {archive: number for number, archive in enumerate(snapshot.archives)}
    rows = sorted(found, key=lambda row: (order[row[0]], row[1]))
    return columns.table(
        entry=columns.texts(problem.entry for _, problem in rows),
        code=columns.texts(problem.code for _, problem in rows),
        message=columns.texts(problem.message for _, problem in rows),
        archive=columns.texts(archive.label for archive, _ in rows),
    )


def _resources(archive: Archive) -> list[Location]:
    scanned = {*archive.class_entries, *archive.dex_entries}
    return [location for location in listed_entries(archive) if location.position not in scanned]
