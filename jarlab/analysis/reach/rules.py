"""How a set of rules adds to the call graph what the instructions do not say."""

from __future__ import annotations

from collections.abc import Container, Iterable
from importlib import import_module
from typing import NamedTuple

from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

RULE_SETS: tuple[str, ...] = (
    "jarlab.analysis.reach.entries:PlainJava",
    "jarlab.analysis.reflection.resolution:Reflection",
    "jarlab.analysis.reflection.services:PlatformServices",
    "jarlab.analysis.android.lifecycles:LifeCycles",
    "jarlab.analysis.android.layouts:Layouts",
    "jarlab.analysis.frameworks.routes:Routes",
    "jarlab.analysis.frameworks.servlets:Servlets",
    "jarlab.analysis.frameworks.handlers:Handlers",
    "jarlab.analysis.frameworks.containers:Containers",
    "jarlab.analysis.frameworks.binding:Binding",
    "jarlab.analysis.frameworks.expressions:Expressions",
    "jarlab.analysis.frameworks.log4j:Log4jPlugins",
    "jarlab.analysis.frameworks.naming:Naming",
)
"""Each is `module:class`, a subclass of `Rules`. They are named, not imported, since they import this."""


class Call(NamedTuple):
    """The method runs `callee`, which is looked up through its owner's supertypes.

    A constructor also creates its class, and a static method initialises it.
    """

    callee: Symbol
    via: str
    offset: int = -1
    line: int = -1
    virtual: bool = False
    """Whether overrides run too, for those receivers that exist."""
    if_created: bool = False
    """Whether nothing runs until the callee's class, or with `virtual` a subtype, has instances."""


class Create(NamedTuple):
    """The method makes an instance, and runs no constructor. The class may be an interface."""

    class_name: str
    offset: int = -1
    line: int = -1


class Initialise(NamedTuple):
    """The method runs the static initialisers of a class and its superclasses."""

    class_name: str
    via: str = "initializer"
    offset: int = -1
    line: int = -1


class Implement(NamedTuple):
    """The method makes an object on which every call of the interface's methods runs `target`."""

    interface: str
    target: Symbol
    via: str


Effect = Call | Create | Initialise | Implement


class EntryPoint(NamedTuple):
    """A method that the world outside calls. Unless it is static, its class is created too."""

    method: Symbol
    kind: str
    reason: str
    verb: str | None = None
    path: str | None = None
    receiver: str | None = None
    """The class that is created, where it only inherits the method."""


class Rules:
    """One is made for each snapshot, which may be empty. No method may raise on a bad class."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def entry_points(self) -> Iterable[EntryPoint]:
        return ()

    def applies(self, reached: Container[Symbol]) -> bool:
        """Whether the triggers count yet. It is asked again as more is reached."""
        return True

    def triggers(self) -> Iterable[Symbol]:
        """The listed methods that may have effects. It is always asked, so it must be cheap."""
        return ()

    def effects(self, method: Symbol) -> Iterable[Effect]:
        """Asked once for a trigger, and only when it is reached or the whole graph is wanted."""
        return ()

    def callback_via(self, overridden: Symbol) -> str | None:
        """A better word than `callback` for the overrides of this method, whose class is not listed."""
        return None


def rule_sets(snapshot: Snapshot) -> list[Rules]:
    def build() -> list[Rules]:
        named = (name.partition(":") for name in RULE_SETS)
        return [getattr(import_module(module), name)(snapshot) for module, _, name in named]

    return snapshot.cached("rule sets", build)
