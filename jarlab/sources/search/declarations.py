"""The declarations of a source file, each with the stretches of text that stand for it in a search."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Node

from jarlab.formats import java_syntax
from jarlab.formats.java_syntax import (
    declared_package,
    parameter_types,
    parse,
    type_bounds,
    with_documentation,
)
from jarlab.formats.syntax_trees import field_text, text_of
from jarlab.sources.search.runs import Stretch, line_runs, statement_runs

_KINDS = {**java_syntax.TYPE_KINDS, **java_syntax.MEMBER_KINDS}
_KINDS |= dict.fromkeys(("static_initializer", "block"), "initializer")
KINDS = (*dict.fromkeys(_KINDS.values()), "text")
TYPE_KINDS = tuple(java_syntax.TYPE_KINDS.values())
_LONGEST_SIGNATURE = 500


class Declaration(NamedTuple):
    """Positions count bytes of UTF-8. What lies outside every declaration has the kind `text`."""

    kind: str
    owner: str
    """The class in which it stands. A type is its own, and the body of an enum's constant is `E$CONSTANT`."""
    name: str
    signature: str
    parameters: tuple[str, ...]
    """Erased."""
    extent: Stretch
    """With its documentation."""
    name_at: int
    chunks: list[Stretch]


class Parsed(NamedTuple):
    declarations: list[Declaration]
    error_at: int | None = None
    """Where the grammar first lost its way."""


class _Scope(NamedTuple):
    prefix: str
    owner: str
    bounds: Mapping[str, str]
    components: tuple[str, ...]
    """The types in the header of the record, for its compact constructor."""


def parse_file(path: str, data: bytes) -> Parsed:
    stem, _, suffix = path.rpartition(".")
    if suffix.lower() != "java":
        return Parsed(list(_as_text(data, stem.replace("/", "."), [])))
    root = parse(data)
    package = declared_package(root)
    prefix = f"{package}." if package else ""
    owner = prefix + stem.rpartition("/")[2]
    found = list(_declarations(data, root, _Scope(prefix, owner, {}, ())))
    if root.has_error or not found:
        found += _as_text(data, owner, [chunk for one in found for chunk in one.chunks])
    return Parsed(found, _first_error(root) if root.has_error else None)


def _declarations(data: bytes, root: Node, outermost: _Scope) -> Iterator[Declaration]:
    """It never enters a body of code, so local and anonymous classes are part of their method."""
    # No recursion: generated sources nest deeper than Python's stack.
    pending = [(node, outermost) for node in reversed(root.named_children)]
    while pending:
        node, scope = pending.pop()
        kind = _KINDS.get(node.type)
        if kind in TYPE_KINDS:
            owner = scope.prefix + field_text(node, "name")
            bounds = type_bounds(node, scope.bounds)
            scope = _Scope(f"{owner}$", owner, bounds, tuple(parameter_types(node, bounds)))
            yield _declaration(data, node, str(kind), scope)
            yield from _components(data, node, scope)
            body = node.child_by_field_name("body")
            pending += ((member, scope) for member in reversed(body.named_children if body else []))
        elif node.type == "enum_body_declarations":
            pending += ((member, scope) for member in reversed(node.named_children))
        elif kind == "field" and (declarators := node.children_by_field_name("declarator")):
            yield from _fields(data, node, declarators, scope)
        elif kind:
            yield _declaration(data, node, kind, scope)
            if node.type == "enum_constant" and (body := node.child_by_field_name("body")):
                owner = f"{scope.owner}${field_text(node, 'name')}"
                scope = _Scope(f"{owner}$", owner, scope.bounds, ())
                pending += ((member, scope) for member in reversed(body.named_children))


def _declaration(data: bytes, node: Node, kind: str, scope: _Scope) -> Declaration:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    extent = Stretch(with_documentation(node).start_byte, node.end_byte)
    parameters: tuple[str, ...] = ()
    if node.type == "compact_constructor_declaration":
        parameters = scope.components
    elif kind in ("method", "constructor"):
        parameters = tuple(parameter_types(node, type_bounds(node, scope.bounds)))
    # The members of a type, or of an enum's constant, have chunks of their own.
    own = Stretch(extent.start, body.start_byte + 1) if body and kind in (*TYPE_KINDS, "field") else extent
    head_end = name.end_byte if name and kind == "field" else body.start_byte if body else node.end_byte
    signature = _signature(data, node, head_end) if name else ""
    name_at = (name or node).start_byte
    chunks = statement_runs(data, own, node)
    return Declaration(kind, scope.owner, text_of(name), signature, parameters, extent, name_at, chunks)


def _fields(data: bytes, node: Node, declarators: list[Node], scope: _Scope) -> Iterator[Declaration]:
    """In `int a, b;` each has its own part."""
    head = _signature(data, node, declarators[0].start_byte)
    for number, declarator in enumerate(declarators):
        start = declarator.start_byte if number else with_documentation(node).start_byte
        extent = Stretch(start, (node if number == len(declarators) - 1 else declarator).end_byte)
        name, chunks = field_text(declarator, "name"), statement_runs(data, extent, declarator)
        yield Declaration(
            "field", scope.owner, name, f"{head} {name}", (), extent, declarator.start_byte, chunks
        )


def _components(data: bytes, record: Node, scope: _Scope) -> Iterator[Declaration]:
    header = record.child_by_field_name("parameters")
    for component in header.named_children if header else ():
        # `int... rest` keeps its name one level down.
        named = component.named_children[-1] if component.type == "spread_parameter" else component
        if name := named.child_by_field_name("name"):
            extent = Stretch(component.start_byte, component.end_byte)
            signature = _signature(data, component, extent.end)
            yield Declaration(
                "field", scope.owner, text_of(name), signature, (), extent, name.start_byte, [extent]
            )


def _signature(data: bytes, node: Node, end: int) -> str:
    """On one line, and without the annotations that lead it."""
    start, first = node.start_byte, node.child(0)
    if first and first.type == "modifiers":
        start = next((part.start_byte for part in first.children if not part.is_named), first.end_byte)
    written = " ".join(data[start:end].decode(errors="replace").split())
    return written.removesuffix(";")[:_LONGEST_SIGNATURE]


def _as_text(data: bytes, owner: str, covered: list[Stretch]) -> Iterator[Declaration]:
    position = 0
    for start, end in [*sorted(covered), (len(data), len(data))]:
        if data[position:start].strip(b" \t\n{};,"):
            for run in line_runs(data, Stretch(position, start)):
                yield Declaration("text", owner, "", "", (), run, run.start, [run])
        position = max(position, end)


def _first_error(node: Node) -> int:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_byte
