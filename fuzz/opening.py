"""Bytes as a file, and a file as tables, for the targets whose way in is a path."""

import functools
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from fuzz.choosing import choose
from jarlab.index.classpath import ClassPath
from jarlab.index.snapshot import Snapshot
from jarlab.index.tables import TABLES


@functools.cache
def _folder():
    return tempfile.TemporaryDirectory()


def written(name, data):
    path = Path(_folder().name, name)
    path.write_bytes(data)
    return path


@contextmanager
def scanned(name, data):
    """With one table built, since all of them would take many times as long as the scan."""
    with closing(ClassPath(written(name, data))) as classpath:
        snapshot = Snapshot(classpath)
        snapshot.class_names()
        snapshot.table(choose(TABLES, data)).validate(full=True)
        yield snapshot
