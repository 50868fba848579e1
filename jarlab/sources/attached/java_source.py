"""The declarations in a Java source file, by tree-sitter."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

from tree_sitter import Node

from jarlab.formats.java_syntax import (
    MEMBER_KINDS,
    TYPE_KINDS,
    parameter_types,
    parse,
    type_bounds,
    with_documentation,
)
from jarlab.formats.syntax_trees import text_of
from jarlab.sources.attached.declared import Declared, Kind

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(TYPE_KINDS, "type"),
    **MEMBER_KINDS,
    "static_initializer": "initializer",
}


class _Scope(NamedTuple):
    owners: tuple[str, ...]
    bounds: Mapping[str, str]
    """The erasure of each type variable."""
    components: tuple[str, ...]
    """The types in the header of the record, for its compact constructor."""


def declarations(text: str) -> list[Declared]:
    data = text.encode(errors="surrogatepass")
    # tree-sitter counts bytes, and these are the ones that begin no character.
    continuations = [byte.start() for byte in re.finditer(rb"[\x80-\xbf]", data)]
    found = []
    # No recursion: generated sources nest deeper than Python's stack.
    pending = [(parse(data), _Scope((), {}, ()))]
    while pending:
        node, scope = pending.pop()
        if kind := _KINDS.get(node.type):
            scope = scope._replace(bounds=type_bounds(node, scope.bounds))
            found.append(_declared(node, kind, scope, continuations))
            if kind == "type":
                scope = _Scope((*scope.owners, *found[-1].names), scope.bounds, found[-1].parameters)
        for child in reversed(node.named_children):
            anonymous = child.type == "class_body" and kind != "type"
            if child.named_child_count:
                pending.append((child, scope._replace(owners=(*scope.owners, "")) if anonymous else scope))
    return found


def _declared(node: Node, kind: Kind, scope: _Scope, continuations: list[int]) -> Declared:
    named = node.children_by_field_name("declarator") or [node]
    names = tuple(text_of(name) for each in named if (name := each.child_by_field_name("name")))
    compact = node.type == "compact_constructor_declaration"
    parameters = scope.components if compact else tuple(parameter_types(node, scope.bounds))
    offsets = with_documentation(node).start_byte, node.end_byte
    start, end = (offset - bisect_left(continuations, offset) for offset in offsets)
    lines = range(node.start_point[0] + 1, node.end_point[0] + 2)
    return Declared(kind, names, scope.owners, parameters, start, end, lines)
