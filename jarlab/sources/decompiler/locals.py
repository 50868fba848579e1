"""Which locals stand behind the names that Vineflower makes up."""

from __future__ import annotations

import uuid

from jarlab import settings
from jarlab.index.snapshot import Snapshot
from jarlab.jvm import decompilers, worker
from jarlab.sources.decompiler.nests import Nests, class_id, find_bytes
from jarlab.symbols import Symbol


def uses_of_local(snapshot: Snapshot, method: Symbol, name: str) -> list[tuple[int, int]]:
    """Its slot, with each offset at which the text's expressions use it."""
    nests = Nests.of(snapshot)
    links = [nests.links(one) for one in nests.members(nests.outermost(method.owner))]
    request = {
        "nest": [each.internal_name for each in links if each],
        "method": method.id,
        "name": name,
        "scope": snapshot.cached("worker scope", lambda: uuid.uuid4().hex),
    }
    uses = worker.call(
        decompilers.VINEFLOWER,
        "usesOfLocal",
        request,
        classes=lambda internal_name: find_bytes(snapshot, class_id(internal_name)),
        timeout=settings.DECOMPILE_TIMEOUT.value,
    )
    return [(slot, offset) for slot, offset in uses]
