"""A project's scripts, and what their names stand for across `require` and `import`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from jarlab.errors import InvalidParams, JarlabError
from jarlab.formats.syntax_trees import ancestors, arguments, children, field_text, text_of, walk
from jarlab.kit.javascript.scopes import Binding, Scopes
from jarlab.kit.javascript.syntax import SUFFIXES, Script, bare, has_word, part, required_module, string_value
from jarlab.kit.walking import files_under, read_text, require_one
from jarlab.paging import Data

_NOT_READ = (".ts", ".tsx", ".mts", ".cts", ".vue", ".min.js")
_MOST_STEPS = 40


class Module(Script):
    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.root)

    @cached_property
    def exports(self) -> dict[str, Node]:
        """Each name's value. That of the whole module is `default`."""
        return dict(pair for statement in children(self.root) for pair in _exported(statement))


class Value(NamedTuple):
    """An expression that is no mere name for another."""

    module: Module
    node: Node


Meaning = Value | Module | str | None
"""A text is something of another package, such as `express.Router`."""


class Project:
    def __init__(self, path: Path | None, code: str | None) -> None:
        require_one(path, code)
        self.modules: dict[str, Module] = {} if code is None else {"code": Module(code)}
        self.unread: list[Data] = []
        self.passed: dict[Binding, Meaning] = {}
        """What a parameter is known to be given."""
        for file in files_under(path, *SUFFIXES, *_NOT_READ) if path else ():
            name = file.name if file == path else file.relative_to(path or "").as_posix()
            try:
                if name.endswith(_NOT_READ):
                    raise InvalidParams(f"{name} is not read: only JavaScript that is not minified is.")
                self.modules[name] = Module(read_text(file), name)
            except JarlabError as error:
                if file == path:
                    raise
                self.unread.append({"file": name, "reason": error.message})
        if not self.modules:
            raise InvalidParams(f"{path} has no JavaScript file.", "TypeScript must be compiled first.")

    def imported(self, module: Module, name: str) -> Module | str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(module.name), name))
        tails = ("", *SUFFIXES, *(f"/index{suffix}" for suffix in SUFFIXES))
        spellings = [posixpath.normpath(target + tail) for tail in tails] if name.startswith(".") else []
        return next((self.modules[each] for each in spellings if each in self.modules), name)

    def meaning(self, module: Module, node: Node) -> Meaning:
        return self._whole(self._follow(module, node, _MOST_STEPS), _MOST_STEPS)

    def _follow(self, module: Module, node: Node, steps: int) -> Meaning:
        node = bare(node)
        if not steps:
            return None
        if (name := required_module(node)) is not None:
            return self.imported(module, name)
        if node.type == "assignment_expression":
            return self._follow(module, part(node, "right"), steps - 1)
        if node.type == "member_expression":
            owner = self._follow(module, part(node, "object"), steps - 1)
            return self._member(owner, field_text(node, "property"), steps - 1)
        if node.type in ("identifier", "shorthand_property_identifier"):
            binding = module.scopes.binding(node)
            return self.passed.get(binding) or self._declared(module, binding, steps - 1) if binding else None
        return Value(module, node)

    def _declared(self, module: Module, binding: Binding, steps: int) -> Meaning:
        node = binding.declarations[0]
        if node.type == "import_clause" and node.parent:
            source = self.imported(module, string_value(part(node.parent, "source")) or "")
            for each in (each for each in walk(node) if each.type == "import_specifier"):
                if (field_text(each, "alias") or field_text(each, "name")) == binding.name:
                    return self._member(source, field_text(each, "name"), steps)
            return source
        if node.type != "variable_declarator":
            return None if binding.kind == "parameter" else Value(module, node)
        if not (value := node.child_by_field_name("value")):
            return None
        found = self._follow(module, value, steps)
        if part(node, "name").type == "identifier":
            return found
        for entry in children(part(node, "name")):
            if (field_text(entry, "value") or text_of(entry)) == binding.name:
                return self._member(found, field_text(entry, "key") or binding.name, steps)
        return None

    def _member(self, owner: Meaning, name: str, steps: int) -> Meaning:
        if isinstance(owner, Module) and name in owner.exports:
            return self._follow(owner, owner.exports[name], steps)
        whole = self._whole(owner, steps)
        if isinstance(whole, Value) and whole.node.type == "object":
            for entry in children(whole.node):
                if (field_text(entry, "key") or field_text(entry, "name") or text_of(entry)) == name:
                    return self._follow(whole.module, entry.child_by_field_name("value") or entry, steps)
        return f"{whole}.{name}" if isinstance(whole, str) else None

    def _whole(self, found: Meaning, steps: int) -> Meaning:
        while isinstance(found, Module) and "default" in found.exports and (steps := steps - 1) > 0:
            found = self._follow(found, found.exports["default"], steps)
        return found


def imports(module: Module) -> Iterator[tuple[str, Node]]:
    for node in walk(module.root):
        name = required_module(node)
        if node.type in ("import_statement", "export_statement"):
            name = string_value(node.child_by_field_name("source"))
        elif node.type == "call_expression" and part(node, "function").type == "import":
            name = string_value(next(iter(arguments(node)), None))
        if name is not None:
            yield name, node


def function_name(node: Node) -> str:
    """Its own, or that of the variable or property that it is put in; with its class's before it."""
    holder = node.parent or node
    name = field_text(node, "name") or field_text(holder, "key") or field_text(holder, "property")
    if not name and holder.type in ("variable_declarator", "assignment_expression"):
        name = field_text(holder, "name") or field_text(holder, "left")
    if name and holder.type in ("class_body", "field_definition"):
        owner = next(each for each in ancestors(node) if each.type in ("class", "class_declaration"))
        return f"{field_text(owner, 'name')}.{name}"
    return name


def _exported(statement: Node) -> Iterator[tuple[str, Node]]:
    if statement.type == "export_statement":
        declared = statement.child_by_field_name("declaration")
        if has_word(statement, "default"):
            yield "default", declared or part(statement, "value")
        elif declared:
            for each in children(declared, "variable_declarator") or [declared]:
                yield field_text(each, "name"), part(each, "name")
        for clause in children(statement, "export_clause"):
            for each in children(clause):
                yield field_text(each, "alias") or field_text(each, "name"), part(each, "name")
        return
    for first in children(statement):
        node = bare(first.child_by_field_name("value") or first)
        while node.type == "assignment_expression":
            target, node = field_text(node, "left").removeprefix("module."), bare(part(node, "right"))
            if target.partition(".")[0] == "exports":
                yield target.partition(".")[2] or "default", node
