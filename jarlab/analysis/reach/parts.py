"""The pieces of a call graph.

Sites that name the same method in the same way share one group of targets. So the graph stays the size of
`calls`, and only the `edges` table spells out every site with every target.
"""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from jarlab.analysis.arrays import Flags, Numbers
from jarlab.analysis.reach.linking import Linker
from jarlab.index.facts import Facts
from jarlab.index.pool import Pool
from jarlab.symbols import Symbol


class Sites(NamedTuple):
    caller: Numbers
    group: Numbers
    offset: Numbers
    line: Numbers


class Targets(NamedTuple):
    group: Numbers
    method: Numbers
    via: Numbers


Columns = TypeVar("Columns", Sites, Targets)


def stacked(parts: Sequence[Columns]) -> Columns:
    return type(parts[0])(*(np.concatenate(column, dtype=np.int32) for column in zip(*parts, strict=True)))


def picked(columns: Columns, rows: Numbers) -> Columns:
    return type(columns)(*(column[rows] for column in columns))


class Names:
    """The numbers of methods and of `via` words. Rules add to both while graphs are in use."""

    def __init__(self, facts: Facts, linker: Linker) -> None:
        self._facts, self._linker = facts, linker
        self._first_extra = len(linker.owner) - 1
        self._extra: list[Symbol] = []
        self._extra_numbers: dict[Symbol, int] = {}
        self._lock = threading.Lock()
        self.words: list[str] = []
        self._word_numbers: dict[str, int] = {}

    def __len__(self) -> int:
        return self._first_extra + len(self._extra)

    def via(self, word: str) -> int:
        if word not in self._word_numbers:
            with self._lock:
                if word not in self._word_numbers:
                    self.words.append(word)
                    self._word_numbers[word] = len(self.words) - 1
        return self._word_numbers[word]

    def find(self, method: Symbol) -> int:
        """-1 for one that has no number."""
        number = self._linker.method(method)
        return number if number >= 0 else self._extra_numbers.get(method, -1)

    def add(self, method: Symbol) -> int:
        with self._lock:
            if (number := self.find(method)) < 0:
                number = self._extra_numbers[method] = len(self)
                self._extra.append(method)
            return number

    def symbol(self, number: int) -> Symbol:
        return (
            self._linker.symbol(number)
            if number < self._first_extra
            else self._extra[number - self._first_extra]
        )

    def unlisted(self, flags: Flags) -> list[Symbol]:
        first = self._linker.listed_methods
        return [self.symbol(number) for number in (first + np.flatnonzero(flags[first:])).tolist()]

    def ids(self, numbers: Numbers) -> Pool:
        """Of methods in rising order."""
        split = np.searchsorted(numbers, self._linker.listed_methods)
        listed = self._facts.member_ids.join(self._facts.tables["methods"]["member"][numbers[:split]])
        return listed + Pool.of(self.symbol(number).id for number in numbers[split:].tolist())

    def id_list(self, numbers: Numbers) -> list[str]:
        """As `ids`, from the texts that the linker has decoded already."""
        links, split = self._linker, np.searchsorted(numbers, self._linker.listed_methods)
        owners = map(links.names.__getitem__, links.owner[numbers[:split]].tolist())
        signatures = map(links.signatures.__getitem__, links.signature[numbers[:split]].tolist())
        listed = [f"{owner}.{name}{form}" for owner, (name, form) in zip(owners, signatures, strict=True)]
        return listed + [self.symbol(number).id for number in numbers[split:].tolist()]


class MethodSet:
    def __init__(self, names: Names, flags: Flags) -> None:
        self._names, self.flags = names, flags

    def __contains__(self, method: object) -> bool:
        number = self._names.find(method) if isinstance(method, Symbol) else -1
        return 0 <= number < len(self.flags) and bool(self.flags[number])

    def unlisted(self) -> list[Symbol]:
        return self._names.unlisted(self.flags)
