"""Ids as viewers need them: taken apart, shortened for a label, and kept track of across renames."""

from __future__ import annotations

import re

from jarlab.editing.snapshot import edited
from jarlab.formats.descriptors import java_type, split_method
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, simple_name

_TYPE = r"\[*(?:[BCDFIJSZ]|L[^;]+;)"
_MEMBER = re.compile(rf"([^/;\[]+?)(?:(\((?:{_TYPE})*\)(?:V|{_TYPE}))|:({_TYPE}))")


def parse(symbol_id: str) -> Symbol:
    """Nothing is looked up: whatever is no member's id counts as a class."""
    owner, _, tail = symbol_id.rpartition(".")
    member = _MEMBER.fullmatch(tail) if owner else None
    return Symbol(owner, member[1], member[2] or member[3]) if member else Symbol(symbol_id)


def label(symbol: Symbol) -> str:
    """`Foo`, `bar(int, String)` or `count`."""
    if symbol.kind != "method":
        return symbol.name or simple_name(symbol.owner)
    if symbol.name == "<clinit>":
        return "static {…}"
    name = inner_name(symbol.owner) if symbol.name == "<init>" else symbol.name
    return f"{name}({', '.join(map(short_type, split_method(symbol.descriptor)[0]))})"


def inner_name(class_name: str) -> str:
    """`Bar` for `a.Foo$Bar`. An anonymous class keeps its outer one."""
    last = simple_name(class_name).rpartition("$")[2]
    return last if last[:1].isalpha() else simple_name(class_name)


def short_type(descriptor: str) -> str:
    return inner_name(java_type(descriptor))


def pin(snapshot: Snapshot, symbol: Symbol) -> Symbol:
    """The symbol in the archive's own names, which no edit changes."""
    return edited(snapshot).original(symbol)


def unpin(snapshot: Snapshot, pinned: Symbol) -> Symbol:
    return edited(snapshot).names.symbol(pinned)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
