"""Assignments, declarations and destructuring."""

from __future__ import annotations

from tree_sitter import Node

from jarlab.formats.syntax_trees import children, field_text, text_of
from jarlab.kit.javascript import members
from jarlab.kit.javascript.code import (
    UNDEFINED,
    Binds,
    Expr,
    as_boolean,
    as_double,
    call,
    infix,
    kept,
    negated,
)
from jarlab.kit.javascript.context import Context, string
from jarlab.kit.javascript.members import ACCESSES, Place
from jarlab.kit.javascript.operators import LOGICAL, binary, choice, is_nullish, twice
from jarlab.kit.javascript.scopes import Binding
from jarlab.kit.javascript.syntax import Untranslatable, bare, is_pure, part, string_value

PATTERNS = ("array_pattern", "object_pattern")
_ONE = Expr("1", "int")


def assignment(context: Context, node: Node) -> Expr:
    operator, target = field_text(node, "operator").removesuffix("="), bare(part(node, "left"))
    place = _place(context, target, reads=bool(operator))
    new = context.value(part(node, "right"))
    if not operator:
        return place.write(new)
    old = place.read()
    if operator in LOGICAL:
        if not is_pure(target):
            raise Untranslatable(f"{operator}= on a computed place")
        tested, again = twice(old)
        stays = {
            "||": as_boolean(tested),
            "&&": negated(as_boolean(tested)),
            "??": negated(is_nullish(tested)),
        }
        return choice(context, stays[operator], again, place.write(new))
    result = binary(context, old, operator, new)
    written = place.write(result)
    if place.is_variable and result.kind == old.kind and result.code.startswith(f"{old.code} {operator} "):
        return written._replace(
            code=f"{old.code} {operator}= {result.code[len(old.code) + len(operator) + 2 :]}"
        )
    return written


def update(context: Context, node: Node, unused: bool) -> Expr:
    operator, target = field_text(node, "operator"), bare(part(node, "argument"))
    is_prefix = node.children[0].type == operator
    place = _place(context, target, reads=True)
    old = place.read()
    written = place.write(infix(as_double(old), operator[0], _ONE, "double", Binds.SUM))
    if place.is_variable and old.kind == "double":
        code = operator + old.code if is_prefix else old.code + operator
        return Expr(code, "double", Binds.UNARY, is_statement=True)
    if unused or is_prefix:
        return written
    return infix(as_double(written), "-" if operator == "++" else "+", _ONE, "double", Binds.SUM)


def bind(context: Context, pattern: Node, value: Expr, *, declares: bool) -> list[str]:
    """The statements that give each name of the pattern its part of the value."""
    if pattern.type in ("assignment_pattern", "object_assignment_pattern"):
        filled = with_default(context, value, part(pattern, "right"))
        return bind(context, part(pattern, "left"), filled, declares=declares)
    if pattern.type in PATTERNS:
        return _destructure(context, pattern, value, declares)
    binding = context.model.scopes.binding(pattern)
    if declares and binding:
        return [declare(context, binding, value)]
    return [f"{_place(context, bare(pattern), reads=False).write(value).code};"]


def with_default(context: Context, value: Expr, default: Node) -> Expr:
    tested, again = twice(value)
    return choice(context, call("Js.same", "boolean", tested, UNDEFINED), context.value(default), again)


def declare(context: Context, binding: Binding, value: Expr) -> str:
    context.model.store(binding.slot, value.kind)
    if binding.is_static or binding.hoisted or (binding.kind == "parameter" and binding.declarations[1:]):
        return f"{members.variable(context, binding).write(value).code};"
    return declaration(binding, value.code)


def declaration(binding: Binding, value: str) -> str:
    if binding.is_boxed:
        return f"{binding.slot.java}[] {binding.java} = {{{value}}};"
    return f"{binding.slot.java} {binding.java} = {value};"


def property_key(context: Context, key: Node) -> tuple[Expr, str | None]:
    """A key, and its text where that is known now."""
    if key.type == "computed_property_name":
        return context.value(children(key)[0]), None
    if key.type == "number":
        return context.value(key), None
    name = text_of(key) if key.type != "string" else string_value(key) or ""
    return string(name), name


def _destructure(context: Context, pattern: Node, value: Expr, declares: bool) -> list[str]:
    is_array = pattern.type == "array_pattern"
    whole = Expr(context.fresh("parts"), "JsArray" if is_array else value.kind)
    source = call("JsArray.from", "JsArray", value) if is_array and value.kind != "JsArray" else value
    lines = [f"{'JsArray' if is_array else 'var'} {whole.code} = {source.code};"]
    position = 0
    for child in pattern.children:
        position += child.type == ","
        if not child.is_named or child.is_extra:
            continue
        if child.type == "rest_pattern":
            if not is_array:
                raise Untranslatable("the rest of an object")
            child, item = children(child)[0], call(f"{whole.code}.slice", "JsArray", Expr(str(position)))  # noqa: PLW2901
        elif is_array:
            item = call(f"{whole.code}.at", "Object", Expr(str(position)))
        else:
            key = child.child_by_field_name("key") or child.child_by_field_name("left") or child
            item = members.dynamic(context, whole, *property_key(context, key)).read()
        lines += bind(context, child.child_by_field_name("value") or child, item, declares=declares)
    return lines


def _place(context: Context, target: Node, *, reads: bool) -> Place:
    if target.type not in ACCESSES:
        binding = context.model.scopes.binding(target)
        if binding is None or binding.kind == "const":
            what = "destructuring inside an expression" if target.type in PATTERNS else None
            raise Untranslatable(what or f"assigning to {text_of(target)}, which is no variable here")
        return members.variable(context, binding)
    if name := members.global_name(context, target):
        raise Untranslatable(f"assigning to {name}")
    holder = members.owner(context, part(target, "object"), context.value)
    if not reads or is_pure(target):
        return members.place(context, target, holder)
    name = field_text(target, "property") or None
    key = string(name) if name else context.value(part(target, "index"))
    loose = members.dynamic(context, holder.value, key, name)
    held = call("Js.keep", "Object", call("new JsMembers.Place", "Object", holder.value, key))

    def write(new: Expr) -> Expr:
        return call(f"{held.code}.write", loose.write(new).kind, new)

    # Java computes the receiver of write before its argument, which starts with this read.
    return Place(lambda: call(f"{kept('JsMembers.Place').at(Binds.ATOM)}.read", loose.read().kind), write)
