"""What a rename asks for, in the snapshot's current names, and the rules that it is held to."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from jarlab.editing.change import Variable
from jarlab.symbols import Symbol

FORCE = "Set force to rename all the same."


@dataclass
class Request:
    packages: dict[str, str] = field(default_factory=dict)
    """Each stands for the classes directly in it."""
    classes: dict[str, str] = field(default_factory=dict)
    members: dict[Symbol, str] = field(default_factory=dict)
    """Declarations. One that is given its own name does not follow its bridge or its record component."""
    variables: dict[Variable, str] = field(default_factory=dict)


class Rules(NamedTuple):
    """Those that can be waived. What the JVM would refuse, or link differently, never can."""

    as_java: bool
    """The result must also be valid as source: names are identifiers, and none hides another."""
    spare_reserved: bool
    """What the runtime finds by name keeps it."""
    keep_access: bool
    """No class moves out of reach of what it uses."""
    skip: bool
    """What must keep its name is left out, and does not fail the whole step."""
