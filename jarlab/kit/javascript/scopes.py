"""Which declaration each name refers to, and where Java can keep that variable."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from jarlab.formats.syntax_trees import ancestors, children, field_text, text_of, walk
from jarlab.kit.javascript.code import Slot, java_name
from jarlab.kit.javascript.syntax import (
    ASSIGNMENTS,
    FUNCTION_DECLARATIONS,
    FUNCTION_VALUES,
    FUNCTIONS,
    parameters,
    part,
    pattern_names,
    required_module,
)

_BODIES = (*FUNCTIONS, "program", "field_definition", "class_static_block")
_BLOCKS = ("statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body")
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")


@dataclass(eq=False)
class Binding:
    name: str
    kind: str
    """const, let, var, parameter, function, class, or foreign for what comes from another module."""
    declarations: list[Node]
    scope: Node
    uses: list[Node] = field(default_factory=list)
    writes: list[Node] = field(default_factory=list)
    slot: Slot = field(default_factory=Slot)
    java: str = ""
    hoisted: bool = False
    """Declared at the start of its scope, since it is used before or outside its declaration."""
    captured: bool = False

    @property
    def function(self) -> Node | None:
        """Its function, where it is a constant name for one at the top level, and so a static method."""
        node = self.declarations[0]
        if self.scope.type != "program" or self.writes or len(self.declarations) > 1:
            return None
        if (
            self.kind == "const"
            and node.type == "variable_declarator"
            and part(node, "name").type == "identifier"
        ):
            node = node.child_by_field_name("value") or node
        return node if node.type in (*FUNCTION_DECLARATIONS, *FUNCTION_VALUES) else None

    @property
    def is_static(self) -> bool:
        return self.captured and self.scope.type == "program"

    @property
    def is_boxed(self) -> bool:
        """A lambda can use only a variable that never changes, so one that does lives in an array."""
        changes = bool(self.writes) and self.scope.type != "for_statement"
        return self.captured and not self.is_static and (changes or self.hoisted)


class Scopes:
    def __init__(self, root: Node) -> None:
        self.declared: dict[Node, dict[str, Binding]] = {}
        self.lifting: set[Node] = set()
        """Scopes whose function declarations go first, because one is used before it stands."""
        self._bindings: dict[Node, Binding] = {}
        nodes = [node for node in walk(root) if node.is_named]
        for node in nodes:
            self._declare_in(node)
        written = {name for node in nodes for name in _assigned_by(node)}
        for node in nodes:
            if node.type in _NAMES and node not in self._bindings and (binding := self._look_up(node)):
                self._bindings[node] = binding
                binding.uses.append(node)
                binding.writes += [node] if node in written else []
        for scope in [node for node in nodes if node in self.declared]:
            self._place(scope)

    def binding(self, name: Node) -> Binding | None:
        return self._bindings.get(name)

    def of(self, scope: Node) -> list[Binding]:
        return list(self.declared.get(scope, {}).values())

    def name_all(self, root: Node, members: set[str], reserved: set[str]) -> None:
        """Java lets no local hide another, and a nested class's member hides the outer class's."""
        for scope in (node for node in walk(root) if node in self.declared):
            taken = reserved | {each.java for outer in ancestors(scope) for each in self.of(outer)}
            taken |= members if scope == root else set()
            for binding in self.of(scope):
                binding.java = java_name(binding.name)
                while binding.java in taken:
                    binding.java += "$"
                taken.add(binding.java)

    def _declare_in(self, node: Node) -> None:
        if node.type in FUNCTIONS:
            for parameter in parameters(node):
                self._declare(parameter, "parameter", parameter, node)
            if node.type in FUNCTION_DECLARATIONS:
                self._declare(part(node, "name"), "function", node, _scope_of(node))
            elif node.type != "method_definition" and (name := node.child_by_field_name("name")):
                self._declare(name, "foreign", node, node)
        elif node.type == "class_declaration":
            self._declare(part(node, "name"), "class", node, _scope_of(node))
        elif node.type == "variable_declarator" and node.parent:
            kind = "foreign" if is_import(node) else field_text(node.parent, "kind") or "var"
            self._declare(part(node, "name"), kind, node, _scope_of(node))
        elif node.type == "for_in_statement" and (kind := field_text(node, "kind")):
            self._declare(part(node, "left"), kind, part(node, "left"), node)
        elif node.type == "catch_clause" and (caught := node.child_by_field_name("parameter")):
            self._declare(caught, "parameter", caught, node)
        elif node.type == "import_clause":
            for name in (each for each in walk(node) if each.type == "identifier"):
                if not (name.next_sibling and name.next_sibling.type == "as"):
                    self._declare(name, "foreign", node, _scope_of(node))

    def _declare(self, pattern: Node, kind: str, declaration: Node, scope: Node) -> None:
        for name in pattern_names(pattern):
            names = self.declared.setdefault(_body_of(name) if kind == "var" else scope, {})
            binding = names.setdefault(text_of(name), Binding(text_of(name), kind, [], scope))
            binding.writes += [name] if binding.declarations else []
            binding.declarations.append(declaration)
            self._bindings[name] = binding

    def _look_up(self, name: Node) -> Binding | None:
        text = text_of(name)
        return next(
            (self.declared[s][text] for s in ancestors(name) if text in self.declared.get(s, ())), None
        )

    def _place(self, scope: Node) -> None:
        bindings = self.of(scope)
        home = scope if scope.type in _BODIES else _body_of(scope)
        functions = [each for each in bindings if each.kind == "function" and not each.function]
        if any(use.start_byte < each.declarations[0].start_byte for each in functions for use in each.uses):
            self.lifting.add(scope)
        lifted = [each.declarations[0] for each in functions if scope in self.lifting]
        for binding in bindings:
            first = binding.declarations[0]
            binding.captured = any(_body_of(use) != home for use in binding.uses)
            early = any(
                use.start_byte < first.end_byte or any(is_inside(use, each) for each in lifted)
                for use in binding.uses
            )
            if binding.kind == "var":
                binding.hoisted = early or not _acts_as_let(binding, home)
                binding.scope = scope if binding.hoisted else binding.scope
            elif binding.kind != "parameter":
                binding.hoisted = early or scope.type == "switch_body" or len(binding.declarations) > 1
            if binding.hoisted and binding.kind == "var":
                binding.slot.kind = "Object"


def is_import(declarator: Node) -> bool:
    value = declarator.child_by_field_name("value")
    while value and value.type == "member_expression":
        value = part(value, "object")
    return required_module(value) is not None


def is_inside(node: Node, outer: Node) -> bool:
    return outer.start_byte <= node.start_byte < outer.end_byte


def _acts_as_let(binding: Binding, home: Node) -> bool:
    first = binding.declarations[0]
    has_value = first.type != "variable_declarator" or first.child_by_field_name("value") is not None
    holder = first.parent.parent if first.parent and first.type == "variable_declarator" else first.parent
    in_block = holder is not None and holder.type in (*_BLOCKS, "program", "export_statement")
    is_enclosed = all(is_inside(use, binding.scope) for use in binding.uses)
    # All turns of a loop share a var, which only a closure can tell.
    is_shared = binding.captured and binding.scope != home
    return len(binding.declarations) == 1 and has_value and in_block and is_enclosed and not is_shared


def _assigned_by(node: Node) -> Iterator[Node]:
    if node.type in ASSIGNMENTS or (node.type == "for_in_statement" and not field_text(node, "kind")):
        yield from pattern_names(part(node, "left"))
    elif node.type == "update_expression":
        yield from pattern_names(children(node)[0])


def _body_of(node: Node) -> Node:
    return next(outer for outer in ancestors(node) if outer.type in _BODIES)


def _scope_of(node: Node) -> Node:
    scope = next(outer for outer in ancestors(node) if outer.type in (*_BODIES, *_BLOCKS))
    is_body = scope.type == "statement_block" and scope.parent and scope.parent.type in FUNCTIONS
    return scope.parent if is_body and scope.parent else scope
