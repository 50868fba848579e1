"""The refactorings that need no knowledge of types."""

from __future__ import annotations

import re

from tree_sitter import Node

from jarlab.errors import Ambiguous, MemberNotFound, Unsupported
from jarlab.formats.java_syntax import imported
from jarlab.formats.syntax_trees import ancestors, children, line_of, text_of, walk
from jarlab.kit.codegen.refactoring.inheritance import BODIES, Inheritance
from jarlab.kit.generating.escaping import java_string
from jarlab.kit.generating.names import identifier
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.saved_text import Edit

_BRANCHES = {
    "if_statement": ("consequence", "alternative"),
    **dict.fromkeys(
        ("for_statement", "enhanced_for_statement", "while_statement", "do_statement"), ("body",)
    ),
}


def extract_constant(source: JavaSource, value: str, new_name: str, line: int | None = None) -> list[Edit]:
    """Every such literal of one top-level class, or those on `line`. They stay compile-time constants."""
    identifier(new_name, "constant's name")
    literals = [node for node in walk(source.root) if _type_of(node) and line in (None, line_of(node))]
    found = [node for node in literals if _spelling(node) == value]
    found = found or [node for node in literals if text_of(node) in (f'"{value}"', java_string(value))]
    found = [_signed(node) if value.startswith("-") and _spelling(node) == value else node for node in found]
    homes = {node: [each for each in ancestors(node) if each.type in BODIES] for node in found}
    bodies = {around[-1] for around in homes.values() if around}
    if not bodies:
        raise MemberNotFound(
            f"No class in {source.name} has the literal {value}" + f" at line {line}" * bool(line) + "."
        )
    if len(bodies) > 1:
        raise Ambiguous(f"{value} stands in {len(bodies)} top-level classes.", "Choose by line.")
    (body,) = bodies
    if body.type != "class_body":
        raise Unsupported("Only a class or a record can have a private constant before all that uses it.")
    for node in walk(source.root):
        if node.type.endswith("identifier") and text_of(node) == new_name:
            raise Unsupported(f"{new_name} is in use at line {line_of(node)}.", "Choose another name.")
    inheritance = Inheritance(source)
    if any(inheritance.inherits(each, new_name, False) for around in homes.values() for each in around):
        raise Unsupported(f"A class that would use {new_name} inherits such a field.", "Choose another name.")
    first = next(node for node in found if homes[node])
    type_ = _type_of(first) or _type_of(children(first)[0])
    member = children(body)[0]
    indent = source.indent_at(member) if member.start_point[0] > body.start_point[0] else "    "
    line_end = source.line_end_after(body.start_byte + 1)
    at = line_end or body.start_byte + 1
    constant = Edit(
        at,
        at,
        f"\n{indent}private static final {type_} {new_name} = {text_of(first)};" + "\n" * (not line_end),
    )
    return [constant, *(Edit.of(node, _spaced(source, node, new_name)) for node in found if homes[node])]


def _type_of(node: Node) -> str | None:
    last = text_of(node)[-1:].lower() if node.type.endswith("_literal") else ""
    if node.type.endswith("integer_literal"):
        return "long" if last == "l" else "int"
    if node.type.endswith("floating_point_literal"):
        return "float" if last == "f" else "double"
    return {"string_literal": "String", "character_literal": "char"}.get(node.type)


def _signed(literal: Node) -> Node:
    parent = literal.parent
    return (
        parent if parent and parent.type == "unary_expression" and parent.children[0].type == "-" else literal
    )


def _spelling(literal: Node) -> str:
    return "-" * (_signed(literal) != literal) + text_of(literal)


def _spaced(source: JavaSource, node: Node, name: str) -> str:
    """`return"a"` is valid Java."""
    before, after = (
        source.data[node.start_byte - 1 : node.start_byte],
        source.data[node.end_byte : node.end_byte + 1],
    )
    return " " * before.isalpha() + name + " " * after.isalpha()


def organize_imports(source: JavaSource) -> list[Edit]:
    """Drop repeated and unused imports, and sort the rest unless a comment stands among them."""
    nodes = children(source.root, "import_declaration")
    if not nodes:
        return []
    start, end = nodes[0].start_byte, nodes[-1].end_byte
    used: set[str] = set()
    for node in (each for top in source.root.children if top not in nodes for each in walk(top)):
        text = text_of(node) if node.is_extra or node.type.endswith("identifier") else ""
        if not node.is_extra or text.startswith(("/**", "///")):  # Javadoc links need their imports.
            used.update(re.findall(r"[\w$]+", text))
    kept: dict[str, Node] = {}
    for node in nodes:
        if (name := imported(node)).endswith("*") or name.rpartition(".")[2] in used:
            kept.setdefault(name, node)
    rows = range(nodes[0].start_point[0], nodes[-1].end_point[0] + 1)
    if any(node.is_extra and node.start_point[0] in rows for node in walk(source.root)):
        return [
            _removal(source, node.start_byte, node.end_byte, 1) for node in nodes if node not in kept.values()
        ]
    groups = ([name for name in sorted(kept) if (" " in name) is static] for static in (True, False))
    text = "\n\n".join("\n".join(f"import {name};" for name in group) for group in groups if group)
    return [Edit(start, end, text) if text else _removal(source, start, end, 2)]


def _removal(source: JavaSource, start: int, end: int, lines: int) -> Edit:
    blank = re.compile(rb"(?:[ \t]*(?:\r\n|\r|\n)){0,%d}" % lines).match(source.data, end)
    return Edit(start, blank.end() if blank else end, "")


def add_braces(source: JavaSource) -> list[Edit]:
    """Around each branch and loop body. The tree decides whose a dangling `else` is."""
    opening, closing = [], []
    for node in walk(source.root):
        for field in _BRANCHES.get(node.type, ()):
            branch = node.child_by_field_name(field)
            if branch is None or branch.type == "block" or (field, branch.type) == ("alternative", node.type):
                continue
            before = branch.prev_sibling
            while before and before.is_extra:
                before = before.prev_sibling
            assert before
            opening.append(Edit(before.end_byte, before.end_byte, " {"))
            line_end = source.line_end_after(branch.end_byte)
            if line_end and branch.end_point[0] > before.end_point[0]:
                closing.append(Edit(line_end, line_end, f"\n{source.indent_at(node)}}}"))
            else:
                closing.append(Edit(branch.end_byte, branch.end_byte, " }"))
    return [*opening, *reversed(closing)]  # Inner statements close first.
