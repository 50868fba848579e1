"""JavaScript's syntax trees."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from jarlab.formats.syntax_trees import arguments, children, first_error_line, text_of, walk
from jarlab.formats.text import unix_lines

SUFFIXES = (".js", ".mjs", ".cjs", ".jsx")
FUNCTION_DECLARATIONS = ("function_declaration", "generator_function_declaration")
FUNCTION_VALUES = ("function_expression", "generator_function", "arrow_function")
FUNCTIONS = (*FUNCTION_DECLARATIONS, *FUNCTION_VALUES, "method_definition")
ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")
_ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([0-3][0-7]{0,2}|[4-7][0-7]?)|(.))", re.S
)
_NAMED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\n": ""}


class Untranslatable(Exception):
    """The statement around this has to be ported by hand. The argument names what is in the way."""


class Script:
    def __init__(self, text: str, name: str = "code") -> None:
        self.name, self.text = name, unix_lines(text.removeprefix("\ufeff"))
        self.root = Parser(_language()).parse(self.text.encode(errors="replace")).root_node

    def syntax_error(self) -> int | None:
        """The line of the first one."""
        return first_error_line(self.root)


@cache
def _language() -> Language:
    return Language(tree_sitter_javascript.language())


def part(node: Node, field: str) -> Node:
    """A child that the grammar requires."""
    found = node.child_by_field_name(field)
    assert found is not None, f"{node.type} has no {field}"
    return found


def bare(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = children(node)[0]
    return node


def has_word(node: Node, word: str) -> bool:
    """Whether a keyword such as `static` stands directly in the node."""
    return any(word in child.type.split() for child in node.children if not child.is_named)


def parameters(function: Node) -> list[Node]:
    single = function.child_by_field_name("parameter")
    return [single] if single else children(function.child_by_field_name("parameters"))


def pattern_names(pattern: Node) -> Iterator[Node]:
    """The identifiers that a pattern binds or assigns to."""
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif pattern.type in ("assignment_pattern", "object_assignment_pattern"):
        yield from pattern_names(part(pattern, "left"))
    elif pattern.type == "pair_pattern":
        yield from pattern_names(part(pattern, "value"))
    elif pattern.type in ("array_pattern", "object_pattern", "rest_pattern", "parenthesized_expression"):
        for child in children(pattern):
            yield from pattern_names(child)


def string_value(node: Node | None) -> str | None:
    """What a string, or a template with nothing substituted, holds."""
    if node and node.type in ("string", "template_string") and not children(node, "template_substitution"):
        return unescaped(text_of(node)[1:-1])
    return None


def unescaped(written: str) -> str:
    def character(found: re.Match[str]) -> str:
        if digits := found[1] or found[2] or found[3]:
            return chr(min(int(digits, 16), 0x10FFFF))
        return chr(int(found[4], 8)) if found[4] else _NAMED.get(found[5], found[5])

    return _ESCAPE.sub(character, written)


def required_module(node: Node | None) -> str | None:
    """The `x` of `require("x")`."""
    if node and node.type == "call_expression" and text_of(part(node, "function")) == "require":
        return string_value(next(iter(arguments(node)), None))
    return None


def is_pure(node: Node) -> bool:
    """Whether computing it twice, or not at all, goes unnoticed."""
    active = ("call_expression", "new_expression", "update_expression", "await_expression", *ASSIGNMENTS)
    return not any(each.type in active for each in walk(node))
