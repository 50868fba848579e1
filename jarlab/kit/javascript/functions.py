"""Functions as Java methods, constructors and lambdas."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from jarlab.formats.syntax_trees import arguments, children, field_text
from jarlab.kit.javascript.assignments import bind, with_default
from jarlab.kit.javascript.calls import for_constructor
from jarlab.kit.javascript.code import Binds, Expr, Slot, Statement, braced, call
from jarlab.kit.javascript.context import Context, Frame, manual_call
from jarlab.kit.javascript.members import forwarding
from jarlab.kit.javascript.model import Class, Signature
from jarlab.kit.javascript.scopes import Binding
from jarlab.kit.javascript.syntax import Untranslatable, has_word, parameters, part, pattern_names

_MOST_FOR_A_LAMBDA = 3


class Opening(NamedTuple):
    names: list[str]
    """Of the Java parameters."""
    lines: list[str]
    """What turns them into the function's own variables."""
    aliases: dict[Binding, Expr | None]
    """What stands for those variables before these lines."""


def as_lambda(context: Context, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    own = context.model.scopes.binding(name) if name else None
    if not (own and own.kind == "foreign" and own.uses) or own.writes:
        return _lambda(context, node)
    itself = Expr(context.fresh(own.java), "Fn")
    with context.aliased({own: itself}):
        return Expr(f"Fn.named({itself.code} -> {_lambda(context, node).code})", "Fn")


def _lambda(context: Context, node: Node) -> Expr:
    _require_plain(node)
    signature = Signature().add(node)
    for slot in signature.slots:
        slot.kind = "Object"
    with context.inside(Frame()):
        opening = _opening(context, node, signature)
        body = _body(context, node)
    lines = [*opening.lines, body.code, "return null;" * body.completes]
    if signature.has_rest or len(signature.slots) > _MOST_FOR_A_LAMBDA:
        given, count = context.fresh("all"), len(signature.slots)
        unpacked = [
            f"Object {name} = Js.arg({given}, {at});" for at, name in enumerate(opening.names[:count])
        ]
        rest = [
            f"Object[] {name} = JsArray.of({given}).slice({count}).toArray();"
            for name in opening.names[count:]
        ]
        return Expr(f"(Fn) {given} -> {braced(*unpacked, *rest, *lines)}", "Fn", Binds.ASSIGNMENT)
    head = opening.names[0] if len(opening.names) == 1 else f"({', '.join(opening.names)})"
    is_short = (
        not opening.lines and part(node, "body").type != "statement_block" and body.code.startswith("return ")
    )
    return Expr(f"Fn.of({head} -> {body.code[len('return ') : -1] if is_short else braced(*lines)})", "Fn")


def as_method(context: Context, node: Node, signature: Signature, modifiers: str, name: str) -> str:
    with context.inside(Frame(signature)):
        try:
            _require_plain(node)
            opening = _opening(context, node, signature)
            body = _body(context, node)
        except Untranslatable as error:
            opening, body = _given_up(context, node, signature, str(error))
    falls_off = body.completes and signature.gives_value
    if falls_off:
        context.model.give(signature, "Object")
    result = signature.result.java if signature.gives_value else "void"
    block = braced(*opening.lines, body.code, "return null;" * falls_off)
    return f"{modifiers} {result} {name}({_declared(signature, opening.names)}) {block}"


def as_constructor(context: Context, own: Class, node: Node | None) -> str:
    signature = own.constructor or Signature(has_rest=True)
    if node is None:
        names = _made_up(context, signature)
        passing = braced(f"super({', '.join(names)});")
        return f"{own.java}({_declared(signature, names)}) {passing}" if names else ""
    statements = part(node, "body").named_children
    first = next((each for each in statements if not each.is_extra), None)
    with context.inside(Frame(gives_nothing=True)):
        try:
            opening, upward = _opening(context, node, signature), ""
            if own.parent:
                if (
                    first is None
                    or not first.children
                    or field_text(first.children[0], "function") != "super"
                ):
                    raise Untranslatable("Java needs super(…) to be the first statement")
                with context.aliased(opening.aliases):
                    upward = call(
                        "super", None, *for_constructor(context, own.parent, arguments(first.children[0]))
                    ).code
                statements = [each for each in statements if each != first]
            body = context.body(node, statements)
        except Untranslatable as error:
            opening, body = _given_up(context, node, signature, str(error))
            slots = own.parent.constructor.slots if own.parent and own.parent.constructor else []
            upward = f"super({', '.join(slot.empty for slot in slots)})"
    block = braced(upward and f"{upward};", *opening.lines, body.code)
    return f"{own.java}({_declared(signature, opening.names)}) {block}"


def as_value(context: Context, binding: Binding) -> str:
    """The field that stands for a static method where that is passed around."""
    value = forwarding(context, binding.java, context.model.functions[binding], "all$")
    return f"static final Fn {binding.java}$value = {value};"


def returned(context: Context, node: Node | None) -> Statement:
    frame = context.frame
    if node is None:
        if frame.signature and frame.signature.gives_value:
            context.model.give(frame.signature, "Object")
        is_void = frame.gives_nothing or (frame.signature and not frame.signature.gives_value)
        return Statement("return;" if is_void else "return null;", completes=False)
    if frame.gives_nothing:
        raise Untranslatable("returning a value from a constructor or a script")
    value = context.value(node)
    if frame.signature:
        context.model.give(frame.signature, value.kind)
    return Statement(f"return {value.code};", completes=False)


def _require_plain(node: Node) -> None:
    if has_word(node, "async") or has_word(node, "*"):
        raise Untranslatable("an async function" if has_word(node, "async") else "a generator")


def _body(context: Context, node: Node) -> Statement:
    body = part(node, "body")
    return (
        context.body(node, body.named_children) if body.type == "statement_block" else returned(context, body)
    )


def _opening(context: Context, node: Node, signature: Signature) -> Opening:
    opening = Opening([], [], {})
    fixed = [each for each in parameters(node) if each.type != "rest_pattern"]
    for pattern, slot in zip(fixed, signature.slots, strict=False):
        _receive(context, opening, pattern, slot)
    opening.names.extend(context.fresh("unused") for _ in signature.slots[len(fixed) :])
    opening.names.extend([context.fresh("rest")] * signature.has_rest)
    for rest in parameters(node)[len(fixed) :]:
        if len(fixed) != len(signature.slots):
            raise Untranslatable("a rest parameter where a method of the same name has more parameters")
        _convert(context, opening, children(rest)[0], call("JsArray.of", "JsArray", Expr(opening.names[-1])))
    return opening


def _receive(context: Context, opening: Opening, pattern: Node, slot: Slot) -> None:
    default = pattern.child_by_field_name("right")
    target = part(pattern, "left") if default else pattern
    # Only a parameter of type Object is ever undefined.
    default = default if slot.kind == "Object" else None
    binding = context.model.scopes.binding(target)
    if binding and not default:
        context.model.store(binding.slot, slot.kind)
        if not binding.is_boxed and binding.slot.kind == slot.kind:
            opening.names.append(binding.java)
            return
    if binding and len(binding.declarations) > 1:
        raise Untranslatable(f"the parameter {binding.name} is declared again")
    given = Expr(context.fresh(binding.java if binding else "given"), slot.kind)
    opening.names.append(given.code)
    _convert(context, opening, target, with_default(context, given, default) if default else given)


def _convert(context: Context, opening: Opening, target: Node, value: Expr) -> None:
    opening.lines.extend(bind(context, target, value, declares=True))
    for name in pattern_names(target):
        if binding := context.model.scopes.binding(name):
            opening.aliases[binding] = value if name == target else None


def _given_up(context: Context, node: Node, signature: Signature, reason: str) -> tuple[Opening, Statement]:
    body = Statement(f"{context.marked(node, reason)}\n{manual_call(node, reason).code};")
    return Opening(_made_up(context, signature), [], {}), body


def _made_up(context: Context, signature: Signature) -> list[str]:
    return [context.fresh("given") for _ in range(len(signature.slots) + signature.has_rest)]


def _declared(signature: Signature, names: list[str]) -> str:
    kinds = [*(slot.java for slot in signature.slots), "Object..."]
    return ", ".join(f"{kind} {name}" for kind, name in zip(kinds, names, strict=False))
