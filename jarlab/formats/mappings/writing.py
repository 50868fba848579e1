"""From mappings to the text of a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from jarlab.errors import Unsupported
from jarlab.formats.mappings.catalog import CATALOG, format_name
from jarlab.formats.mappings.model import BadMappings, Mappings
from jarlab.formats.mappings.reading import parse_mappings
from jarlab.formats.mappings.selecting import select
from jarlab.wording import counted

_USE_TINY = "TinyV2 has escapes for such names."


def write_mappings(mappings: Mappings, format: str) -> str:
    """A format with only two namespaces takes the first and the last. See `losses` for what is left out."""
    name = format_name(format)
    known = CATALOG[name]
    if len(mappings.namespaces) > 2 and "namespaces" not in known.holds:
        mappings = select(mappings)
    if mappings.format != name:
        mappings = replace(mappings, header=())
    for wrong in filter(re.compile(known.unwritable).search, _names(mappings)):
        raise Unsupported(f"{name} cannot spell the name {wrong!r}.", _USE_TINY)
    text = "".join([line + "\n" for line in known.write(mappings)])
    if name != "TinyV2":
        _check_reads_back(text, mappings, name)
    return text


def losses(mappings: Mappings, format: str) -> list[str]:
    """What the format has no place for, such as `3 comments`."""
    methods = [method for owner in mappings.classes for method in owner.methods]
    fields = [field for owner in mappings.classes for field in owner.fields]
    parameters = [one for method in methods for one in method.parameters]
    variables = [one for method in methods for one in method.locals]
    comments = [
        one.comment for kind in (mappings.classes, methods, fields, parameters, variables) for one in kind
    ]
    counts = {
        "namespaces": (len(mappings.namespaces) - 2, "namespace"),
        "packages": (len(mappings.packages), "package name"),
        "comments": (sum(map(bool, comments)), "comment"),
        "parameters": (len(parameters), "parameter name"),
        "locals": (len(variables), "local name"),
        "frames": (sum(bool(one.lines) for owner in mappings.classes for one in owner.frames), "line range"),
        "untyped": (sum(not field.descriptor for field in fields), "untyped field"),
    }
    holds = CATALOG[format_name(format)].holds.split()
    return [
        counted(count, noun) for feature, (count, noun) in counts.items() if count and feature not in holds
    ]


def _check_reads_back(text: str, mappings: Mappings, name: str) -> None:
    """Without escapes, a legal name may pass for syntax: a class `int` in ProGuard, or `ACC:` in Enigma."""
    meant = _renames(mappings, name)
    if not meant:
        return
    try:
        found = _renames(parse_mappings(text, "In what it would write"), name)
    except BadMappings as error:
        raise Unsupported(f"{name} cannot spell these names. {error.message}", _USE_TINY) from None
    if found != meant:
        wrong = " ".join(min(meant - found or found - meant))
        raise Unsupported(f"{name} cannot spell {wrong!r}: it would be read as something else.", _USE_TINY)


def _renames(mappings: Mappings, name: str) -> set[tuple[str, ...]]:
    """Those that the format has a place for. Each ends in the old name and the new."""
    holds_untyped = "untyped" in CATALOG[name].holds
    rows: list[tuple[str, ...]] = []
    for owner in select(mappings).classes:
        old = owner.names[0]
        rows.append(owner.names)
        rows += [(old, *field.names) for field in owner.fields if field.descriptor or holds_untyped]
        rows += [(old, method.descriptor, *method.names) for method in owner.methods]
    return {row for row in rows if row[-2] != row[-1]}


def _names(mappings: Mappings) -> Iterator[str]:
    for owner in mappings.classes:
        yield from owner.names
        for field in owner.fields:
            yield from (*field.names, field.descriptor[1:])
        for method in owner.methods:
            yield from (*method.names, method.descriptor[1:].replace(")", "", 1))
            for parameter in method.parameters:
                yield from parameter.names
