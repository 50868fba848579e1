"""Running the scanner over a class path: other threads inflate while this one scans."""

from __future__ import annotations

import os
import warnings
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

import numpy as np

from jarlab import settings
from jarlab.formats.containers import Problem
from jarlab.formats.containers.base import Batch
from jarlab.formats.scan import COMPILED, INTERPRETED_NOTICE
from jarlab.formats.scan.classes import ClassScanner
from jarlab.formats.scan.records import Records
from jarlab.index.archive import Archive
from jarlab.index.facts import Facts
from jarlab.index.loading import keep_loaded
from jarlab.progress import Task

# Small enough that an interrupt is seen at once and that a batch stays in the processor's cache.
_BATCH_BYTES = 2 << 20 if COMPILED else 1 << 17
_BATCHES_AHEAD = 6

Job = tuple[Archive, list[int]]


def scan(archives: Sequence[Archive]) -> Facts:
    """One scanner writes all rows, in entry order, so the result does not depend on timing."""
    if not COMPILED:
        warnings.warn(INTERPRETED_NOTICE, RuntimeWarning, stacklevel=1)
    records = Records()
    scanner = ClassScanner(records)
    faults: list[tuple[Archive, Problem]] = []
    inflated = 0
    total = sum(len(archive.class_entries) for archive in archives)
    with Task("Scanning classes", total) as task, closing(_read_ahead(_jobs(archives))) as batches:
        for (archive, positions), batch in batches:
            # Opening checked the declared sizes, but those may lie.
            inflated += len(batch.data)
            settings.TOTAL_SIZE.check(inflated, f"With {archive.label}, the inflated size of the classes")
            units = range(task.done, task.done + len(positions))
            for unit, error in scanner.scan(batch, units).items():
                entry = archive.container.names[positions[unit - units.start]]
                faults.append((archive, Problem(entry, error.code, str(error))))
            task.advance(len(positions))
    units_table = np.empty(total, [("archive", np.int32), ("position", np.int32)])
    units_table["archive"] = np.repeat(range(len(archives)), [len(one.class_entries) for one in archives])
    units_table["position"] = [position for archive in archives for position in archive.class_entries]
    return keep_loaded(archives, units_table, records, faults)


def _jobs(archives: Sequence[Archive]) -> Iterator[Job]:
    for archive in archives:
        sizes = archive.container.sizes
        positions: list[int] = []
        size = 0
        for position in archive.class_entries:
            positions.append(position)
            size += sizes[position] + 512
            if size >= _BATCH_BYTES:
                yield archive, positions
                positions, size = [], 0
        if positions:
            yield archive, positions


def _read_ahead(jobs: Iterator[Job]) -> Generator[tuple[Job, Batch]]:
    readers = ThreadPoolExecutor(min(3, max(1, (os.cpu_count() or 1) - 1)), "jarlab-inflate")
    pending: deque[tuple[Job, Future[Batch]]] = deque()
    try:
        while True:
            while len(pending) < _BATCHES_AHEAD and (job := next(jobs, None)):
                pending.append((job, readers.submit(job[0].container.read_batch, job[1])))
            if not pending:
                return
            job, batch = pending.popleft()
            yield job, batch.result()
    finally:
        readers.shutdown(wait=False, cancel_futures=True)
