"""Methods' bytecode in exact pages, by class, by reference or by index."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from jarlab.errors import InvalidParams, MemberNotFound
from jarlab.formats import mutf8
from jarlab.index.resolver import resolve, resolve_class
from jarlab.sources.decode.blocks import MethodBlock, MethodStore
from jarlab.sources.decode.class_methods import ClassFileMethods
from jarlab.sources.decode.dex_methods import DexMethods
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


def method_store(snapshot: Snapshot) -> DexMethods:
    """The one place where `decode` meets a format."""
    return DexMethods(snapshot, ClassFileMethods(snapshot))


def select(
    snapshot: Snapshot, class_: str | None, method: str | None, method_idx: int | None, file_id: int | None
) -> Sequence[MethodBlock]:
    """The methods that exactly one of the three selectors names."""
    if [class_, method, method_idx].count(None) != 2:
        raise InvalidParams(
            "decode takes exactly one of class, method and method_idx.",
            "For example class=Lcom/acme/Foo; or method=Lcom/acme/Foo;->bar(I)V.",
        )
    snapshot.classpath.check_unchanged()
    store = method_store(snapshot)
    if class_ is not None:
        return store.methods_of(resolve_class(snapshot, class_), file_id)
    if method is not None:
        return [store.find(method, file_id) or _block(store, _defined_method(snapshot, method), file_id)]
    if file_id is None or method_idx is None:
        raise InvalidParams("method_idx needs file_id.", "A class's summary gives both for each method.")
    return [store.method_at(file_id, method_idx)]


def _defined_method(snapshot: Snapshot, text: str) -> Symbol:
    symbol = resolve(snapshot, text)
    if symbol.kind != "method":
        raise InvalidParams(
            f"{symbol.id} is a {symbol.kind}, not a method.", "One looks like LFoo;->bar(I)V."
        )
    # The resolver follows inheritance, but a reference in this form names one exact method.
    owner, arrow, _ = text.partition(";->")
    if arrow and resolve_class(snapshot, f"{owner};") != symbol.owner:
        raise MemberNotFound(f"{text} is inherited, not defined.", f"Its definition is {symbol.id}.")
    return symbol


def _block(store: MethodStore, symbol: Symbol, file_id: int | None) -> MethodBlock:
    for block in store.methods_of(symbol.owner, file_id):
        if mutf8.shown(block.name + block.descriptor) == mutf8.shown(symbol.name + symbol.descriptor):
            return block
    raise MemberNotFound(f"{symbol.id} is referred to, but not defined.")
