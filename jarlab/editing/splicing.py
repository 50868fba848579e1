"""The facts with one class's rows replaced by those of a scan of its new bytes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from jarlab.editing.interning import interned
from jarlab.formats.containers.base import Batch
from jarlab.formats.scan import kinds
from jarlab.formats.scan.classes import ClassScanner
from jarlab.formats.scan.records import PER_CLASS, Records
from jarlab.index.facts import Facts, Table
from jarlab.index.pool import Ints, Pool

_TEXT_COLUMNS = {
    "members": ("owner", "name", "descriptor"),
    "classes": ("name", "superclass", "source_file"),
    "interfaces": ("name",),
    "type_refs": ("type",),
    "strings": ("text",),
    "annotations": ("descriptor",),
    "values": ("name",),
}
_MEMBER_COLUMNS = ("member", "caller", "callee", "field")
_VALUE_TABLES = ("fields", "values")


def with_class(facts: Facts, row: int, data: bytes) -> Facts:
    records = Records()
    unit = int(facts.classes["unit"][row])
    faults = ClassScanner(records).scan(Batch(memoryview(data), [0], [len(data)], {}), [unit])
    new = {name: table.copy() for name, table in records.tables().items()}
    if not len(new["classes"]):
        raise faults[unit]
    own = Pool(*records.texts.arrays())
    texts, numbers = interned(facts.texts, own.texts(np.arange(len(own), dtype=np.int32)))
    _renumber_texts(new, np.append(numbers, np.int32(-1)))
    members, numbers = _merged(facts.members, new["members"])
    _renumber_members(new, numbers)

    # Annotations point into `values` by row, so that table only grows.
    new["annotations"]["value"] += len(facts.tables["values"])
    tables, ends, classes = dict(facts.tables), facts.ends.copy(), facts.classes.copy()
    tables["values"] = np.concatenate([tables["values"], new["values"]])
    for name in set(PER_CLASS) - {"values"}:
        span, old = facts.span(name, row), facts.tables[name]
        tables[name] = np.concatenate([old[: span.start], new[name], old[span.stop :]])
        ends[name][row:] += len(tables[name]) - len(old)
    classes[row] = new["classes"][0]
    members = _without_unused(members, tables)
    return replace(facts, texts=texts, members=members, classes=classes, tables=tables, ends=ends)


def _renumber_texts(tables: dict[str, Table], numbers: Ints) -> None:
    for name, columns in _TEXT_COLUMNS.items():
        for column in columns:
            tables[name][column] = numbers[tables[name][column]]
    for table in map(tables.__getitem__, _VALUE_TABLES):
        low = np.isin(table["tag"], (kinds.STRING, kinds.CLASS, kinds.ENUM, kinds.ANNOTATION))
        for column, rows in (("low", low), ("high", table["tag"] == kinds.ENUM)):
            table[column][rows] = numbers[table[column][rows]]


def _merged(old: Table, new: Table) -> tuple[Table, Ints]:
    """Both tables as one in which no member stands twice, and the rows of the second in it."""
    near = np.flatnonzero(np.isin(old["owner"], new["owner"]) & np.isin(old["name"], new["name"]))
    known = dict(zip(old[near].tolist(), near.tolist(), strict=True))
    rows = np.array([known.get(member, -1) for member in new.tolist()], np.int32)
    unknown = rows < 0
    rows[unknown] = len(old) + np.arange(unknown.sum())
    return np.concatenate([old, new[unknown]]), rows


def _member_cells(tables: dict[str, Table]) -> list[tuple[Ints, slice | Ints]]:
    cells: list[tuple[Ints, slice | Ints]] = [
        (tables[name]["low"], np.flatnonzero(tables[name]["tag"] == kinds.MEMBER).astype(np.int32))
        for name in _VALUE_TABLES
    ]
    for table in map(tables.__getitem__, PER_CLASS):
        cells += [(table[name], slice(None)) for name in table.dtype.names or () if name in _MEMBER_COLUMNS]
    return cells


def _renumber_members(tables: dict[str, Table], numbers: Ints) -> None:
    numbers = np.append(numbers, np.int32(-1))
    for column, rows in _member_cells(tables):
        column[rows] = numbers[column[rows]]


def _without_unused(members: Table, tables: dict[str, Table]) -> Table:
    """A member that only the old code named would otherwise go on resolving, and colliding."""
    used = np.zeros(len(members) + 1, np.bool_)
    for column, rows in _member_cells(tables):
        used[column[rows]] = True
    _renumber_members(tables, np.cumsum(used[:-1], dtype=np.int32) - 1)
    return members[used[:-1]]
