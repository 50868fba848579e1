"""What a decompiler offers, whatever format it reads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from jarlab import settings
from jarlab.code import Code
from jarlab.errors import JarlabError

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


class DecompileTimeout(JarlabError):
    code = "DECOMPILE_TIMEOUT"

    @classmethod
    def of(cls, engine: str, root: str, seconds: float) -> DecompileTimeout:
        return cls(
            f"{engine} did not finish {root} within {seconds:g} seconds, and was stopped.",
            f"Try another engine, read the bytecode, or set {settings.DECOMPILE_TIMEOUT.variable} higher.",
        )


class Decompiled(NamedTuple):
    """A class with those nested in it."""

    code: Code
    declared: frozenset[str]
    """The classes of which the text declares anything."""
    failed: tuple[str, ...] = ()
    """The methods that the decompiler gave up on. It may not name the bodies of lambdas."""
    marks: tuple[int, ...] = ()
    """Where the text says so."""
    left_out: tuple[str, ...] = ()
    """Nested classes that hold code and are missing from the text. Each can be decompiled as a root."""

    @property
    def flawed(self) -> bool:
        return bool(self.failed or self.marks)


Receiver = Callable[[str, Decompiled | JarlabError], object]
"""Takes a root, and its text or the reason why it has none."""


class Decompiler(Protocol):
    @property
    def name(self) -> str:
        """With its version. It becomes `Code.origin`."""

    def outermost(self, snapshot: Snapshot, class_name: str) -> str:
        """The class whose text should hold this one."""

    def one(self, snapshot: Snapshot, root: str) -> Decompiled | JarlabError:
        """The text with its spans, from the cache where that has it."""

    def many(self, snapshot: Snapshot, roots: Sequence[str], receive: Receiver, *, spans: bool) -> None:
        """Decompile side by side. A root that fails or takes too long does not hold up the rest."""
