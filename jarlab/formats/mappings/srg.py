"""Forge's formats: SRG, TSRG and TSRG2. Their close kin XSRG and CSRG are read as well."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from jarlab.formats.mappings.model import ClassMapping, Mappings, MethodMapping, Names, VariableMapping
from jarlab.formats.mappings.parsing import Malformed, Parser, add_parameter, inside, namespaces, number
from jarlab.formats.mappings.selecting import Translation, filled
from jarlab.formats.slots import parameter_slots


def read_srg(parser: Parser, lines: Sequence[str]) -> None:
    for _, (kind, *row) in parser.rows(lines):
        if kind == "CL:":
            parser.add_class(row)
        elif kind == "PK:" and len(row) == 2:
            parser.mappings.packages.append(_packages(row))
        elif (kind, len(row)) in (("FD:", 2), ("FD:", 4), ("MD:", 4)):
            old_owner, _, old = row[0].rpartition("/")
            new_owner, _, new = row[len(row) // 2].rpartition("/")
            owner = parser.owner(old_owner)
            if not owner.names[1] and new_owner != old_owner:
                parser.add_class((old_owner, new_owner))
            add = parser.add_field if kind == "FD:" else parser.add_method
            add(owner, (old, new), row[1] if len(row) == 4 else "")
        else:
            raise Malformed(
                "PK:, CL: or FD: with two names, or MD: with two names and descriptors, is expected"
            )


def write_srg(mappings: Mappings) -> Iterator[str]:
    new = Translation(mappings, 1)
    for names in mappings.packages:
        yield "PK: " + " ".join(name or "." for name in names)
    for owner in mappings.classes:
        old_owner, new_owner = owner.names[0], new.class_name(owner.names[0])
        yield f"CL: {old_owner} {new_owner}"
        for field in owner.fields:
            yield f"FD: {old_owner}/{field.names[0]} {new_owner}/{filled(field.names)[1]}"
        for method in owner.methods:
            (old, name), descriptor = filled(method.names), method.descriptor
            yield f"MD: {old_owner}/{old} {descriptor} {new_owner}/{name} {new.descriptor(descriptor)}"


def read_tsrg(parser: Parser, lines: Sequence[str]) -> None:
    _read_indented(parser, parser.rows(lines))


def read_tsrg2(parser: Parser, lines: Sequence[str]) -> None:
    rows = parser.rows(lines)
    parser.mappings.namespaces = namespaces(next(rows)[1][1:])
    _read_indented(parser, rows)
    methods = [method for owner in parser.mappings.classes for method in owner.methods]
    slots = [(method, _slots(method, bool(method.static))) for method in methods if method.parameters]
    # Forge counts parameters by position. Fabric's mapping-io writes slots, and never marks a method static.
    if any(one.slot >= len(known) for method, known in slots for one in method.parameters):
        return
    for method, known in slots:
        method.static = bool(method.static)
        for parameter in method.parameters:
            parameter.slot = known[parameter.slot]


def _read_indented(parser: Parser, rows: Iterator[tuple[str, list[str]]]) -> None:
    count = len(parser.mappings.namespaces)
    owner: ClassMapping | None = None
    method: MethodMapping | None = None
    method_indent = 0
    for line, row in rows:
        indent = len(line) - len(line.lstrip(" \t"))
        if method and indent > method_indent:
            _read_detail(method, row, count)
            continue
        method = None
        if not indent and len(row) <= count:
            if row[0].endswith("/") and len(row) == count:
                parser.mappings.packages.append(_packages(row))
            else:
                owner = parser.add_class(row)
            continue
        if not indent:
            owner = parser.owner(row.pop(0))
        if row[1:] and row[1].startswith("("):
            method = parser.add_method(owner, (row[0], *row[2:]), row[1])
            method_indent = indent
        else:
            descriptor = row.pop(1) if len(row) == count + 1 else ""
            parser.add_field(inside(owner, "class"), row, descriptor)


def _read_detail(method: MethodMapping, row: list[str], count: int) -> None:
    if row == ["static"]:
        method.static = True
    elif len(row) == count + 1 and number(row[0]) >= 0:
        # Forge writes `o` where the obfuscated program has no name.
        names = ("" if row[1] == "o" else row[1], *row[2:])
        add_parameter(method, VariableMapping(names, int(row[0])))
    else:
        raise Malformed(f"`static`, or a parameter's position and {count} names, is expected under a method")


def write_tsrg(mappings: Mappings, detailed: bool = False) -> Iterator[str]:
    for names in mappings.packages:
        yield " ".join(f"{name or '.'}/" for name in names)
    translations = [Translation(mappings, at) for at in range(len(mappings.namespaces))]
    for owner in mappings.classes:
        yield " ".join(translation.class_name(owner.names[0]) for translation in translations)
        for field in owner.fields:
            old, *new = filled(field.names)
            yield "\t" + " ".join(
                (old, field.descriptor, *new) if detailed and field.descriptor else (old, *new)
            )
        for method in owner.methods:
            old, *new = filled(method.names)
            yield "\t" + " ".join((old, method.descriptor, *new))
            if detailed:
                yield from _details(method)


def write_tsrg2(mappings: Mappings) -> Iterator[str]:
    yield " ".join(("tsrg2", *mappings.namespaces))
    yield from write_tsrg(mappings, detailed=True)


def _details(method: MethodMapping) -> Iterator[str]:
    if static := _is_static(method):
        yield "\t\tstatic"
    slots = _slots(method, static) if method.parameters else []
    for parameter in method.parameters:
        if parameter.slot in slots and any(parameter.names[1:]):
            names = filled((parameter.names[0] or "o", *parameter.names[1:]))
            yield f"\t\t{slots.index(parameter.slot)} {' '.join(names)}"


def _is_static(method: MethodMapping) -> bool:
    """Where the mapping does not say, it is whichever fits the slots that it names."""
    if method.static is not None or not method.parameters:
        return bool(method.static)
    return not {one.slot for one in method.parameters} <= set(_slots(method, False))


def _slots(method: MethodMapping, static: bool) -> list[int]:
    return list(parameter_slots(method.descriptor, static=static))


def _packages(row: list[str]) -> Names:
    return tuple(name.rstrip("/").strip(".") for name in row)
