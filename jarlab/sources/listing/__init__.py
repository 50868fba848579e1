"""Bytecode as text, without a JVM."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from jarlab.code import Code
from jarlab.errors import MemberNotFound
from jarlab.formats import mutf8
from jarlab.formats.classfile import Field, Method
from jarlab.sources.class_files import parse_class
from jarlab.sources.dex_classes import dex_class
from jarlab.sources.listing.printer import list_class, list_member
from jarlab.sources.smali import list_symbol
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


def disassemble(snapshot: Snapshot, symbol: Symbol, comments: Mapping[str, str] | None = None) -> Code:
    """The listing of a class or of one member. This is the one place where a listing meets a format."""
    comments = snapshot.comments if comments is None else comments
    if cls := dex_class(snapshot, symbol.owner):
        return list_symbol(cls, symbol, comments)
    parsed = parse_class(snapshot, symbol.owner)
    if symbol.kind == "class":
        return list_class(parsed, comments)
    members: list[Field | Method] = [*parsed.fields, *parsed.methods]
    for member in members:
        if mutf8.shown(Symbol(symbol.owner, member.name, member.descriptor).id) == mutf8.shown(symbol.id):
            return list_member(parsed, member, comments)
    raise MemberNotFound(f"{symbol.owner} does not declare {symbol.id}.")
