"""Operators: Java's own where the types allow, else the runtime's."""

from __future__ import annotations

from tree_sitter import Node

from jarlab.formats.syntax_trees import field_text, text_of
from jarlab.kit.javascript.code import (
    NUMBERS,
    UNDEFINED,
    Binds,
    Expr,
    as_bits,
    as_boolean,
    as_double,
    as_number,
    as_string,
    call,
    cast,
    infix,
    kept,
    negated,
)
from jarlab.kit.javascript.context import Context
from jarlab.kit.javascript.syntax import Untranslatable, bare, part

LOGICAL = ("&&", "||", "??")
_BITS = {"|": Binds.BIT_OR, "^": Binds.BIT_XOR, "&": Binds.BIT_AND} | dict.fromkeys(
    ("<<", ">>", ">>>"), Binds.SHIFT
)
_BUILT_IN_CLASSES = {"Array": "JsArray", "Map": "JsMap", "Set": "JsSet", "Function": "Fn"}


def condition(context: Context, node: Node) -> Expr:
    """Where only truth matters, `a && b` need not keep the value of either."""
    node = bare(node)
    operator = field_text(node, "operator")
    if node.type == "binary_expression" and operator in ("&&", "||"):
        left, right = condition(context, part(node, "left")), condition(context, part(node, "right"))
        return infix(left, operator, right, "boolean", Binds.AND if operator == "&&" else Binds.OR)
    return as_boolean(context.value(node))


def unary(context: Context, node: Node) -> Expr:
    operator, operand = field_text(node, "operator"), part(node, "argument")
    if operator == "!":
        return negated(condition(context, operand))
    value = context.value(operand)
    if operator == "-":
        is_literal = value.code.isdigit() and value.code != "0"
        number = value if is_literal else as_double(value)
        return Expr(f"-{number.at(Binds.ATOM)}", number.kind, Binds.UNARY)
    if operator == "~":
        return Expr(f"~{as_bits(value).at(Binds.UNARY)}", "bits", Binds.UNARY)
    if operator == "void":
        return call("Js.last", "Object", value, UNDEFINED)
    return call("Js.typeOf", "String", value) if operator == "typeof" else as_number(value)


def binary_expression(context: Context, node: Node) -> Expr:
    operator, left = field_text(node, "operator"), context.value(part(node, "left"))
    if operator != "instanceof":
        return binary(context, left, operator, context.value(part(node, "right")))
    name = part(node, "right")
    found = context.model.class_named(name)
    if not found and (context.model.scopes.binding(name) or text_of(name) not in _BUILT_IN_CLASSES):
        raise Untranslatable(f"instanceof {text_of(name)}")
    tested = left if left.kind == "Object" else cast(left, "Object")
    wanted = Expr(found.java if found else _BUILT_IN_CLASSES[text_of(name)])
    return infix(tested, "instanceof", wanted, "boolean", Binds.ORDER)


def binary(context: Context, left: Expr, operator: str, right: Expr) -> Expr:
    if operator in LOGICAL:
        return _logical(context, left, operator, right)
    if operator in ("==", "===", "!=", "!=="):
        return _equality(left, operator, right)
    if operator in ("<", "<=", ">", ">="):
        if left.kind in NUMBERS or right.kind in NUMBERS:
            return infix(as_number(left), operator, as_number(right), "boolean", Binds.ORDER)
        return infix(call("Js.compare", "double", left, right), operator, Expr("0"), "boolean", Binds.ORDER)
    if operator in _BITS:
        bits = infix(as_bits(left), operator, as_bits(right), "bits", _BITS[operator])
        return call("Js.unsigned", "double", bits) if operator == ">>>" else bits
    if operator == "in":
        return call("JsMembers.has", "boolean", right, left)
    if operator == "**":
        return call("Math.pow", "double", as_number(left), as_number(right))
    if operator == "+" and not {left.kind, right.kind} <= {*NUMBERS, "boolean"}:
        if "String" in (left.kind, right.kind):
            return infix(as_string(left), "+", as_string(right), "String", Binds.SUM)
        return call("Js.add", left.kind and right.kind and "Object", left, right)
    return _arithmetic(as_number(left), operator, as_number(right))


def choice(context: Context, test: Expr, first: Expr, second: Expr) -> Expr:
    kinds = {first.kind, second.kind}
    kind = "bits" if kinds <= {"int", "bits"} else context.model.join(first.kind, second.kind)
    code = f"{test.at(Binds.OR)} ? {first.at(Binds.OR)} : {second.at(Binds.CHOICE)}"
    return Expr(code, kind, Binds.CHOICE)


def twice(value: Expr) -> tuple[Expr, Expr]:
    """Two uses of one value, with nothing else computed between them."""
    if all(name.replace("$", "_").isidentifier() for name in value.code.split(".")):
        return value, value
    return call("Js.keep", "Object", value), kept(value.kind)


def is_nullish(value: Expr) -> Expr:
    return call("Js.isNullish", "boolean", value)


def _logical(context: Context, left: Expr, operator: str, right: Expr) -> Expr:
    if operator != "??" and left.kind == right.kind == "boolean":
        return infix(left, operator, right, "boolean", Binds.AND if operator == "&&" else Binds.OR)
    tested, again = twice(left)
    if operator == "??":
        return choice(context, is_nullish(tested), right, again)
    return choice(context, as_boolean(tested), *((right, again) if operator == "&&" else (again, right)))


def _equality(left: Expr, operator: str, right: Expr) -> Expr:
    if {left.kind, right.kind} <= set(NUMBERS) or left.kind == right.kind == "boolean":
        return infix(left, operator[:2], right, "boolean", Binds.EQUALITY)
    if left.kind == right.kind == "String":
        equal = call(f"{left.at(Binds.ATOM)}.equals", "boolean", right)
    else:
        equal = call("Js.same" if len(operator) == 3 else "Js.alike", "boolean", left, right)
    return negated(equal) if operator.startswith("!") else equal


def _arithmetic(left: Expr, operator: str, right: Expr) -> Expr:
    binds = Binds.SUM if operator in "+-" else Binds.PRODUCT
    if binds == Binds.SUM and left.kind == right.kind == "int":
        return infix(left, operator, right, "bits", binds)
    # Java's ints would overflow, and divide without a fraction.
    return infix(left if right.kind == "double" else as_double(left), operator, right, "double", binds)
