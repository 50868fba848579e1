"""Every use of a class as a type. An array counts as a use of its element type."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain

import numpy as np
import pyarrow as pa

from jarlab.formats import signatures
from jarlab.formats.descriptors import CLASS_IN_DESCRIPTOR
from jarlab.formats.scan import kinds
from jarlab.index import columns
from jarlab.index.facts import Facts
from jarlab.index.pool import Ints, Pool
from jarlab.index.ranges import expand
from jarlab.index.snapshot import Snapshot
from jarlab.index.tables import shared
from jarlab.index.tables.values import uses
from jarlab.progress import Task

Parse = Callable[[str], list[tuple[str, int]]]
"""From a text to the classes that it names, each with its use; -1 keeps the row's own use."""


def type_refs(snapshot: Snapshot) -> pa.Table:
    facts = snapshot.facts
    with Task("Listing the uses of types", 7) as task:
        found = _Found(facts, task)
        extending = np.flatnonzero(facts.classes["superclass"] >= 0).astype(np.int32)
        found.add(_name, facts.classes["superclass"][extending], extending, use=kinds.USE_EXTENDS)
        interfaces = facts.tables["interfaces"]["name"]
        found.add(_name, interfaces, facts.class_of_rows("interfaces"), use=kinds.USE_IMPLEMENTS)
        for table in ("fields", "methods"):
            members = facts.tables[table]["member"]
            found.add(_descriptor, facts.members["descriptor"][members], facts.class_of_rows(table), members)
        found.add_annotations()
        rows, classes = facts.tables["type_refs"], facts.class_of_rows("type_refs")
        generic = rows["use"] == kinds.USE_GENERIC
        for parse, chosen in ((_type_arguments, generic), (_name, ~generic)):
            part = rows[chosen]
            found.add(
                parse,
                part["type"],
                classes[chosen],
                part["member"],
                part["use"],
                part["offset"],
                part["line"],
            )
    joined = np.concatenate(found.parts, axis=1)
    owners, members, names, use, offset, line = joined[:, np.argsort(joined[0], kind="stable")]
    return columns.table(
        ("member", "offset", "line"),
        owner=columns.coded(facts.classes["name"][owners], facts.texts),
        member=shared.member(facts, members),
        type=columns.coded(names, Pool.of(found.names)),
        kind=columns.words(use, kinds.TYPE_USES),
        offset=columns.integers(offset),
        line=columns.integers(line),
        archive=shared.archive_labels(facts, facts.class_archives[owners]),
    )


class _Found:
    def __init__(self, facts: Facts, task: Task) -> None:
        self.facts, self.task = facts, task
        self.names: dict[str, int] = {}
        self.parts: list[Ints] = []
        """Each has six lines: class row, member, name, use, offset and line."""

    def add(
        self,
        parse: Parse,
        texts: Ints,
        classes: Ints,
        members: Ints | int = -1,
        use: Ints | int = -1,
        offset: Ints | int = -1,
        line: Ints | int = -1,
    ) -> None:
        """Add a row for each class that each text names. Each distinct text is parsed once."""
        distinct, which = np.unique(texts, return_inverse=True)
        parsed = list(map(parse, self.facts.texts.texts(distinct)))
        pairs = list(chain.from_iterable(parsed))
        named = np.array([[self._number(name) for name, _ in pairs], [use for _, use in pairs]], np.int32).T
        rows, picks = expand(np.cumsum([0, *map(len, parsed)]), which, "The table type_refs")
        part = np.array(np.broadcast_arrays(classes, members, texts, use, offset, line), np.int32)[:, rows]
        part[2] = named[picks, 0]
        part[3] = np.where(named[picks, 1] < 0, part[3], named[picks, 1])
        self.parts.append(part)
        self.task.advance()

    def add_annotations(self) -> None:
        classes, members = self.facts.class_of_rows("annotations"), self.facts.tables["annotations"]["member"]
        rows = [
            (class_row, member, self._number(name), kinds.USE_ANNOTATION, -1, -1)
            for use, class_row, member in zip(
                uses(self.facts), classes.tolist(), members.tolist(), strict=True
            )
            for name in _classes_in("".join(use.descriptors))
        ]
        self.parts.append(np.array(rows, np.int32).reshape(-1, 6).T)
        self.task.advance()

    def _number(self, name: str) -> int:
        return self.names.setdefault(name, len(self.names))


def _classes_in(descriptor: str) -> list[str]:
    return CLASS_IN_DESCRIPTOR.findall(descriptor.replace("/", "."))


def _name(name: str) -> list[tuple[str, int]]:
    return [(element, -1) for element in (_classes_in(name) if name.startswith("[") else [name])]


def _descriptor(descriptor: str) -> list[tuple[str, int]]:
    names = _classes_in(descriptor)
    if not descriptor.startswith("("):
        return [(name, kinds.USE_FIELD) for name in names]
    result = [(names.pop(), kinds.USE_RETURN)] if names and descriptor.endswith(";") else []
    return [(name, kinds.USE_PARAMETER) for name in names] + result


def _type_arguments(signature: str) -> list[tuple[str, int]]:
    return [(name, -1) for name in signatures.erased_classes(signature)]
