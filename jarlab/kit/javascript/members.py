"""Reading and writing variables and properties."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from jarlab.formats.syntax_trees import field_text, text_of
from jarlab.kit.javascript import library
from jarlab.kit.javascript.code import UNDEFINED, Binds, Expr, Kind, Slot, braced, call, java_name
from jarlab.kit.javascript.context import Context, string
from jarlab.kit.javascript.model import Class, Signature, this_owner
from jarlab.kit.javascript.scopes import Binding
from jarlab.kit.javascript.syntax import Untranslatable, has_word, part

ACCESSES = ("member_expression", "subscript_expression")
_CONSTANTS = {
    "NaN": "Double.NaN",
    "Number.NaN": "Double.NaN",
    "Number.EPSILON": "Math.ulp(1.0)",
    "Infinity": "Double.POSITIVE_INFINITY",
    "Math.PI": "Math.PI",
    "Math.E": "Math.E",
    **{
        f"Number.{name}": f"Double.{name}" for name in ("MAX_VALUE", "POSITIVE_INFINITY", "NEGATIVE_INFINITY")
    },
    "Number.MAX_SAFE_INTEGER": "9007199254740991.0",
    "Number.MIN_SAFE_INTEGER": "(-9007199254740991.0)",
}
_CONVERTERS = {"Number": "Js.num", "String": "Js.str", "Boolean": "Js.truthy"}
_REFLECTIVE = ("prototype", "constructor", "__proto__", "stack")


class Place(NamedTuple):
    read: Callable[[], Expr]
    write: Callable[[Expr], Expr]
    is_variable: bool = False
    """Whether Java's own `++` and `+=` apply."""


class Owner(NamedTuple):
    """What stands before a dot."""

    value: Expr
    known: Class | None = None
    prefix: str = ""
    """`static ` where it is the class itself."""

    def member(self, key: str) -> str:
        return f"{self.value.at(Binds.ATOM)}.{member_name(self.known, self.prefix + key)}"


def member_name(known: Class | None, key: str) -> str:
    *words, name = key.split(" ")
    java = f"{words[-1]}${name.replace('#', 'hidden$')}" if {"get", "set"} & set(words) else java_name(name)
    plain = key.removeprefix("static ")
    # Unlike JavaScript, Java keeps static members and the others in one namespace.
    is_taken = known and plain != key and (known.slot(plain) or plain in known.signatures)
    return f"{java}$static" if is_taken else java


def global_name(context: Context, node: Node) -> str | None:
    """`Math.max`, where no declaration hides that."""
    first = part(node, "object") if node.type == "member_expression" else node
    if first.type != "identifier" or context.model.scopes.binding(first):
        return None
    return text_of(node) if first == node else f"{text_of(first)}.{field_text(node, 'property')}"


def global_value(name: str) -> Expr:
    if name in _CONSTANTS:
        return Expr(_CONSTANTS[name], "double")
    if name in _CONVERTERS:
        return Expr(f"Fn.of(any$ -> {_CONVERTERS[name]}(any$))", "Fn")
    raise Untranslatable(f"{name} is not in the subset")


def identifier(context: Context, node: Node) -> Expr:
    binding = context.model.scopes.binding(node)
    if binding is None:
        return UNDEFINED if text_of(node) == "undefined" else global_value(text_of(node))
    if binding in context.model.functions:
        context.function_values[binding] = None
        return Expr(f"{binding.java}$value", "Fn")
    return variable(context, binding).read()


def variable(context: Context, binding: Binding) -> Place:
    if binding.kind == "foreign" and binding not in context.aliases:
        is_own = binding.scope.type in ("function_expression", "generator_function")
        raise Untranslatable(f"{binding.name} {'names a function expression' if is_own else 'is imported'}")
    if binding.kind == "class":
        is_translated = binding in context.model.classes
        raise Untranslatable(
            f"the class {binding.name} {'as a value' if is_translated else 'is not translated'}"
        )
    if binding in context.aliases:
        if (alias := context.aliases[binding]) is None:
            raise Untranslatable(f"this use of {binding.name} comes before Java can declare it")
        return _stored(context, alias.at(Binds.ATOM), Slot(alias.kind))
    return _stored(context, f"{binding.java}[0]" if binding.is_boxed else binding.java, binding.slot)


def owner(context: Context, node: Node, translate: Callable[[Node], Expr]) -> Owner:
    if node.type in ("this", "super"):
        member, own = this_owner(node), context.owner
        if own is None or member is None or own.node is None or member.parent != part(own.node, "body"):
            raise Untranslatable(f"{node.type} outside a class's own members")
        known = own if node.type == "this" else own.parent
        if known and has_word(member, "static"):
            return Owner(Expr(known.java), known, "static ")
        return Owner(Expr(node.type, known.java if known else "Object"), known)
    if node.type == "identifier" and (known := context.model.class_named(node)):
        return Owner(Expr(known.java), known, "static ")
    value = translate(node)
    return Owner(value, context.model.by_kind.get(value.kind or ""))


def place(context: Context, node: Node, holder: Owner) -> Place:
    if node.type == "subscript_expression":
        if holder.prefix or holder.value.code == "super":
            raise Untranslatable("a computed name of a static or inherited member")
        return dynamic(context, holder.value, context.value(part(node, "index")), None)
    name, value = field_text(node, "property"), holder.value
    if name in _REFLECTIVE[: 4 if holder.known else 3]:
        raise Untranslatable(f"the property {name}")
    if value.kind == "Fn" and name in ("length", "name"):
        raise Untranslatable(f"the {name} of a function")
    if holder.known:
        if slot := holder.known.slot(holder.prefix + name):
            return _stored(context, holder.member(name), slot)
        return _accessor(context, holder, holder.known, name)
    loose = dynamic(context, value, string(name), name)
    if name == "length" and value.kind in ("String", "JsArray"):
        return loose._replace(read=lambda: call(f"{value.at(Binds.ATOM)}.length", "int"))
    if size := library.method_of(value.kind or "", f"get${name}"):
        return loose._replace(read=lambda: call(f"{value.at(Binds.ATOM)}.{size.name}", size.result))
    return loose


def dynamic(context: Context, value: Expr, key: Expr, name: str | None) -> Place:
    """A property that is looked up at run time. `name` is the key, where that is known now."""
    model = context.model
    classes = list(model.classes.values()) if name and value.kind in ("Object", *model.by_kind) else []
    kind: Kind = value.kind and "Object"

    def read() -> Expr:
        if name and value.kind != "JsObject":
            context.named_at_run_time.add(f"get${name}")
        for signature in filter(None, (each.method(name or "") for each in classes)):
            for slot in signature.slots:
                model.store(slot, "Object")
        if name and value.kind == "JsObject":
            return call(f"{value.at(Binds.ATOM)}.get", kind, key)
        return call("JsMembers.get", kind, value, key)

    def write(new: Expr) -> Expr:
        for each in classes:
            setter = each.method(f"set {name}")
            for slot in filter(None, [each.slot(name or ""), *(setter.slots if setter else ())]):
                model.store(slot, new.kind)
        if name is None and value.kind in model.by_kind:
            for slot in (
                slot for each in model.by_kind[value.kind].lineage() for slot in each.fields.values()
            ):
                model.store(slot, new.kind)
        return call("JsMembers.set", kind, value, key, new)

    return Place(read, write)


def forwarding(context: Context, target: str, signature: Signature, given: str) -> str:
    """The lambda that stands for a static method where that is passed around."""
    for slot in signature.slots:
        context.model.store(slot, "Object")
    passed = [f"Js.arg({given}, {at})" for at in range(len(signature.slots))]
    passed += [f"JsArray.of({given}).slice({len(passed)}).toArray()"] * signature.has_rest
    invoked = f"{target}({', '.join(passed)})"
    return f"{given} -> {invoked if signature.gives_value else braced(f'{invoked};', 'return null;')}"


def _stored(context: Context, code: str, slot: Slot) -> Place:
    def write(new: Expr) -> Expr:
        context.model.store(slot, new.kind)
        return Expr(f"{code} = {new.code}", slot.kind, Binds.ASSIGNMENT, is_statement=True)

    return Place(lambda: Expr(code, slot.kind), write, is_variable=True)


def _accessor(context: Context, holder: Owner, known: Class, name: str) -> Place:
    getter, setter = (known.method(f"{holder.prefix}{word} {name}") for word in ("get", "set"))
    in_subclass = any(each.slot(name) for each in context.model.classes.values() if known in each.lineage())
    loose = dynamic(context, holder.value, string(name), name)

    def read() -> Expr:
        if getter:
            context.model.give(getter, None)
            return call(holder.member(f"get {name}"), getter.result.kind)
        if holder.prefix and (method := known.method(holder.prefix + name)):
            return Expr(
                f"((Fn) {forwarding(context, holder.member(name), method, context.fresh('all'))})", "Fn"
            )
        if known.method(holder.prefix + name):
            raise Untranslatable(f"the method {name} as a value")
        if holder.prefix or holder.value.code == "super":
            raise Untranslatable(f"{known.java} has no such member {name}")
        return loose.read()

    def write(new: Expr) -> Expr:
        if (setter or in_subclass) and not holder.prefix and holder.value.code != "super":
            # Unlike a call of the setter, this has the value that an assignment has.
            return loose.write(new)
        raise Untranslatable(f"assigning to {name}, which is no field of {known.java}")

    return Place(read, write)
