"""A workspace's identity, lifetime, selection and change events."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Literal, Self

from jarlab.errors import NoWorkspace
from jarlab.index import resolver
from jarlab.index.snapshot import Snapshot
from jarlab.workspace import registry

Event = Literal["selection", "snapshot", "closed"]


class WorkspaceBase:
    def __init__(self, snapshot: Snapshot, name: str | None = None) -> None:
        # Random, so that no two kernels give out the same id.
        self.id = f"ws-{os.urandom(4).hex()}"
        self.name = name or snapshot.name
        self._snapshot: Snapshot | None = snapshot
        self._selection: str | None = None
        self._observers: list[Callable[[Event], None]] = []

    @property
    def snapshot(self) -> Snapshot:
        """The state of the code now. It is jarlab's inside, and not part of the stable interface."""
        snapshot = self._snapshot
        if snapshot is None:
            raise NoWorkspace(f"The workspace {self.id} ({self.name}) is closed.", "Open it again.")
        return snapshot

    @property
    def selection(self) -> str | None:
        """The id of the selected symbol, or None. It can be set to anything that `resolve` takes."""
        return self._selection

    @selection.setter
    def selection(self, symbol: str | None) -> None:
        selected = None if symbol is None else self.resolve(symbol)
        if selected != self._selection:
            self._selection = selected
            self._announce("selection")

    def resolve(self, symbol: str) -> str:
        """The id of a class, method or field, from any of the usual ways to write it."""
        return resolver.resolve(self.snapshot, symbol, referenced=True).id

    def read(self, entry: str) -> bytes:
        """An entry's bytes. `archive!entry` picks among archives that have the same name."""
        return self.snapshot.read(entry)

    def close(self) -> None:
        """Release the files and the memory. DataFrames and graphs already made stay usable."""
        snapshot, self._snapshot = self._snapshot, None
        if snapshot is not None:
            registry.remove(self.id)
            snapshot.classpath.close()
            self._announce("closed")
            self._observers.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Workspace {self.id}: {self.name!r}{'' if self._snapshot else ', closed'}>"

    def _observe(self, observer: Callable[[Event], None]) -> Callable[[], None]:
        """Call `observer` after each change, on the thread that made it. Gives a function that stops it."""
        self._observers.append(observer)

        def stop() -> None:
            self._observers = [other for other in self._observers if other is not observer]

        return stop

    def _announce(self, event: Event) -> None:
        for observer in list(self._observers):
            observer(event)
