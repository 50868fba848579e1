"""Which decompilers read a class. This is the one place where they meet a format."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from jarlab.errors import InvalidParams
from jarlab.sources.decompiler import jvm
from jarlab.sources.decompiler.base import Decompiler

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

_FOR_CLASS_FILES: dict[str, Decompiler] = {"vineflower": jvm.VINEFLOWER, "cfr": jvm.CFR}


class Choice(NamedTuple):
    engines: tuple[Decompiler, ...]
    """The one to use, then those to fall back on."""
    literal: Decompiler | None
    """One that also shows what the others fold away: bridges, lambda bodies, default constructors."""


def choose(snapshot: Snapshot, class_name: str, engine: str | None) -> Choice:
    engines = _FOR_CLASS_FILES
    wanted = (engine or next(iter(engines))).lower()
    if wanted not in engines:
        raise InvalidParams(
            f"There is no engine {engine!r} for {class_name}.", f"Use {' or '.join(engines)}."
        )
    others = (decompiler for name, decompiler in engines.items() if name != wanted)
    return Choice((engines[wanted], *others), jvm.LITERAL_CFR)
