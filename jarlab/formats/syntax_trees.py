"""Finding one's way in a tree-sitter tree, of whatever language."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, in the order of the text. No recursion: sources can nest deep."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.children)


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def children(node: Node | None, *types: str) -> list[Node]:
    """The named children of these types; without types, all but comments."""
    found = node.named_children if node else []
    return [child for child in found if (child.type in types if types else not child.is_extra)]


def field_text(node: Node, field: str) -> str:
    return text_of(node.child_by_field_name(field))


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def arguments(call: Node) -> list[Node]:
    return children(call.child_by_field_name("arguments"))


def first_error_line(root: Node) -> int | None:
    if not root.has_error:
        return None
    return line_of(next((node for node in walk(root) if node.is_error or node.is_missing), root))
