"""The facts after an edit, from those before it: a rename only changes numbers in some columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from jarlab.editing.change import Change
from jarlab.editing.declarations import lookup_of
from jarlab.editing.interning import among, holding, interned, shared_texts
from jarlab.editing.names import InternalNames, Names, internal
from jarlab.editing.splicing import with_class
from jarlab.formats.access import STATIC
from jarlab.formats.classfile.remap import Remapper
from jarlab.formats.classfile.remap.names import Names as ClassFileNames
from jarlab.formats.collector import collector_paused
from jarlab.formats.mutf8 import shown
from jarlab.formats.scan import kinds
from jarlab.index.facts import Facts
from jarlab.index.pool import Ints
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.editing.snapshot import EditedSnapshot

# Up to here it pays to search the pool for each class, and to take apart only the texts that hold one.
_FEW_CLASSES = 24

Rows = NDArray[np.bool_] | slice
Cells = tuple[Ints, Rows]
"""A column, and the rows in it that hold one sort of text."""
_ALL = slice(None)


@collector_paused()
def facts_after(before: Snapshot, old: Names, after: EditedSnapshot, change: Change) -> Facts:
    """`old` leads from the original names to those of `before`."""
    facts = before.facts
    if change.classes or change.members:
        classes = {old.class_name(name): new or name for name, new in change.classes.items()}
        members = change.members
        if old or not all(members.values()):
            members = {old.declared(member): new or member.name for member, new in members.items()}
        lookup = lookup_of(before, len({member.owner for member in members}))
        facts = _Renaming(facts, Names(classes, members, lookup=lookup)).done()
        facts = _with_source_files(facts, after, change)
    for original in change.patches:
        name = after.names.class_name(original)
        facts = with_class(facts, facts.class_rows[name], after.class_bytes(name))
    return facts


def _with_source_files(facts: Facts, after: EditedSnapshot, change: Change) -> Facts:
    """Whether a file's name follows its class depends on the original name, not on the last one."""
    base, rule = after.base.facts, ClassFileNames(after.renamer).source_file
    rows = [
        row
        for row in map(base.class_rows.__getitem__, change.classes)
        if base.classes["source_file"][row] >= 0
    ]
    files = base.texts.texts(base.classes["source_file"][rows])
    names = [
        shown(rule(internal(base.class_names[row]), file)) for row, file in zip(rows, files, strict=True)
    ]
    texts, numbers = interned(facts.texts, names)
    facts.classes["source_file"][rows] = numbers
    return replace(facts, texts=texts)


class _Renaming:
    """Each pass reads the old facts and writes to copies, so that names can be swapped."""

    def __init__(self, facts: Facts, names: Names) -> None:
        self._old, self._names = facts, names
        self._texts = facts.texts
        self._members, self._classes, self._copies = (
            one.copy() for one in (facts.members, facts.classes, facts.copies)
        )
        changing = ("interfaces", "type_refs", "annotations", "values", "fields") if names.classes else ()
        self._tables = facts.tables | {name: facts.tables[name].copy() for name in {*changing, "values"}}

    def done(self) -> Facts:
        if self._names.members:
            self._rename_members()
            self._rename_elements()
            self._rename_components()
        if self._names.classes:
            self._rename_classes()
        return replace(
            self._old,
            texts=self._texts,
            members=self._members,
            classes=self._classes,
            copies=self._copies,
            tables=self._tables,
        )

    def _rename_members(self) -> None:
        facts = self._old
        named = among(facts.texts, {member.name for member in self._names.members})
        rows = np.flatnonzero(named[facts.members["name"]]).astype(np.int32)
        parts = [shared_texts(facts.texts, facts.members[part][rows]) for part in Symbol._fields]
        # Most rows are declarations, for which a plain tuple is key enough.
        given, inherited = (
            cast("dict[tuple[str, ...], str]", self._names.members).get,
            self._names.member_name,
        )
        names = [given(member) or inherited(Symbol(*member)) for member in zip(*parts, strict=True)]
        self._members["name"][rows] = self._add(names)

    def _rename_elements(self) -> None:
        facts, values = self._old, self._old.tables["values"]
        wanted = {name for _, name, descriptor in self._names.members if descriptor.startswith("()")}
        if not among(facts.texts, wanted)[values["name"]].any():
            return
        rows, names = [], []
        unfinished: list[int] = []  # For each value still to come, the type of the annotation that holds it.

        @cache
        def new_name(holder: int, name: int) -> str:
            return self._names.element_name(facts.texts[holder][1:-1].replace("/", "."), facts.texts[name])

        for row, (name, tag, low, high) in enumerate(values.tolist()):
            holder = unfinished.pop() if unfinished else -1
            if name >= 0 and holder >= 0:
                rows.append(row)
                names.append(new_name(holder, name))
            unfinished += (
                [low] * high if tag == kinds.ANNOTATION else [-1] * low if tag == kinds.ARRAY else []
            )
        self._tables["values"]["name"][rows] = self._add(names)

    def _rename_components(self) -> None:
        """A record's toString, equals and hashCode hand the names of its fields to a bootstrap method."""
        facts, strings = self._old, self._old.tables["strings"]
        if facts.texts.find("java.lang.Record") < 0:
            return
        respelled: dict[int, str] = {}
        for owner in {owner for owner, _, descriptor in self._names.members if descriptor[0] != "("}:
            declared = self._names.declare(owner)
            if declared is None or declared.superclass != "java.lang.Record":
                continue
            fields = [Symbol(owner, *one) for one, access in declared.fields.items() if not access & STATIC]
            old, new = ";".join(one.name for one in fields), ";".join(map(self._names.member_name, fields))
            calls = facts.tables["calls"][facts.span("calls", facts.class_rows[owner])]
            sites = set(calls[calls["kind"] == kinds.CALL_DYNAMIC][["caller", "offset"]].tolist())
            span = facts.span("strings", facts.class_rows[owner])
            for row, (member, text, _, offset, _) in enumerate(strings[span].tolist(), span.start):
                if (member, offset) in sites and facts.texts[text] == old:
                    respelled[row] = new
        if respelled:
            self._tables["strings"] = strings.copy()
            self._tables["strings"]["text"][list(respelled)] = self._add(list(respelled.values()))

    def _rename_classes(self) -> None:
        tables, names = self._tables, self._names
        generic = tables["type_refs"]["use"] == kinds.USE_GENERIC
        # A signature spells a nested class as Outer<T>.Inner.
        outermost = {name.partition("$")[0] for name in names.classes}
        slashed = {"L" + name.replace(".", "/") for name in outermost}
        self._map(
            names.class_name,
            outermost,
            *(
                (table[part], _ALL)
                for table in (self._classes, self._copies)
                for part in ("name", "superclass")
            ),
            (self._members["owner"], _ALL),
            (tables["interfaces"]["name"], _ALL),
            (tables["type_refs"]["type"], ~generic),
        )
        typed = (kinds.CLASS, kinds.ENUM, kinds.ANNOTATION)
        self._map(
            names.descriptor,
            slashed,
            (self._members["descriptor"], _ALL),
            (tables["annotations"]["descriptor"], _ALL),
            *((tables[name]["low"], np.isin(tables[name]["tag"], typed)) for name in ("values", "fields")),
        )
        # A remapper is garbage with cycles, so it must not lead to the old snapshot.
        remapper = Remapper(InternalNames(Names(names.classes, {})))
        self._map(remapper.signature, slashed, (tables["type_refs"]["type"], generic))

    def _map(self, rename: Callable[[str], str], hints: set[str], *columns: Cells) -> None:
        """`hints` are texts of which each one that changes holds at least one."""
        pool = self._old.texts
        used = np.zeros(len(pool) + 1, np.bool_)
        for column, rows in columns:
            used[column[rows]] = True
        numbers = np.flatnonzero(used[:-1]).astype(np.int32)
        if len(hints) <= _FEW_CLASSES:
            numbers = holding(pool, numbers, hints)
        new = np.append(np.arange(len(pool), dtype=np.int32), np.int32(-1))
        new[numbers] = self._add(list(map(rename, pool.texts(numbers))))
        for column, rows in columns:
            column[rows] = new[column[rows]]

    def _add(self, texts: Sequence[str]) -> Ints:
        self._texts, numbers = interned(self._texts, texts)
        return numbers
