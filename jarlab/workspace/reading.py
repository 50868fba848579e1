"""A workspace's outlines and bytecode listings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jarlab.code import Code
from jarlab.index.resolver import resolve, resolve_class
from jarlab.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    from jarlab.sources.outline import Visibility


class Reading(WorkspaceBase):
    def outline(
        self,
        cls: str,
        *,
        visibility: Visibility = "private",
        include_synthetic: bool = False,
        fully_qualified_types: bool = False,
    ) -> Code:
        """A class's declarations as Java, one member a line.

        `visibility` is the narrowest access shown: `public`, `protected`, `package` or `private`.
        `include_synthetic` adds the members, parameters and data that a compiler made up.
        """
        from jarlab.sources.outline import Options, outline

        snapshot = self.snapshot
        options = Options(visibility, include_synthetic, fully_qualified_types)
        return outline(snapshot, resolve_class(snapshot, cls), options)

    def disassemble(self, symbol: str) -> Code:
        """The bytecode of a class or of one method."""
        from jarlab.sources.listing import disassemble

        snapshot = self.snapshot
        return disassemble(snapshot, resolve(snapshot, symbol))
