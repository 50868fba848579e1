"""Random access to bytes. Files are read, never mapped: a mapped file that shrinks kills the process."""

from __future__ import annotations

import os
import stat
import sys
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from jarlab.errors import BadArchive, FileNotFound, NoWorkspace, SourceChanged

_FINGERPRINT_SIZE = 1 << 16
_CHUNK = 1 << 22


class Blob(ABC):
    size: int

    @abstractmethod
    def read(self, offset: int, length: int) -> bytes:
        """The bytes in that range: fewer, or none, where it passes an end."""

    def chunks(self, start: int = 0, size: int | None = None) -> Iterator[bytes]:
        """A range, or all of it, a few megabytes at a time."""
        end = self.size if size is None else start + size
        return (self.read(at, min(_CHUNK, end - at)) for at in range(start, end, _CHUNK))

    def close(self) -> None:
        return

    def check_unchanged(self) -> None:
        return


class MemoryBlob(Blob):
    def __init__(self, data: bytes) -> None:
        self._data = data
        self.size = len(data)

    def read(self, offset: int, length: int) -> bytes:
        return self._data[offset : offset + length] if offset >= 0 else b""


class SliceBlob(Blob):
    def __init__(self, whole: Blob, start: int, size: int) -> None:
        self._whole, self._start = whole, start
        self.size = max(0, min(size, whole.size - start))

    def read(self, offset: int, length: int) -> bytes:
        if not 0 <= offset < self.size:
            return b""
        return self._whole.read(self._start + offset, min(length, self.size - offset))


class FileBlob(Blob):
    """An open file. It goes on working if the path is replaced, and refuses if it is overwritten."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            # Opening a pipe would wait for a writer.
            if not stat.S_ISREG(path.stat().st_mode):
                raise BadArchive(f"{path} is a device or a pipe, not a file.", "Save it to a file first.")
            self._file = open(path, "rb", buffering=0, opener=_open_deletable)  # noqa: SIM115
        except OSError as error:
            raise FileNotFound(f"Could not open {path}: {error.strerror}.") from error
        self._close = weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._opened = os.fstat(self._file.fileno())
        self.size = self._opened.st_size
        self._fingerprint = self._read_fingerprint()

    def read(self, offset: int, length: int) -> bytes:
        if not 0 <= offset < self.size:
            return b""
        with self._lock:
            if self._file.closed:
                raise NoWorkspace(f"{self.path.name} has been closed.", "Open it again.")
            data = self._read(offset, min(length, self.size - offset))
            now = os.fstat(self._file.fileno())
            if _stamp(now) != _stamp(self._opened):
                raise changed(self.path)
            # A rename over the path moves ctime, harmlessly. So does a copy that keeps the old mtime.
            if now.st_ctime_ns != self._opened.st_ctime_ns:
                if self._read_fingerprint() != self._fingerprint:
                    raise changed(self.path)
                self._opened = now
        return data

    def close(self) -> None:
        with self._lock:
            self._close()

    def check_unchanged(self) -> None:
        try:
            now = self.path.stat()
        except OSError as error:
            raise changed(self.path) from error
        if _stamp(now) != _stamp(self._opened) or now.st_ino != self._opened.st_ino:
            raise changed(self.path)
        self.read(0, 0)

    def _read(self, offset: int, length: int) -> bytes:
        self._file.seek(offset)
        data = self._file.read(length)
        while len(data) < length and (more := self._file.read(length - len(data))):
            data += more
        return data

    def _read_fingerprint(self) -> int:
        """A zip ends with its entries' checksums, and a DEX starts with its own."""
        length = min(self.size, _FINGERPRINT_SIZE)
        return hash((self._read(0, length), self._read(self.size - length, length)))


def changed(path: Path) -> SourceChanged:
    return SourceChanged(f"{path} has changed or vanished since it was opened.", "Open it again.")


def _open_deletable(path: str, flags: int) -> int:
    """As Python opens files on Windows, an archive in a notebook would make `mvn clean` fail."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

        # Python's own _winapi.CreateFile garbles a name beyond ASCII in its older releases.
        create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
        create.argtypes, create.restype = (LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE), HANDLE
        generic_read, share_read_write_delete, open_existing = 0x80000000, 7, 3
        handle = create(os.fspath(path), generic_read, share_read_write_delete, None, open_existing, 0, None)
        if handle == HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, flags)
    return os.open(path, flags)


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
