"""The decompilers of DEX that run in the JVM worker, which keeps the app loaded between calls."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from jarlab import progress, settings
from jarlab.editing.names import internal
from jarlab.errors import JarlabError, Timeout
from jarlab.index.declaration import dotted
from jarlab.jvm import worker
from jarlab.jvm.runtime import JavaNotFound
from jarlab.jvm.subprocesses import WorkerDied
from jarlab.maven import ArtifactNotFound, DownloadFailed
from jarlab.sources.decompiler.cache import Entry
from jarlab.sources.decompiler.dex.app import App
from jarlab.sources.decompiler.dex.nests import DexNests, Hosts, nests_by_name
from jarlab.sources.decompiler.in_worker import Batch, EventReceiver, WorkerDecompiler
from jarlab.sources.dex_classes import unedited

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

LOAD_TIMEOUT = settings.Limit("JARLAB_APP_LOAD_TIMEOUT", 600, "seconds")
# From this many classes on, loading the app anew is quicker than loading each apart.
_MANY = 30


@dataclass(frozen=True)
class DexDecompiler(WorkerDecompiler):
    inlines: bool = False
    """It moves classes such as lambdas into their users, whatever their names say."""

    def outermost(self, snapshot: Snapshot, class_name: str) -> str:
        return self._nests(snapshot).outermost(class_name)

    def obstacle(self) -> JarlabError | None:
        """Why the engine cannot run on this machine. Asking fetches it, but starts no JVM."""
        try:
            worker.check(self.engine)
        except (JavaNotFound, DownloadFailed, ArtifactNotFound) as error:
            return error
        return None

    def _entry(self, snapshot: Snapshot, root: str, recipe: str) -> Entry:
        return Entry(snapshot, f"{recipe} {App.of(snapshot).request} {root}", ())

    def _left_out(self, snapshot: Snapshot, root: str, declared: frozenset[str]) -> tuple[str, ...]:
        return () if self.literal else self._nests(snapshot).left_out(root, declared)

    def _run(self, snapshot: Snapshot, roots: Sequence[str], receive: EventReceiver, **flags: bool) -> None:
        app, nests = App.of(snapshot), self._nests(snapshot)
        pending = {root: [*map(internal, [root] if self.literal else nests.members(root))] for root in roots}
        while pending:
            # A time-out kills the worker, and the next one has to load the app again.
            loaded = self._load(snapshot, "load", many=len(pending) >= _MANY)
            if isinstance(loaded, JarlabError):
                for root in pending:
                    receive(root, loaded)
                return
            Batch(self.engine, pending, receive).run(
                app.part, literal=self.literal, spans=flags["spans"], **app.request
            )

    def _load(self, snapshot: Snapshot, entry_point: str, many: bool = False) -> Any:
        """The entry point's result, or the error of an engine that cannot read the app."""
        app = App.of(snapshot)
        failures: dict[str, JarlabError] = unedited(snapshot).cached("unloadable", dict)
        if self.name in failures:
            return failures[self.name]
        try:
            with progress.Task(f"Loading {snapshot.name} into {self.name}") as task:
                return worker.call(
                    *(self.engine, entry_point, app.request | {"many": many}),
                    classes=app.part,
                    on_tick=lambda: task.advance(0),
                    timeout=LOAD_TIMEOUT.value,
                )
        except Timeout as error:
            advice = f"Set {LOAD_TIMEOUT.variable} higher, or read the smali."
            raise Timeout(error.message, advice) from None
        except worker.EngineFailed as error:
            return failures.setdefault(self.name, error)
        except WorkerDied as error:
            return error

    def _nests(self, snapshot: Snapshot) -> DexNests:
        base = unedited(snapshot)
        hosts = self.inlines and base.cached(("hosts", self.name), lambda: self._hosts(snapshot))
        return DexNests(snapshot, hosts) if hosts else nests_by_name(snapshot)

    def _hosts(self, snapshot: Snapshot) -> Hosts | None:
        entry = Entry(snapshot, f"{self.engine.fingerprint} {App.of(snapshot).digest} hosts", ())
        stored = entry.read()
        if stored is None:
            pairs = self._load(snapshot, "hosts")
            if isinstance(pairs, JarlabError):
                return None
            entry.write(stored := {"pairs": pairs}, [])
        names = [dotted(name) for name in stored["pairs"].split(";")]
        return Hosts(dict(zip(names[::2], names[1::2], strict=False)))
