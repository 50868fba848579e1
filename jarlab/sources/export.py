"""Writing the decompiled source of many classes into a directory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from jarlab import progress
from jarlab.code import Code
from jarlab.errors import JarlabError, NotAllowed, WriteFailed
from jarlab.jvm.runtime import JavaNotFound
from jarlab.maven import ArtifactNotFound, DownloadFailed
from jarlab.sources.decompiler.base import Decompiled, Decompiler
from jarlab.sources.decompiler.choice import choose
from jarlab.sources.decompiler.layout import with_comments, with_static_blocks
from jarlab.sources.decompiler.mending import mended
from jarlab.sources.decompiler.namesakes import with_namesakes
from jarlab.sources.export_folder import BANNER, Folder, Unit
from jarlab.sources.filenames import FileNames
from jarlab.sources.listing import disassemble
from jarlab.sources.splicing import comment
from jarlab.symbols import Symbol

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


class Failure(NamedTuple):
    """A class, method or entry that has no Java in the export."""

    symbol: str
    code: str
    message: str


class Export(NamedTuple):
    directory: Path
    files: dict[str, Path]
    """By the name of the class that each file holds."""
    failures: list[Failure]

    def __repr__(self) -> str:
        return f"<Export of {len(self.files):,} files to {self.directory}, {len(self.failures):,} failures>"

    def __fspath__(self) -> str:
        return str(self.directory)


def export_source(
    snapshot: Snapshot,
    directory: Path,
    classes: Iterable[str] | None = None,
    *,
    engine: str | None = None,
    overwrite: bool = False,
) -> Export:
    """One file for each top-level class. Only an earlier export's files are replaced, unless `overwrite`."""
    folder = Folder(directory, overwrite=overwrite)
    failures = decompile_all(snapshot, classes, folder.write, engine)
    return Export(folder.directory, dict(sorted(folder.files.items())), failures)


def decompile_all(
    snapshot: Snapshot,
    classes: Iterable[str] | None,
    receive: Callable[[Unit], object],
    engine: str | None = None,
    *,
    title: str = "Exporting source",
    spans: bool = False,
) -> list[Failure]:
    """Units arrive as they are finished. Where `receive` cannot write one, that is a failure too."""
    groups: dict[tuple[Decompiler, ...], dict[str, None]] = {}
    names = sorted(_every_class(snapshot) if classes is None else classes)
    with progress.Task("Finding nested classes", len(names)) as task:
        for name in names:
            engines = choose(snapshot, name, engine).engines
            groups.setdefault(engines, {})[engines[0].outermost(snapshot, name)] = None
            task.advance()
    with progress.Task(title, sum(map(len, groups.values()))) as task:
        exporter = _Exporter(snapshot, receive, task, spans)
        for engines, roots in groups.items():
            exporter.export(list(roots), engines)
    # An entry that the scan could not read has no class name to go by.
    unread = [Failure(*problem) for _, problem in snapshot.facts.faults] if classes is None else []
    return sorted(exporter.failures + unread)


def _every_class(snapshot: Snapshot) -> list[str]:
    return [*snapshot.class_names(), *(["module-info"] if snapshot.locate("module-info") else [])]


class _Exporter:
    def __init__(
        self, snapshot: Snapshot, receive: Callable[[Unit], object], task: progress.Task, spans: bool
    ) -> None:
        self.failures: list[Failure] = []
        self._snapshot, self._receive, self._task, self._spans = snapshot, receive, task, spans
        self._comments = snapshot.comments
        self._names = FileNames()
        self._paths: dict[str, PurePosixPath] = {}
        self._left_out: set[str] = set()

    def export(self, roots: list[str], engines: Sequence[Decompiler]) -> None:
        while roots:
            # Named in order and not as they finish, so that each export gives the same names.
            self._paths |= {root: self._names.path(root) for root in roots}
            errors = self._attempt(roots, engines[0], engines[1:], {})
            for fallback in engines[1:]:
                # Where the other engine cannot be fetched, there is still the bytecode to write.
                with suppress(DownloadFailed, ArtifactNotFound, JavaNotFound):
                    errors = self._attempt(list(errors), fallback, (), errors)
            for root, error in errors.items():
                self._write_bytecode(root, error)
            roots = self._still_missing(engines[0])
            self._task.total = (self._task.total or 0) + len(roots)

    def _attempt(
        self,
        roots: list[str],
        engine: Decompiler,
        others: Sequence[Decompiler],
        earlier: Mapping[str, JarlabError],
    ) -> dict[str, JarlabError]:
        """Write what the engine can read, and give the first error of each root that is left."""
        errors = {root: earlier[root] for root in roots if root in earlier}
        flawed: dict[str, Decompiled] = {}

        def receive(root: str, outcome: Decompiled | JarlabError) -> None:
            if isinstance(outcome, JarlabError):
                errors.setdefault(root, outcome)
                return
            errors.pop(root, None)
            if outcome.flawed:
                flawed[root] = outcome
            else:
                self._write_text(root, outcome, earlier.get(root))

        engine.many(self._snapshot, roots, receive, spans=self._spans or bool(self._comments))
        for root, text in flawed.items():
            self._write_text(root, mended(self._snapshot, root, text, others), earlier.get(root))
        return errors

    def _still_missing(self, engine: Decompiler) -> list[str]:
        """Nested classes that their outer class's text lacks get files of their own, outer ones first."""
        missing = sorted(self._left_out - self._paths.keys())
        self._left_out.clear()
        return [name for name in missing if name.rpartition("$")[0] not in missing]

    def _write_text(self, root: str, text: Decompiled, earlier: JarlabError | None) -> None:
        code = with_comments(with_static_blocks(text.code), self._comments) if self._comments else text.code
        notices = comment("\n".join([*([earlier.message] if earlier else []), *with_namesakes(code).notices]))
        self._write(root, f"{BANNER}, decompiled by {code.origin}.\n{notices}", code)
        self._left_out.update(text.left_out)
        reason = "No decompiler could read all of this; its bytecode stands in a comment."
        self.failures += (Failure(method, "ENGINE_FAILED", reason) for method in text.failed)

    def _write_bytecode(self, root: str, error: JarlabError) -> None:
        self.failures.append(Failure(root, error.code, error.message))
        try:
            listing = disassemble(self._snapshot, Symbol(root), self._comments)
        except JarlabError:
            self._task.advance()
        else:
            self._write(
                root,
                f"{BANNER} as bytecode.\n{comment(error.message)}",
                Code(comment(listing), origin="bytecode"),
            )

    def _write(self, root: str, banner: str, code: Code) -> None:
        try:
            self._receive(Unit(root, self._paths[root], banner, code))
        except (WriteFailed, NotAllowed) as error:
            self.failures.append(Failure(root, error.code, str(error)))
        self._task.advance()
