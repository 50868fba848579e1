"""What a simple name means, by the rules of JLS 6.3 and 6.4."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from jarlab.errors import Unsupported
from jarlab.formats.syntax_trees import ancestors, children, line_of, text_of, walk
from jarlab.kit.codegen.refactoring.inheritance import BODIES, Inheritance, members_of

_DECLARING = (
    *("variable_declarator", "formal_parameter", "catch_formal_parameter", "enhanced_for_statement"),
    *("resource", "enum_constant", "instanceof_expression"),
)
_PATTERNS = ("instanceof_expression", "type_pattern", "record_pattern_component")
_NO_VARIABLES_IN = (
    *("scoped_identifier", "labeled_statement", "break_statement", "continue_statement"),
    *("import_declaration", "package_declaration", "record_pattern"),
)


def declares_variable(name: Node) -> bool:
    parent = name.parent
    assert parent
    if parent.type in ("inferred_parameters", *_PATTERNS[1:]):
        return True
    field = (
        "parameters" if parent.type == "lambda_expression" else "name" if parent.type in _DECLARING else ""
    )
    return bool(field) and parent.child_by_field_name(field) == name


def reads_variable(name: Node) -> bool:
    """Whether the identifier stands where a variable's simple name may."""
    parent = name.parent
    assert parent
    if declares_variable(name) or parent.type in _NO_VARIABLES_IN:
        return False
    if parent.type == "method_reference":
        return name.start_byte == parent.start_byte
    return name not in (parent.child_by_field_name(field) for field in ("name", "field", "key"))


def calls_method(name: Node) -> bool:
    parent = name.parent
    assert parent
    if parent.type == "method_reference":
        return name.start_byte != parent.start_byte
    return parent.type == "method_invocation" and parent.child_by_field_name("name") == name


def is_pattern(name: Node) -> bool:
    return name.parent is not None and name.parent.type in _PATTERNS and declares_variable(name)


def resolve(use: Node, inheritance: Inheritance) -> Node | None:
    """The name in the declaration of the variable or method. None where this file does not have it."""
    name, method, child = text_of(use), calls_method(use), use
    for node in ancestors(use):
        if node.type in BODIES:
            if not method:
                _refuse_patterns(child, use)
            if found := members_of(node, name, method):
                return found[0]
            if inheritance.inherits(node, name, method):
                return None
        elif not method:
            for declared in _locals(node, child):
                if text_of(declared) == name and declared.start_byte < use.start_byte:
                    return declared
        child = node
    return None


def _refuse_patterns(member: Node, use: Node) -> None:
    for node in walk(member):
        if node.text == use.text and node.type == "identifier" and is_pattern(node):
            raise Unsupported(
                f"{text_of(use)} at line {line_of(use)} may be the pattern variable of line {line_of(node)}."
            )


def _locals(node: Node, child: Node) -> Iterator[Node]:
    """The variables of `node` that are in scope in its `child`, unless they stand after the use."""
    body = node.child_by_field_name("body")
    holders: list[Node] = []
    if node.type in ("block", "constructor_body", "for_statement", "switch_block_statement_group"):
        holders = children(node, "local_variable_declaration")
    elif node.type == "switch_block":
        holders = [each for group in children(node) for each in children(group, "local_variable_declaration")]
    elif node.type == "resource_specification":
        holders = children(node, "resource")
    elif child != body:
        return
    elif node.type == "try_with_resources_statement":
        holders = children(node.child_by_field_name("resources"), "resource")
    elif node.type == "catch_clause":
        holders = children(node, "catch_formal_parameter")
    elif node.type == "enhanced_for_statement":
        holders = [node]
    elif node.type != "record_declaration" and (parameters := node.child_by_field_name("parameters")):
        holders = children(parameters) or [parameters]
    for holder in holders:
        for each in children(holder, "variable_declarator") or [holder]:
            if name := each if each.type == "identifier" else each.child_by_field_name("name"):
                yield name
