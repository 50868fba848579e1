"""Ids as viewers need them: shortened for a label, and kept track of across renames."""

from __future__ import annotations

from jarlab.editing.snapshot import edited
from jarlab.formats.descriptors import java_type, split_method
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, simple_name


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
