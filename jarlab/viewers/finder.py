"""Search as you type. Each key filters arrays; only the hits in sight become Python objects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from jarlab.index.pool import Pool
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import simple_name
from jarlab.viewers.contents import Node, contents


class _Names:
    """Texts in lower case, as one run of bytes."""

    def __init__(self, texts: list[str]) -> None:
        self._texts = pc.utf8_lower(Pool.of(texts).arrow)
        self._lengths = _numbers(pc.binary_length(self._texts))

    def scores(self, query: str) -> NDArray[np.int64]:
        """Less is better, and -1 is no match: names that start with the query, then short ones."""
        at = _numbers(pc.find_substring(self._texts, query))
        return np.where(at < 0, -1, (at > 0) * 1000 + np.minimum(self._lengths, 999))


def _numbers(array: pa.Array) -> NDArray[np.int64]:
    # `to_numpy` would import pandas, in the middle of the first word.
    return np.frombuffer(array.cast(pa.int64()).buffers()[1] or b"", np.int64, len(array))


class _Group(NamedTuple):
    kind: Literal["symbol", "entry"]
    rows: NDArray[np.intp]
    name: Callable[[int], str]


class Hits:
    """Classes, then members, then resources; the best of each first."""

    def __init__(self, groups: list[_Group]) -> None:
        self._groups = groups

    def __len__(self) -> int:
        return sum(len(group.rows) for group in self._groups)

    def __getitem__(self, at: int) -> Node:
        for group in self._groups:
            if at < len(group.rows):
                return Node(group.kind, group.name(int(group.rows[at])))
            at -= len(group.rows)
        raise IndexError(at)


def finder(snapshot: Snapshot) -> Finder:
    return snapshot.cached("viewers: finder", lambda: Finder(snapshot))


class Finder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._facts = facts = snapshot.facts
        self._full = _Names(facts.class_names)
        self._simple = _Names(list(map(simple_name, facts.class_names)))
        tables = ("methods", "fields")
        self._members = np.concatenate([facts.tables[table]["member"] for table in tables])
        self._owners = np.concatenate([facts.class_of_rows(table) for table in tables])
        names, self._name_of_member = np.unique(facts.members["name"][self._members], return_inverse=True)
        self._member_names = _Names([name or "" for name in facts.texts.texts(names)])
        self._resources = contents(snapshot).resources
        self._resource_names = _Names(self._resources)

    def find(self, text: str) -> Hits:
        """`Foo.bar` and `Foo#bar` find members by both their class and their name."""
        text = _lower(text.strip())
        query = text.replace("/", ".").replace("#", ".")
        owner, dot, member = query.rpartition(".")
        classes = self._simple.scores(member)
        # A bare word would otherwise list whole packages ahead of the members that have that name.
        in_path = self._full.scores(query)
        if dot:
            classes = np.where(in_path < 0, -1, np.where(classes < 0, 2000, classes))
        members = self._member_names.scores(member)[self._name_of_member]
        if dot:
            members[self._full.scores(owner)[self._owners] < 0] = -1
        facts = self._facts
        return Hits(
            [
                _Group("symbol", _best(classes), facts.class_names.__getitem__),
                _Group("symbol", _best(members), lambda row: facts.symbol(int(self._members[row])).id),
                _Group("entry", _best(self._resource_names.scores(text)), self._resources.__getitem__),
                _Group(
                    "symbol", np.flatnonzero((in_path >= 0) & (classes < 0)), facts.class_names.__getitem__
                ),
            ]
        )


def literals(snapshot: Snapshot) -> Literals:
    return snapshot.cached("viewers: literals", lambda: Literals(snapshot))


class Literals:
    """The strings in code, constants and annotations."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._facts = facts = snapshot.facts
        self._rows = facts.tables["strings"]
        self._owners = facts.class_of_rows("strings")
        texts, self._text_of_row = np.unique(self._rows["text"], return_inverse=True)
        self._texts = _Names(facts.texts.texts(texts))

    def find(self, text: str) -> NDArray[np.intp]:
        return _best(self._texts.scores(_lower(text))[self._text_of_row])

    def __getitem__(self, row: int) -> tuple[str, Node]:
        """A string, and the member or else the class that has it."""
        facts, member = self._facts, int(self._rows["member"][row])
        holder = facts.symbol(member).id if member >= 0 else facts.class_names[self._owners[row]]
        return facts.texts[int(self._rows["text"][row])], Node("symbol", holder)


def _lower(text: str) -> str:
    return str(pc.utf8_lower(Pool.of([text]).arrow)[0].as_py())


def _best(scores: NDArray[np.int64]) -> NDArray[np.intp]:
    rows = np.flatnonzero(scores >= 0)
    # numpy sorts 16-bit numbers in linear time.
    return rows[np.argsort(scores[rows].astype(np.int16), kind="stable")]
