"""What code refers to: methods, fields and literals."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from jarlab.formats.scan import kinds
from jarlab.index import columns
from jarlab.index.facts import Facts
from jarlab.index.snapshot import Snapshot
from jarlab.index.tables import shared
from jarlab.index.tables.values import number_text


def calls(snapshot: Snapshot) -> pa.Table:
    facts = snapshot.facts
    rows = facts.tables["calls"]
    return columns.table(
        ("line",),
        caller=shared.member(facts, rows["caller"]),
        callee=shared.member(facts, rows["callee"]),
        caller_class=shared.owner(facts, "calls"),
        callee_class=shared.member_part(facts, rows["callee"], "owner"),
        callee_name=shared.member_part(facts, rows["callee"], "name"),
        kind=columns.words(rows["kind"], kinds.CALL_KINDS),
        **_place(facts, "calls"),
    )


def field_refs(snapshot: Snapshot) -> pa.Table:
    facts = snapshot.facts
    rows = facts.tables["field_refs"]
    return columns.table(
        ("line",),
        method=shared.member(facts, rows["member"]),
        field=shared.member(facts, rows["field"]),
        owner=shared.owner(facts, "field_refs"),
        field_class=shared.member_part(facts, rows["field"], "owner"),
        field_name=shared.member_part(facts, rows["field"], "name"),
        write=columns.booleans(rows["flags"] & kinds.FIELD_WRITE),
        **_place(facts, "field_refs"),
    )


def strings(snapshot: Snapshot) -> pa.Table:
    facts = snapshot.facts
    rows = facts.tables["strings"]
    return columns.table(
        ("member", "offset", "line"),
        value=columns.coded(rows["text"], facts.texts),
        owner=shared.owner(facts, "strings"),
        member=shared.member(facts, rows["member"]),
        kind=columns.words(rows["place"], kinds.PLACES),
        **_place(facts, "strings"),
    )


def numbers(snapshot: Snapshot) -> pa.Table:
    facts = snapshot.facts
    rows = facts.tables["numbers"]
    tags = rows["form"] & 0xFF
    bits = rows["high"].astype(np.int64) << 32 | rows["low"].astype(np.uint32)
    spellings: list[str] = []
    spelled = np.empty(len(rows), np.int32)
    for tag in np.flatnonzero(np.bincount(tags, minlength=1)).tolist():
        distinct, which = np.unique(bits[tags == tag], return_inverse=True)
        spelled[tags == tag] = which + len(spellings)
        spellings += [number_text(tag, value, value >> 32) for value in distinct.tolist()]
    return columns.table(
        ("member", "offset", "line"),
        value=columns.words(spelled, spellings),
        type=columns.words(tags, kinds.VALUE_TYPES),
        owner=shared.owner(facts, "numbers"),
        member=shared.member(facts, rows["member"]),
        kind=columns.words(rows["form"] >> 8, kinds.PLACES),
        **_place(facts, "numbers"),
    )


def _place(facts: Facts, table: str) -> dict[str, pa.Array]:
    rows = facts.tables[table]
    return {
        "offset": columns.integers(rows["offset"]),
        "line": columns.integers(rows["line"]),
        "archive": shared.archive(facts, table),
    }
