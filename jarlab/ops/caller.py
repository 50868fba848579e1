"""Who is calling a tool."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from jarlab.paging import Data
from jarlab.sandbox import Sandbox


class Caller(NamedTuple):
    name: str
    """The MCP client's name, or `cli`."""
    sandbox: Sandbox
    session: str = ""
    """Tells two clients of one name apart."""

    def to_json(self) -> Data:
        def texts(paths: Iterable[Path] | None) -> list[str] | None:
            return None if paths is None else [str(path) for path in paths]

        cwd, roots, fence = self.sandbox
        paths = {"cwd": str(cwd), "roots": texts(roots), "fence": texts(fence)}
        return {"name": self.name, "session": self.session, **paths}

    @staticmethod
    def from_json(fields: Data) -> Caller:
        def paths(name: str) -> tuple[Path, ...] | None:
            return None if fields[name] is None else tuple(map(Path, fields[name]))

        sandbox = Sandbox(Path(fields["cwd"]), paths("roots"), paths("fence"))
        return Caller(fields["name"], sandbox, fields["session"])
