"""Plain files as containers: a directory tree, or one file alone."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from jarlab import settings
from jarlab.errors import BadArchive
from jarlab.formats.containers.base import Container, Packed
from jarlab.formats.containers.blob import Blob, FileBlob, changed
from jarlab.progress import Task


class SingleFile(Packed):
    def __init__(self, blob: Blob, label: str, name: str) -> None:
        super().__init__(blob, label)
        self.names = [name]
        self.sizes = self.compressed_sizes = [blob.size]

    def read(self, index: int) -> bytes:
        settings.ENTRY_SIZE.check(self.blob.size, self.label)
        return self.blob.read(0, self.blob.size)


class Directory(Container):
    """The files under a folder as they were when it was listed, in name order."""

    def __init__(self, path: Path, label: str) -> None:
        super().__init__(label)
        self.path = path.resolve()
        found = sorted(self._list())
        self.names = [name for name, _, _ in found]
        self.sizes = self.compressed_sizes = [status.st_size for _, _, status in found]
        self._files = [(file, status.st_mtime_ns) for _, file, status in found]

    def read(self, index: int) -> bytes:
        settings.ENTRY_SIZE.check(self.sizes[index], self.names[index])
        self._check(index)
        try:
            data = Path(self._files[index][0]).read_bytes()
        except OSError as error:
            raise BadArchive(f"Could not read {self.names[index]}: {error.strerror}.") from error
        self._check(index)
        return data

    def open(self, index: int) -> Blob:
        self._check(index)
        return FileBlob(Path(self._files[index][0]))

    def close(self) -> None:
        return

    def check_unchanged(self) -> None:
        for index in range(len(self.names)):
            self._check(index)

    def _check(self, index: int) -> None:
        file, modified = self._files[index]
        try:
            status = os.stat(file)
        except OSError as error:
            raise changed(Path(file)) from error
        if (status.st_size, status.st_mtime_ns) != (self.sizes[index], modified):
            raise changed(Path(file))

    def _list(self) -> list[tuple[str, str, os.stat_result]]:
        found = []
        with Task(f"Listing {self.label}") as task:
            for folder, folders, files in os.walk(self.path, onerror=self._unreadable):
                task.advance(len(files))
                for file in (os.path.join(folder, name) for name in folders + files):
                    try:
                        status = self._status(file)
                    except OSError as error:
                        self._unreadable(error)
                        continue
                    if status:
                        found.append((self._name(file), file, status))
        return found

    def _status(self, file: str) -> os.stat_result | None:
        """The status of a file that counts as an entry."""
        status = os.lstat(file)
        if stat.S_ISLNK(status.st_mode):
            # An unpacked archive is as untrusted as a packed one, and may link to anything.
            if not Path(os.path.realpath(file)).is_relative_to(self.path):
                self.report(self._name(file), "SKIPPED", "A link that leads out of the directory.")
                return None
            status = os.stat(file)
        return status if stat.S_ISREG(status.st_mode) else None

    def _name(self, file: str) -> str:
        relative = file[len(str(self.path)) :].lstrip(os.sep).replace(os.sep, "/")
        return os.fsencode(relative).decode("utf-8", "backslashreplace")

    def _unreadable(self, error: OSError) -> None:
        self.report(self._name(error.filename), "SKIPPED", f"{error.strerror}.")
