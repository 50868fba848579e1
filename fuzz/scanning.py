"""The way into the compiled scanners."""

from contextlib import closing

import numpy as np

from fuzz.choosing import choose
from fuzz.files import written
from jarlab.formats.containers.base import Batch
from jarlab.formats.containers.blob import MemoryBlob
from jarlab.formats.containers.files import SingleFile
from jarlab.index.archive import Archive
from jarlab.index.classpath import ClassPath
from jarlab.index.scanning import Job, _Run
from jarlab.index.snapshot import Snapshot
from jarlab.index.tables import TABLES


def scan(data, *, is_dex):
    run, job = _Run(), Job(0, Archive(SingleFile(MemoryBlob(data), "a", "a"), None, None, None), [0], is_dex)
    # A block of exactly this size: bytes have a NUL after their end, which would hide a read of one too many.
    batch = Batch(np.frombuffer(data, np.uint8).copy().data, [0], [len(data)], {})
    (run.scan_dex if is_dex else run.scan_classes)(job, batch)
    # The rest takes many times as long as the scan, so only some inputs go on to a table.
    if choose(range(16), data) == 0:
        _tabulate(data)


def _tabulate(data):
    with closing(ClassPath(written("input", data))) as classpath:
        snapshot = Snapshot(classpath)
        snapshot.table(choose(TABLES, data[1:])).validate(full=True)
        for method in snapshot.facts.symbols(snapshot.facts.tables["methods"]["member"][:3]):
            snapshot.lines(method)
        if classpath.archives[0].is_loose_class and b"module-info" not in data:
            assert snapshot.class_names() or snapshot.facts.faults, "a class vanished without a word"
