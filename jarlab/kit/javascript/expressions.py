"""Any expression, and literals in particular."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from functools import reduce

from tree_sitter import Node

from jarlab.formats.syntax_trees import children, field_text, text_of
from jarlab.kit.javascript import assignments, calls, functions, members, operators
from jarlab.kit.javascript.code import UNDEFINED, Binds, Expr, as_string, call, indented, infix
from jarlab.kit.javascript.context import Context, string
from jarlab.kit.javascript.syntax import (
    ASSIGNMENTS,
    FUNCTION_VALUES,
    Untranslatable,
    bare,
    has_word,
    part,
    string_value,
    unescaped,
)

# The sum of two such numbers still fits an int.
_LARGEST_INT = 1_000_000_000
_LONGEST_STRING = 60_000  # JVMS 4.4.7: a constant has 65,535 bytes at most.
_ONE_LINE = 80
_FIXED = {
    "undefined": UNDEFINED,
    "null": Expr("Js.NULL"),
    "true": Expr("true", "boolean"),
    "false": Expr("false", "boolean"),
}
_WORDS = {"regex": "a regular expression", "class": "a class expression", "await_expression": "await"}


def expression(context: Context, node: Node, unused: bool) -> Expr:
    node = bare(node)
    if node.type in _FIXED:
        return _FIXED[node.type]
    if node.type in (*members.ACCESSES, "call_expression"):
        return calls.chain(context, node, unused)
    if node.type == "update_expression":
        return assignments.update(context, node, unused)
    if node.type not in _TRANSLATORS:
        raise Untranslatable(_WORDS.get(node.type) or node.type.replace("_", " "))
    return _TRANSLATORS[node.type](context, node)


def _number(_: Context, node: Node) -> Expr:
    written = text_of(node).replace("_", "").lower()
    if written.endswith("n"):
        raise Untranslatable("a BigInt")
    written = re.sub(r"^0(?=[0-7]+$)", "0o", written)
    value = float(min(int(written, 0), 2**1023) if written[:2] in ("0x", "0o", "0b") else written)
    if value.is_integer() and value <= _LARGEST_INT:
        return Expr(str(int(value)), "int")
    return Expr(repr(value), "double") if math.isfinite(value) else members.global_value("Infinity")


def _string(_: Context, node: Node) -> Expr:
    return _text(string_value(node) or "")


def _text(text: str) -> Expr:
    if len(text.encode(errors="surrogatepass")) > _LONGEST_STRING:
        raise Untranslatable("a string that is too long for a class file")
    return string(text)


def _template(context: Context, node: Node) -> Expr:
    pieces, data, at = [], node.text or b"", 1
    for hole in children(node, "template_substitution"):
        pieces.append(_text(unescaped(data[at : hole.start_byte - node.start_byte].decode())))
        pieces.append(as_string(context.value(children(hole)[0])))
        at = hole.end_byte - node.start_byte
    pieces = [each for each in [*pieces, _text(unescaped(data[at:-1].decode()))] if each.code != '""']
    return reduce(lambda left, right: infix(left, "+", right, "String", Binds.SUM), pieces or [string("")])


def _array(context: Context, node: Node) -> Expr:
    items = children(node)
    if any(
        each.type == "," and each.prev_sibling and each.prev_sibling.type in "[," for each in node.children
    ):
        raise Untranslatable("an array with holes")
    return calls.array(context, items)


def _object(context: Context, node: Node) -> Expr:
    steps = [_property(context, entry).code for entry in children(node)]
    is_long = sum(map(len, steps)) > _ONE_LINE
    tail = "".join("\n" + indented(indented(step)) if is_long else step for step in steps)
    return Expr(f"new JsObject(){tail}", "JsObject", is_statement=True)


def _property(context: Context, entry: Node) -> Expr:
    if entry.type == "spread_element":
        return call(".spread", None, context.value(children(entry)[0]))
    if entry.type == "shorthand_property_identifier":
        return call(".with", None, string(text_of(entry)), members.identifier(context, entry))
    if entry.type == "pair":
        key, value = part(entry, "key"), context.value(part(entry, "value"))
    elif has_word(entry, "get") or has_word(entry, "set"):
        raise Untranslatable("a getter or setter of a plain object")
    else:
        key, value = part(entry, "name"), functions.as_lambda(context, entry)
    return call(".with", None, assignments.property_key(context, key)[0], value)


def _unary(context: Context, node: Node) -> Expr:
    if field_text(node, "operator") != "delete":
        return operators.unary(context, node)
    target = bare(part(node, "argument"))
    holder = context.value(part(target, "object")) if target.type in members.ACCESSES else None
    if holder is None or holder.kind not in (None, "Object", "JsObject"):
        raise Untranslatable("delete on what is not a plain object")
    index = target.child_by_field_name("index")
    key = context.value(index) if index else string(field_text(target, "property"))
    return call("JsMembers.delete", "boolean", holder, key)


def _ternary(context: Context, node: Node) -> Expr:
    test = operators.condition(context, part(node, "condition"))
    first, second = context.value(part(node, "consequence")), context.value(part(node, "alternative"))
    return operators.choice(context, test, first, second)


def _sequence(context: Context, node: Node) -> Expr:
    values = map(context.value, children(node))
    return reduce(lambda before, value: call("Js.last", "Object", before, value), values)


def _this(context: Context, node: Node) -> Expr:
    holder = members.owner(context, node, context.value)
    if holder.prefix:
        raise Untranslatable("a class as a value")
    return holder.value


_TRANSLATORS: dict[str, Callable[[Context, Node], Expr]] = {
    "array": _array,
    "binary_expression": operators.binary_expression,
    "identifier": members.identifier,
    "new_expression": calls.new,
    "number": _number,
    "object": _object,
    "sequence_expression": _sequence,
    "string": _string,
    "template_string": _template,
    "ternary_expression": _ternary,
    "this": _this,
    "unary_expression": _unary,
    **dict.fromkeys(ASSIGNMENTS, assignments.assignment),
    **dict.fromkeys(FUNCTION_VALUES, functions.as_lambda),
}
