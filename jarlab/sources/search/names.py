"""Finding declarations by name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property

from jarlab.index.spelling import class_spellings, ends_with_name, readings
from jarlab.sources.search.declarations import TYPE_KINDS
from jarlab.sources.search.generation import Declared
from jarlab.sources.search.signatures import takes, written_parameters
from jarlab.sources.search.words import words


class Fit(IntEnum):
    WORDS = 1
    PART = 2
    START = 3
    BUT_FOR_CASE = 4
    EXACT = 5


class Names:
    def __init__(self, symbols: Sequence[Declared]) -> None:
        self._by_name: dict[str, list[Declared]] = defaultdict(list)
        for symbol in symbols:
            if symbol.name:
                self._by_name[_folded(symbol.name)].append(symbol)

    @cached_property
    def types(self) -> list[Declared]:
        return sorted(one for same in self._by_name.values() for one in same if one.kind in TYPE_KINDS)

    @cached_property
    def _owners(self) -> set[str]:
        return {one.owner for same in self._by_name.values() for one in same}

    def classes(self, written: str) -> list[Declared]:
        """The types whose name is, or else ends with, what is written. Else such constants with a body."""
        for spelled in class_spellings(written):
            # A top-level class may have a `$` in its own name.
            tails = {spelled.rpartition(".")[2], spelled.replace("$", ".").rpartition(".")[2]}
            named = [one for tail in sorted(tails) for one in self._by_name.get(_folded(tail), ())]
            found = [one for one in named if one.kind in TYPE_KINDS and ends_with_name(one.owner, spelled)]
            found = found or [one for one in self.bodies(named) if ends_with_name(one.owner, spelled)]
            if found:
                return [one for one in found if len(one.owner) == len(spelled)] or found
        return []

    def bodies(self, symbols: Sequence[Declared]) -> list[Declared]:
        """Those that are constants of an enum and declare something, each as its own owner."""
        fields = (one._replace(owner=f"{one.owner}${one.name}") for one in symbols if one.kind == "field")
        return [one for one in fields if one.owner in self._owners]

    def members(self, owner: str, name: str) -> list[Declared]:
        """In the order of the source. A constructor goes by its class's name, `<init>` or `new`."""
        types = {one.owner: one for one in self.classes(owner)}
        names = {one.name for one in types.values()} if name in ("<init>", "new") else {name}
        return [
            one
            for wanted in sorted(names)
            for one in self._by_name.get(_folded(wanted), ())
            if one.owner in types and one.name == wanted and one.kind not in TYPE_KINDS
        ]

    def exactly(self, query: str) -> Iterator[tuple[Declared, Fit]]:
        """A name alone, or with its class, its package or its parameters."""
        name, parenthesis, _ = query.partition("(")
        wanted = written_parameters(query) if parenthesis else None

        def fits(symbol: Declared) -> bool:
            return wanted is None or (symbol.kind in ("method", "constructor") and takes(symbol, wanted))

        for symbol in filter(fits, self._by_name.get(_folded(name), ())):
            yield symbol, Fit.EXACT if symbol.name == name.strip() else Fit.BUT_FOR_CASE
        for owner, member, line in readings(query):
            if member is None:
                yield from ((symbol, Fit.EXACT) for symbol in self.classes(owner) if symbol.kind != "field")
                continue
            found = self.members(owner, member.partition("(")[0].partition(":")[0].strip())
            # In a stack trace, the parentheses hold a file and a line.
            at_line = [one for one in found if line and one.start_line <= line <= one.end_line] or found
            chosen = at_line if "(" not in member else filter(fits, found)
            yield from ((symbol, Fit.EXACT) for symbol in chosen)

    def loosely(self, query: str) -> Iterator[tuple[Declared, Fit]]:
        """Part of a name, or its words in any order. Before a `.` or `#` stands part of the owner's."""
        owner, _, name = query.partition("(")[0].replace("#", ".").replace("::", ".").rpartition(".")
        owner, part, parts = owner.lower().replace("$", "."), _folded(name), words(name)
        longest = max(parts, key=len, default=part)
        for known, symbols in self._by_name.items() if part or owner else ():
            if longest not in known:
                continue
            if part in known:
                fit = Fit.START if known.startswith(part) else Fit.PART
            elif parts and all(word in known for word in parts):
                fit = Fit.WORDS
            else:
                continue
            yield from (
                (one, fit) for one in symbols if not owner or owner in one.owner.lower().replace("$", ".")
            )


def _folded(name: str) -> str:
    """`MAX_SIZE`, `maxSize` and "max size" are the same."""
    return name.lower().replace("_", "").replace(" ", "") or name
