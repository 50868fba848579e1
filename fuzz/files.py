"""Bytes as a file, for the targets whose way in is a path."""

import functools
import tempfile
from pathlib import Path


@functools.cache
def _folder():
    return tempfile.TemporaryDirectory()


def written(name, data):
    path = Path(_folder().name, name)
    path.write_bytes(data)
    return path
