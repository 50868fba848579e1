"""The application's classes, and the values of their annotations."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from jarlab.formats.markup import Place
from jarlab.formats.syntax_trees import children, text_of
from jarlab.kit.javasyntax.declarations import Declaration, annotations_on, supertypes_of, types
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.javasyntax.values import erased, string_value
from jarlab.kit.projects.tree import place_of

_LAYERS = {
    "SpringBootApplication": "application",
    **dict.fromkeys(("RestController", "Controller"), "controller"),
    **dict.fromkeys(("RestControllerAdvice", "ControllerAdvice"), "advice"),
    "Service": "service",
    "Repository": "repository",
    **dict.fromkeys(("Configuration", "AutoConfiguration", "ConfigurationProperties"), "configuration"),
    "Component": "component",
    "Entity": "entity",
}
_SPRING_DATA = re.compile(r"(Jpa|(List|Reactive)?(Crud|PagingAndSorting)|(Reactive)?Mongo|R2dbc|)Repository")


class Class(NamedTuple):
    source: JavaSource
    name: str
    """With its package."""
    declared: Declaration

    def place(self, member: Declaration | None = None) -> Place:
        return place_of(self.source, (member or self.declared).node)

    @property
    def supertypes(self) -> list[str]:
        return supertypes_of(self.declared.node)


class Classes:
    def __init__(self, sources: Iterable[JavaSource]) -> None:
        self.all = [
            Class(source, source.qualified(name), declared)
            for source in sources
            for name, declared in types(source).items()
        ]
        self._by_name: dict[str, list[Class]] = defaultdict(list)
        for each in self.all:
            self._by_name[each.declared.name].append(each)

    def find(self, written: str, user: Class) -> Class | None:
        name = erased(written)
        named = [
            each
            for each in self._by_name.get(name.rpartition(".")[2], ())
            if f".{each.name}".endswith(f".{name}")
        ]
        if not named or "." in name:
            return named[0] if named else None
        imports = user.source.imports
        if explicit := next((each for each in imports if each.endswith(f".{name}")), None):
            return next((each for each in named if each.name == explicit), None)
        near = (
            each
            for each in named
            if each.source.package == user.source.package or f"{each.source.package}.*" in imports
        )
        return next(near, None)

    def lineage(self, start: Class) -> list[Class]:
        """The class and those of its supertypes that the project declares."""
        found = [start]
        for each in found:
            found += [up for name in each.supertypes if (up := self.find(name, each)) and up not in found]
        return found

    def layer(self, one: Class) -> str | None:
        if one.declared.kind == "annotation" or "NoRepositoryBean" in one.declared.annotations:
            return None
        names = [*one.declared.annotations]
        # The project's own annotations may carry a stereotype.
        names += [
            meta for name in names if (own := self.find(name, one)) for meta in own.declared.annotations
        ]
        if layer := next((_LAYERS[name] for name in _LAYERS if name in names), None):
            return layer
        supertypes = (
            erased(name).rpartition(".")[2] for each in self.lineage(one) for name in each.supertypes
        )
        is_repository = one.declared.kind == "interface" and any(map(_SPRING_DATA.fullmatch, supertypes))
        return "repository" if is_repository else None

    def values(self, owner: Class, annotated: Node, annotation: str, *keys: str) -> list[str]:
        """Each item of an element, with constants worked out. What cannot be is given as written."""
        return [
            self._text(item, owner, 0)
            for key, value in annotations_on(annotated).get(annotation, {}).items()
            if key in keys
            for item in (children(value) if value.type == "element_value_array_initializer" else [value])
        ]

    def _text(self, node: Node, owner: Class, depth: int) -> str:
        if node.type == "string_literal":
            return string_value(node)
        if depth > 8:
            return text_of(node)
        if node.type in ("binary_expression", "parenthesized_expression"):
            return "".join(
                self._text(part, owner, depth + (node.type != "binary_expression")) for part in children(node)
            )
        holder, _, name = text_of(node).rpartition(".")
        imported = (
            each.split(".")[-2]
            for each in owner.source.imports
            if re.match(rf"static .*\.({re.escape(name)}|\*)$", each)
        )
        homes = [self.find(each, owner) for each in ([holder] if holder else imported)]
        for home in filter(None, homes if holder else [*self.lineage(owner), *homes]):
            for field in home.declared.members("field"):
                if field.name == name and field.value:
                    return self._text(field.value, home, depth + 1)[:1000]
        return text_of(node)


def is_conditional(one: Class) -> bool:
    return any(name == "Profile" or name.startswith("Conditional") for name in one.declared.annotations)
