"""Matching a member of a class file with its declaration in a source file."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from jarlab.formats import access
from jarlab.formats.classfile import ClassFile, Field, Method
from jarlab.formats.descriptors import java_type, split_method
from jarlab.sources.attached.declared import Declared

_KOTLIN_TYPES = {"Any": "Object", "Integer": "Int", "Character": "Char"}


def in_java(declared: Sequence[Declared], owner: ClassFile, member: Field | Method) -> list[Declared]:
    """The member's declaration; none where the source has none, or several fit equally well."""
    own = [each for each in declared if _same_owners(each.owners, owner)]
    if isinstance(member, Field):
        return _only([each for each in own if each.kind == "field" and member.name in each.names])
    lines = lines_of(member)
    if member.name == "<clinit>":
        parts = [each for each in own if each.kind in ("field", "initializer")]
        return [each for each in parts if _holds(each, lines) or (each.kind == "initializer" and not lines)]
    if member.access & (access.SYNTHETIC | access.BRIDGE):
        return []
    if member.name == "<init>":
        named = [each for each in own if each.kind == "constructor"]
    else:
        named = [each for each in own if each.kind == "method" and member.name in each.names]
    fitting = [each for each in named if _takes(each.parameters, owner, member)]
    if len(fitting) > 1 and (by_line := [each for each in fitting if _holds(each, lines)]):
        # A constructor also runs the lines of field initialisers, and a method may hold a namesake.
        fitting = _best(by_line, lambda each: (sum(line in each.lines for line in lines), each.start))
    # Of f(Date) and f(java.sql.Date), only the second fits both descriptors.
    return _only(_best(fitting, lambda each: (len(each.parameters), len("".join(each.parameters)))))


def in_kotlin(declared: Sequence[Declared], owner: ClassFile, member: Field | Method) -> list[Declared]:
    """Kotlin moves functions between classes and changes their parameters, so lines count most."""
    if member.name == "<init>":
        named = [each for each in declared if each.kind == "constructor"]
    else:
        # foo$default, internal foo$module, and foo-Ab3dE for one that takes a value class.
        names = {member.name, re.split("[-$]", member.name)[0]}
        kinds = ("field",) if isinstance(member, Field) else ("field", "method")
        named = [each for each in declared if each.kind in kinds and names & set(each.names)]
    lines = lines_of(member) if isinstance(member, Method) else []
    if lines:
        holding = [each for each in named if _holds(each, lines)]
        return _best(holding, lambda each: (lines[0] in each.lines, each.start))[:1]
    own = [each for each in named if each.owners == _nesting(owner) or not (each.owners or _is_nested(owner))]
    if isinstance(member, Field) or len(own) < 2:
        return _only(own)
    types = [_kotlin_name(java_type(each)) for each in split_method(member.descriptor)[0]]
    types = [name for name in types if name != "Continuation"]
    own = [each for each in own if len(each.parameters) == len(types)]
    written = {each: map(_kotlin_name, each.parameters) for each in own}
    return _only(_best(own, lambda each: (sum(map(str.__eq__, written[each], types)),)))


def around(declared: Sequence[Declared], member: Method) -> list[Declared]:
    """The innermost member in which a lambda's body stands."""
    first = lines_of(member)[:1]
    holding = [each for each in declared if each.kind != "type" and _holds(each, first)]
    return _best(holding, lambda each: (each.start,))[:1]


def lines_of(method: Method) -> list[int]:
    return [line for _, line in method.body.lines] if method.body else []


def _holds(declared: Declared, lines: Sequence[int]) -> bool:
    return any(line in declared.lines for line in lines)


def _best(candidates: list[Declared], rank: Callable[[Declared], tuple[int, ...]]) -> list[Declared]:
    ranks = [rank(each) for each in candidates]
    return [each for each, own in zip(candidates, ranks, strict=True) if own == max(ranks)]


def _only(candidates: list[Declared]) -> list[Declared]:
    return candidates if len(candidates) == 1 else []


def _is_nested(owner: ClassFile) -> bool:
    return any(inner.name == owner.name for inner in owner.inner_classes)


def _nesting(owner: ClassFile) -> tuple[str, ...]:
    """The class's simple name after those of its outer classes, as far out as the first local one."""
    nested = {inner.name: inner for inner in owner.inner_classes}
    names: list[str] = []
    name: str | None = owner.name
    while name:
        inner = nested.pop(name, None)
        names.append(inner.simple_name or "" if inner else name.rpartition("/")[2])
        name = inner.outer if inner else None
    return tuple(reversed(names))


def _same_owners(owners: tuple[str, ...], owner: ClassFile) -> bool:
    nesting = _nesting(owner)
    top_level = owner.name.rpartition("/")[2] == "$".join(nesting)
    return (
        owners == nesting if top_level else len(owners) > len(nesting) and owners[-len(nesting) :] == nesting
    )


def _takes(written: tuple[str, ...], owner: ClassFile, method: Method) -> bool:
    types = [java_type(each) for each in split_method(method.descriptor)[0]]
    starts, open_ended = [0], False
    if method.name == "<init>":
        own = next((inner for inner in owner.inner_classes if inner.name == owner.name), None)
        if owner.access & access.ENUM:
            starts = [2]  # After the constant's name and ordinal.
        elif own and not own.outer:
            starts, open_ended = [0, 1], True  # Captured variables follow.
        elif own and not own.access & access.STATIC:
            starts = [1]  # After the outer instance.
    for start in starts:
        declared = types[start : start + len(written)] if open_ended else types[start:]
        if len(declared) == len(written) and all(map(_spells, written, declared)):
            return True
    return False


def _spells(written: str, binary_name: str) -> bool:
    dotted = re.sub(r"\$\d*", ".", f".{binary_name}")
    if dotted.endswith(f".{written}") or f".{binary_name}".endswith((f".{written}", f"${written}")):
        return True
    # A member type may be named through a subclass of the class that declares it.
    return "." in written and written[0].isupper() and dotted.endswith(written[written.rindex(".") :])


def _kotlin_name(type_name: str) -> str:
    simple = re.split(r"[.$]", type_name)[-1].removeprefix("Mutable").rstrip("0123456789")
    if simple.endswith("[]"):
        element = simple.rstrip("[]")
        return f"{element.capitalize()}Array" if element.islower() else "Array"
    return _KOTLIN_TYPES.get(simple, simple[:1].upper() + simple[1:])
