"""The catalog, which points each label to a generation: a folder with a random name and a finished index."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from jarlab import atomic, settings
from jarlab.errors import InvalidParams, JarlabError, WriteFailed, did_you_mean
from jarlab.progress import Task
from jarlab.sources.search.generation import BadIndex, Generation
from jarlab.sources.search.writing import DATABASE, Writer
from jarlab.stored import SOURCE_CATALOG

_GENERATED = re.compile(r"[0-9a-f]{32}")
_IN_USE = "building.lock"
_LONGEST_LABEL = 200

_opening = threading.Lock()
_open: dict[Path, Generation] = {}


class VersionNotFound(JarlabError):
    code = "VERSION_NOT_FOUND"


class Store:
    def __init__(self, root: Path | None = None, grace: float = 24 * 3600) -> None:
        """`grace` is the seconds for which a generation outlives its use: another process may be reading."""
        self._root, self._grace = root or settings.data_dir() / "sources", grace
        self._catalog, self._generations = self._root / "catalog.json", self._root / "generations"

    def labels(self) -> dict[str, str]:
        """Each label's generation."""
        try:
            stored = json.loads(self._catalog.read_bytes())
            SOURCE_CATALOG.check(stored, self._catalog)
            labels = dict(stored["labels"])
            if not all(map(_GENERATED.fullmatch, labels.values())):
                raise ValueError("it names a folder that is no generation")
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise BadIndex(
                f"Cannot read {self._catalog}: {error}.", "Restore it, or delete it and index again."
            ) from error
        return dict(sorted(labels.items()))

    def get(self, label: str) -> Generation:
        labels = self.labels()
        if not isinstance(label, str):
            check_label(label)
        if label not in labels:
            known = f"The labels are {', '.join(labels)}." if labels else _HOW_TO_ADD
            near = did_you_mean(label, labels, limit=1) if len(labels) > 3 else None
            raise VersionNotFound(f"No source index has the label {label}.", f"{near or ''} {known}".lstrip())
        folder = self._generations / labels[label]
        with _opening:
            for path in [path for path in _open if path.parent == self._generations]:
                if path.name not in labels.values():
                    del _open[path]
            if folder not in _open:
                _open[folder] = Generation(folder, label)
            return _open[folder]

    def select(self, label: str | None, unreadable: list[str]) -> list[Generation]:
        """That index, or without a label all that can be read. `unreadable` is told of the others."""
        if label is not None:
            return [self.get(label)]
        if not (labels := self.labels()):
            raise VersionNotFound("There is no source index yet.", _HOW_TO_ADD)
        found = []
        for one in labels:
            try:
                found.append(self.get(one))
            except JarlabError as error:
                unreadable.append(f"{one} was left out. {error}")
        return found

    @contextmanager
    def building(self, label: str, about: Mapping[str, Any]) -> Iterator[Writer]:
        """Once the block ends without an error the label serves what it wrote, and until then what it had."""
        check_label(label)
        self.labels()  # A catalog that cannot be switched should not cost a build first.
        folder = self._generations / os.urandom(16).hex()
        with self._writing(), self._locked(label):
            self._refuse_newer(label)
            self._sweep()
            folder.mkdir(parents=True)
            try:
                with FileLock(folder / _IN_USE), closing(Writer(folder)) as writer:
                    yield writer
                    created = datetime.now(UTC).isoformat(timespec="seconds")
                    writer.finish({"label": label, "created": created, **about})
                with (folder / DATABASE).open("rb+") as file:
                    os.fsync(file.fileno())
                self._point(label, folder.name)
            except BaseException:
                # An interrupt may come just after the switch.
                if folder.name not in self.labels().values():
                    shutil.rmtree(folder, ignore_errors=True)
                raise

    def remove(self, label: str) -> None:
        """Its files go at once."""
        if label not in self.labels():
            self.get(label)
        with self._writing(), self._locked(label):
            if former := self._point(label, None):
                _open.pop(former, None)
                shutil.rmtree(former, ignore_errors=True)

    def _refuse_newer(self, label: str) -> None:
        """A damaged index may be replaced, and one from a later jarlab may not."""
        with suppress(VersionNotFound, BadIndex):
            self.get(label)

    def _point(self, label: str, generation: str | None) -> Path | None:
        with self._locked(None):
            labels = self.labels()
            former = self._generations / labels.pop(label) if label in labels else None
            if former:
                with suppress(OSError):
                    os.utime(former)  # Its grace starts now.
            labels |= {label: generation} if generation else {}
            text = json.dumps({**SOURCE_CATALOG.stamp, "labels": labels}, indent=1)
            atomic.write_bytes(self._catalog, text.encode())
        return former

    def _sweep(self) -> None:
        with self._locked(None):
            active = set(self.labels().values())
            for folder in self._generations.glob("*"):
                with suppress(OSError):  # A lock's `Timeout` is one.
                    is_old = time.time() - folder.stat().st_mtime > self._grace
                    if is_old and folder.name not in active and _GENERATED.fullmatch(folder.name):
                        with FileLock(folder / _IN_USE, timeout=0):
                            pass
                        shutil.rmtree(folder)

    @contextmanager
    def _locked(self, label: str | None) -> Iterator[None]:
        """A label, or the catalog. The system lifts the lock of a process that dies."""
        name = "catalog" if label is None else hashlib.sha256(label.encode()).hexdigest()
        (self._root / "locks").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._root / "locks" / f"{name}.lock")
        with Task(f"Waiting for another build of {label or 'an index'}") as task:
            while not lock.is_locked:
                with suppress(Timeout):
                    lock.acquire(timeout=0.1)
                if not lock.is_locked:
                    task.advance(0)
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            raise WriteFailed(
                f"Could not write an index under {self._root}: {getattr(error, 'strerror', None) or error}.",
                "Check the folder's permissions and free space. The indexes that were there are unchanged.",
            ) from error


_HOW_TO_ADD = "Make one with index_sources, decompile_classes, add_mod_jar or add_minecraft_version."


def check_label(label: object) -> None:
    if not (
        isinstance(label, str) and label.strip() and label.isprintable() and len(label) <= _LONGEST_LABEL
    ):
        raise InvalidParams(
            f"{label!r} cannot be a label.",
            f"Give one string of at most {_LONGEST_LABEL} printable characters.",
        )


def is_active(generation: Generation) -> bool:
    return Store(generation.folder.parent.parent).labels().get(generation.label) == generation.folder.name
