"""The part of a ProGuard or R8 mapping that a stack trace needs beyond the names."""

from __future__ import annotations

from jarlab.formats.mappings.model import UNNAMED, ClassMapping, Mappings
from jarlab.formats.mappings.proguard import class_line, frame_lines, metadata
from jarlab.formats.mappings.reading import parse_mappings


def line_tables(selected: Mappings) -> dict[str, str]:
    """By obfuscated class, where `selected` leads away from those. Each is a small ProGuard file.

    A class whose lines kept their numbers needs none, unless its source file is worth knowing.
    """
    if selected.namespaces != UNNAMED[::-1]:
        return {}
    tables = {}
    for owner in selected.classes:
        obfuscated, readable = owner.names
        moved = any(frame.original_lines or frame.owner for frame in owner.frames)
        if moved or metadata(owner.metadata, "sourceFile"):
            lines = (class_line(readable, obfuscated), *owner.metadata, *frame_lines(owner.frames))
            tables[obfuscated] = "\n".join(lines)
    return tables


def read_line_table(table: str) -> ClassMapping:
    """Its names are the readable one, then the obfuscated one."""
    return parse_mappings(table, "A saved line table").classes[0]
