"""Calls, `new`, and the chains of accesses that lead to them."""

from __future__ import annotations

from functools import reduce

from tree_sitter import Node

from jarlab.formats.syntax_trees import arguments, children, field_text, text_of
from jarlab.kit.javascript import library, members
from jarlab.kit.javascript.code import (
    UNDEFINED,
    Binds,
    Expr,
    as_boolean,
    as_double,
    as_string,
    call,
    infix,
    java_name,
)
from jarlab.kit.javascript.context import Context, string
from jarlab.kit.javascript.library import Method
from jarlab.kit.javascript.members import ACCESSES, Owner
from jarlab.kit.javascript.model import Class, Signature
from jarlab.kit.javascript.operators import choice, is_nullish, twice
from jarlab.kit.javascript.syntax import Untranslatable, is_pure, parameters, part

_FUNCTIONS = {
    **{f"console.{name}": ("JsConsole", "log") for name in ("log", "info", "debug")},
    **{f"console.{name}": ("JsConsole", "error") for name in ("error", "warn")},
    **{
        f"{prefix}{name}": ("JsNumber", name)
        for prefix in ("", "Number.")
        for name in ("parseInt", "parseFloat")
    },
    **{f"Number.{name}": ("JsNumber", name) for name in ("isInteger", "isFinite", "isNaN")},
    **{f"Array.{name}": ("JsArray", name) for name in ("of", "from", "isArray")},
    **{f"Math.{name}": ("JsMath", name) for name in ("round", "trunc", "max", "min", "log2", "imul")},
    **{f"Object.{name}": ("JsObject", name) for name in ("keys", "values", "entries", "fromEntries")},
    **{f"Object.{name}": ("JsObject", name) for name in ("assign", "hasOwn", "freeze")},
    **{f"String.{name}": ("JsString", name) for name in ("fromCharCode", "fromCodePoint")},
    "JSON.stringify": ("JsJson", "stringify"),
    "JSON.parse": ("JsJsonReader", "parse"),
}
_OF_ONE_NUMBER = (
    "abs",
    "ceil",
    "floor",
    "sqrt",
    "cbrt",
    "exp",
    "log",
    "log10",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
)
# Java's own functions of numbers: the name there, how many it takes, and its result.
_OF_NUMBERS = {
    **{f"Math.{name}": (f"Math.{name}", 1, "double") for name in _OF_ONE_NUMBER},
    **{f"Math.{name}": (f"Math.{name}", 2, "double") for name in ("pow", "atan2", "hypot")},
    "Math.sign": ("Math.signum", 1, "double"),
    "Math.random": ("Math.random", 0, "double"),
    "isNaN": ("Double.isNaN", 1, "boolean"),
    "isFinite": ("Double.isFinite", 1, "boolean"),
}
_CONVERSIONS = {"Number": as_double, "String": as_string, "Boolean": as_boolean}
_COLLECTIONS = {"Array": "JsArray", "Map": "JsMap", "Set": "JsSet"}
_SIMPLE_DEFAULTS = ("number", "string", "true", "false")


def chain(context: Context, node: Node, unused: bool) -> Expr:
    """After `?.` meets null or undefined, the whole rest of the chain is skipped."""
    guards: list[Expr] = []

    def guarded(value: Expr, link: Node) -> Expr:
        if not link.child_by_field_name("optional_chain"):
            return value
        tested, again = twice(value)
        guards.append(is_nullish(tested))
        return again

    def holder(access: Node) -> Owner:
        found = members.owner(context, part(access, "object"), step)
        return found if found.prefix else found._replace(value=guarded(found.value, access))

    def step(link: Node) -> Expr:
        if link.type in ACCESSES:
            name = members.global_name(context, link)
            return members.global_value(name) if name else members.place(context, link, holder(link)).read()
        if link.type != "call_expression":
            return context.value(link)
        if part(link, "arguments").type != "arguments":
            raise Untranslatable("a tagged template")
        callee, given = part(link, "function"), arguments(link)
        if not link.child_by_field_name("optional_chain"):
            if name := members.global_name(context, callee):
                return _global(context, name, given)
            binding = context.model.scopes.binding(callee)
            if binding in context.model.functions and binding and not _spreads(given):
                return _defined(
                    context, binding.java, context.model.functions[binding], given, unused and link == node
                )
            if callee.type == "member_expression":
                receiver = holder(callee)
                return _method(context, receiver, callee, given, unused and link == node and not guards)
        return call("Js.invoke", "Object", guarded(step(callee), link), *loose(context, given))

    value = step(node)
    if not guards:
        return value
    test = reduce(lambda left, right: infix(left, "||", right, "boolean", Binds.OR), guards)
    return choice(context, test, UNDEFINED, value)


def new(context: Context, node: Node) -> Expr:
    name, given = part(node, "constructor"), arguments(node)
    if known := context.model.class_named(name):
        return call(f"new {known.java}", known.java, *for_constructor(context, known, given))
    if kind := _COLLECTIONS.get(members.global_name(context, name) or ""):
        return call(f"new {kind}", kind, *loose(context, given))
    raise Untranslatable(f"new {text_of(name)[:40]} is not in the subset")


def for_constructor(context: Context, known: Class, given: list[Node]) -> list[Expr]:
    return _passed(context, known.constructor, given) if known.constructor else loose(context, given)


def loose(context: Context, given: list[Node]) -> list[Expr]:
    """Arguments for a parameter `Object...`."""
    if _spreads(given):
        return [call(f"{array(context, given).code}.toArray", "Object")]
    return [context.value(each) for each in given]


def array(context: Context, items: list[Node]) -> Expr:
    plain = next((at for at, each in enumerate(items) if each.type == "spread_element"), len(items))
    result = call("JsArray.of", "JsArray", *map(context.value, items[:plain]))
    for item in items[plain:]:
        method, node = ("spread", children(item)[0]) if item.type == "spread_element" else ("with", item)
        result = call(f"{result.code}.{method}", "JsArray", context.value(node))
    return result


def _spreads(given: list[Node]) -> bool:
    return any(each.type == "spread_element" for each in given)


def _global(context: Context, name: str, given: list[Node]) -> Expr:
    if name in _FUNCTIONS and (method := library.function(*_FUNCTIONS[name])):
        if name == "Object.assign" and given and given[0].type == "this":
            raise Untranslatable("adding properties to an instance")
        if name == "Object.freeze" and given and given[0].type in ("this", "new_expression"):
            raise Untranslatable("freezing an instance")
        return _built_in(context, method, [], given)
    if name == "Array":
        return call("new JsArray", "JsArray", *loose(context, given))
    if name in _CONVERSIONS and len(given) == 1 and not _spreads(given):
        return _CONVERSIONS[name](context.value(given[0]))
    if name in _OF_NUMBERS and len(given) == _OF_NUMBERS[name][1] and not _spreads(given):
        java, _, kind = _OF_NUMBERS[name]
        return call(java, kind, *(as_double(context.value(each)) for each in given))
    raise Untranslatable(f"this call of {name} is not in the subset")


def _method(context: Context, holder: Owner, callee: Node, given: list[Node], unused: bool) -> Expr:
    name, receiver = field_text(callee, "property"), holder.value
    signature = holder.known.method(holder.prefix + name) if holder.known else None
    if signature and not (holder.known and holder.known.slot(holder.prefix + name)):
        if not _spreads(given[: len(signature.slots)]) or holder.prefix or receiver.code == "super":
            return _defined(context, holder.member(name), signature, given, unused)
    elif holder.prefix or receiver.code == "super":
        return call(
            "Js.invoke", "Object", members.place(context, callee, holder).read(), *loose(context, given)
        )
    if method := library.method_of(receiver.kind or "", java_name(name)):
        return _built_in(context, method, [receiver], given)
    if name == "next" and not given and _is_fresh_iterator(context, part(callee, "object")):
        return call("JsArray.firstStep", "Object", receiver)
    is_known = name in context.model.property_names or library.has_method(java_name(name))
    if name not in ("toString", "hasOwnProperty") and (
        not is_known or library.is_built_in(receiver.kind or "")
    ):
        raise Untranslatable(f"the method {name} is not in the subset")
    values = loose(context, given)
    if receiver.kind not in (None, "JsObject"):
        context.named_at_run_time.add(java_name(name))
        kinds = [] if _spreads(given) else [each.kind for each in values]
        for each in filter(None, (known.method(name) for known in context.model.classes.values())):
            for at, slot in enumerate(each.slots):
                context.model.store(slot, kinds[at] if at < len(kinds) else "Object")
    return call("JsMembers.call", receiver.kind and "Object", receiver, string(name), *values)


def _is_fresh_iterator(context: Context, node: Node) -> bool:
    """As in `map.keys().next()`, where no class of the script could be the iterator."""
    maker = node.child_by_field_name("function")
    is_own = any(each.method("next") for each in context.model.classes.values())
    return maker is not None and field_text(maker, "property") in ("keys", "values", "entries") and not is_own


def _built_in(context: Context, method: Method, receiver: list[Expr], given: list[Node]) -> Expr:
    first = receiver if method.is_static else []
    count = method.fixed - len(first)
    if _spreads(given[:count]) or (given[count:] and not method.is_variadic):
        raise Untranslatable(f"these arguments of {method.name.rstrip('$')}")
    fixed = [*map(context.value, given[:count]), *[UNDEFINED] * (count - len(given))]
    target = method.owner if method.is_static else receiver[0].at(Binds.ATOM)
    return call(f"{target}.{method.name}", method.result, *first, *fixed, *loose(context, given[count:]))


def _defined(context: Context, target: str, signature: Signature, given: list[Node], unused: bool) -> Expr:
    if not unused and not signature.gives_value:
        context.model.give(signature, None)
    return call(target, signature.result.kind, *_passed(context, signature, given))


def _passed(context: Context, signature: Signature, given: list[Node]) -> list[Expr]:
    count = len(signature.slots)
    if _spreads(given[:count]):
        raise Untranslatable("spreading into the parameters of a constructor or a static method")
    if not signature.has_rest and not all(map(is_pure, given[count:])):
        raise Untranslatable("more arguments than parameters")
    values = [context.value(each) for each in given[:count]]
    values += [_absent(context, signature, at) for at in range(len(values), count)]
    for slot, value in zip(signature.slots, values, strict=True):
        context.model.store(slot, value.kind)
    return values + (loose(context, given[count:]) if signature.has_rest else [])


def _absent(context: Context, signature: Signature, position: int) -> Expr:
    """The caller fills in a simple default, so that the parameter keeps a narrow type."""
    if len(signature.definitions) == 1:
        default = parameters(signature.definitions[0])[position].child_by_field_name("right")
        if default and default.type in _SIMPLE_DEFAULTS:
            return context.value(default)
    return UNDEFINED
