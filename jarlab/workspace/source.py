"""A workspace's classes as source."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from jarlab.errors import InvalidParams
from jarlab.index.resolver import resolve, resolve_class
from jarlab.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    from jarlab.code import Code
    from jarlab.sources.export import Export


class Sources(WorkspaceBase):
    def source(
        self, symbol: str, *, engine: str | None = None, sources_jar: str | os.PathLike[str] | None = None
    ) -> Code:
        """A method or field alone, or the file that holds a class: attached source, else decompiled.

        With `engine` (`vineflower` or `cfr`; for DEX `jadx`, `dex2jar` or `androguard`) it is always
        decompiled. The text's `origin` says where it came from, and its `notices` what a reader must know.
        """
        from jarlab.sources.source import source

        snapshot = self.snapshot
        jar = None if sources_jar is None else os.fspath(sources_jar)
        return source(snapshot, resolve(snapshot, symbol), engine=engine, sources_jar=jar)

    def export_source(
        self,
        directory: str | os.PathLike[str],
        classes: str | Iterable[str] | None = None,
        *,
        engine: str | None = None,
        overwrite: bool = False,
    ) -> Export:
        """Decompile every class, or `classes`, into `.java` files. The result has `files` and `failures`.

        A file that no earlier export wrote is kept, unless `overwrite`.
        """
        from jarlab.sources.export import export_source

        if not os.fspath(directory):
            raise InvalidParams("The directory's name is empty.", 'Give "." for the working directory.')
        snapshot = self.snapshot
        wanted = [classes] if isinstance(classes, str) else classes
        names = None if wanted is None else [resolve_class(snapshot, name) for name in wanted]
        return export_source(
            snapshot, Path(directory).expanduser(), names, engine=engine, overwrite=overwrite
        )
