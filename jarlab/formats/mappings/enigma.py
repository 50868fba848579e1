"""Enigma's format: indented records, with nested classes under their outer one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from jarlab.formats.mappings.escapes import escape, unescape
from jarlab.formats.mappings.model import ClassMapping, FieldMapping, Mappings, MethodMapping, VariableMapping
from jarlab.formats.mappings.parsing import Malformed, Parser, add_parameter, number
from jarlab.formats.mappings.selecting import Translation

_Record = ClassMapping | FieldMapping | MethodMapping | VariableMapping


def read(parser: Parser, lines: Sequence[str]) -> None:
    parents: list[tuple[int, _Record]] = []
    for line, (kind, *row) in parser.rows(lines):
        indent = len(line) - len(line.lstrip(" \t"))
        while parents and parents[-1][0] >= indent:
            parents.pop()
        parent = parents[-1][1] if parents else None
        if kind == "COMMENT" and parent:
            parent.comment += "\n" * bool(parent.comment) + unescape(line[indent + len("COMMENT ") :])
            continue
        if row and row[-1].startswith("ACC:"):
            row.pop()
        parents.append((indent, _read_record(parser, parent, kind, row)))


def _read_record(parser: Parser, parent: _Record | None, kind: str, row: list[str]) -> _Record:
    if kind == "CLASS" and len(row) in (1, 2) and (parent is None or isinstance(parent, ClassMapping)):
        old, new = row[0], "".join(row[1:])
        if parent:
            outer, new_outer = parent.names
            own = old.removeprefix(outer + "$")
            if "/" not in new and (new or new_outer):
                new = (
                    f"{new_outer or outer}${(new or own).removeprefix(new_outer + '$' if new_outer else '')}"
                )
            old = f"{outer}${own}"
        return parser.add_class((old, new))
    if kind in ("FIELD", "METHOD") and len(row) in (2, 3) and isinstance(parent, ClassMapping):
        add = parser.add_field if kind == "FIELD" else parser.add_method
        return add(parent, (row[0], "".join(row[1:-1])), row[-1])
    if kind == "ARG" and len(row) in (1, 2) and isinstance(parent, MethodMapping):
        return add_parameter(parent, VariableMapping(("", "".join(row[1:])), number(row[0])))
    raise Malformed(f"no {kind!r} line of this form belongs here")


def write(mappings: Mappings) -> Iterator[str]:
    new = Translation(mappings, 1)
    listed = {owner.names[0] for owner in mappings.classes}
    nested: dict[str, list[ClassMapping]] = defaultdict(list)
    for owner in mappings.classes:
        outer = owner.names[0].rpartition("$")[0]
        name, prefix = new.class_name(owner.names[0]), new.class_name(outer) + "$"
        follows = outer in listed and name.startswith(prefix) and "/" not in name[len(prefix) :]
        nested[outer if follows else ""].append(owner)
    pending = [(owner, "", "") for owner in reversed(nested[""])]
    while pending:
        owner, outer, indent = pending.pop()
        old, name = owner.names[0], new.class_name(owner.names[0])
        if outer:
            old, name = old[len(outer) + 1 :], name[len(new.class_name(outer)) + 1 :]
        yield from _lines(indent, ("CLASS", old, name if name != old else ""), owner.comment)
        yield from _members(owner, indent + "\t")
        pending += [(inner, owner.names[0], indent + "\t") for inner in reversed(nested[owner.names[0]])]


def _members(owner: ClassMapping, indent: str) -> Iterator[str]:
    for field in owner.fields:
        if field.descriptor:
            yield from _lines(indent, ("FIELD", *field.names, field.descriptor), field.comment)
    for method in owner.methods:
        yield from _lines(indent, ("METHOD", *method.names, method.descriptor), method.comment)
        for one in method.parameters:
            yield from _lines(indent + "\t", ("ARG", str(one.slot), one.names[1]), one.comment)


def _lines(indent: str, cells: tuple[str, ...], comment: str) -> Iterator[str]:
    yield indent + " ".join(filter(None, cells))
    for line in comment.split("\n") if comment else ():
        yield f"{indent}\tCOMMENT {escape(line)}" if line else f"{indent}\tCOMMENT"
