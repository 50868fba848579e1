"""The one spelling of classes, methods and fields, for class files and DEX alike."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

_TYPE = r"\[*(?:[BCDFIJSZ]|L[^;]+;)"
_MEMBER = re.compile(rf"([^/;\[]+?)(?:(\((?:{_TYPE})*\)(?:V|{_TYPE}))|:({_TYPE}))")


class Symbol(NamedTuple):
    """A class (`name` and `descriptor` are empty), a method or a field.

    `owner` is dotted, as `Class.getName()` spells it; `descriptor` is the JVM's own, with slashes.
    """

    owner: str
    name: str = ""
    descriptor: str = ""

    @property
    def kind(self) -> Literal["class", "method", "field"]:
        if not self.descriptor:
            return "class"
        return "method" if self.descriptor.startswith("(") else "field"

    @property
    def id(self) -> str:
        if not self.descriptor:
            return self.owner
        return f"{self.owner}.{self.name}{'' if self.kind == 'method' else ':'}{self.descriptor}"

    def __str__(self) -> str:
        return self.id


def parse_id(symbol_id: str) -> Symbol:
    """Nothing is looked up: whatever is no member's id counts as a class."""
    owner, _, tail = symbol_id.rpartition(".")
    member = _MEMBER.fullmatch(tail) if owner else None
    return Symbol(owner, member[1], member[2] or member[3]) if member else Symbol(symbol_id)


def package_of(class_name: str) -> str:
    return class_name.rpartition(".")[0]


def simple_name(class_name: str) -> str:
    """The name without its package: `Foo$Bar` for `com.acme.Foo$Bar`."""
    return class_name.rpartition(".")[2]


def outermost_name(class_name: str) -> str:
    """The simple name of the top-level class, as far as names tell: `Foo` for `com.acme.Foo$Bar`."""
    name = simple_name(class_name)
    # A leading `$`, as in Gson's `$Gson$Types`, parts nothing.
    return name[:1] + name[1:].partition("$")[0]
