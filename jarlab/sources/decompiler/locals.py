"""Which locals stand behind the names that Vineflower makes up."""

from __future__ import annotations

from jarlab import settings
from jarlab.index.declaration import dotted
from jarlab.index.snapshot import Snapshot
from jarlab.jvm import decompilers, worker
from jarlab.sources.decompiler.nests import Nests, find_bytes
from jarlab.symbols import Symbol


def uses_of_local(snapshot: Snapshot, method: Symbol, name: str) -> list[tuple[int, int]]:
    """Its slot, with each offset at which the text's expressions use it."""
    nests = Nests.of(snapshot)
    request = {
        "nest": nests.internal_names(nests.members(nests.outermost(method.owner))),
        "method": method.id,
        "name": name,
        "scope": snapshot.token,
    }
    uses = worker.call(
        decompilers.VINEFLOWER,
        "usesOfLocal",
        request,
        classes=lambda internal_name: find_bytes(snapshot, dotted(internal_name)),
        timeout=settings.DECOMPILE_TIMEOUT.value,
    )
    return [(slot, offset) for slot, offset in uses]
