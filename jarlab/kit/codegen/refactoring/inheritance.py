"""Whether a class inherits a member of some name, from this file, its source tree or the JDK."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from jarlab import sandbox
from jarlab.errors import JarlabError, Unsupported
from jarlab.formats.access import PROTECTED, PUBLIC
from jarlab.formats.java_syntax import TYPE_KINDS
from jarlab.formats.syntax_trees import ancestors, children, field_text, text_of, walk
from jarlab.index.declaration import read_declaration
from jarlab.index.platform import platform_class
from jarlab.kit.javasyntax.declarations import declared_by, supertypes_of, types
from jarlab.kit.javasyntax.source import JavaSource

BODIES = ("class_body", "interface_body", "enum_body", "annotation_type_body")
_IMPLICIT = {"enum_declaration": "java.lang.Enum", "record_declaration": "java.lang.Record"}
_DEEPEST = 32


def members_of(body: Node, name: str, method: bool) -> list[Node]:
    """The names in the declarations of the methods, or of the fields, that the class itself has."""
    assert body.parent
    nodes = [
        *children(body),
        *(each for rest in children(body, "enum_body_declarations") for each in children(rest)),
    ]
    kinds = ("method",) if method else ("field", "constant")
    found = [node for node in nodes if any(each.kind in kinds for each in declared_by(node))]
    found += children(body.parent.child_by_field_name("parameters"))  # A record's components.
    named = [each for node in found for each in children(node, "variable_declarator") or [node]]
    return [node for each in named if (node := each.child_by_field_name("name")) and text_of(node) == name]


def supertypes(body: Node) -> list[str]:
    """As written, without type arguments."""
    owner = body.parent
    assert owner
    if owner.type == "enum_constant":
        return [field_text(next(node for node in ancestors(owner) if node.type in TYPE_KINDS), "name")]
    named = [*supertypes_of(owner), *map(text_of, owner.children_by_field_name("type"))]
    written = [re.sub(r"(?s)<.*>|@\S+\s|\s", "", each) for each in named]
    return [*written, _IMPLICIT.get(owner.type, "java.lang.Object")]


class Inheritance:
    def __init__(self, source: JavaSource, depth: int = 0) -> None:
        self._source, self._depth = source, depth
        self._known: dict[tuple[int, str, bool], bool] = {}
        self._own = [node for node in walk(source.root) if node.type in TYPE_KINDS]

    def inherits(self, body: Node, name: str, method: bool) -> bool:
        """Refuses where a supertype cannot be read."""
        key = body.id, name, method
        if key not in self._known:
            self._known[key] = False  # A cycle ends here.
            self._known[key] = any(self._offers(parent, name, method) for parent in supertypes(body))
        return self._known[key]

    def _offers(self, written: str, name: str, method: bool) -> bool:
        own = [node for node in self._own if f".{_path(node)}".endswith(f".{written}")]
        if len(own) == 1:
            return self._passes_on(own[0], name, method)
        for package, nested in [] if own else self._candidates(written):
            if (source := self._sibling(package, nested)) and (found := types(source).get(nested)):
                return Inheritance(source, self._depth + 1)._passes_on(found.node, name, method)
            if platform_class(full := f"{package}.{nested.replace('.', '$')}"):
                return _in_the_jdk(full, name, method)
        raise Unsupported(
            f"The supertype {written} is in neither this source tree nor the JDK, and may have a {name}.",
            "An IDE, which has the class path, can do this one.",
        )

    def _passes_on(self, owner: Node, name: str, method: bool) -> bool:
        body = owner.child_by_field_name("body")
        assert body
        found = members_of(body, name, method)
        return any(not is_private(each) for each in found) or self.inherits(body, name, method)

    def _candidates(self, written: str) -> Iterator[tuple[str, str]]:
        first, dot, rest = written.partition(".")
        imports = [each.removeprefix("static ") for each in self._source.imports]
        wild = [self._source.package, "java.lang", *(each[:-2] for each in imports if each.endswith("*"))]
        full = [each + dot + rest for each in imports if each.endswith(f".{first}")]
        for each in full or [written] * first.islower() or [f"{home}.{written}" for home in wild]:
            if found := re.fullmatch(r"(?:(.*?)\.)??([A-Z].*)", each):
                yield found[1] or "", found[2]

    def _sibling(self, package: str, nested: str) -> JavaSource | None:
        here, own = Path(self._source.name), self._source.package
        if not here.is_absolute() or self._depth > _DEEPEST:
            return None
        up = [".."] * (len(own.split(".")) if own else 0)
        folder = here.parent if package == own else here.parent.joinpath(*up, *package.split("."))
        try:
            box = sandbox.in_force()
            source = JavaSource.read(box.read(folder / f"{nested.partition('.')[0]}.java")).checked()
        except JarlabError:
            return None
        return source if source.package == package else None


def is_private(name: Node) -> bool:
    """Of the field or method that has this name in its declaration."""
    member = next((each for node in ancestors(name) for each in declared_by(node)), None)
    return member is not None and not member.is_type and "private" in member.modifiers


def _path(owner: Node) -> str:
    around = [node for node in [owner, *ancestors(owner)] if node.type in TYPE_KINDS]
    return ".".join(field_text(node, "name") for node in reversed(around))


def _in_the_jdk(class_name: str, name: str, method: bool) -> bool:
    data = platform_class(class_name)
    if data is None:
        return False
    declared = read_declaration(data)
    members = declared.methods if method else declared.fields
    own = any(each == name and access & (PUBLIC | PROTECTED) for (each, _), access in members.items())
    return own or any(_in_the_jdk(parent, name, method) for parent in declared.supertypes)
