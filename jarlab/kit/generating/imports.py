"""The imports of generated Java.

A template imports all that it may need, and is given the user's types by their full names. Each of those is
shortened here unless its simple name is taken, so that an entity may be called `Page` or `Order`.
"""

from __future__ import annotations

import re

from jarlab.errors import InvalidParams
from jarlab.formats.syntax_trees import text_of, walk
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.saved_text import Edit

_IMPORT = re.compile(r"^import (static )?([\w.$]+);\n", re.MULTILINE)
_PACKAGE = re.compile(r"^package ([\w.$]+);\n", re.MULTILINE)
_FULL_NAME = re.compile(r"((?:[a-z_][\w$]*\.)+)([A-Z][\w$]*)")


def tidied(text: str) -> str:
    """Without unused imports, with full names imported, and the imports sorted."""
    stated = {name.rpartition(".")[2]: f"{static}{name}" for static, name in _IMPORT.findall(text)}
    package = found[1] if (found := _PACKAGE.search(text)) else ""
    source = JavaSource(_PACKAGE.sub("", _IMPORT.sub("", text), count=1))
    declared, bare, full, annotations = set(), set(), [], []
    for node in walk(source.root):
        if node.type in ("scoped_type_identifier", "scoped_identifier", "field_access"):
            if (found := _FULL_NAME.fullmatch(text_of(node))) and not found[1].startswith("this."):
                full.append((node, found[1][:-1], found[2]))
        elif node.type in ("identifier", "type_identifier") and (parent := node.parent):
            if parent.type.endswith("annotation"):
                annotations.append(node)
            elif parent.type.endswith("_declaration") and parent.child_by_field_name("name") == node:
                declared.add(text_of(node))
            elif not (node.prev_sibling and node.prev_sibling.type == "."):
                bare.add(text_of(node))
    edits = []
    for node in annotations:
        if text_of(node) in declared and text_of(node) in stated:  # An entity called Table.
            edits.append(Edit.of(node, stated[text_of(node)]))
        else:
            bare.add(text_of(node))
    imports = {simple: name for simple, name in stated.items() if simple in bare - declared}
    meanings = {name: f"{package}.{name}" for name in declared} | imports
    for node, home, simple in full:
        name = f"{home}.{simple}"
        if meanings.setdefault(simple, "" if simple in bare and home != package else name) == name:
            edits.append(Edit.of(node, simple))
            if home not in (package, "java.lang"):
                imports[simple] = name
    if source.syntax_error() is not None:
        raise InvalidParams("These arguments give no valid Java.", "Check the names and types in them.")
    body = re.sub(
        r"\n\s*\n(?=[ ]*\}\n)", "\n", re.sub(r"\n{3,}", "\n\n", source.edited(edits).strip() + "\n")
    )
    blocks = [
        f"package {package};\n" if package else "",
        *(
            "".join(f"import {name};\n" for name in sorted(imports.values()) if (" " in name) is static)
            for static in (True, False)
        ),
        body,
    ]
    return "\n".join(filter(None, blocks))
