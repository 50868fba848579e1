"""What the decompilers in the JVM worker share: the cache, batches with a time-out for each nest, spans."""

from __future__ import annotations

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from jarlab import settings
from jarlab.code import Code, Span
from jarlab.errors import JarlabError
from jarlab.formats import mutf8
from jarlab.index.declaration import dotted
from jarlab.jvm import worker
from jarlab.jvm.engine import Engine
from jarlab.jvm.subprocesses import WorkerDied, processors
from jarlab.sources.decompiler.base import Decompiled, DecompileTimeout, Receiver
from jarlab.sources.decompiler.cache import Entry
from jarlab.sources.splicing import escaped

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

Event = dict[str, Any]
EventReceiver = Callable[[str, Event | JarlabError], object]


class _Overdue(Exception):
    """Ends a call, and with it the worker."""


@dataclass(frozen=True)
class WorkerDecompiler(ABC):
    engine: Engine
    gave_up: str
    """A pattern for what the engine leaves in place of a method."""
    literal: bool = False
    """One class alone, with the methods that its compiler made up."""

    @property
    def name(self) -> str:
        return self.engine.name

    def one(self, snapshot: Snapshot, root: str) -> Decompiled | JarlabError:
        entry = self._entry(snapshot, root, f"{self.engine.fingerprint} {self.literal}")
        event = entry.read()
        if event is None:
            outcomes: dict[str, Event | JarlabError] = {}
            self._run(snapshot, [root], outcomes.__setitem__, spans=True, used=True)
            outcome = outcomes[root]
            if isinstance(outcome, JarlabError):
                return outcome
            event = outcome
            entry.write(event, [dotted(name) for name in event.pop("used")])
        return self._decompiled(snapshot, root, event)

    def many(self, snapshot: Snapshot, roots: Sequence[str], receive: Receiver, *, spans: bool) -> None:
        def convert(root: str, outcome: Event | JarlabError) -> None:
            receive(root, self._decompiled(snapshot, root, outcome) if isinstance(outcome, dict) else outcome)

        self._run(snapshot, roots, convert, spans=spans)

    @abstractmethod
    def _entry(self, snapshot: Snapshot, root: str, recipe: str) -> Entry: ...

    @abstractmethod
    def _run(
        self, snapshot: Snapshot, roots: Sequence[str], receive: EventReceiver, **flags: bool
    ) -> None: ...

    @abstractmethod
    def _left_out(self, snapshot: Snapshot, root: str, declared: frozenset[str]) -> tuple[str, ...]: ...

    def _decompiled(self, snapshot: Snapshot, root: str, event: Event) -> Decompiled:
        symbols, numbers = [mutf8.shown(symbol) for symbol in event["symbols"]], event["spans"]
        spans = [
            Span(start, end, symbols[symbol], bool(declares))
            for start, end, symbol, declares in zip(*[iter(numbers)] * 4, strict=True)
        ]
        code = escaped(Code(event["text"], "java", self.name, (), spans))
        declared = frozenset(map(mutf8.shown, event["declared"]))
        failed = tuple(map(mutf8.shown, event["failed"]))
        marks = tuple(mark.start() for mark in re.finditer(self.gave_up, code, re.MULTILINE))
        return Decompiled(code, declared, failed, marks, self._left_out(snapshot, root, declared))


class Batch:
    """One call to the worker. It removes from `pending` each nest that it has dealt with."""

    def __init__(self, engine: Engine, pending: dict[str, list[str]], receive: EventReceiver) -> None:
        self._engine, self._pending, self._receive = engine, pending, receive
        self._roots = list(pending)
        self._timeout = settings.DECOMPILE_TIMEOUT.value
        self._deadlines: dict[str, float] = {}
        self._quiet_until: float | None = None

    def run(self, classes: Callable[[str], bytes | None], **options: object) -> None:
        threads = min(len(self._roots), processors())
        try:
            worker.call(
                self._engine,
                "decompile",
                {"nests": list(self._pending.values()), "threads": threads, **options},
                classes=classes,
                on_event=self._on_event,
                on_tick=self._on_tick,
            )
        except _Overdue as overdue:
            root = overdue.args[0]
            self._finish(root, DecompileTimeout.of(self._engine.name, root, self._timeout))
        except WorkerDied as death:
            if not self._deadlines:
                raise
            for root in list(self._deadlines):
                self._finish(root, death)
        else:
            for root in list(self._pending):
                self._finish(root, worker.EngineFailed(f"{self._engine.name} gave nothing for {root}."))

    def _on_event(self, event: Event) -> None:
        if "started" in event:
            self._deadlines[self._roots[event["started"]]] = time.monotonic() + self._timeout
            return
        root = self._roots[event.pop("finished")]
        if "error" in event:
            self._finish(root, worker.EngineFailed(f"{self._engine.name} failed on {root}: {event['error']}"))
        else:
            self._finish(root, event)
        self._quiet_until = None

    def _on_tick(self) -> None:
        now = time.monotonic()
        # A worker that hangs between two nests is blamed on the next.
        self._quiet_until = self._quiet_until or now + self._timeout
        deadlines = self._deadlines or dict.fromkeys(islice(self._pending, 1), self._quiet_until)
        for root, deadline in deadlines.items():
            if deadline < now:
                raise _Overdue(root)

    def _finish(self, root: str, outcome: Event | JarlabError) -> None:
        self._deadlines.pop(root, None)
        del self._pending[root]
        self._receive(root, outcome)
