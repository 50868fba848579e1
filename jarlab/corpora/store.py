"""A corpus's directory, on this machine or on any fsspec file system. Names are relative, with `/`."""

from __future__ import annotations

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from jarlab import atomic
from jarlab.corpora import filesystems
from jarlab.corpora.errors import ORDER, BadCorpus, CorpusBusy
from jarlab.corpora.filesystems import FileSystem, failing_as
from jarlab.errors import WriteFailed

LOCK = "_lock"
_REQUESTS_AT_ONCE = 16


class Store(ABC):
    location: str
    """The absolute path or the URL."""
    filesystem: FileSystem | None = None
    threads = 1
    """How many files are worth reading at once."""

    def __str__(self) -> str:
        return self.location

    def address(self, name: str) -> str:
        return f"{self.location}/{name}"

    def read(self, name: str) -> bytes | None:
        """None where there is no such file."""
        with self.reading(name), suppress(FileNotFoundError, NotADirectoryError):
            return self._read(name)
        return None

    def names(self, folder: str = "") -> list[str]:
        """What is directly in the folder, which need not exist."""
        with self.reading(folder), suppress(FileNotFoundError):
            return self._names(folder)
        return []

    def reading(self, name: str) -> AbstractContextManager[None]:
        return failing_as(BadCorpus, f"Could not read {self.address(name).rstrip('/')}")

    def writing(self) -> AbstractContextManager[None]:
        advice = "Check the permissions and the free space, and run it again: it goes on where it stopped."
        return failing_as(WriteFailed, f"Could not write to {self}", advice)

    def locked(self) -> AbstractContextManager[None]:
        """Keep other writers out, where the file system can."""
        return nullcontext()

    @abstractmethod
    def open(self, name: str) -> BinaryIO: ...

    @abstractmethod
    def create(self, name: str) -> AbstractContextManager[BinaryIO]:
        """The file appears whole when the block ends, or not at all."""

    @abstractmethod
    def copy(self, pairs: Sequence[tuple[str, str]]) -> None:
        """Each copy appears whole."""

    @abstractmethod
    def remove(self, names: Sequence[str]) -> None: ...

    @abstractmethod
    def _read(self, name: str) -> bytes: ...

    @abstractmethod
    def _names(self, folder: str) -> list[str]: ...


def store_at(directory: str) -> Store:
    return RemoteStore(directory) if filesystems.is_url(directory) else LocalStore(directory)


class LocalStore(Store):
    def __init__(self, directory: str) -> None:
        self.location = os.path.realpath(filesystems.local_path(directory))
        self._root = Path(self.location)
        if os.path.isfile(self._root):
            raise BadCorpus(f"{self} is a file, not a corpus.", f"Nothing was changed. {ORDER}")

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self._root / LOCK, blocking=False)
        with self.writing():
            self._root.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise CorpusBusy(
                    f"Another run is writing to {self}.",
                    "Wait for it to end. Meanwhile, open the corpus without sources to query it.",
                ) from None
        try:
            yield
        finally:
            lock.release()

    def open(self, name: str) -> BinaryIO:
        return (self._root / name).open("rb")

    def create(self, name: str) -> AbstractContextManager[BinaryIO]:
        return atomic.replacing(self._root / name)

    def copy(self, pairs: Sequence[tuple[str, str]]) -> None:
        for source, target in pairs:
            (self._root / target).parent.mkdir(exist_ok=True)
            try:
                os.link(self._root / source, self._root / target)
            except OSError:  # Not every file system has hard links.
                with self.open(source) as old, self.create(target) as new:
                    shutil.copyfileobj(old, new)

    def remove(self, names: Sequence[str]) -> None:
        for name in names:
            # Windows keeps a file that a reader has open. The next run sweeps it up.
            with suppress(FileNotFoundError, PermissionError):
                (self._root / name).unlink()

    def _read(self, name: str) -> bytes:
        return (self._root / name).read_bytes()

    def _names(self, folder: str) -> list[str]:
        return os.listdir(self._root / folder)


class RemoteStore(Store):
    filesystem: FileSystem
    threads = _REQUESTS_AT_ONCE

    def __init__(self, url: str) -> None:
        self.filesystem, self._root = filesystems.open_url(url)
        self.location = filesystems.url_prefix(url, self._root, self.filesystem) + self._root
        protocols = self.filesystem.protocol
        names = {protocols} if isinstance(protocols, str) else set(protocols)
        self._has_whole_uploads = not names.isdisjoint({"s3", "gcs", "abfs"})

    def open(self, name: str) -> BinaryIO:
        file: BinaryIO = self.filesystem.open(self._path(name), "rb")
        return file

    @contextmanager
    def create(self, name: str) -> Iterator[BinaryIO]:
        import tempfile

        # Spooled, since a driver's own buffers are up to 50 MB for each of a part's files.
        with tempfile.TemporaryDirectory(prefix="jarlab-") as folder:
            with Path(folder, "upload").open("wb") as file:
                yield file
            with self.writing(), self._appearing(name) as path:
                self.filesystem.put_file(file.name, path)

    def copy(self, pairs: Sequence[tuple[str, str]]) -> None:
        def copy_one(pair: tuple[str, str]) -> None:
            with self._appearing(pair[1]) as path:
                self.filesystem.cp_file(self._path(pair[0]), path)

        with ThreadPoolExecutor(self.threads) as threads:
            list(threads.map(copy_one, pairs))

    def remove(self, names: Sequence[str]) -> None:
        def remove_one(name: str) -> None:
            with suppress(FileNotFoundError):
                self.filesystem.rm_file(self._path(name))

        with ThreadPoolExecutor(self.threads) as threads:
            list(threads.map(remove_one, names))

    @contextmanager
    def _appearing(self, name: str) -> Iterator[str]:
        """Where to write. An object store shows an upload only once it is whole; others need a rename."""
        path = self._path(name)
        if self._has_whole_uploads:
            yield path
            return
        folder = path.rpartition("/")[0]
        self.filesystem.makedirs(folder, exist_ok=True)
        temporary = f"{folder}/{atomic.temporary_name()}"
        yield temporary
        self.filesystem.mv(temporary, path)

    def _read(self, name: str) -> bytes:
        return bytes(self.filesystem.cat_file(self._path(name)))

    def _names(self, folder: str) -> list[str]:
        path = self._path(folder).rstrip("/")
        listed = self.filesystem.ls(path, detail=True)
        # Some tools mark a folder with an empty object of its name.
        kept = (one["name"].rstrip("/") for one in listed if one["size"] or one["name"].rstrip("/") != path)
        return [name.rpartition("/")[2] for name in kept]

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}"
