"""The files that one call looks at: a folder, a single file, or inline code."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from tree_sitter import Node

from jarlab import sandbox
from jarlab.errors import InvalidParams, LimitExceeded, NotAllowed, Unsupported
from jarlab.formats.markup import Place
from jarlab.formats.syntax_trees import children, line_of
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.projects.findings import Finding
from jarlab.kit.walking import files_under, read_text, require_one, status
from jarlab.progress import Task

_T = TypeVar("_T")
_TESTS = re.compile(r"(^|/)src/(test|it|\w+Test|testFixtures)/")


class Tree:
    """A file that cannot be read becomes a finding in `skipped`, unless it is the one that was asked for."""

    def __init__(self, path: Path | None, code: str | None = None, inline_suffix: str = ".java") -> None:
        require_one(path, code)
        if path is not None:
            status(path)
        self.path, self._inline_suffix = path, inline_suffix
        self._code = (code or "").encode(errors="replace").decode()
        self.is_folder = path is not None and path.is_dir()
        self.folder = path if path is None or self.is_folder else path.parent
        self.skipped: list[Finding] = []
        self.files_read = 0

    def name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def paths(self, *suffixes: str) -> list[Path]:
        found = files_under(self.path) if self.path else ()
        return [path for path in found if not suffixes or path.name.lower().endswith(suffixes)]

    def texts(self, *suffixes: str) -> Iterator[tuple[str, str]]:
        """Each file's name and text."""
        if self.path is None and self._inline_suffix in suffixes:
            self.files_read += 1
            yield "code", self._code
        paths = self.paths(*suffixes)
        with Task("Reading the project's files", len(paths)) as task:
            for path in paths:
                if (text := self.attempt(path, read_text)) is not None:
                    self.files_read += 1
                    yield self.name(path), text
                task.advance()

    def java(self) -> Iterator[JavaSource]:
        return (JavaSource(text, name) for name, text in self.texts(".java"))

    def attempt(self, path: Path, read: Callable[[Path], _T]) -> _T | None:
        try:
            return read(path)
        except (LimitExceeded, NotAllowed, Unsupported) as error:
            if path == self.path:
                raise
            self.skip(Place(self.name(path), 1, path.name), error.message)
            return None

    def skip(self, place: Place, why: str) -> None:
        self.skipped.append(Finding("unreadable-file", "medium", place, f"Not analysed: {why}"))

    def require(self, what: str) -> None:
        """No findings must not be mistaken for a clean project where nothing was read."""
        if not self.files_read and not self.skipped:
            raise InvalidParams(f"There is no {what} at {self.path}.", "For an archive, use open_jar.")


def readable(path: Path, *, folder: bool = False) -> Path | None:
    """A file or folder that a build file names, if it exists and lies within the roots."""
    try:
        real = sandbox.in_force().read(path)
    except NotAllowed:
        return None
    return real if (os.path.isdir(real) if folder else os.path.isfile(real)) else None


def is_test(name: str) -> bool:
    return bool(_TESTS.search(name))


def place_of(source: JavaSource, node: Node) -> Place:
    """For a declaration, its name's line and its head."""
    named = node.child_by_field_name("name") if node.type.endswith("_declaration") else None
    body = node.child_by_field_name("body") if named else None
    modifiers = children(node, "modifiers") if named else []
    start, end = modifiers[0].end_byte if modifiers else node.start_byte, body.start_byte if body else None
    evidence = source.data[start : end or node.end_byte].decode(errors="replace").strip()
    return Place(source.name, line_of(named or node), evidence)
