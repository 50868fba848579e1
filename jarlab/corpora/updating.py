"""One run: bringing a corpus into line with its sources."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple

from jarlab.corpora import inputs, manifest, parts, planning, records, scanning, workers
from jarlab.corpora.inputs import Input
from jarlab.corpora.ledger import Ledger
from jarlab.corpora.manifest import Part
from jarlab.corpora.parts import Excerpt, Written
from jarlab.corpora.store import Store
from jarlab.errors import InvalidParams, JarlabError
from jarlab.jvm.subprocesses import WorkerDied
from jarlab.progress import Task

_POLL_SECONDS = 0.1
_TRIES = 2
# The manifest grows with the corpus. This keeps the writing of it to a small share of the time.
_PAUSE_PER_COMMIT_SECOND = 5


class Summary(NamedTuple):
    """What a run did, in artifacts."""

    scanned: int
    unchanged: int
    dropped: int
    failed: int
    """Those in the corpus that could not be read at all, whichever run found that."""


def update(store: Store, sources: Sequence[str], client: Any) -> Summary:
    workers.check_client(client)
    # A refusal, of the directory or of a source, comes before the lock's file is made.
    wanted = None if manifest.read(store) else inputs.find(sources, ())
    with store.locked():
        ledger = Ledger(store, manifest.read(store))
        if wanted is None:
            wanted = inputs.find(sources, {one.path for listed in ledger.records.values() for one in listed})
        # No other process can see into fsspec's file system in memory.
        in_memory = any(place.startswith("memory://") for place in (store.location, *sources))
        pool = workers.Workers(client, in_process=in_memory)
        try:
            return _Run(ledger, pool, wanted).run()
        finally:
            pool.close()
            if ledger.is_taken:
                with suppress(JarlabError):
                    ledger.sweep()


class _Run:
    def __init__(self, ledger: Ledger, pool: workers.Workers, wanted: list[Input]) -> None:
        self.ledger, self.pool, self.wanted = ledger, pool, wanted
        self.store = ledger.store
        found = ledger.manifest
        self.visible = {one.artifact for part in found.parts for one in ledger.records[part.listing]}
        usable = [
            (part, ledger.records[part.listing])
            for part in (*found.held, *found.parts)
            if self._is_usable(part)
        ]
        self.matching = planning.Matching(usable, wanted)
        self.can_append = all(map(self._is_usable, found.parts))
        self._tasks: dict[Future[Any], tuple[Callable[..., Any], tuple[Any, ...], int]] = {}
        self._uncommitted: list[Written] = []
        self._next_commit = 0.0

    def run(self) -> Summary:
        if self.ledger.has_strays:
            self.ledger.take()
        if not self.ledger.manifest.parts:
            self.ledger.take()
            self.ledger.commit([self._write_empty_part()], self.ledger.manifest.held)
        self._hash(self.matching.worth_hashing())
        new = list(self.matching.unmatched.values())
        renamed = {name for kept in self.matching.kept.values() for name in kept}
        self._scan(new)
        self._settle()
        dropped = self.visible - renamed - {one.name for one in self.wanted}
        failed = sum(
            now.error is not None for kept in self.matching.kept.values() for _, now in kept.values()
        )
        return Summary(len(new), len(self.wanted) - len(new), len(dropped), failed)

    def _is_usable(self, part: Part) -> bool:
        return part.columns == parts.columns_digest() and part not in self.ledger.damaged

    def _hash(self, doubtful: list[Input]) -> None:
        for batch in planning.batches(doubtful, self.pool.count):
            self._submit(scanning.identify, batch)
        identified: list[records.Record] = []
        with Task("Comparing contents", len(doubtful)) as task:
            for arguments, result in self._results(task):
                identified += [] if isinstance(result, WorkerDied) else result
                task.advance(len(arguments[0]))
        self.matching.match_content(sorted(identified, key=lambda record: record.artifact))

    def _scan(self, new: list[Input]) -> None:
        if new:
            self.ledger.take()
        for batch in planning.batches(new, self.pool.count):
            self._submit(scanning.scan, self.store, batch)
        pace = _Pace(sum(one.weight for one in new))
        with Task("Scanning artifacts", len(new)) as task:
            for (_, batch, *failure), result in self._results(task):
                if not isinstance(result, WorkerDied):
                    self._accept(result)
                    task.title = pace.after(batch, result)
                    task.advance(len(batch))
                elif len(batch) > 1:
                    # Halving finds the artifact that is to blame, and spares the others.
                    for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
                        self._submit(scanning.scan, self.store, half, tries=_TRIES if len(half) == 1 else 1)
                elif failure:
                    raise result
                else:
                    self._submit(scanning.scan, self.store, batch, result)
        self._commit_finished()

    def _accept(self, written: Written) -> None:
        if written.part.columns != parts.columns_digest():
            raise InvalidParams(
                "A worker has another version of jarlab.", "Install this one on every worker."
            )
        self.ledger.records[written.part.listing] = written.records
        for record in written.records:
            self.matching.keep(written.part, record, record)
        self._uncommitted.append(written)

    def _commit_finished(self) -> None:
        """New artifacts appear at once. New rows for an old one wait until its old rows go."""
        if not self._uncommitted:
            return
        started = time.monotonic()
        shown, held = list(self.ledger.manifest.parts), list(self.ledger.manifest.held)
        for part, listed in self._uncommitted:
            is_new = self.can_append and self.visible.isdisjoint(record.artifact for record in listed)
            (shown if is_new else held).append(part)
        self.ledger.commit(shown, held)
        self._uncommitted = []
        self._next_commit = time.monotonic() + (time.monotonic() - started) * _PAUSE_PER_COMMIT_SECOND

    def _settle(self) -> None:
        """Drop, replace, rename and compact, all in one commit."""
        found, listed = self.ledger.manifest, self.ledger.records
        everything, held = (*found.parts, *found.held), set(found.held)
        excerpts = [
            Excerpt(part, part in held, self.matching.kept[part.id])
            for part in everything
            if part.id in self.matching.kept
        ]
        groups = planning.merges(excerpts, {part.id: len(listed[part.listing]) for part in everything})
        empty = [part for part in found.parts if self._is_usable(part) and not listed[part.listing]]
        has_changes = any(old != now for excerpt in excerpts for old, now in excerpt.kept.values())
        is_tidy = empty and len(excerpts) + len(empty) == len(everything)
        if is_tidy and not (groups or held or has_changes or found.unfinished):
            return
        self.ledger.take()
        for group in groups:
            self._submit(parts.merge, self.store, group)
        merged = {excerpt.part.id for group in groups for excerpt in group}
        final = empty or [self._write_empty_part()]
        final += [self._relisted(excerpt) for excerpt in excerpts if excerpt.part.id not in merged]
        with Task("Compacting", len(groups)) as task:
            for _, result in self._results(task):
                if isinstance(result, WorkerDied):
                    raise result
                final.append(result.part)
                task.advance()
        self.ledger.commit(final, [], is_last=True)

    def _relisted(self, excerpt: Excerpt) -> Part:
        if all(old == now for old, now in excerpt.kept.values()):
            return excerpt.part
        part = excerpt.part._replace(listing=manifest.new_id())
        records.write(self.store, part, [now for _, now in excerpt.kept.values()])
        return part

    def _write_empty_part(self) -> Part:
        part, self.ledger.records[part.listing] = parts.write_empty_part(self.store)
        return part

    def _submit(self, function: Callable[..., Any], *arguments: Any, tries: int = _TRIES) -> None:
        self._tasks[self.pool.submit(function, *arguments)] = function, arguments, tries

    def _results(self, task: Task) -> Iterator[tuple[tuple[Any, ...], Any]]:
        """Each task's arguments with its result, or with `WorkerDied` where it has used up its tries."""
        while self._tasks:
            if time.monotonic() >= self._next_commit:
                self._commit_finished()
            task.advance(0)
            if future := self.pool.finished(_POLL_SECONDS):
                function, arguments, tries = self._tasks.pop(future)
                try:
                    result = workers.result(future)
                except WorkerDied as error:
                    if tries > 1:
                        self._submit(function, *arguments, tries=tries - 1)
                        continue
                    result = error
                yield arguments, result


class _Pace:
    def __init__(self, weight: int) -> None:
        self._total, self._done, self._classes = weight, 0, 0
        self._started = time.monotonic()

    def after(self, batch: Sequence[Input], written: Written) -> str:
        self._done += sum(one.weight for one in batch)
        self._classes += sum(record.classes for record in written.records)
        spent = max(time.monotonic() - self._started, 1e-3)
        minutes, seconds = divmod(round(spent * (self._total - self._done) / self._done), 60)
        left = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        return f"Scanning artifacts, {self._classes / spent:,.0f} classes/s, {left} left"
