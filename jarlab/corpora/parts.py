"""Writing a part into staging: from scanned artifacts, or from the rows of other parts."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from jarlab.analysis import catalog
from jarlab.corpora import parquet, records
from jarlab.corpora.manifest import File, Part, new_id
from jarlab.corpora.records import Record
from jarlab.corpora.store import Store
from jarlab.index import columns
from jarlab.index.snapshot import Snapshot
from jarlab.index.tables import TABLES

# Reading the others can bring problems to light, so that table comes last.
STORED = (*(name for name in TABLES if name != "problems"), *catalog.ANDROID, "problems")
"""The tables that depend on nothing but the artifact. `edges`, for one, needs its libraries and a JDK."""


class Written(NamedTuple):
    part: Part
    records: list[Record]


class Excerpt(NamedTuple):
    """What is to stay of a part."""

    part: Part
    is_held: bool
    kept: Mapping[str, tuple[Record, Record]]
    """By the name in the part's rows: the record as it was, and as it is now."""


@cache
def empty_tables() -> dict[str, pa.Table]:
    nothing = Snapshot(None, [])  # type: ignore[arg-type]
    return with_artifact({name: catalog.table(nothing, name) for name in STORED}, "")


@cache
def columns_digest() -> str:
    tables = empty_tables().items()
    kinds = [(name, one.name, str(one.type), one.nullable) for name, table in tables for one in table.schema]
    return records.fingerprint(kinds, Record._fields)


def with_artifact(tables: Mapping[str, pa.Table], artifact: str) -> dict[str, pa.Table]:
    column = columns.words(np.zeros(max(map(len, tables.values())), np.int32), [artifact])
    field = pa.field("artifact", column.type, False)
    return {name: table.add_column(0, field, column[: len(table)]) for name, table in tables.items()}


def write_part(store: Store, fill: Callable[[Callable[[str, pa.Table], None]], list[Record]]) -> Written:
    """`fill` gets a function that takes a table's name and rows, and returns the records of those rows."""
    # Made here, so that a task that runs twice cannot write over its first try.
    part_id = new_id()
    writers: dict[str, parquet.Writer] = {}
    with store.writing():
        with ExitStack() as files:

            def add(name: str, rows: pa.Table) -> None:
                if name not in writers:
                    writers[name] = files.enter_context(parquet.writing(store, File(name, part_id).staged))
                writers[name].add(rows)

            listed = fill(add)
        size = sum(writer.size for writer in writers.values())
        part = Part(part_id, tuple(sorted(writers)), part_id, size, columns_digest())
        records.write(store, part, listed)
    return Written(part, listed)


def write_empty_part(store: Store) -> Written:
    """It gives every table a file, so that any reader finds the columns of one that has no rows."""

    def fill(add: Callable[[str, pa.Table], None]) -> list[Record]:
        for name, table in empty_tables().items():
            add(name, table)
        return []

    return write_part(store, fill)


def merge(store: Store, excerpts: Sequence[Excerpt]) -> Written:
    def fill(add: Callable[[str, pa.Table], None]) -> list[Record]:
        for excerpt in excerpts:
            for table in excerpt.part.tables:
                file = File(table, excerpt.part.id)
                for group in parquet.row_groups(store, file.staged if excerpt.is_held else file.published):
                    for rows in _kept_rows(group, excerpt.kept):
                        add(table, rows)
        return [now for excerpt in excerpts for _, now in excerpt.kept.values()]

    return write_part(store, fill)


def _kept_rows(group: pa.Table, kept: Mapping[str, tuple[Record, Record]]) -> Iterator[pa.Table]:
    """An artifact's rows lie together, so these are slices: as long as can be, unless renamed."""
    for batch in group.to_batches():
        rows, column = pa.Table.from_batches([batch]), batch.column("artifact")
        numbers, names = parquet.numbers_of(column), column.dictionary.to_pylist()
        untouched = 0
        for start, end in pairwise([*np.flatnonzero(np.diff(numbers, prepend=-1)).tolist(), len(rows)]):
            change = kept.get(names[numbers[start]])
            if change and not is_relabelled(*change):
                continue
            if untouched < start:
                yield rows[untouched:start]
            untouched = end
            if change:
                yield _renamed(rows[start:end], *change)
        if untouched < len(rows):
            yield rows[untouched:]


def is_relabelled(old: Record, new: Record) -> bool:
    return _labels(old) != _labels(new)


def _labels(record: Record) -> tuple[str, str]:
    """What the columns `artifact` and `archive` start with."""
    return record.artifact, posixpath.basename(record.path.replace("\\", "/"))


def _renamed(rows: pa.Table, old: Record, new: Record) -> pa.Table:
    for name, before, after in zip(("artifact", "archive"), _labels(old), _labels(new), strict=True):
        column = rows[name].chunk(0)
        used, numbers = np.unique(parquet.numbers_of(column), return_inverse=True)
        texts = [after + column.dictionary[number].as_py()[len(before) :] for number in used.tolist()]
        position = rows.schema.get_field_index(name)
        rows = rows.set_column(position, rows.field(name), columns.words(numbers, texts).cast(column.type))
    return rows
