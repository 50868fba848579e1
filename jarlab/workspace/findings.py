"""What reaches a workspace's calls, which calls could not be followed, and what rules find among them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from jarlab.workspace.base import WorkspaceBase
from jarlab.workspace.tables import Frame

if TYPE_CHECKING:
    import pandas as pd


class Findings(WorkspaceBase):
    unresolved_calls = Frame("One row for each reflective or native call whose targets are not all known.")

    def arguments(self, callee: str | Iterable[str]) -> pd.DataFrame:
        """The constants that reach the calls of a method: of all its overloads, unless `callee` picks one.

        Each value that can arrive has a row. `value` is null for what is not known.
        """
        from jarlab.analysis.values.arguments import arguments_of
        from jarlab.index.frames import to_frame

        return to_frame(arguments_of(self.snapshot, callee))

    def findings(
        self, rules: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None = None
    ) -> pd.DataFrame:
        """What the security rules find, each with a path from an entry point if there is one.

        `rules` names rule files, or folders of them, to apply beside the built-in ones.
        """
        from jarlab.analysis.findings.table import findings
        from jarlab.analysis.unread import warn_of_unread
        from jarlab.index.frames import to_frame

        warn_of_unread(self.snapshot)
        return to_frame(findings(self.snapshot, rules))
