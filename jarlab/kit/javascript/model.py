"""A script's functions and classes, with a slot for the type of everything that they hold."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from jarlab.formats.syntax_trees import ancestors, children, field_text, text_of, walk
from jarlab.kit.javascript import library
from jarlab.kit.javascript.code import NUMBERS, Kind, Slot, java_name
from jarlab.kit.javascript.scopes import Binding, Scopes
from jarlab.kit.javascript.syntax import ASSIGNMENTS, FUNCTIONS, has_word, parameters, part, string_value

ERRORS = {"Error": "JsError", "TypeError": "JsError.OfType", "RangeError": "JsError.OfRange"}
PLAIN_NAMES = ("property_identifier", "private_property_identifier")


@dataclass(eq=False)
class Signature:
    """Methods that override one another share one."""

    definitions: list[Node] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    has_rest: bool = False
    result: Slot = field(default_factory=Slot)
    gives_value: bool = False

    def add(self, function: Node) -> Signature:
        fixed = [each for each in parameters(function) if each.type != "rest_pattern"]
        self.slots += [Slot() for _ in fixed[len(self.slots) :]]
        self.has_rest |= len(fixed) < len(parameters(function))
        self.definitions.append(function)
        return self


@dataclass(eq=False)
class Class:
    """A member's key is its name, after `static `, `get ` or `set ` where those apply."""

    node: Node | None
    java: str
    parent: Class | None = None
    fields: dict[str, Slot] = field(default_factory=dict)
    methods: dict[str, Node] = field(default_factory=dict)
    signatures: dict[str, Signature] = field(default_factory=dict)
    """One dict for a whole hierarchy."""
    constructor: Signature | None = None
    """None where it comes from Error."""

    def lineage(self) -> Iterator[Class]:
        yield self
        yield from self.parent.lineage() if self.parent else ()

    def slot(self, key: str) -> Slot | None:
        return next((each.fields[key] for each in self.lineage() if key in each.fields), None)

    def method(self, key: str) -> Signature | None:
        return next((each.signatures[key] for each in self.lineage() if key in each.methods), None)


class Model:
    def __init__(self, root: Node, own_name: str) -> None:
        self.scopes = Scopes(root)
        self.changed = False
        self.property_names = {name for node in walk(root) if (name := _defined_property(node))}
        self.scopes.name_all(
            root, set(map(java_name, self.property_names)), {own_name, *library.class_names()}
        )
        top = self.scopes.of(root)
        self.functions = {each: Signature().add(each.function) for each in top if each.function}
        base = Class(None, "JsError", fields={"name": Slot("Object"), "message": Slot("Object")})
        self.by_kind = {kind: Class(None, kind, base) for kind in ERRORS.values()} | {"JsError": base}
        self.classes: dict[Binding, Class] = {}
        for binding in top:
            if binding.kind == "class" and not binding.writes:
                self._add_class(binding)

    def class_named(self, name: Node) -> Class | None:
        if binding := self.scopes.binding(name):
            return self.classes.get(binding)
        return self.by_kind.get(ERRORS.get(text_of(name), ""))

    def join(self, one: Kind, other: Kind) -> Kind:
        one, other = ("double" if kind in NUMBERS else kind for kind in (one, other))
        if one is None or other is None or one == other:
            return one or other
        if one in self.by_kind and other in self.by_kind:
            theirs = set(self.by_kind[other].lineage())
            return next((each.java for each in self.by_kind[one].lineage() if each in theirs), "Object")
        return "Object"

    def store(self, slot: Slot, kind: Kind) -> None:
        joined = self.join(slot.kind, kind)
        self.changed |= joined != slot.kind
        slot.kind = joined

    def give(self, signature: Signature, kind: Kind) -> None:
        self.changed |= not signature.gives_value
        signature.gives_value = True
        self.store(signature.result, kind)

    def signatures(self) -> list[Signature]:
        own = [(each.constructor, *each.signatures.values()) for each in self.classes.values()]
        return [*self.functions.values(), *(signature for some in own for signature in some if signature)]

    def other_slots(self) -> list[Slot]:
        variables = [each.slot for scope in self.scopes.declared for each in self.scopes.of(scope)]
        fields = [slot for each in self.classes.values() for slot in each.fields.values()]
        return [*variables, *fields, *(each.result for each in self.signatures() if each.gives_value)]

    def _add_class(self, binding: Binding) -> None:
        node = binding.declarations[0]
        heritage = children(node, "class_heritage")
        parent = self.class_named(children(heritage[0])[0]) if heritage else None
        if heritage and parent is None:
            return
        signatures = parent.signatures if parent and parent.node else {}
        own = Class(node, binding.java, parent, signatures=signatures)
        own.constructor = parent.constructor if parent else Signature()
        self.classes[binding] = self.by_kind[own.java] = own
        members = [each for each in children(part(node, "body")) if member_key(each)]
        for member in (each for each in members if each.type == "method_definition"):
            if (key := member_key(member)) == "constructor":
                own.constructor = Signature().add(member)
            else:
                own.methods[key] = member
                signatures.setdefault(key, Signature()).add(member)
        for key, is_certain in _fields(members, binding):
            prefix, _, name = key.rpartition(" ")
            if own.slot(key) is None and own.method(f"{prefix} set {name}".lstrip()) is None:
                # One that may still be undefined when it is read can have no narrower type.
                own.fields[key] = Slot(None if is_certain else "Object")


def member_key(member: Node) -> str:
    """Empty for a member with no plain name."""
    name = member.child_by_field_name("name") or member.child_by_field_name("property")
    if name is None or name.type not in PLAIN_NAMES:
        return ""
    return " ".join([*(word for word in ("static", "get", "set") if has_word(member, word)), text_of(name)])


def _fields(members: list[Node], binding: Binding) -> Iterator[tuple[str, bool]]:
    """In the order in which an instance gets them, each with whether it surely has a value from the start."""
    constructors = [each for each in members if member_key(each) == "constructor"]
    statements = [each for constructor in constructors for each in children(part(constructor, "body"))]
    first = [each.children[0] for each in statements if each.children]
    set_first = {text_of(part(each, "left")) for each in first if each.type == "assignment_expression"}
    for member in (each for each in members if each.type == "field_definition"):
        key = member_key(member)
        yield key, member.child_by_field_name("value") is not None or f"this.{key}" in set_first
    for member in [*constructors, *members]:
        for node in walk(member):
            if node.type == "this" and this_owner(node) == member and (name := _assigned_property(node)):
                is_static = has_word(member, "static")
                yield "static " * is_static + name, not is_static and f"this.{name}" in set_first
    for use in binding.uses:
        if name := _assigned_property(use):
            yield f"static {name}", False


def this_owner(node: Node) -> Node | None:
    owners = (*FUNCTIONS, "field_definition", "class_static_block")
    return next(
        (each for each in ancestors(node) if each.type in owners and each.type != "arrow_function"), None
    )


def _assigned_property(owner: Node) -> str | None:
    member = owner.parent
    if not member or member.type != "member_expression" or not (use := member.parent):
        return None
    is_target = use.type == "update_expression" or (use.type in ASSIGNMENTS and part(use, "left") == member)
    return field_text(member, "property") if is_target else None


def _defined_property(node: Node) -> str | None:
    if node.type in ("method_definition", "field_definition"):
        return member_key(node).rpartition(" ")[2]
    if node.type == "pair":
        return string_value(part(node, "key")) or field_text(node, "key")
    if node.type in ASSIGNMENTS:
        return field_text(part(node, "left"), "property")
    return text_of(node) if node.type == "shorthand_property_identifier" else None
