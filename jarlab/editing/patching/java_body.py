"""A body written in Java, taken apart for `BodyCompiler.java`. Every part keeps its lines."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from jarlab.editing.patching.errors import refused
from jarlab.formats import access
from jarlab.formats.classfile import Method
from jarlab.formats.slots import parameter_slots
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import simple_name

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORTS = re.compile(r"(?:(?:\s|//[^\n]*+|/\*.*?\*/)*+import\s[^;]*;)*", re.DOTALL)
_WORD = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|(\.\s*)?([\w$]+)""", re.DOTALL
)
_DECLARATIONS = ("method_declaration", "constructor_declaration", "static_initializer")


def java_request(
    snapshot: Snapshot, body: str, descriptor: str, flags: int, old: Method | None
) -> dict[str, Any]:
    """`body` is statements, or a whole method whose header then names the parameters. Imports may lead."""
    imports = "".join(_IMPORTS.findall(body)[:1])
    statements, declared = _without_header(body[len(imports) :])
    words = [(bool(dot), word) for dot, word in _WORD.findall(statements) if word and not word[0].isdigit()]
    unqualified = sorted({word for dot, word in words if not dot})
    names = _parameter_names(descriptor, flags, old, set(unqualified))
    if declared is not None:
        # Source leaves out the parameters that a compiler adds in front of a constructor's own.
        if len(declared) > len(names) or (len(declared) < len(names) and not (old and old.name == "<init>")):
            raise refused(f"The header has {len(declared)} parameters, and the method has {len(names)}")
        names[len(names) - len(declared) :] = declared
    imported = set(re.findall(r"([\w$]+)\s*;", imports))
    by_name = snapshot.cached("classes by simple name", lambda: _by_simple_name(snapshot))
    return {
        "imports": imports,
        "statements": statements,
        "parameters": names,
        "words": sorted({word for _, word in words}),
        "unqualified": [word for word in unqualified if word not in imported],
        "classes": {word: by_name[word][0] for word in unqualified if len(by_name.get(word, ())) == 1},
    }


def _parameter_names(descriptor: str, flags: int, old: Method | None, used: set[str]) -> list[str]:
    """Those of the class file, else the decompiler's `var1`, else `arg0` as reflection has it."""
    slots = list(parameter_slots(descriptor, static=bool(flags & access.STATIC)))
    # The old code's slots, which differ if `static` has come or gone.
    old_slots = list(parameter_slots(descriptor, static=bool(old.access & access.STATIC))) if old else slots
    variables = (
        {one.slot: one.name for one in old.body.local_variables if not one.start} if old and old.body else {}
    )
    listed = [name for name, _ in old.parameters] if old and len(old.parameters) == len(slots) else []
    names: list[str] = []
    for index, slot in enumerate(old_slots):
        known = [name for name in (variables.get(slot), *listed[index : index + 1]) if name]
        choices = [name for name in (*known, f"var{slot}", f"arg{index}") if name not in names]
        # A made-up name may be that of a local, in a body that ignores a parameter which has a real one.
        wanted = [name for name in choices if name in used and (name in known or not known)]
        names.append((wanted or choices or [f"parameter${index}"])[0])
    return names


def _without_header(text: str) -> tuple[str, list[str] | None]:
    from jarlab.formats.java_syntax import parse

    opening = b"class C {"
    source = opening + text.encode("utf-8", "surrogatepass") + b"\n}"
    root = parse(source)
    holder = root.children[0].child_by_field_name("body")
    members = [one for one in holder.named_children if "comment" not in one.type] if holder else []
    if len(members) != 1 or members[0].type not in _DECLARATIONS:
        return text, None
    *header, block = members[0].children
    name = members[0].child_by_field_name("name")
    is_statement = name is not None and name.text in (b"if", b"while", b"for", b"switch", b"synchronized")
    if is_statement or any(part.has_error for part in header) or source[block.end_byte - 1] != ord("}"):
        return text, None
    inside = source[block.start_byte + 1 : block.end_byte - 1].decode("utf-8", "surrogatepass")
    parameters = members[0].child_by_field_name("parameters")
    names = filter(None, map(_name_of, parameters.named_children if parameters else []))
    return "\n" * source.count(b"\n", 0, block.start_byte) + inside, [one.decode() for one in names]


def _name_of(parameter: Node) -> bytes | None:
    holder = parameter.named_children[-1] if parameter.type == "spread_parameter" else parameter
    name = holder.child_by_field_name("name")
    return name.text if name else None


def _by_simple_name(snapshot: Snapshot) -> dict[str, list[str]]:
    found = defaultdict(list)
    libraries = (name for archive in snapshot.classpath.libs for name in archive.names_by_path())
    for name in dict.fromkeys([*snapshot.likely_class_names(), *libraries]):
        found[simple_name(name)].append(name.replace(".", "/"))
    return found
