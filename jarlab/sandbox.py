"""The one path check: where a tool may read and write on a caller's behalf."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from jarlab import settings
from jarlab.errors import FileNotFound, InvalidParams, NotAllowed

# Zip, jmod, class file, DEX.
_ARCHIVE_MAGIC = (b"PK\x03\x04", b"JM\x01\x00", b"\xca\xfe\xba\xbe", b"dex\n")

AnyPath = str | os.PathLike[str]


class Sandbox(NamedTuple):
    """Each check returns the absolute path with its symlinks resolved, or raises `NotAllowed`."""

    cwd: Path
    roots: tuple[Path, ...] | None = None
    """Where files may be written and plain files read. None: anywhere, as for the user's own shell."""
    fence: tuple[Path, ...] | None = None
    """The caller's `JARLAB_ALLOW`. That of this process holds as well."""

    @staticmethod
    def for_agent(client_roots: Iterable[Path] = ()) -> Sandbox:
        import tempfile

        cwd, fence = Path.cwd(), _own_fence()
        roots = _folders(root for root in client_roots if os.path.isdir(root))
        if not roots:
            roots = _folders([cwd, Path(tempfile.gettempdir())]) if fence is None else fence
        return Sandbox(cwd, roots, fence)

    def read(self, path: AnyPath) -> Path:
        """A plain file or a directory to read."""
        return self._in_roots(self._in_fence(path), "read plain files and directories")

    def write(self, path: AnyPath) -> Path:
        """A file or a directory to write, which need not exist."""
        return self._in_roots(self._in_fence(path), "write")

    def entry(self, path: str) -> Path:
        """What `write` gives, except that a link at the end of the path stands for itself."""
        _refuse_malformed(path)
        whole = self.cwd / os.path.expanduser(path)
        return self.write(whole.parent) / whole.name if os.path.islink(whole) else self.write(whole)

    def archive(self, path: AnyPath) -> Path:
        """An archive, which may lie outside the roots, or else what `read` allows."""
        real = self._in_fence(path)
        if self.roots is None or _within(real, self.roots) or not os.path.exists(real) or _is_archive(real):
            return real
        return self.read(real)

    def source(self, text: str) -> str:
        """What `jarlab.open` takes: a path or Maven coordinates, perhaps with `!nested.jar` after it."""
        _refuse_malformed(text)
        # A name may itself hold a "!", so the longest prefix that exists is the file.
        ends = [len(text), *(at for at in range(len(text) - 1, 0, -1) if text[at] == "!")]
        for end in ends:
            if os.path.lexists(self.cwd / os.path.expanduser(text[:end])):
                return f"{self.archive(text[:end])}{text[end:]}"
        # The opener would take a file in a kernel's own directory before coordinates of that spelling.
        is_shadowed, first = any(os.path.lexists(text[:end]) for end in ends), text.partition("!")[0]
        if first.count(":") < 2 or any(mark in first for mark in "/\\") or is_shadowed:
            missing = self.archive(text)
            # The opener would suggest near names from that folder, which is not the caller's to list.
            if self.roots is not None and not _within(missing, self.roots):
                raise FileNotFound(f"There is no file {missing}.", "jar_find looks for jars by name.")
            return str(missing)
        return self._fetched(text)

    def library(self, text: str) -> str:
        """What `libs` takes: a source, or `maven` for the declared dependencies."""
        return self._fetched(text) if text == "maven" else self.source(text)

    def _fetched(self, text: str) -> str:
        if self.fence is not None or _own_fence() is not None:
            raise NotAllowed(
                f"{text} needs the Maven repository, and JARLAB_ALLOW is set.",
                "Copy the jar into an allowed folder and give its path.",
            )
        return text

    def reaches(self, path: AnyPath) -> bool:
        """Whether `JARLAB_ALLOW` lets a tool look here, for places that it searches unasked."""
        try:
            self._in_fence(path)
        except NotAllowed:
            return False
        return True

    def _in_fence(self, path: AnyPath) -> Path:
        _refuse_malformed(os.fspath(path))
        # realpath resolves as much of a new file's path as exists, dangling links included.
        real = Path(os.path.realpath(self.cwd / os.path.expanduser(path)))
        for fence in (self.fence, _own_fence()):
            if fence is not None and not _within(real, fence):
                raise NotAllowed(f"{real} is outside JARLAB_ALLOW.", _choose_among(fence))
        return real

    def _in_roots(self, real: Path, verb: str) -> Path:
        if self.roots is not None and not _within(real, self.roots):
            raise NotAllowed(
                f"{real} is outside the roots, and tools {verb} only inside them.", _choose_among(self.roots)
            )
        return real


_current: ContextVar[Sandbox | None] = ContextVar("sandbox", default=None)


@contextmanager
def confined(sandbox: Sandbox) -> Iterator[None]:
    token = _current.set(sandbox)
    try:
        yield
    finally:
        _current.reset(token)


def current() -> Sandbox | None:
    """The sandbox of the tool call in progress, for paths that no argument names. None in user code."""
    return _current.get()


def in_force() -> Sandbox:
    """That of the tool call in progress, or else the user's own."""
    return current() or Sandbox(Path.cwd())


def real_path(path: AnyPath) -> Path:
    """Of a path that the user gives in Python. A link is followed, so that writing replaces the file."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path).strip() or "\0" in os.fspath(path):
        raise InvalidParams(f"{path!r} is not a path.")
    return Path(os.path.realpath(os.path.expanduser(path)))


def _own_fence() -> tuple[Path, ...] | None:
    folders = settings.allowed_folders()
    return None if folders is None else _folders(folders)


def _folders(paths: Iterable[Path]) -> tuple[Path, ...]:
    real = (Path(os.path.realpath(path)) for path in paths)
    return tuple(dict.fromkeys(path for path in real if path.parent != path))


def _within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _choose_among(folders: tuple[Path, ...]) -> str:
    if not folders:
        return "Set JARLAB_ALLOW to a folder. A filesystem root never counts."
    return f"Use a path under {' or '.join(map(str, folders))}."


def _refuse_malformed(text: str) -> None:
    if not text.strip():
        raise NotAllowed("The path is empty.", 'Write "." for the working directory.')
    if "\0" in text:
        raise NotAllowed("The path holds a NUL character.")
    try:
        os.fsencode(text)
    except UnicodeError:
        raise NotAllowed("The path holds a character that no file name can.") from None


def _is_archive(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            if file.read(4) in _ARCHIVE_MAGIC:
                return True
            import zipfile

            return zipfile.is_zipfile(file)  # An executable jar opens with a script.
    except OSError:
        return False
