"""The Java under runtime/, which gives translated code JavaScript's behaviour.

It is the one list of the built-in methods that can be translated. A translation takes along only the members
that it may need.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from jarlab.formats.syntax_trees import children, field_text, text_of, walk
from jarlab.kit.javascript.code import indented
from jarlab.kit.javasyntax.source import JavaSource

# The classes whose public methods are those of a JavaScript value.
_RECEIVERS = {"String": "JsString", "double": "JsNumber", "int": "JsNumber", "bits": "JsNumber"}
_COLLECTIONS = ("JsArray", "JsMap", "JsSet")


class Method(NamedTuple):
    owner: str
    name: str
    fixed: int
    """How many parameters come before the variable ones."""
    is_variadic: bool
    result: str
    is_static: bool
    is_public: bool


class _Member(NamedTuple):
    name: str | None
    """None for one that its class cannot do without."""
    text: str
    mentions: frozenset[str]


class _Class(NamedTuple):
    heading: str
    members: list[_Member]
    methods: dict[str, Method]
    imports: list[str]


def class_names() -> set[str]:
    """Every type that the runtime declares or mentions, none of which a translated name may hide."""
    mentioned = {name for each in _classes().values() for member in each.members for name in member.mentions}
    return {
        *_classes(),
        "Iterable",
        *(name for name in mentioned if name[0].isupper() and not name.isupper()),
    }


def function(owner: str, name: str) -> Method | None:
    return _classes()[owner].methods.get(name)


def method_of(kind: str, name: str) -> Method | None:
    owner = _RECEIVERS.get(kind, kind)
    found = function(owner, name) if owner in (*_RECEIVERS.values(), *_COLLECTIONS) else None
    return found if found and found.is_public and found.is_static == (kind in _RECEIVERS) else None


def is_built_in(kind: str) -> bool:
    return kind in (*_RECEIVERS, *_COLLECTIONS, "boolean", "Fn")


def has_method(name: str) -> bool:
    return any(method_of(kind, name) for kind in (*_RECEIVERS, *_COLLECTIONS))


def needed_by(code: str, named_at_run_time: set[str]) -> tuple[list[str], list[str]]:
    """The imports, and the nested classes, that `code` needs."""
    wanted = {*_mentions(JavaSource(code).root), *named_at_run_time}
    count = 0
    while count != len(wanted):
        count = len(wanted)
        kept = {
            name: [member for member in each.members if member.name is None or member.name in wanted]
            for name, each in _classes().items()
            if name in wanted
        }
        wanted.update(*(member.mentions for members in kept.values() for member in members))
    imports = {
        full for name in kept for full in _classes()[name].imports if full.rpartition(".")[2] in wanted
    }
    bodies = {name: "\n\n".join(member.text for member in members) for name, members in kept.items()}
    return sorted(imports), [
        indented(f"{_classes()[name].heading}{{\n{body}\n}}") for name, body in bodies.items()
    ]


@cache
def _classes() -> dict[str, _Class]:
    return {path.stem: _read(path) for path in sorted(Path(__file__).with_name("runtime").glob("*.java"))}


def _read(path: Path) -> _Class:
    source = JavaSource(path.read_text(encoding="utf-8"))
    declaration = source.root.named_children[-1]
    body = declaration.named_children[-1]
    members, methods = [], {}
    for node in children(body):
        declarator = node.child_by_field_name("declarator")
        name = field_text(declarator or node, "name")
        is_needed = node.type == "constructor_declaration" or text_of(node).startswith("@Override")
        is_abstract = node.type == "method_declaration" and not node.child_by_field_name("body")
        members.append(
            _Member(None if is_needed or is_abstract else name, _with_comment(node), _mentions(node))
        )
        if node.type == "method_declaration" and not is_needed:
            taken = [each.type for each in children(node.child_by_field_name("parameters"))]
            modifiers = text_of(node.children[0]).split()
            facts = (
                "spread_parameter" in taken,
                field_text(node, "type"),
                "static" in modifiers,
                "public" in modifiers,
            )
            methods[name] = Method(path.stem, name, taken.count("formal_parameter"), *facts)
    *before, last = source.data[declaration.start_byte : body.start_byte].decode().split("\n")
    heading = "\n".join([text_of(declaration.prev_sibling), *before, f"static {last}"])
    return _Class(heading, members, methods, source.imports)


def _with_comment(node: Node) -> str:
    comment = node.prev_sibling if node.prev_sibling and node.prev_sibling.is_extra else None
    return "\n".join(f"    {text_of(each)}" for each in (comment, node) if each)


def _mentions(node: Node) -> frozenset[str]:
    return frozenset(text_of(each) for each in walk(node) if each.type in ("identifier", "type_identifier"))
