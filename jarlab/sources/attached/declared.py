"""What a source file declares, as far as it takes to find a member of a class file in it."""

from __future__ import annotations

from typing import Literal, NamedTuple

Kind = Literal["type", "method", "constructor", "field", "initializer"]


class Declared(NamedTuple):
    """`text[start:end]` is the declaration with its documentation and annotations. Lines count from 1."""

    kind: Kind
    names: tuple[str, ...]
    """What the class file may call it. A Kotlin property also goes by the names of its accessors."""
    owners: tuple[str, ...]
    """The simple names of the types around it, outermost first; that of an anonymous one is empty."""
    parameters: tuple[str, ...]
    """Erased types as written, such as `Map.Entry[]`."""
    start: int
    end: int
    lines: range
