"""The index of reference archives on disk: one SQLite file, one row for each archive."""

from __future__ import annotations

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jarlab import settings
from jarlab.analysis.libraries.features import SCHEME, Features, Keyed, Keys
from jarlab.errors import WriteFailed
from jarlab.stored import LIBRARY_INDEX

_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS format AS
    SELECT '{LIBRARY_INDEX.name}' AS name, {LIBRARY_INDEX.version} AS version;
CREATE TABLE IF NOT EXISTS archives (
    path BLOB PRIMARY KEY, stamp TEXT, sha256 TEXT, "group" TEXT, artifact TEXT, version TEXT, license TEXT,
    fault TEXT, wholes BLOB, names BLOB, coarse BLOB, fine BLOB
);
COMMIT;
"""
_SECONDS_TO_WAIT = 60


class Entry(NamedTuple):
    """What is known of a reference archive beside its code."""

    path: Path
    stamp: str
    sha256: str = ""
    group: str = ""
    artifact: str = ""
    version: str = ""
    license: str = ""
    fault: str = ""
    """Why it could not be read."""

    @property
    def size(self) -> int:
        return int(self.stamp.split()[0])


def stamp_of(path: Path) -> str:
    """It changes when the file does, or the way in which code is hashed."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {SCHEME}"


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def entry(self, path: Path) -> Entry | None:
        row = self._row(path, 'stamp, sha256, "group", artifact, version, license, fault')
        return Entry(path, *row) if row else None

    def add(self, entry: Entry, names: list[str], found: Features | None) -> None:
        """Each archive is a transaction, so that an interrupted run has lost nothing."""
        arrays = (found.wholes, found.coarse, found.fine) if found else ((), (), ())
        wholes, coarse, fine = (np.array(array, "<u4").tobytes() for array in arrays)
        packed = zlib.compress("\0".join(name.replace("\0", "?") for name in names).encode(), 1)
        self._connection.execute(
            f"INSERT OR REPLACE INTO archives VALUES ({', '.join('?' * 12)})",
            (bytes(entry.path), *entry[1:], wholes, packed, coarse, fine),
        )

    def forget_missing(self) -> None:
        paths = self._connection.execute("SELECT path FROM archives").fetchall()
        gone = [row for row in paths if not os.path.lexists(row[0])]
        self._connection.executemany("DELETE FROM archives WHERE path = ?", gone)

    def coarse(self, entry: Entry) -> Keyed:
        return Keyed(*self._numbers(entry, "coarse").reshape(2, -1))

    def fine(self, entry: Entry) -> Keyed:
        return Keyed(*self._numbers(entry, "fine").reshape(2, -1))

    def wholes(self, entry: Entry) -> Keys:
        return self._numbers(entry, "wholes")

    def class_names(self, entry: Entry) -> list[str]:
        row = self._row(entry.path, "names")
        return zlib.decompress(row[0]).decode().split("\0") if row else []

    def _numbers(self, entry: Entry, column: str) -> Keys:
        row = self._row(entry.path, column)
        return np.frombuffer(row[0] if row else b"", "<u4")

    def _row(self, path: Path, columns: str) -> Any:
        query = f"SELECT {columns} FROM archives WHERE path = ?"
        return self._connection.execute(query, (bytes(path),)).fetchone()


@contextmanager
def open_store() -> Iterator[Store]:
    path = settings.cache_dir() / "libraries.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, _SECONDS_TO_WAIT, isolation_level=None)) as connection:
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                connection.executescript(_TABLES)
            name, version = connection.execute("SELECT name, version FROM format").fetchone()
            try:
                LIBRARY_INDEX.check({"format": name, "version": version}, path)
            except ValueError as error:
                raise sqlite3.DatabaseError(error) from None
            # It can be made again, so it need not outlast a power cut.
            connection.execute("PRAGMA synchronous = OFF")
            yield Store(connection)
    except (sqlite3.Error, OSError, zlib.error) as error:
        raise WriteFailed(
            f"Could not use the library index {path}: {error}.",
            "Check the folder's permissions and free space. If it is damaged, delete it: it is a cache.",
        ) from error
