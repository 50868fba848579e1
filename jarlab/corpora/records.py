"""The `artifacts` table, which is also all that a run remembers of the one before."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from jarlab import settings
from jarlab.corpora import parquet
from jarlab.corpora.manifest import Part
from jarlab.corpora.store import Store
from jarlab.index import columns

_LAYOUT = """
    artifact path sha256? size:int? coordinates? group_id? artifact_id? version? classes:int problems:int
    error? stamp
"""
_LIMITS = (
    settings.ENTRY_SIZE,
    settings.TOTAL_SIZE,
    settings.ENTRIES,
    settings.ARCHIVES,
    settings.NESTING,
    settings.ANNOTATION_DEPTH,
    settings.TABLE_SIZE,
)


class Record(NamedTuple):
    artifact: str
    path: str
    sha256: str | None = None
    size: int | None = None
    coordinates: str | None = None
    group_id: str | None = None
    artifact_id: str | None = None
    version: str | None = None
    classes: int = 0
    problems: int = 0
    error: str | None = None
    """The code of the problem that kept the whole artifact from being read."""
    stamp: str = ""
    """The file's stamp, and after a `/` what else its rows depend on."""

    @property
    def file_stamp(self) -> str:
        return self.stamp.partition("/")[0]

    @property
    def condition(self) -> str:
        """Empty where the content alone made the rows."""
        return self.stamp.partition("/")[2]

    def stamped(self, file_stamp: str, condition: str) -> Record:
        return self._replace(stamp=f"{file_stamp}/{condition}" if condition else file_stamp)


def fingerprint(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]


def limits() -> str:
    """The condition of an artifact that ran into a limit: under other limits it is scanned again."""
    return fingerprint(*(float(limit.value) for limit in _LIMITS))


def as_table(records: Sequence[Record]) -> pa.Table:
    return columns.from_rows(_LAYOUT, records)


def write(store: Store, part: Part, records: Sequence[Record]) -> None:
    with parquet.writing(store, part.listing_file.staged) as writer:
        writer.add(as_table(records))


def read(store: Store, name: str) -> list[Record]:
    with store.reading(name):
        return [
            Record(*row)
            for rows in parquet.row_groups(store, name, coded=False)
            for row in zip(*(rows[field].to_pylist() for field in Record._fields), strict=True)
        ]
