"""DEX classes as smali, spelled as baksmali spells it. Annotations and debug lines are left out."""

from __future__ import annotations

from collections.abc import Mapping

from jarlab.code import Code
from jarlab.errors import BadClass, MemberNotFound, Unsupported
from jarlab.formats import access
from jarlab.formats.dex import ClassDef, Member
from jarlab.formats.dex.model import CONSTRUCTOR, DECLARED_SYNCHRONIZED
from jarlab.progress import check_cancelled
from jarlab.sources.dex_classes import class_id, symbol_of
from jarlab.sources.java_literals import visible
from jarlab.sources.smali.body import write_body
from jarlab.sources.smali.writer import SmaliWriter, string
from jarlab.symbols import Symbol

_KINDS = {"interface": access.INTERFACE, "annotation": access.ANNOTATION, "enum": access.ENUM}
_DEX_ONLY = {"constructor": CONSTRUCTOR, "declared-synchronized": DECLARED_SYNCHRONIZED}
# Smali writes flags in the order of their bits.
_WORDS = {
    target: sorted((bit, word) for word, bit in (access.WORDS[target] | more).items())
    for target, more in zip(access.WORDS, (_KINDS, _DEX_ONLY, {}), strict=True)
}


def list_symbol(cls: ClassDef, symbol: Symbol, comments: Mapping[str, str]) -> Code:
    if symbol.kind == "class":
        return _list_class(cls, comments)
    for member in cls.methods if symbol.kind == "method" else cls.fields:
        if symbol_of(member.reference) == symbol:
            return list_member(cls, member, comments)
    raise MemberNotFound(f"{symbol.owner} does not declare {symbol.id}.")


def list_member(cls: ClassDef, member: Member, comments: Mapping[str, str] | None = None) -> Code:
    out = SmaliWriter(cls.dex, comments)
    if not member.reference.descriptor.startswith("("):
        _fields(out, cls, [member])
        return out.code()
    _declare(out, "method", member)
    out.write("\n")
    try:
        if body := cls.body(member):
            write_body(out, body)
    except (BadClass, Unsupported) as error:
        name = visible(symbol_of(member.reference).id)
        raise type(error)(f"Cannot list {name}: {error.message}", error.suggestion) from None
    out.write(".end method\n")
    return out.code()


def _list_class(cls: ClassDef, comments: Mapping[str, str]) -> Code:
    """A method whose code is malformed is reported, and the others are still listed."""
    out = SmaliWriter(cls.dex, comments)
    out.comment_on(class_id(cls.descriptor))
    out.write(f".class {_flags('class', cls.access)}")
    out.type(cls.descriptor, declaration=True)
    for descriptor in out.separated(filter(None, [cls.superclass]), before="\n.super "):
        out.type(descriptor)
    if cls.source_file is not None:
        out.write(f"\n.source {string(cls.source_file)}")
    for descriptor in cls.interfaces:
        out.write("\n.implements ")
        out.type(descriptor)
    out.write("\n")
    if cls.fields:
        out.write("\n")
        _fields(out, cls, cls.fields)
    for method in cls.methods:
        check_cancelled()
        out.write("\n")
        try:
            out.append(list_member(cls, method, comments))
        except BadClass as error:
            out.problems.append(error.message)
            _declare(out, "method", method)
            out.write("\n    # The code is malformed: see the end of this listing.\n.end method\n")
    return out.code()


def _fields(out: SmaliWriter, cls: ClassDef, fields: list[Member]) -> None:
    try:
        values = cls.static_values
    except BadClass as error:
        out.problems.append(f"Ignored the static values: {error.message}")
        values = {}
    for field in fields:
        _declare(out, "field", field)
        if field in values:
            out.write(" = ")
            out.value(values[field])
        out.write("\n")


def _declare(out: SmaliWriter, target: access.Target, member: Member) -> None:
    out.comment_on(symbol_of(member.reference).id)
    out.write(f".{target} {_flags(target, member.access)}")
    out.member(member.reference, declaration=True)


def _flags(target: access.Target, flags: int) -> str:
    return "".join(f"{word} " for bit, word in _WORDS[target] if flags & bit)
