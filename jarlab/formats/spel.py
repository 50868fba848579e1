"""The names in a text of Spring's expression language, without its grammar."""

from __future__ import annotations

import re
from typing import NamedTuple

MARKS = ("#", "@", "T(")
"""An expression that names a bean, an argument or a class has one of these."""

_QUOTED = re.compile(r"'[^']*+'?|\"[^\"]*+\"?")
_WORD = re.compile(r"(\.\s*+)?([\w$]++)")
_TYPE = re.compile(r"\b(T\s*+\(|new\s)\s*+([\w$.]++)")
_TELLTALE = re.compile(r"#\{|(?<![\w$])[@#][\w$]++\??\.|\bT\(")


class Names(NamedTuple):
    roots: set[str]
    """The words that start a chain, as a bean's name does."""
    members: set[str]
    """Those after a dot, each also as its getters."""
    classes: set[str]
    made: set[str]
    """Those of the classes that follow `new`."""


def is_expression(text: str) -> bool:
    """Going by its looks, for a text whose annotation is not known."""
    return _TELLTALE.search(text) is not None


def names_in(text: str) -> Names:
    """Of a template, such as `a #{b.c}`, only what follows the first opening counts."""
    code = _QUOTED.sub(" ", text.partition("#{")[2] or text)
    types = _TYPE.findall(code)
    found = Names(set(), set(), {name for _, name in types}, {name for how, name in types if how[0] == "n"})
    for dot, word in _WORD.findall(_TYPE.sub(" ", code)):
        if dot:
            capital = word[:1].upper() + word[1:]
            found.members.update((word, f"get{capital}", f"is{capital}"))
        else:
            found.roots.add(word)
    return found


def bean_name(simple_name: str) -> str:
    """A component's by default. As `Introspector.decapitalize` has it, `URLReader` keeps its capitals."""
    name = simple_name.replace("$", ".")
    return name if name[:2].isupper() else name[:1].lower() + name[1:]
