"""Decompiled text on disk, valid for as long as every class that the decompiler read is the same."""

from __future__ import annotations

import hashlib
import json
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jarlab import atomic, settings
from jarlab.errors import WriteFailed
from jarlab.sources.decompiler.nests import find_bytes

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

CACHE_SIZE = settings.Limit("JARLAB_MAX_DECOMPILED_CACHE", 512 << 20, "bytes")
_FORMAT = 1
_SHELVES = 256


class Entry:
    """The place for one nest's text by one engine. `recipe` is all that affects it, classes apart."""

    def __init__(self, snapshot: Snapshot, recipe: str, nest: Iterable[str]) -> None:
        self._snapshot = snapshot
        self._digests: dict[str, str] = snapshot.cached("class digests", dict)
        key = hashlib.sha256(f"{_FORMAT} {recipe} {self._digest(nest)}".encode()).hexdigest()
        self._path = settings.cache_dir() / "decompiled" / key[:2] / key[2:]

    def read(self) -> dict[str, Any] | None:
        try:
            stored = json.loads(zlib.decompress(self._path.read_bytes()))
        except (OSError, ValueError, zlib.error):
            return None
        if stored["digest"] != self._digest(stored["used"]):
            return None
        with suppress(OSError):
            self._path.touch()
        return dict(stored["result"])

    def write(self, result: dict[str, Any], used: list[str]) -> None:
        stored = {"used": used, "digest": self._digest(used), "result": result}
        # A full disk costs only the time to decompile again.
        with suppress(WriteFailed, OSError):
            atomic.write_bytes(self._path, zlib.compress(json.dumps(stored).encode(), 1), durable=False)
            _prune(self._path.parent)

    def _digest(self, names: Iterable[str]) -> str:
        together = hashlib.sha256()
        for name in names:
            if name not in self._digests:
                self._digests[name] = hashlib.sha256(find_bytes(self._snapshot, name) or b"").hexdigest()
            together.update(self._digests[name].encode())
        return together.hexdigest()


def _prune(shelf: Path) -> None:
    """Keys spread evenly over the shelves, so to hold each to its share bounds the whole."""
    with os.scandir(shelf) as entries:
        files = sorted((entry.stat().st_mtime, entry.stat().st_size, entry.path) for entry in entries)
    excess = sum(size for _, size, _ in files) - CACHE_SIZE.value / _SHELVES
    for _, size, path in files[:-1]:
        if excess > 0:
            os.unlink(path)
            excess -= size
