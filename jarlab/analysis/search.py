"""Finding literals, declarations and references by part of their text."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import compress
from typing import Literal, get_args

import pyarrow as pa
import pyarrow.compute as pc

from jarlab.analysis.patterns import compile_query
from jarlab.editing.former import FormerNames
from jarlab.editing.snapshot import EditedSnapshot
from jarlab.errors import InvalidParams
from jarlab.formats.mutf8 import shown
from jarlab.formats.scan import kinds
from jarlab.index.snapshot import Snapshot
from jarlab.index.tables.values import number_text
from jarlab.symbols import Symbol

SearchType = Literal["declaration", "string", "class", "method", "field", "number"]

_CLASS_DESCRIPTOR = re.compile(r"L[^;]+;")
_TEXT = pa.large_string()
_HIT = pa.schema(
    [pa.field(name, _TEXT) for name in ("type", "match", "symbol", "owner", "kind")]
    + [pa.field("offset", pa.int32()), pa.field("line", pa.int32()), pa.field("archive", _TEXT)]
)


def search(
    snapshot: Snapshot,
    query: str,
    type: SearchType | None = None,
    *,
    regex: bool = False,
    ignore_case: bool = True,
    limit: int | None = None,
) -> pa.Table:
    """One row for each hit. `match` is what was found, and `symbol` the member or class where it stands."""
    if not isinstance(query, str) or not query:
        raise InvalidParams("The query is empty, or not text.", "Give the text to look for.")
    if type not in (None, *get_args(SearchType)):
        raise InvalidParams(
            f"There is no search type {type!r}.", f"Use one of {', '.join(get_args(SearchType))}."
        )
    if limit is not None and limit < 0:
        raise InvalidParams(f"limit is {limit}.", "Give 0 or more, or None for all hits.")
    query = shown(query)
    if regex:
        compile_query(query, regex=True, ignore_case=ignore_case)
    if type == "number" and not regex and not _number_spellings(query):
        raise InvalidParams(f"{query!r} is not a number.", "Write it as 42, 0xCAFE, 10L or 1.5.")
    searcher = _Searcher(snapshot, query, regex, ignore_case)
    found = _HIT.empty_table()
    for kind in get_args(SearchType) if type is None else [type]:
        for rows, columns in getattr(searcher, f"{kind}_hits")():
            wanted = rows if limit is None else rows.slice(0, limit - len(found))
            found = pa.concat_tables([found, _as_hits(kind, wanted, columns)])
            if len(found) == limit:
                return found
    return found


Hits = Iterator[tuple[pa.Table, dict[str, str]]]
"""Rows of a table, with the name there of each column of a hit. `=text` stands for that text."""


class _Searcher:
    def __init__(self, snapshot: Snapshot, query: str, regex: bool, ignore_case: bool) -> None:
        self.table, self._snapshot = snapshot.table, snapshot
        self.query, self.regex, self.ignore_case = query, regex, ignore_case
        self.name = query if regex else _as_in_ids(query)
        self._is_whole_class = not regex and bool(_CLASS_DESCRIPTOR.fullmatch(query))
        self._tested: dict[tuple[int, str], pa.Array] = {}

    def declaration_hits(self) -> Hits:
        yield self._classes("classes", "name"), {"match": "name", "symbol": "name", "owner": "name"}
        if isinstance(self._snapshot, EditedSnapshot):
            yield self._former_names(self._snapshot), {"kind": "=renamed"}
        for table, kind in (("methods", "method"), ("fields", "field")):
            yield self._members(table, "id", "name"), {"match": "id", "symbol": "id", "kind": f"={kind}"}

    def string_hits(self) -> Hits:
        yield self._rows("strings", self.query, "value"), {"match": "value", "symbol": "member"}

    def class_hits(self) -> Hits:
        yield self._classes("type_refs", "type"), {"match": "type", "symbol": "member"}
        calls = self._classes("calls", "callee_class")
        yield calls, {"match": "callee_class", "symbol": "caller", "owner": "caller_class", "kind": "=call"}
        accesses = self._classes("field_refs", "field_class")
        yield accesses, {"match": "field_class", "symbol": "method", "kind": "=access"}

    def method_hits(self) -> Hits:
        calls = self._members("calls", "callee", "callee_name")
        yield calls, {"match": "callee", "symbol": "caller", "owner": "caller_class"}

    def field_hits(self) -> Hits:
        rows = self._members("field_refs", "field", "field_name")
        yield (
            rows.append_column("kind", pc.if_else(rows["write"], "write", "read")),
            {"match": "field", "symbol": "method"},
        )

    def number_hits(self) -> Hits:
        columns = {"match": "value", "symbol": "member"}
        if self.regex:
            yield self._rows("numbers", self.query, "value"), columns
        elif spellings := _number_spellings(self.query):
            numbers = self.table("numbers")
            tests = [
                pc.and_(pc.equal(numbers["type"], kind), pc.equal(numbers["value"], text))
                for kind, text in spellings
            ]
            yield numbers.filter(reduce(pc.or_, tests)), columns

    def _former_names(self, snapshot: EditedSnapshot) -> pa.Table:
        """One row for each symbol with an old name that fits, as a declaration would."""
        former, found = snapshot.former, {}
        classes = [(Symbol(old), Symbol(new)) for old, new in former.classes.items()]
        by_id = self._is_qualified()
        for pairs in (classes, [] if self._is_whole_class else self._former_members(former)):
            texts = [old.name if old.name and not by_id else old.id for old, _ in pairs]
            fits = self._test(pa.array(texts, _TEXT), self.name).to_pylist()
            for old, new in compress(pairs, fits):
                if not self._is_whole_class or len(old.id) == len(self.name):
                    found[new] = old.id
        places = [snapshot.locate(symbol.owner) for symbol in found]
        columns = {
            "match": list(found.values()),
            "symbol": [symbol.id for symbol in found],
            "owner": [symbol.owner for symbol in found],
            "archive": [place and place.archive.label for place in places],
        }
        return pa.table({name: pa.array(values, _TEXT) for name, values in columns.items()})

    def _former_members(self, former: FormerNames) -> list[tuple[Symbol, Symbol]]:
        """Sieved by name, since a mapping file renames too many to spell each one's ids."""
        word = self.name
        if self._is_qualified():
            word = "" if self.regex else re.split(r"[(:]", word)[0].rpartition(".")[2]
        fits = self._test(pa.array(former.member_names, _TEXT), word).to_pylist()
        return former.members_once_called(set(compress(former.member_names, fits)))

    def _classes(self, table: str, column: str) -> pa.Table:
        """`La/B;` has both its ends, so it does not find `a.Bc`."""
        rows = self._rows(table, self.name, column)
        if not self._is_whole_class:
            return rows
        return rows.filter(pc.equal(pc.utf8_length(rows[column].cast(_TEXT)), len(self.name)))

    def _members(self, table: str, id_column: str, name_column: str) -> pa.Table:
        """A bare word is looked for in names only: in whole ids it would hit packages and descriptors."""
        if self._is_whole_class:
            rows = self._rows(table, f"{self.name}.", id_column)
            ids = rows[id_column].cast(_TEXT)
            return rows.filter(pc.starts_with(ids, f"{self.name}."))
        return self._rows(table, self.name, id_column if self._is_qualified() else name_column)

    def _is_qualified(self) -> bool:
        return bool(re.search(r"\\[.(]|:" if self.regex else r"[.(:]", self.name))

    def _rows(self, table: str, text: str, column: str) -> pa.Table:
        """Each distinct text is tested once, however many rows and tables share it."""
        rows = self.table(table)
        values = rows[column].combine_chunks()
        key = values.dictionary.buffers()[1].address, text
        if key not in self._tested:
            self._tested[key] = self._test(values.dictionary, text)
        return rows.filter(self._tested[key].take(values.indices))

    def _test(self, values: pa.Array, text: str) -> pa.Array:
        test = pc.match_substring_regex if self.regex else pc.match_substring
        return test(values, text, ignore_case=self.ignore_case)


def _as_in_ids(query: str) -> str:
    """`a/B#c`, `B::c` and `La/B;->c` spelled as ids are. A descriptor keeps its slashes."""
    name, *descriptor = re.split(r"([(:])", query.replace("::", "."), maxsplit=1)
    name = re.sub(r"^L(.*);$|^L(.*;->)", r"\1\2", name)
    return re.sub(r";->|[#/]", ".", name) + "".join(descriptor)


def _as_hits(search_type: str, rows: pa.Table, names: dict[str, str]) -> pa.Table:
    columns = {}
    for field in _HIT:
        name = (names | {"type": f"={search_type}"}).get(field.name, field.name)
        if name.startswith("="):
            columns[field.name] = pa.repeat(pa.scalar(name[1:], _TEXT), len(rows))
        else:
            columns[field.name] = (
                rows[name].cast(field.type) if name in rows.column_names else pa.nulls(len(rows), field.type)
            )
    columns["symbol"] = pc.coalesce(columns["symbol"], columns["owner"])
    return pa.table(columns, _HIT)


def _number_spellings(query: str) -> list[tuple[str, str]]:
    """The `type` and `value` of each row in `numbers` that holds the number."""
    text = query.strip().replace("_", "")
    found: list[tuple[int, int]] = []
    is_hex = "0x" in text.lower()
    with suppress(ValueError):
        whole = int(text.rstrip("lL"), 16 if is_hex else 10)
        # 0xCAFEBABE is a negative int to Java, and a positive long.
        if -(1 << 31) <= whole < 1 << (32 if is_hex else 31):
            found += [(kinds.INT, whole), (kinds.BITS32, whole)]
        if -(1 << 63) <= whole < 1 << 64:
            found += [(kinds.LONG, whole), (kinds.BITS64, whole)]
    for layout, tags in (("<f", (kinds.FLOAT, kinds.BITS32)), ("<d", (kinds.DOUBLE, kinds.BITS64))):
        with suppress(ValueError, OverflowError):
            real = float(text.rstrip("fFdD"))
            bits = int.from_bytes(struct.pack(layout, real), "little")
            if layout == "<d" or float(number_text(kinds.FLOAT, bits, 0)) == real or text[-1] in "fF":
                found += [(tag, bits) for tag in tags]
    return [(kinds.VALUE_TYPES[tag], number_text(tag, bits, bits >> 32)) for tag, bits in found]
