"""What an Express handler takes from its request, and its answer where that is a constant."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from tree_sitter import Node

from jarlab.formats.syntax_trees import arguments, children, field_text, text_of
from jarlab.kit.javascript.modules import Value
from jarlab.kit.javascript.syntax import Untranslatable, bare, parameters, part, string_value

_WORDS = {"true": True, "false": False, "null": None}
_DECIMAL = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?")


class Answer(NamedTuple):
    status: int
    media_type: str | None
    body: str


def inputs(handler: Value) -> Iterator[tuple[str, str]]:
    """Pairs such as `("query", "page")`, `("header", "x-key")` and `("body", "")`."""
    request = handler.module.scopes.binding(parameters(handler.node)[0]) if parameters(handler.node) else None
    for use in request.uses if request else ():
        for name, node in _taken_from(use):
            if name == "body":
                yield "body", ""
            elif name in ("query", "headers"):
                yield from ((name.removesuffix("s"), inner) for inner, _ in _taken_from(node))
            elif name in ("get", "header") and node.parent and node.parent.type == "call_expression":
                yield from (
                    ("header", text) for each in arguments(node.parent) if (text := string_value(each))
                )


def _taken_from(node: Node) -> Iterator[tuple[str, Node]]:
    outer = node.parent or node
    if outer.type == "member_expression":
        yield field_text(outer, "property"), outer
    elif outer.type == "subscript_expression" and (name := string_value(part(outer, "index"))):
        yield name, outer
    elif outer.type == "variable_declarator" and part(outer, "name").type == "object_pattern":
        for entry in (each for each in children(part(outer, "name")) if each.type != "rest_pattern"):
            key = entry.child_by_field_name("key") or entry.child_by_field_name("left") or entry
            yield string_value(key) or text_of(key), entry


def constant_answer(handler: Value) -> Answer | None:
    """For a handler that only does the like of `res.status(201).json({ ok: true })`."""
    node = part(handler.node, "body")
    while (
        node.type in ("statement_block", "expression_statement", "return_statement")
        and len(children(node)) == 1
    ):
        node = children(node)[0]
    steps: list[tuple[str, list[Any]]] = []
    try:
        while (node := bare(node)).type == "call_expression" and part(
            node, "function"
        ).type == "member_expression":
            steps.insert(
                0, (field_text(part(node, "function"), "property"), [*map(_constant, arguments(node))])
            )
            node = part(part(node, "function"), "object")
    except Untranslatable:
        return None
    if [text_of(node)] != [text_of(each) for each in parameters(handler.node)[1:2]]:
        return None
    status = 200
    match steps:
        case [("status", [int(code)]), _] if 200 <= code <= 599:
            status, steps = code, steps[1:]
    match steps:
        case [("send" | "end", [])]:
            return Answer(status, None, "")
        case [("sendStatus", [204])]:
            return Answer(204, None, "")
        case [("send", [str(text)])]:
            return Answer(status, "text/html;charset=UTF-8", text)
        case [("json", [value])] | [("send", [dict() | list() as value])]:
            return Answer(status, "application/json", json.dumps(value, separators=(",", ":")))
    return None


def _constant(node: Node) -> Any:
    """What `JSON.stringify` makes of a literal."""
    if (text := string_value(node)) is not None and len(text) < 10_000:
        return text
    if node.type in _WORDS:
        return _WORDS[node.type]
    if node.type == "array" and not _has_holes(node):
        return [*map(_constant, children(node))]
    if node.type == "object" and all(each.type == "pair" for each in children(node)):
        return {_key(part(each, "key")): _constant(part(each, "value")) for each in children(node)}
    if node.type in ("number", "unary_expression") and _DECIMAL.fullmatch(text_of(node)):
        number = float(text_of(node))
        if abs(number) < 2**53:
            return int(number) if number.is_integer() else number
    raise Untranslatable(node.type)


def _key(node: Node) -> str:
    key = text_of(node) if node.type == "property_identifier" else string_value(node)
    if key is None and text_of(node).isdigit():
        key = str(_constant(node))
    # That one sets the prototype, and is no property.
    if key is None or key == "__proto__":
        raise Untranslatable(node.type)
    return key


def _has_holes(array: Node) -> bool:
    tokens = [each.type for each in array.children if each.type != "comment"]
    return any(pair in (("[", ","), (",", ",")) for pair in pairwise(tokens))
