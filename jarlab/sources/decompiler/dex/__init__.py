"""The decompilers of DEX, in order of preference."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from jarlab.errors import JarlabError
from jarlab.jvm import dex_decompilers
from jarlab.sources.decompiler.base import Decompiler
from jarlab.sources.decompiler.dex.dad import Dad
from jarlab.sources.decompiler.dex.jvm import DexDecompiler
from jarlab.sources.decompiler.jvm import VINEFLOWER
from jarlab.sources.dex_classes import unedited

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

_JADX = DexDecompiler(
    dex_decompilers.JADX,
    r'^ *(throw new UnsupportedOperationException\("Method not decompiled: '
    r"|/\*  JADX ERROR: Method generation error)",
    inlines=True,
)

ENGINES: dict[str, Decompiler] = {
    "jadx": _JADX,
    "dex2jar": DexDecompiler(dex_decompilers.DEX2JAR, VINEFLOWER.gave_up),
    "androguard": Dad(),
}
LITERAL_JADX = replace(_JADX, literal=True)


def obstacle(snapshot: Snapshot, decompiler: Decompiler) -> JarlabError | None:
    """Asked once for an app: without a network, each attempt to fetch an engine takes a while."""
    if not isinstance(decompiler, DexDecompiler):
        return None
    return unedited(snapshot).cached(("obstacle", decompiler.name), decompiler.obstacle)
