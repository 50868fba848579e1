"""Where code names a resource: by its id as a constant, or by reading a field of an `R` class."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from jarlab.formats.android.model import signed
from jarlab.index.packages import App, apps
from jarlab.index.snapshot import Snapshot

_R_CLASS = r"(?:^|\.)R\$([a-z]+)"
_R_FIELD = _R_CLASS + r"\.([^.:]+):I$"
_PLACE = ["offset", "line", "archive"]

Named = tuple[int | None, str, str]
"""A resource's id, type and name."""


def references(snapshot: Snapshot) -> Iterator[tuple[Any, ...]]:
    """The `R` classes themselves are left out, since they name every resource."""
    found = apps(snapshot)
    for app in found:
        uses = [*_constants(snapshot, app), *_field_reads(snapshot, app)]
        labels = {part.archive.label for part in app.parts}
        for named, owner, member, offset, line, archive in sorted(uses, key=lambda use: (use[2], use[3])):
            # Ids mean nothing outside their app. An aar's code is in an archive within it.
            is_its_own = len(found) == 1 or archive in labels or archive.rpartition("!")[0] in labels
            if is_its_own and not re.search(_R_CLASS + "$", owner):
                yield *named, owner, member, offset, line, archive


def _named(app: App) -> set[Named]:
    return {(one.id, one.type, one.name) for part in app.parts for one in part.resources}


def _constants(snapshot: Snapshot, app: App) -> Iterator[tuple[Any, ...]]:
    by_text = {str(signed(named[0])): named for named in sorted(_named(app)) if named[0]}
    numbers = snapshot.table("numbers")
    numbers = _where(_where(numbers, "value", list(by_text)), "type", ["int", "bits32"])
    for value, *place in _rows(
        numbers.filter(numbers["offset"].is_valid()), "value", "owner", "member", *_PLACE
    ):
        yield by_text[value], *place


def _field_reads(snapshot: Snapshot, app: App) -> Iterator[tuple[Any, ...]]:
    """A library's ids are not known when it is compiled, so its code reads them from fields."""
    by_name = {(named[1], named[2].replace(".", "_")): named for named in sorted(_named(app))}
    accesses = snapshot.table("field_refs")
    fields = accesses["field"].cast(pa.large_string())
    reads = accesses.filter(pc.and_not(pc.match_substring_regex(fields, _R_FIELD), accesses["write"]))
    for field, *place in _rows(reads, "field", "owner", "method", *_PLACE):
        match = re.search(_R_FIELD, field)
        if match and not field.startswith("android.R$") and (named := by_name.get((match[1], match[2]))):
            yield named, *place


def _where(table: pa.Table, column: str, values: list[str]) -> pa.Table:
    return table.filter(pc.is_in(table[column], value_set=pa.array(values, pa.large_string())))


def _rows(table: pa.Table, *names: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[name].to_pylist() for name in names), strict=True)
