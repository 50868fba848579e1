"""The methods that a user means by the start or the end of a path."""

from __future__ import annotations

import re
from collections.abc import Iterable

from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.reach.entries import entry_points
from jarlab.analysis.reach.rules import EntryPoint
from jarlab.errors import MemberNotFound, did_you_mean
from jarlab.index.resolver import resolve_all, several
from jarlab.index.snapshot import Snapshot
from jarlab.index.spelling import class_spellings, ends_with_name, readings
from jarlab.symbols import Symbol

_ROUTE = re.compile(r"(?:([A-Z]+) +)?(/\S*)")
_UNLISTED = "The routes of a RouterFunction are not known, and a ${placeholder} stays as it is written."


def methods_named(snapshot: Snapshot, texts: str | Iterable[str], *, as_start: bool = False) -> list[Symbol]:
    """Every overload that a text fits, for a class every method, and for `GET /orders` its handlers.

    As the start of a path, a class also stands for the entry points that it inherits.
    """
    found: list[Symbol] = []
    for text in several(texts):
        handlers = [one.method for one in _routes(snapshot, text)]
        symbols = handlers or resolve_all(snapshot, text, referenced=True)
        if all(symbol.kind == "field" for symbol in symbols):
            raise MemberNotFound(f"{symbols[0]} is a field.", "Name a method or a class.")
        for symbol in symbols:
            found += methods_of(snapshot, symbol.owner) if symbol.kind == "class" else [symbol]
            if as_start and symbol.kind == "class":
                found += [one.method for one in entry_points(snapshot) if one.receiver == symbol.owner]
    return [symbol for symbol in dict.fromkeys(found) if symbol.kind == "method"]


def entries_named(snapshot: Snapshot, text: str) -> list[EntryPoint]:
    """Those of the route or the class that the text names. Others may share their methods."""
    spellings = [name for reading in readings(text) for name in class_spellings(reading.owner)]
    return _routes(snapshot, text) or [
        one
        for one in entry_points(snapshot)
        if any(ends_with_name(one.receiver or one.method.owner, name) for name in spellings)
    ]


def _routes(snapshot: Snapshot, text: str) -> list[EntryPoint]:
    route = _ROUTE.fullmatch(text.strip()) if isinstance(text, str) else None
    if not route:
        return []
    verb, path = route.groups()
    served = [one for one in entry_points(snapshot) if one.path]
    found = [one for one in served if one.path == path and (not verb or one.verb in (None, verb))]
    if not found and (verb or served):
        known = [f"{one.verb or ''} {one.path}".strip() for one in served]
        advice = did_you_mean(text, known) or "The table entry_points lists the routes."
        raise MemberNotFound(f"No route {text} in {snapshot.name}.", f"{advice} {_UNLISTED}")
    return found


def methods_of(snapshot: Snapshot, class_name: str) -> list[Symbol]:
    if declared := hierarchy(snapshot).declaration(class_name):
        return [Symbol(class_name, *signature) for signature in declared.methods]
    return [member for member in snapshot.facts.referenced_members(class_name) if member.kind == "method"]
