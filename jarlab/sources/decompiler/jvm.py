"""The decompilers of class files, which run in the JVM worker."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from jarlab.errors import JarlabError
from jarlab.index.declaration import dotted
from jarlab.jvm import decompilers
from jarlab.sources.class_files import parse_class
from jarlab.sources.decompiler.cache import Entry
from jarlab.sources.decompiler.in_worker import Batch, EventReceiver, WorkerDecompiler
from jarlab.sources.decompiler.nests import Nests, find_bytes

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


class JvmDecompiler(WorkerDecompiler):
    def outermost(self, snapshot: Snapshot, class_name: str) -> str:
        return Nests.of(snapshot).outermost(class_name)

    def _entry(self, snapshot: Snapshot, root: str, recipe: str) -> Entry:
        return Entry(snapshot, recipe, self._nest(snapshot, root))

    def _nest(self, snapshot: Snapshot, root: str) -> list[str]:
        return [root] if self.literal else Nests.of(snapshot).members(root)

    def _run(self, snapshot: Snapshot, roots: Sequence[str], receive: EventReceiver, **flags: bool) -> None:
        nests = Nests.of(snapshot)
        pending = {}
        for root in roots:
            if nests.links(root) is None:
                receive(root, _why_unreadable(snapshot, root))
            else:
                pending[root] = nests.internal_names(self._nest(snapshot, root))
        scope = snapshot.token
        while pending:
            Batch(self.engine, pending, receive).run(
                lambda name: find_bytes(snapshot, dotted(name)), scope=scope, literal=self.literal, **flags
            )

    def _left_out(self, snapshot: Snapshot, root: str, declared: frozenset[str]) -> tuple[str, ...]:
        nests = Nests.of(snapshot)
        missing = [name for name in self._nest(snapshot, root)[1:] if name not in declared]
        return tuple(name for name in missing if (links := nests.links(name)) and links.worth_reading)


def _why_unreadable(snapshot: Snapshot, class_name: str) -> JarlabError:
    try:
        parse_class(snapshot, class_name)
    except JarlabError as error:
        return error
    return JarlabError(f"Cannot read {class_name}.")


VINEFLOWER = JvmDecompiler(decompilers.VINEFLOWER, r"// \$VF: Couldn't be decompiled$")
CFR = JvmDecompiler(decompilers.CFR, r"^ *\* (This method has failed to decompile|Unable to fully structure)")
LITERAL_CFR = replace(CFR, literal=True)
