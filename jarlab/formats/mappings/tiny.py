"""Fabric's Tiny formats: columns between tabs, and any number of namespaces."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from jarlab.formats.mappings.escapes import escape, unescape
from jarlab.formats.mappings.model import ClassMapping, FieldMapping, Mappings, MethodMapping, VariableMapping
from jarlab.formats.mappings.parsing import Malformed, Parser, add_local, add_parameter, namespaces, number

_ESCAPED_NAMES = "escaped-names"
_TABS = "Tiny's columns are separated by tabs, not spaces"

_Record = ClassMapping | FieldMapping | MethodMapping | VariableMapping


def read_v1(parser: Parser, lines: Sequence[str]) -> None:
    mappings, rows = parser.mappings, parser.numbered(lines)
    mappings.namespaces = namespaces(_header(rows)[1:])
    comments = []
    for line in rows:
        kind, *row = line.rstrip(" ").split("\t")
        if kind == "CLASS":
            parser.add_class(_names(parser, row))
        elif kind in ("FIELD", "METHOD") and len(row) > 2:
            add = parser.add_field if kind == "FIELD" else parser.add_method
            add(parser.owner(row[0]), _names(parser, row[2:]), row[1])
        elif kind.startswith("#"):
            comments.append(line)
        else:
            raise Malformed("a CLASS, or a FIELD or METHOD with its owner, descriptor and names, is expected")
    mappings.header = tuple(comments)


def read_v2(parser: Parser, lines: Sequence[str]) -> None:
    mappings, rows = parser.mappings, parser.numbered(lines)
    header = _header(rows)
    if header[1] != "2":
        raise Malformed(f"version {header[1]} of Tiny is not known")
    mappings.namespaces = namespaces(header[3:])
    escaped, properties = False, []
    # The records that the line stands under. None is a section from a later minor version, which is skipped.
    parents: list[_Record | None] = []
    for line in rows:
        content = line.lstrip("\t")
        depth = len(line) - len(content)
        if depth == 1 and not parents:
            properties.append(content)
            escaped = escaped or content.strip() == _ESCAPED_NAMES
            continue
        if content.startswith("#"):
            continue
        if depth > len(parents):
            raise Malformed("it is indented too far")
        del parents[depth:]
        parent, record = parents[-1] if parents else None, None
        if parent and content.startswith("c\t"):
            parent.comment = unescape(content[2:])
        elif parent or not depth:
            row = content.rstrip(" ").split("\t")
            record = _read_record(parser, parent, [unescape(cell) for cell in row] if escaped else row)
            if record is None and header[2] == "0":
                raise Malformed(_TABS if " " in row[0] else f"no {row[0]!r} line of this form belongs here")
        parents.append(record)
    mappings.header = tuple(properties)


def _read_record(parser: Parser, parent: _Record | None, row: list[str]) -> _Record | None:
    kind = row[0]
    if isinstance(parent, ClassMapping) and len(row) > 2:
        if kind == "m":
            return parser.add_method(parent, _names(parser, row[2:]), row[1])
        if kind == "f":
            return parser.add_field(parent, _names(parser, row[2:]), row[1])
    elif isinstance(parent, MethodMapping):
        if kind == "p" and len(row) > 2:
            return add_parameter(parent, VariableMapping(tuple(_names(parser, row[2:])), number(row[1])))
        if kind == "v" and len(row) > 4:
            slot, start, place = map(number, row[1:4])
            return add_local(parent, VariableMapping(tuple(_names(parser, row[4:])), slot, start, place))
    elif parent is None and kind == "c":
        return parser.add_class(_names(parser, row[1:]))
    return None


def _header(rows: Iterator[str]) -> list[str]:
    line = next(line for line in rows if not line.lstrip().startswith("#")).strip()
    if "\t" not in line:
        raise Malformed(_TABS)
    return line.split("\t")


def _names(parser: Parser, cells: list[str]) -> list[str]:
    """Editors strip the tabs of empty columns at the end of a line, and spreadsheets add some."""
    count = len(parser.mappings.namespaces)
    if len(cells) == count:
        return cells
    if any(cells[count:]):
        raise Malformed(f"it has more names than the {count} namespaces")
    return (cells + [""] * count)[:count]


def write_v1(mappings: Mappings) -> Iterator[str]:
    yield "\t".join(("v1", *mappings.namespaces))
    for owner in mappings.classes:
        if any(owner.names[1:]):
            yield "\t".join(("CLASS", *owner.names))
        for kind, members in (("FIELD", owner.fields), ("METHOD", owner.methods)):
            for member in members:
                if member.descriptor and any(member.names[1:]):
                    yield "\t".join((kind, owner.names[0], member.descriptor, *member.names))
    yield from mappings.header


def write_v2(mappings: Mappings) -> Iterator[str]:
    rows = list(_rows(mappings))
    names = "".join([cell for _, cells, _ in rows for cell in cells])
    escaped = _ESCAPED_NAMES in mappings.header or escape(names) != names
    yield "\t".join(("tiny", "2", "0", *mappings.namespaces))
    for line in dict.fromkeys((*[_ESCAPED_NAMES] * escaped, *mappings.header)):
        yield "\t" + line
    for indent, cells, comment in rows:
        yield indent + "\t".join(map(escape, cells) if escaped else cells)
        if comment:
            yield f"{indent}\tc\t{escape(comment)}"


def _rows(mappings: Mappings) -> Iterator[tuple[str, tuple[str, ...], str]]:
    for owner in mappings.classes:
        yield "", ("c", *owner.names), owner.comment
        for field in owner.fields:
            if field.descriptor:
                yield "\t", ("f", field.descriptor, *field.names), field.comment
        for method in owner.methods:
            yield "\t", ("m", method.descriptor, *method.names), method.comment
            for one in method.parameters:
                yield "\t\t", ("p", str(one.slot), *one.names), one.comment
            for one in method.locals:
                yield "\t\t", ("v", str(one.slot), str(one.start), str(one.row), *one.names), one.comment
