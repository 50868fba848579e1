"""What the remapper asks about names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class LocalName(NamedTuple):
    """A name for the variable that is in `slot` at the offset `start`, or is first stored there.

    A parameter starts at 0. With -1, every variable in the slot is meant.
    """

    slot: int
    start: int
    name: str


class Renamer(Protocol):
    """Every argument is spelled as the class file spells it: old names, with slashes.

    A name that stays is given back. Answers are cached, so they must not change.
    """

    def class_name(self, name: str) -> str:
        """Never asked of an array."""

    def package_name(self, name: str) -> str:
        """For `module-info`."""

    def field_name(self, owner: str, name: str, descriptor: str) -> str:
        """`owner` is the class that a reference names, which may only inherit the field."""

    def method_name(self, owner: str, name: str, descriptor: str) -> str:
        """As `field_name`. Never asked of a constructor or a static initializer."""

    def element_name(self, annotation: str, name: str) -> str:
        """Of the annotation's method without parameters: a use does not state its descriptor."""

    def local_names(self, owner: str, name: str, descriptor: str) -> Sequence[LocalName]:
        """The renamed parameters and locals of a method that `owner` declares."""
