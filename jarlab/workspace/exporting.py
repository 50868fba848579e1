"""Taking the edits out of the workspace: into a jar, or into a stack trace."""

from __future__ import annotations

import os
import warnings
from pathlib import Path

from jarlab.errors import InvalidParams
from jarlab.workspace.base import WorkspaceBase


class Exporting(WorkspaceBase):
    def export_jar(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the archive with every edit, and give its path. Several inputs become one jar.

        What had to be removed or needs attention, such as a signature, comes as a warning. One of the
        workspace's own inputs, or a file that is no jar, is replaced only with `overwrite`.
        """
        from jarlab.editing.exporting import export_jar

        if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
            raise InvalidParams(f"{path!r} is not a path.", "Name the file to write, such as out.jar.")
        exported = export_jar(self.snapshot, Path(path).expanduser().absolute(), overwrite=overwrite)
        for notice in exported.notices:
            warnings.warn(notice, stacklevel=2)
        return exported.path

    def retrace(self, text: str) -> str:
        """A stack trace or a log from the unedited archive, in the workspace's names.

        After a ProGuard or R8 mapping was applied, lines get their old numbers and inlined methods their
        frames. Where several methods fit a frame, the others follow it, marked `<OR>`.
        """
        from jarlab.editing.retrace import retrace

        if not isinstance(text, str):
            raise InvalidParams(
                f"text is of type {type(text).__name__}.", "Give the stack trace as a string."
            )
        return retrace(self.snapshot, text)
