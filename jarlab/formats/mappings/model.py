"""What a mapping file holds, whatever its format.

Every record has one name for each namespace, and "" where it has none. Class and package names have
slashes. Descriptors are in the first namespace.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from jarlab.errors import JarlabError

Names = tuple[str, ...]

UNNAMED = ("source", "target")
"""The namespaces of a format that does not name them."""


class BadMappings(JarlabError):
    code = "BAD_MAPPINGS"


@dataclass(slots=True)
class VariableMapping:
    """A parameter or a local. A number that the file does not state is -1."""

    names: Names
    slot: int = -1
    start: int = -1
    """The offset at which a local comes into scope."""
    row: int = -1
    """A local's row in the LocalVariableTable."""
    comment: str = ""


@dataclass(slots=True)
class FieldMapping:
    names: Names
    descriptor: str = ""
    """Empty where the format leaves it out."""
    comment: str = ""
    metadata: tuple[str, ...] = ()
    """R8's JSON comments."""
    residual: str = ""
    """The descriptor in the obfuscated program, where R8 changed more of it than the names."""


@dataclass(slots=True)
class MethodMapping:
    names: Names
    descriptor: str
    comment: str = ""
    parameters: tuple[VariableMapping, ...] = ()
    locals: tuple[VariableMapping, ...] = ()
    static: bool | None = None
    """Only TSRG2 tells, and needs to know: it counts parameters by position, not by slot."""
    residual: str = ""


class Frame(NamedTuple):
    """A method's line in a ProGuard or R8 file: the source that a range of obfuscated lines came from.

    Neighbours with the same range and obfuscated name are one inlined stack, innermost first.
    """

    obfuscated_name: str
    lines: tuple[int, int] | None
    owner: str
    """Empty unless the code came from another class."""
    name: str
    descriptor: str
    original_lines: tuple[int, ...]
    """Nothing, one line, or the first and the last."""
    metadata: tuple[str, ...] = ()


@dataclass(slots=True)
class ClassMapping:
    names: Names
    comment: str = ""
    fields: list[FieldMapping] = field(default_factory=list)
    methods: list[MethodMapping] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    """The method lines, where any says more than `methods` does. They are the same in either direction."""
    metadata: tuple[str, ...] = ()


@dataclass(slots=True)
class Mappings:
    namespaces: Names = UNNAMED
    classes: list[ClassMapping] = field(default_factory=list)
    packages: list[Names] = field(default_factory=list)
    """Each stands for the classes directly in the package that have no name of their own."""
    format: str = ""
    """The one that it was read from."""
    header: tuple[str, ...] = ()
    """That format's lines about the whole file: R8's comments, Tiny's properties."""
