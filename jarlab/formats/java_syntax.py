"""Java's syntax tree, by tree-sitter, and what a declaration in it says."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Literal

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from jarlab.formats.syntax_trees import children, text_of, walk

# The grammar's names for declarations, each with its kind.
TYPE_KINDS = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "annotation_type_declaration": "annotation",
}
MEMBER_KINDS: dict[str, Literal["method", "constructor", "field"]] = {
    "method_declaration": "method",
    "annotation_type_element_declaration": "method",
    "constructor_declaration": "constructor",
    "compact_constructor_declaration": "constructor",
    "field_declaration": "field",
    "constant_declaration": "field",
    "enum_constant": "field",
}

_JAVA = Language(tree_sitter_java.language())
_NOT_OF_THE_ERASURE = ("type_arguments", "annotation", "marker_annotation", "line_comment", "block_comment")
# The grammar rejects `T @Nullable ... rest`, which is valid and common.
_BEFORE_ELLIPSIS = re.compile(rb"(?:@[\w.]*\w\s*){1,8}(?=\.\.\.)")


def parse(data: bytes) -> Node:
    if b"..." in data:
        data = _BEFORE_ELLIPSIS.sub(lambda found: re.sub(rb"\S", b" ", found[0]), data)
    return Parser(_JAVA).parse(data).root_node


def with_documentation(node: Node) -> Node:
    """The Javadoc above a declaration, else the first of the comment lines that touch it."""
    first, touching = node, True
    while (above := node.prev_sibling) and above.type.endswith("comment"):
        if text_of(above).startswith("/**"):
            return above
        trails = above.prev_sibling and above.prev_sibling.end_point[0] == above.start_point[0]
        touching = touching and not trails and node.start_point[0] - above.end_point[0] <= 1
        node = above
        if touching:
            first = above
    return first


def type_bounds(node: Node, outer: Mapping[str, str]) -> Mapping[str, str]:
    variables = node.child_by_field_name("type_parameters")
    if variables is None:
        return outer
    own = {}
    for variable in variables.named_children:
        parts = {child.type: child for child in variable.named_children}
        if "type_identifier" in parts:
            bound = parts.get("type_bound")
            first = next(filter(None, map(_erased, bound.named_children)), None) if bound else None
            own[text_of(parts["type_identifier"])] = first or "Object"
    # One variable may be bounded by another, in either order.
    for _ in range(len(own)):
        own = {name: own.get(bound) or outer.get(bound, bound) for name, bound in own.items()}
    return {**outer, **own}


def parameter_types(node: Node, bounds: Mapping[str, str]) -> Iterator[str]:
    parameters = node.child_by_field_name("parameters")
    for parameter in parameters.named_children if parameters else ():
        if parameter.type == "formal_parameter":
            if text_of(parameter).endswith(" this"):
                continue
            parts = (parameter.child_by_field_name(field) for field in ("type", "dimensions"))
            written = "".join(_erased(part) for part in parts if part)
        elif parameter.type == "spread_parameter":
            types = (_erased(part) for part in parameter.named_children if part.type != "modifiers")
            written = next(filter(None, types), "") + "[]"
        else:
            continue
        element = written.rstrip("[]")
        yield bounds.get(element, element) + written[len(element) :]


def _erased(node: Node) -> str:
    words, pending = [], [node]
    while pending:
        node = pending.pop()
        if node.type not in _NOT_OF_THE_ERASURE:
            words.append("" if node.child_count else text_of(node))
            pending += reversed(node.children)
    return "".join(words)


def declared_package(root: Node) -> str:
    found = children(root, "package_declaration")
    return _dotted_name(found[0]) if found else ""


def _dotted_name(declaration: Node) -> str:
    (name,) = children(declaration, "identifier", "scoped_identifier")[:1] or [declaration]
    return ".".join(text_of(part) for part in walk(name) if part.type == "identifier")


def imported(node: Node) -> str:
    """As written: `java.util.List`, `java.io.*`, `static java.lang.Math.max`."""
    kinds = {child.type for child in node.children}
    return f"{'static ' * ('static' in kinds)}{_dotted_name(node)}{'.*' * ('asterisk' in kinds)}"
