"""Where a schema departs from the normal forms, from its structure and a sample of its rows."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from jarlab import progress
from jarlab.kit.database import schema
from jarlab.kit.database.names import Table, quoted
from jarlab.kit.database.session import Session
from jarlab.paging import Data

_UNSAMPLED = re.compile(r"blob|binary|json|geometry|point|polygon|linestring|text")
_LIST = re.compile(r"[^\s,;|]+(?:\s?[,;|]\s?[^\s,;|]+)+")
_GROUPED_NUMBER = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?")
# A dependency is reported only where independent columns would show it less often than this.
_CHANCE = 1e-6

Sample = dict[str, Sequence[Any]]


def findings(session: Session, schema_name: str, only: str | None, sample_rows: int) -> Iterator[Data]:
    tables = [each["name"] for each in schema.tables(session, schema_name) if each["kind"] == "table"]
    every_column, indexes = (
        schema.columns(session, schema_name, only),
        schema.indexes(session, schema_name, None),
    )
    linked = {
        (key["table"], name)
        for key in schema.foreign_keys(session, schema_name, None)
        for name in key["columns"]
    }
    for table in (name for name in tables if only in (None, name)):
        progress.check_cancelled()
        columns = [each for each in every_column if each["table"] == table]
        keys = [index["columns"] for index in indexes if index["table"] == table and index["unique"]]
        sample = _sample(session, Table(schema_name, table), columns, sample_rows)
        loose = [each["name"] for each in columns if (table, each["name"]) not in linked]
        for form, rule, names, evidence, fix in (
            *_first_form(columns, keys, sample),
            *_dependencies(keys, sample),
            *_undeclared_references(table, loose, tables),
        ):
            place = {"table": table, "columns": names}
            yield {"rule": rule, "form": form, **place, "evidence": evidence, "fix": fix}


Finding = tuple[str | None, str, list[str], str, str]


def _sample(session: Session, table: Table, columns: list[Data], most: int) -> Sample:
    # A generated column depends on others by declaration, and the server keeps it right.
    names = [
        each["name"] for each in columns if "expression" not in each and not _UNSAMPLED.search(each["type"])
    ]
    if not names or not most:
        return {}
    rows = session.rows(f"SELECT {', '.join(map(quoted, names))} FROM {table.sql} LIMIT {most:d}")
    return dict(zip(names, zip(*rows, strict=True), strict=False))


def _first_form(columns: list[Data], keys: list[list[str]], sample: Sample) -> Iterator[Finding]:
    required = {each["name"] for each in columns if not each["nullable"]}
    if not any(required.issuperset(key) for key in keys):
        evidence = "There is no primary key, and no unique index on columns that cannot be null."
        yield "1NF", "no-key", [], evidence, "Add a primary key."
    numbered = defaultdict(list)
    for column in columns:
        if found := re.fullmatch(r"(.*[^\d_])_?\d\d?", column["name"]):
            numbered[found[1].lower(), column["type"]].append(column["name"])
        if column["type"].startswith("set("):
            yield "1NF", "multiple-values", [column["name"]], f"Its type is {column['type']}.", _ONE_ROW_EACH
    for (stem, kind), names in numbered.items():
        # The lines of an address are parts of one value.
        if len(names) > 1 and not re.search("line|addr|street", stem):
            yield (
                "1NF",
                "repeating-group",
                names,
                f"{len(names)} numbered columns of type {kind}.",
                _ONE_ROW_EACH,
            )
    for column in columns:
        if "char" in column["type"]:
            values = [value for value in sample.get(column["name"], ()) if value]
            lists = [
                value for value in values if _LIST.fullmatch(value) and not _GROUPED_NUMBER.fullmatch(value)
            ]
            # "Doe, Jane" and "1,5" always have two parts, and a list varies in length.
            lengths = {len(re.split("[,;|]", value)) for value in lists}
            if len(lists) >= 3 and len(lists) * 4 >= len(values) and lengths != {2}:
                evidence = (
                    f"{len(lists)} of {len(values)} sampled values are lists with , ; or | between items."
                )
                yield "1NF", "multiple-values", [column["name"]], evidence, _ONE_ROW_EACH


_ONE_ROW_EACH = "Move the values to a table of their own, one to a row."


def _dependencies(keys: list[list[str]], sample: Sample) -> Iterator[Finding]:
    in_keys = {name for key in keys for name in key}
    plain = [name for name in sample if name not in in_keys]
    parts = {part for key in keys for size in (1, 2) if size < len(key) for part in combinations(key, size)}
    explained: set[str] = set()
    # Of two columns that determine each other, the one named like an id is the natural key.
    others = sorted(plain, key=lambda name: (not re.search("(?i)(id|code)$", name), -len(set(sample[name]))))
    for source in [*sorted(parts, key=lambda part: (len(part), part)), *((name,) for name in others)]:
        if not sample.keys() >= set(source) or not explained.isdisjoint(source):
            continue
        values = list(zip(*(sample[name] for name in source), strict=True))
        wanted = [name for name in plain if name not in source and name not in explained]
        if dependent := [name for name in wanted if _determines(values, sample[name])]:
            explained.update(dependent, source if source not in parts else ())
            by, rest = " and ".join(source), ", ".join(dependent)
            evidence = f"In {len(values):,} rows, each of {len(set(values)):,} values of {by} has one {rest}."
            form, kind = ("2NF", "partial") if source in parts else ("3NF", "transitive")
            advice = f"If that holds by design, move {rest} to a table whose key is {by}."
            yield form, f"{kind}-dependency", [*source, *dependent], evidence, advice


def _determines(sources: list[tuple[Any, ...]], targets: Sequence[Any]) -> bool:
    seen: dict[tuple[Any, ...], Any] = {}
    counts: dict[Any, int] = defaultdict(int)
    repeats = []
    for source, target in zip(sources, targets, strict=True):
        if None in source:
            continue
        counts[target] += 1
        if source in seen:
            if seen[source] != target:
                return False
            repeats.append(target)
        seen[source] = target
    chance, total = 1.0, sum(counts.values())
    for target in repeats:
        chance *= counts[target] / total
    return chance < _CHANCE


def _undeclared_references(table: str, columns: list[str], tables: list[str]) -> Iterator[Finding]:
    by_name = {name.lower(): name for name in tables if name != table}
    for column in columns:
        if found := re.fullmatch(r"(.+?)(?:_id|_ID|Id)", column):
            stem = found[1].lower()
            spellings = (stem, f"{stem}s", f"{stem}es", f"{stem[:-1]}ies")
            if target := next((by_name[each] for each in spellings if each in by_name), None):
                evidence = f"It is named after the table {target}, and no foreign key says so."
                yield None, "missing-foreign-key", [column], evidence, f"Add a foreign key to {target}."
