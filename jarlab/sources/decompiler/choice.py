"""Which decompilers read a class. This is the one place where they meet a format."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from jarlab.errors import InvalidParams
from jarlab.sources.decompiler import dex, jvm
from jarlab.sources.decompiler.base import Decompiler
from jarlab.sources.dex_classes import is_dex

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

_FOR_CLASS_FILES: dict[str, Decompiler] = {"vineflower": jvm.VINEFLOWER, "cfr": jvm.CFR}


class Choice(NamedTuple):
    engines: tuple[Decompiler, ...]
    """The one to use, then those to fall back on."""
    literal: Decompiler | None
    """One that also shows what the others fold away: bridges, lambda bodies, default constructors."""
    notices: tuple[str, ...] = ()
    """Why a better engine is passed over."""


def choose(snapshot: Snapshot, class_name: str, engine: str | None) -> Choice:
    if not is_dex(snapshot, class_name):
        return Choice(_in_order(_FOR_CLASS_FILES, class_name, engine), jvm.LITERAL_CFR)
    engines = _in_order(dex.ENGINES, class_name, engine)
    notices: tuple[str, ...] = ()
    # The last engine needs nothing, so this ends.
    while not engine and (obstacle := dex.obstacle(snapshot, engines[0])):
        notices += (f"{engines[0].name} is not available. {obstacle.message}",)
        engines = engines[1:]
    return Choice(engines, None if notices else dex.LITERAL_JADX, notices)


def _in_order(engines: dict[str, Decompiler], class_name: str, engine: str | None) -> tuple[Decompiler, ...]:
    wanted = (engine or next(iter(engines))).lower()
    if wanted not in engines:
        raise InvalidParams(
            f"There is no engine {engine!r} for {class_name}.", f"Use {' or '.join(engines)}."
        )
    others = (decompiler for name, decompiler in engines.items() if name != wanted)
    return engines[wanted], *others
