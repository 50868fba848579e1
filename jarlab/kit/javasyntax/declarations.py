"""The types and members that a source file declares."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from jarlab.errors import ClassNotFound, did_you_mean
from jarlab.formats.java_syntax import MEMBER_KINDS, TYPE_KINDS
from jarlab.formats.syntax_trees import ancestors, arguments, children, field_text, text_of, walk
from jarlab.kit.javasyntax.source import JavaSource

_KINDS = {**TYPE_KINDS, **MEMBER_KINDS, "enum_constant": "constant"}


class Parameter(NamedTuple):
    name: str
    type: str
    """As written. Varargs end in `...`."""


class Declaration(NamedTuple):
    """A type or a member. `int a, b;` is two, with one node."""

    node: Node
    kind: str
    """A value of `TYPE_KINDS`, or method, constructor, field or constant (of an enum)."""
    name: str
    type: str = ""
    """Of a field, or what a method returns."""
    value: Node | None = None
    """A field's initializer."""

    @property
    def is_type(self) -> bool:
        return self.node.type in TYPE_KINDS

    @property
    def body(self) -> Node | None:
        return self.node.child_by_field_name("body")

    @property
    def modifiers(self) -> set[str]:
        """With those that an interface or an enum implies for its members."""
        found = {word.type for word in _modifiers(self.node) if not word.is_named}
        home = self.node.parent.type if self.node.parent else ""
        if home in ("interface_body", "annotation_type_body") or self.kind == "constant":
            found |= {"public"} if "private" not in found else set()
            found |= {"static"} if self.kind != "method" else set()
        return found

    @property
    def annotations(self) -> dict[str, dict[str, str]]:
        """By simple name, each with its elements as written."""
        return {
            name: {key: text_of(value) for key, value in elements.items()}
            for name, elements in annotations_on(self.node).items()
        }

    @property
    def parameters(self) -> list[Parameter]:
        """Of a method or constructor; the components of a record."""
        node = self.node
        if node.type == "compact_constructor_declaration":
            node = next(above for above in ancestors(node) if above.type == "record_declaration")
        found = []
        for each in children(node.child_by_field_name("parameters")):
            if each.type == "formal_parameter" and field_text(each, "name") != "this":
                found.append(Parameter(field_text(each, "name"), _type(each, each)))
            elif each.type == "spread_parameter":
                parts = [part for part in children(each) if part.type != "modifiers"]
                found.append(Parameter(field_text(parts[-1], "name"), f"{_line(parts[0])}..."))
        return found

    @property
    def type_variables(self) -> list[str]:
        variables = children(self.node.child_by_field_name("type_parameters"))
        return [text_of(children(each, "type_identifier")[0]) for each in variables]

    @property
    def throws(self) -> list[str]:
        return [_line(each) for clause in children(self.node, "throws") for each in children(clause)]

    @property
    def superclass(self) -> str:
        return "".join(map(_line, children(self.node.child_by_field_name("superclass"))))

    @property
    def javadoc(self) -> Node | None:
        node = self.node.prev_sibling
        while node and node.is_extra and not (text_of(node).startswith("/**") and text_of(node) != "/**/"):
            node = node.prev_sibling
        return node if node and node.is_extra else None

    def members(self, *kinds: str) -> list[Declaration]:
        nodes = [
            node
            for child in children(self.body)
            for node in (children(child) if child.type == "enum_body_declarations" else [child])
        ]
        return [each for node in nodes for each in declared_by(node) if not kinds or each.kind in kinds]


def declared_by(node: Node) -> Iterator[Declaration]:
    if kind := _KINDS.get(node.type):
        for named in node.children_by_field_name("declarator") or [node]:
            value = named.child_by_field_name("value")
            yield Declaration(node, kind, field_text(named, "name"), _type(node, named), value)


def types(source: JavaSource) -> dict[str, Declaration]:
    """Top-level and member types, by names such as `Outer.Inner`, in the order of the text."""
    found = {}
    pending = [(each.name, each) for node in reversed(source.root.children) for each in declared_by(node)]
    while pending:
        name, declaration = pending.pop()
        if declaration.is_type:
            found[name] = declaration
            pending += [(f"{name}.{each.name}", each) for each in reversed(declaration.members())]
    return found


def find_type(source: JavaSource, name: str | None) -> tuple[str, Declaration]:
    """Without a name, the public top-level type, else the first."""
    known = types(source)
    if not known:
        raise ClassNotFound(f"{source.name} declares no class.")
    if name is None:
        public = (each for each in known if "." not in each and "public" in known[each].modifiers)
        chosen = next(public, next(iter(known)))
        return chosen, known[chosen]
    wanted = name.replace("$", ".").removeprefix(f"{source.package}.")
    for each in sorted(known, key=len):
        if f".{each}".endswith(f".{wanted}") or each == name:
            return each, known[each]
    raise ClassNotFound(f"{source.name} declares no class {name}.", did_you_mean(name, known))


def annotations_on(node: Node) -> dict[str, dict[str, Node]]:
    """Those of a declaration or a parameter by their simple names, each with its elements."""
    return {
        field_text(mark, "name").rpartition(".")[2]: dict(map(_element, arguments(mark)))
        for mark in _modifiers(node)
        if mark.type.endswith("annotation")
    }


def supertypes_of(node: Node) -> list[str]:
    """As a type's declaration writes them, the superclass first."""
    clauses = children(node, "super_interfaces", "extends_interfaces")
    lists = [*children(node, "superclass"), *(each for clause in clauses for each in children(clause))]
    return [_line(each) for listed in lists for each in children(listed)]


def _element(node: Node) -> tuple[str, Node]:
    is_pair = node.type == "element_value_pair"
    return (field_text(node, "key"), children(node)[-1]) if is_pair else ("value", node)


def _modifiers(node: Node) -> list[Node]:
    return [word for modifiers in children(node, "modifiers") for word in modifiers.children]


def _type(node: Node, named: Node) -> str:
    return _line(node.child_by_field_name("type")) + "[]" * field_text(named, "dimensions").count("[")


def _line(node: Node | None) -> str:
    text = text_of(node)
    for part in walk(node) if node else ():
        if part.is_extra or part.type.endswith("annotation"):
            text = text.replace(text_of(part), "", 1)
    return " ".join(text.split())
