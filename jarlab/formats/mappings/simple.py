"""Recaf's Simple format: one name a line, each with its owner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from jarlab.formats.mappings.model import Mappings
from jarlab.formats.mappings.parsing import Malformed, Parser
from jarlab.formats.mappings.selecting import Translation


def read(parser: Parser, lines: Sequence[str]) -> None:
    for _, row in parser.rows(lines):
        member, bracket, descriptor = row[0].partition("(")
        owner, dot, name = member.rpartition(".")
        if len(row) == 2 and not dot and not bracket:
            parser.add_class(row)
        elif len(row) == 2 and dot and bracket:
            parser.add_method(parser.owner(owner), (name, row[1]), bracket + descriptor)
        elif len(row) in (2, 3) and dot and not bracket:
            parser.add_field(parser.owner(owner), (name, row[-1]), "".join(row[1:-1]))
        else:
            raise Malformed(
                "`a/B`, `a/B.field`, `a/B.field I` or `a/B.method()V`, then a new name, is expected"
            )


def write(mappings: Mappings) -> Iterator[str]:
    new = Translation(mappings, 1)
    for owner in mappings.classes:
        old = owner.names[0]
        if owner.names[1] or new.class_name(old) != old:
            yield f"{old} {new.class_name(old)}"
        for field in owner.fields:
            if field.names[1]:
                yield " ".join(filter(None, (f"{old}.{field.names[0]}", field.descriptor, field.names[1])))
        for method in owner.methods:
            if method.names[1]:
                yield f"{old}.{method.names[0]}{method.descriptor} {method.names[1]}"
