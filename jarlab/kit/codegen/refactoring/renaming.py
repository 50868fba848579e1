"""Renaming what only one file can see: local variables, parameters, and private fields and methods."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from jarlab.errors import Ambiguous, InvalidParams, MemberNotFound, Unsupported, did_you_mean
from jarlab.formats.java_syntax import TYPE_KINDS
from jarlab.formats.syntax_trees import ancestors, children, field_text, line_of, text_of, walk
from jarlab.kit.codegen.refactoring.inheritance import BODIES, Inheritance, is_private, members_of, supertypes
from jarlab.kit.codegen.refactoring.scopes import (
    calls_method,
    declares_variable,
    is_pattern,
    reads_variable,
    resolve,
)
from jarlab.kit.generating.names import identifier
from jarlab.kit.javasyntax.declarations import Declaration, declared_by, types
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.saved_text import Edit

_HARMLESS = {"SuppressWarnings", "Deprecated", "SafeVarargs", "Nullable", "NonNull", "Nonnull", "NotNull"}
# These bind a class's fields by their names.
_READ_FIELDS = re.compile(
    "Data|Value|Getter|Setter|Builder|ToString|Entity|Embeddable|MappedSuperclass|Document|(Json|Xml).*"
)
_OF_SERIALIZATION = re.compile(
    "serial(VersionUID|PersistentFields)|(read|write)(Object(NoData)?|Resolve|Replace)"
)


def rename(source: JavaSource, old_name: str, new_name: str, line: int | None = None) -> list[Edit]:
    if identifier(new_name, "new name") in ("yield", old_name):
        raise InvalidParams(f"{old_name} cannot be renamed to {new_name}.")
    names = [node for node in walk(source.root) if node.type == "identifier"]
    target = _declaration(source, names, old_name, line)
    renaming = _Renaming(source, target, new_name)
    renaming.check(names)
    uses = [node for node in names if node != target and text_of(node) == old_name and renaming.means(node)]
    return [*(Edit.of(node, new_name) for node in [target, *uses]), *renaming.in_javadoc()]


def _names_method(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "method_declaration"


def _declaration(source: JavaSource, names: list[Node], name: str, line: int | None) -> Node:
    declared = [node for node in names if declares_variable(node) or _names_method(node)]
    found = [node for node in declared if text_of(node) == name]
    if not found and any(f".{each}".endswith(f".{name}") for each in types(source)):
        raise Unsupported(
            f"{name} is a class, which other files may name.", "rename_symbol renames it in a jar."
        )
    if not found:
        raise MemberNotFound(
            f"{source.name} declares no {name}.", did_you_mean(name, set(map(text_of, declared)))
        )
    chosen = [node for node in found if line in (None, line_of(node))]
    if len(chosen) != 1:
        lines = ", ".join(str(line_of(node)) for node in found)
        raise (Ambiguous if chosen else MemberNotFound)(
            f"{name} is declared at lines {lines}.", "Choose by line."
        )
    return chosen[0]


class _Renaming:
    def __init__(self, source: JavaSource, target: Node, new: str) -> None:
        self._source, self._target, self._old, self._new = source, target, text_of(target), new
        self._inheritance, self._method = Inheritance(source), _names_method(target)
        self._member = next((each for node in ancestors(target) for each in declared_by(node)), None)
        self._body = next((node for node in ancestors(target) if node.type in BODIES), source.root)
        self._local = not self._method and (
            self._body.type not in BODIES or target not in members_of(self._body, self._old, False)
        )

    def check(self, names: list[Node]) -> None:
        # A local's scope lies within one member of a class, and a private member's within the file.
        reach = self._source.root
        if self._local:
            reach = next((node for node in ancestors(self._target) if node.parent == self._body), reach)
            self._check_local()
        else:
            self._check_member()
        for node in names:
            if text_of(node) == self._new and reach.start_byte <= node.start_byte < reach.end_byte:
                variable = (
                    declares_variable(node)
                    or reads_variable(node)
                    or (not self._local and _is_selected(node))
                )
                if (calls_method(node) or _names_method(node)) if self._method else variable:
                    self._refuse(f"{self._new} is in use at line {line_of(node)}")

    def _check_local(self) -> None:
        member = self._member
        if is_pattern(self._target):
            self._refuse("it is a pattern variable, whose scope depends on the flow")
        parameter = self._target.parent
        assert parameter
        if member and parameter in children(member.node.child_by_field_name("parameters")):
            record = self._body.parent
            if member.is_type or (
                member.kind == "constructor" and record and record.type == "record_declaration"
            ):
                self._refuse("other files may know a record's components by name")
            for mark in (node for each in children(parameter, "modifiers") for node in children(each)):
                if mark.type == "marker_annotation" and field_text(mark, "name") not in _HARMLESS:
                    self._refuse(f"{text_of(mark)} may bind it by its name")

    def _check_member(self) -> None:
        assert self._member
        if not is_private(self._target):
            self._refuse("it is not private, so other files may use it")
        if len(members_of(self._body, self._old, self._method)) > 1:
            self._refuse("it is overloaded")
        if _OF_SERIALIZATION.fullmatch(self._old) or _OF_SERIALIZATION.fullmatch(self._new):
            self._refuse("serialization looks that name up")
        if "native" in self._member.modifiers:
            self._refuse("native code has that name")
        owner = next(declared_by(self._body.parent), None) if self._body.parent else None
        marks = self._member.annotations.keys() - _HARMLESS
        if owner and not self._method:
            marks |= set(filter(_READ_FIELDS.fullmatch, owner.annotations))
            stored = not self._member.modifiers & {"static", "transient"}
            if stored and any(name.endswith("Serializable") for name in supertypes(self._body)):
                self._refuse("it is part of the class's serialized form")
        if marks:
            self._refuse(f"@{min(marks)} may bind it by its name")
        for node in walk(self._source.root):
            if node.type == "string_literal" and text_of(node) == f'"{self._old}"' and _is_looked_up(node):
                self._refuse(f"the text at line {line_of(node)} may name it for reflection")
        if any(each.endswith((f".{self._old}", f".{self._new}")) for each in self._source.imports):
            self._refuse("an import has one of the names")
        for name in (self._new, self._old)[: 1 + self._method]:
            if self._inheritance.inherits(self._body, name, self._method):
                self._refuse(f"the class inherits a {name}")

    def means(self, node: Node) -> bool:
        parent = node.parent
        assert parent
        if calls_method(node) != self._method:
            return False
        receiver = (
            parent.children[0] if parent.type == "method_reference" else parent.child_by_field_name("object")
        )
        if receiver is not None and receiver != node:
            return not self._local and self._is_owner(receiver, node)
        if not (self._method or reads_variable(node)) or not self._may_see(node):
            return False
        if resolve(node, self._inheritance) != self._target:
            return False
        if parent.type == "switch_label" and not self._is_constant():
            return False
        # The new name must not be taken by what a class between the use and the declaration inherits.
        for body in (each for each in ancestors(node) if each.type in BODIES):
            if body == self._body:
                break
            if self._inheritance.inherits(body, self._new, self._method):
                self._refuse(f"the class around line {line_of(node)} inherits a {self._new}")
        return True

    def _may_see(self, node: Node) -> bool:
        """Spares a look at the supertypes of classes that have nothing to do with it."""
        if not self._local:
            return self._body in ancestors(node)
        member = next((each for each in ancestors(self._target) if each.parent == self._body), None)
        return node.start_byte > self._target.start_byte and (member is None or member in ancestors(node))

    def _is_constant(self) -> bool:
        """In a case label, the name may instead be that of an enum's constant."""
        holder = next(node for node in ancestors(self._target) if node.type != "variable_declarator")
        if not any(word.type == "final" for each in children(holder, "modifiers") for word in each.children):
            return False
        if field_text(holder, "type") not in ("String", "int", "char", "short", "byte"):
            return False
        self._refuse("a case label may mean either it or an enum's constant")
        return True

    def _is_owner(self, receiver: Node, use: Node) -> bool:
        """Whether the receiver's static type is the class: a private member is not inherited."""
        while receiver.type == "parenthesized_expression":
            receiver = children(receiver)[0]
        if receiver.type == "this":
            return next(node for node in ancestors(receiver) if node.type in BODIES) == self._body
        written = self._type_of(receiver)
        owner = field_text(self._body.parent, "name") if self._body.parent else ""
        namesakes = [
            n for n in walk(self._source.root) if n.type in TYPE_KINDS and field_text(n, "name") == owner
        ]
        simple = re.sub(r"(?s)<.*>", "", written or "")
        if simple in ("", "var") or (
            simple.rpartition(".")[2] == owner and (len(namesakes) > 1 or "." in simple)
        ):
            self._refuse(f"the type of {text_of(receiver)[:40]} at line {line_of(use)} is not stated there")
        return simple == owner

    def _type_of(self, node: Node) -> str | None:
        if node.type in ("cast_expression", "object_creation_expression"):
            return None if children(node, "class_body") else field_text(node, "type")
        if node.type in ("generic_type", "type_identifier"):
            return text_of(node)
        if node.type == "string_literal":
            return "String"
        name: Node | None = node
        if node.type == "field_access":
            if field_text(node, "field") == "this":
                return field_text(node, "object")
            body = next(each for each in ancestors(node) if each.type in BODIES)
            own = (
                members_of(body, field_text(node, "field"), False)
                if field_text(node, "object") == "this"
                else []
            )
            name = own[0] if own else None
        elif node.type != "identifier":
            return None
        elif (name := resolve(node, self._inheritance)) is None:
            return text_of(node) if text_of(node)[0].isupper() and not text_of(node)[1:].isupper() else None
        holder = name.parent if name else None
        if holder and holder.type == "variable_declarator":
            holder = holder.parent
        return field_text(holder, "type") if holder else None

    def in_javadoc(self) -> Iterator[Edit]:
        old = re.escape(self._old.encode())
        comments: list[Node | None] = [node for node in walk(self._body) if node.type == "block_comment"]
        comments += [each.javadoc for each in declared_by(self._body.parent or self._body)]
        pattern = rb"(?<=[\s{]#)" + old + (rb"(?![\w$])" if self._method else rb"(?![\w$(])")
        if self._local:
            own = self._member and self._is_parameter_of(self._member)
            comments = [self._member.javadoc] if self._member and own else []
            pattern = rb"(?:(?<=@param )|(?<=\{@code ))" + old + rb"(?=[\s}])"
        for comment in filter(None, comments):
            for found in re.finditer(pattern, comment.text or b""):
                yield Edit(comment.start_byte + found.start(), comment.start_byte + found.end(), self._new)

    def _is_parameter_of(self, member: Declaration) -> bool:
        return member.node.child_by_field_name("parameters") in list(ancestors(self._target))

    def _refuse(self, reason: str) -> None:
        raise Unsupported(f"{self._old} cannot safely become {self._new}: {reason}.")


def _is_selected(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "field_access"


def _is_looked_up(literal: Node) -> bool:
    call = next(
        (node for node in ancestors(literal) if node.type in ("method_invocation", "annotation")), None
    )
    reflective = "(?i).*(field|method|updater|handle|offset|find|reflect).*"
    return (
        call is None or call.type == "annotation" or bool(re.fullmatch(reflective, field_text(call, "name")))
    )
