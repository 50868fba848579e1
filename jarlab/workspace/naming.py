"""Renames, comments and mappings."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from jarlab.editing.change import Change
from jarlab.editing.proposal import EditResult, Proposal
from jarlab.editing.snapshot import edited
from jarlab.errors import InvalidParams, NotAllowed
from jarlab.formats.collector import collector_paused
from jarlab.formats.mutf8 import shown
from jarlab.index.resolver import resolve
from jarlab.index.snapshot import Snapshot
from jarlab.sandbox import real_path
from jarlab.symbols import Symbol
from jarlab.workspace.editing import Editing

if TYPE_CHECKING:
    from jarlab.editing.renaming.reading import Renames

_EXCERPT = 60


class Naming(Editing):
    def rename(
        self,
        symbol: str | Renames,
        new_name: str | None = None,
        *,
        variable: int | str | None = None,
        force: bool = False,
        skip: bool = False,
    ) -> EditResult:
        """Rename a class, package, method, field or variable, with all that must follow it.

        Args:
            symbol: What to rename; `a.b.*` is the package even where a class is called `a.b`. Or many, as
                one step: a dict from old to new, in which `(method, variable)` stands for a variable.
            new_name: A class's name without a package leaves it where it is.
            variable: Rename this variable of the method: a parameter's position from 0, or a name.
            force: Allow what the runtime finds by name, what only Java source forbids, and moves between
                packages that break access.
            skip: Leave out what must keep its name, and list it in the result's `skipped`.
        """
        from jarlab.editing.renaming.plan import plan
        from jarlab.editing.renaming.reading import Reader
        from jarlab.editing.renaming.request import Rules

        if isinstance(symbol, str) and new_name is not None:
            renames: Renames = [(symbol if variable is None else (symbol, variable), new_name)]
        elif isinstance(symbol, str) or new_name is not None or variable is not None:
            raise InvalidParams("rename takes a symbol and its new name, or one dict from old names to new.")
        else:
            renames = symbol
        rules = Rules(as_java=not force, spare_reserved=not force, keep_access=not force, skip=skip)

        def propose(snapshot: Snapshot) -> Proposal:
            reader = Reader(snapshot, rules, _uses_of_local)
            proposal = plan(snapshot, reader.read(renames), rules)
            return proposal._replace(arguments=reader.arguments() | _given(force=force, skip=skip))

        with collector_paused():
            return self._edit("rename", propose)

    def comment(self, symbol: str, text: str | None) -> EditResult:
        """Set the note that outlines and source show on a class, method or field. No text removes it."""
        if not isinstance(text, str | None):
            raise InvalidParams(f"The comment is {text!r}, which is not text.")
        note = shown(text or "").strip()

        def propose(snapshot: Snapshot) -> Proposal:
            found = resolve(snapshot, symbol)
            excerpt = " ".join(note.split())
            excerpt = excerpt if len(excerpt) <= _EXCERPT else f"{excerpt[:_EXCERPT]}…"
            return Proposal(
                Change(comments={edited(snapshot).original(found): note}),
                f"Commented on {found}: {excerpt}" if note else f"Removed the comment on {found}",
                {"symbol": found.id, "text": note},
            )

        return self._edit("comment", propose)

    def apply_mappings(
        self,
        path: str | os.PathLike[str] | Editing,
        reverse: bool = False,
        *,
        source: str | None = None,
        target: str | None = None,
        force: bool = False,
    ) -> EditResult:
        """Take the names and comments of a mapping file, as one edit. Its content tells its format.

        Args:
            path: The file. Or the workspace of another build, whose names and comments are carried over
                to the code that `jarlab.match` finds to be the same.
            reverse: Map the other way round. ProGuard's and R8's files need it to deobfuscate.
            source: The namespace that the workspace is in. The default is the file's first.
            target: The namespace to rename to. The default is the file's last.
            force: Also rename what the runtime finds by name, and move classes in spite of their access.
        """
        from jarlab.editing.applying import mapping_proposal
        from jarlab.editing.storage.detect import is_saved_file
        from jarlab.formats.mappings import read_mappings, select

        if isinstance(path, Editing):
            if options := _given(reverse=reverse, source=source, target=target):
                raise InvalidParams(f"{next(iter(options))} is for a mapping file, not for a workspace.")
            return self._carry_over(path, force=force)
        file = real_path(path)
        if is_saved_file(file):
            raise InvalidParams(
                f"{file.name} is a saved workspace, not a mapping file.",
                "To carry its names over, give the workspace: jarlab.load(path) in Python, "
                "fromWorkspaceId after open_jar for an agent, or --from-workspace in a shell.",
            )

        def propose(snapshot: Snapshot) -> Proposal:
            mappings = read_mappings(file)
            selected = select(mappings, source, target, reverse)
            proposal = mapping_proposal(snapshot, mappings, selected, file.name, force=force)
            options = _given(reverse=reverse, source=source, target=target, force=force)
            return proposal._replace(arguments={"path": str(file), **options})

        with collector_paused():
            return self._edit("apply_mappings", propose)

    def _carry_over(self, other: Editing, *, force: bool) -> EditResult:
        from jarlab.analysis.matching.carrying import carrying_proposal
        from jarlab.editing.script import as_argument

        if other is self:
            raise InvalidParams(
                f"{self.id} cannot take names from itself.",
                "Apply the workspace of the earlier build to that of the new one.",
            )
        with other._editing() as earlier:
            arguments = {"workspace": as_argument(other._inputs.opening(), other._history.edits)}

        def propose(snapshot: Snapshot) -> Proposal:
            proposal = carrying_proposal(earlier, snapshot, other.name, force=force)
            return proposal._replace(arguments=arguments | _given(force=force))

        with collector_paused():
            return self._edit("apply_mappings", propose)

    def export_mappings(
        self,
        path: str | os.PathLike[str],
        format: str = "TinyV2",
        *,
        reverse: bool = False,
        overwrite: bool = False,
    ) -> Path:
        """Write the map from the archive's names to the current ones. A warning says what does not fit in it.

        Args:
            format: TinyV1, TinyV2, ProGuard, SRG, TSRG, TSRG2, Enigma, JADX or Simple.
            reverse: Map from the current names to the archive's.
            overwrite: Replace a file that is no mapping, or one that this workspace has applied.
        """
        file, notices = self._export_mappings(path, format, reverse=reverse, overwrite=overwrite)
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        return file

    def _export_mappings(
        self, path: str | os.PathLike[str], format: str, *, reverse: bool, overwrite: bool
    ) -> tuple[Path, list[str]]:
        from jarlab.editing.mapping import export_mappings, is_mapping_file

        file = real_path(path)
        self._inputs.refuse_to_overwrite(file)
        if file.is_file() and file.stat().st_size and not overwrite:
            applied = (
                edit.arguments.get("path") for edit in self._history.edits if edit.method == "apply_mappings"
            )
            what = (
                "a mapping that was applied"
                if str(file) in applied
                else ""
                if is_mapping_file(file)
                else "no mapping"
            )
            if what:
                raise NotAllowed(f"{file} exists, and is {what}.", "Choose another path, or set overwrite.")
        return file, export_mappings(edited(self.snapshot), file, format, reverse=reverse)


def _uses_of_local(snapshot: Snapshot, method: Symbol, name: str) -> list[tuple[int, int]]:
    from jarlab.sources.decompiler.locals import uses_of_local

    return uses_of_local(snapshot, method, name)


def _given(**options: object) -> dict[str, object]:
    return {name: value if isinstance(value, str) else True for name, value in options.items() if value}
