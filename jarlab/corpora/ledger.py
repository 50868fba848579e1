"""The one writer of a corpus's directory. Workers only stage files; this publishes and deletes them.

A commit copies staged files into the tables' folders, replaces the manifest, and then deletes what that no
longer names. Wherever it is killed, the manifest names only whole files, and a sweep removes the others.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from jarlab.atomic import TEMPORARY
from jarlab.corpora import manifest, records
from jarlab.corpora.errors import BadCorpus, CorpusBusy
from jarlab.corpora.manifest import STAGING, Manifest, Part
from jarlab.corpora.parts import STORED
from jarlab.corpora.records import Record
from jarlab.corpora.store import Store

_OURS = re.compile(rf"part-[0-9a-f]{{16}}\.parquet|[0-9a-f]{{16}}-[a-z_]+|{TEMPORARY}")


class Ledger:
    def __init__(self, store: Store, found: Manifest | None) -> None:
        self.store = store
        self.manifest = found or Manifest()
        self.is_taken = False
        self.records: dict[str, list[Record]] = {}
        """By the id of a part's listing."""
        self.damaged: set[Part] = set()
        """Those that have lost a file. Their artifacts are scanned again."""
        self.has_strays = False
        if found:
            self._survey()

    def take(self) -> None:
        """Become the writer. Where there are no locks, this is what stops an earlier run."""
        if not self.is_taken:
            if (manifest.read(self.store) or Manifest()) != self.manifest:
                raise CorpusBusy(f"Another run is writing to {self.store}.", "Wait for it to end.")
            self.manifest = self.manifest._replace(writer=manifest.new_id(), unfinished=True)
            manifest.write(self.store, self.manifest)
            self.is_taken = True
            self.sweep()

    def commit(self, parts: Sequence[Part], held: Sequence[Part], *, is_last: bool = False) -> None:
        old = self.manifest
        new = old._replace(parts=tuple(parts), held=tuple(held), unfinished=not is_last)
        before, after = set(old.files), set(new.files)
        # A part's `artifacts` file goes last, so whoever reads the folders finds the rows of what it lists.
        added = [file for file in new.files if file not in before]
        self._check_writer()
        with self.store.writing():
            for is_listing in (False, True):
                chosen = [file for file in added if (file.table == manifest.ARTIFACTS) == is_listing]
                self.store.copy([(file.staged, file.published) for file in chosen])
            self._check_writer()
            manifest.write(self.store, new)
            self.manifest = new
            self.store.remove([file.published for file in before - after] + [file.staged for file in added])

    def sweep(self) -> None:
        """Delete the files that the manifest does not name. No worker of this run may be writing."""
        # What is on disk decides: a commit may have been interrupted on either side of its write.
        self.manifest = self._check_writer()
        with self.store.writing():
            self.store.remove(sorted(self._present() - self._named()))

    def _check_writer(self) -> Manifest:
        now = manifest.read(self.store)
        if now is None or now.writer != self.manifest.writer:
            raise CorpusBusy(
                f"Another run has taken over {self.store}.", "It goes on where this one stopped."
            )
        return now

    def _survey(self) -> None:
        present = self._present()
        self.has_strays = not present <= self._named()
        listings, held = {}, set(self.manifest.held)
        for part in (*self.manifest.parts, *self.manifest.held):
            names = self._names([part], is_held=part in held)
            if not present.issuperset(names):
                self.damaged.add(part)
            listings[part] = names[-1]

        def read(part: Part) -> list[Record]:
            try:
                return records.read(self.store, listings[part])
            except BadCorpus as error:
                # A server that does not answer is no reason to scan again.
                if listings[part] in present and not isinstance(error.__cause__, ValueError | KeyError):
                    raise
                self.damaged.add(part)
                return []

        with ThreadPoolExecutor(self.store.threads) as threads:
            self.records = dict(
                zip((part.listing for part in listings), threads.map(read, listings), strict=True)
            )

    def _present(self) -> set[str]:
        tables = {table for part in self.manifest.parts for table in part.tables}
        folders = sorted({"", STAGING, manifest.ARTIFACTS, *STORED, *tables})
        with ThreadPoolExecutor(self.store.threads) as threads:
            listed = zip(folders, threads.map(self.store.names, folders), strict=True)
            return {
                f"{folder}/{name}".lstrip("/")
                for folder, names in listed
                for name in filter(_OURS.fullmatch, names)
            }

    def _named(self) -> set[str]:
        return {
            *self._names(self.manifest.parts, is_held=False),
            *self._names(self.manifest.held, is_held=True),
        }

    @staticmethod
    def _names(parts: Iterable[Part], *, is_held: bool) -> list[str]:
        return [file.staged if is_held else file.published for part in parts for file in part.files]
