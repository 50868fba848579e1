"""The JDK's `lib/modules` image, read one class at a time.

The format has no specification; `jdk.internal.jimage` in the JDK defines it. An index (a perfect hash
table, a location for each resource, and a string table) is followed by the resources. Numbers are in the
byte order of the platform that the image was made for.
"""

from __future__ import annotations

import os
import struct
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from jarlab.errors import BadArchive, FileNotFound, SourceChanged, Unsupported
from jarlab.formats import mutf8

_BYTE_ORDERS = {b"\xda\xda\xfe\xca": "<", b"\xca\xfe\xda\xda": ">"}
_HEADER_SIZE = 28
_HASH_MULTIPLIER = 0x01000193


class _Location(NamedTuple):
    """A resource's attributes, in the order of their kinds. The first four are string offsets."""

    module: int
    parent: int
    base: int
    extension: int
    offset: int
    compressed_size: int
    size: int


class JImage:
    """Class names have slashes: `java/lang/String`. Threads may share one image."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        self._lock = threading.Lock()
        try:
            self._file = open(self.path, "rb", buffering=0)  # noqa: SIM115
        except OSError as error:
            raise FileNotFound(f"Could not read the JDK image {self.path}: {error.strerror}.") from error
        self._close = weakref.finalize(self, self._file.close)
        self._size = os.fstat(self._file.fileno()).st_size
        self._modules_by_package: dict[str, list[str]] = {}
        with self._parsing():
            self._read_index()

    def read_class(self, name: str) -> bytes | None:
        with self._parsing():
            location = self._find_class(name)
            return self._content(location) if location else None

    def read_module_info(self, module: str) -> bytes | None:
        with self._parsing():
            location = self._find(f"/{module}/module-info.class")
            return self._content(location) if location else None

    def module_of(self, name: str) -> str | None:
        with self._parsing():
            location = self._find_class(name)
            return mutf8.decode(self._string(location.module)) if location else None

    def modules(self) -> list[str]:
        with self._parsing():
            return sorted(mutf8.decode(self._string(child.base)) for child in self._children("/modules"))

    def packages(self) -> list[str]:
        """With dots."""
        with self._parsing():
            paths = map(self._path, self._children("/packages"))
            return sorted(mutf8.decode(path).removeprefix("/packages/") for path in paths)

    def class_names(self, module: str) -> list[str]:
        """The module's classes, sorted, without `module-info`."""
        names = []
        with self._parsing():
            pending = list(self._children(f"/modules/{module}"))
            seen = set()
            while pending:
                path = mutf8.decode(self._path(pending.pop()))
                if path.startswith("/modules/") and path not in seen:
                    seen.add(path)
                    pending += self._children(path)
                elif path.endswith(".class"):
                    names.append(path[len(module) + 2 : -len(".class")])
        return sorted(name for name in names if name != "module-info" and not name.startswith("META-INF/"))

    def close(self) -> None:
        with self._lock:
            self._close()

    def __enter__(self) -> JImage:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except (IndexError, ValueError, struct.error) as error:
            raise BadArchive(
                f"{self.path} is not a sound JDK image: {error}.",
                "Reinstall that JDK, or name another in JARLAB_JAVA.",
            ) from error

    def _read_index(self) -> None:
        header = self._read(0, _HEADER_SIZE)
        if header[:4] not in _BYTE_ORDERS:
            raise ValueError("it lacks the magic number")
        self._order = _BYTE_ORDERS[header[:4]]
        version, self._slots, locations_size, strings_size = struct.unpack(self._order + "4xI8x3I", header)
        if version >> 16 != 1:
            raise Unsupported(
                f"{self.path} is a JDK image of version {version >> 16}, and jarlab reads version 1.",
                "Name an older JDK in JARLAB_JAVA.",
            )
        if not self._slots:
            raise ValueError("it is empty")
        self._locations = _HEADER_SIZE + 8 * self._slots
        self._strings = self._locations + locations_size
        self._index = self._read(0, self._strings + strings_size)

    def _read(self, offset: int, size: int) -> bytes:
        if offset + size > self._size:
            raise ValueError("it is cut off")
        with self._lock:
            if self._file.closed:
                raise SourceChanged(f"The JDK image {self.path} is closed.", "Open the workspace again.")
            if sys.platform == "win32":
                self._file.seek(offset)
                data = self._file.read(size)
            else:
                # Forked processes share a file's position, so it must not be used.
                data = os.pread(self._file.fileno(), size, offset)
        if len(data) < size:
            raise SourceChanged(f"{self.path} shrank while it was open.", "Open the workspace again.")
        return data

    def _find_class(self, name: str) -> _Location | None:
        for module in self._modules_with(name.rpartition("/")[0]):
            if location := self._find(f"/{module}/{name}.class"):
                return location
        return None

    def _modules_with(self, package: str) -> list[str]:
        modules = self._modules_by_package.get(package)
        if modules is None:
            # Pairs of flags and a module's name. The flags changed their meaning in version 1.1.
            pairs = self._numbers(f"/packages/{package.replace('/', '.')}")
            modules = [mutf8.decode(self._string(offset)) for offset in pairs[1::2]]
            self._modules_by_package[package] = modules
        return modules

    def _children(self, directory: str) -> Iterator[_Location]:
        return map(self._location, self._numbers(directory))

    def _numbers(self, path: str) -> tuple[int, ...]:
        location = self._find(path)
        data = self._content(location) if location else b""
        return struct.unpack(f"{self._order}{len(data) // 4}I", data)

    def _find(self, path: str) -> _Location | None:
        key = mutf8.encode(path)
        redirect = self._table_entry(_hash(key, _HASH_MULTIPLIER) % self._slots)
        if redirect == 0:
            return None
        # A name alone in its bucket is given its slot; names that collide are given a second seed.
        slot = -1 - redirect if redirect < 0 else _hash(key, redirect) % self._slots
        location = self._location(self._table_entry(self._slots + slot))
        return location if self._path(location) == key else None

    def _table_entry(self, number: int) -> int:
        return int(struct.unpack_from(self._order + "i", self._index, _HEADER_SIZE + 4 * number)[0])

    def _location(self, offset: int) -> _Location:
        index, position = self._index, self._locations + offset
        values = [0] * 32
        while kind := index[position] >> 3:
            end = position + 2 + (index[position] & 7)
            values[kind] = int.from_bytes(index[position + 1 : end], "big")
            position = end
        return _Location(*values[1:8])

    def _string(self, offset: int) -> bytes:
        start = self._strings + offset
        return self._index[start : self._index.index(0, start)]

    def _path(self, location: _Location) -> bytes:
        module, parent, base, extension = map(self._string, location[:4])
        return b"".join(
            (module and b"/" + module + b"/", parent and parent + b"/", base, extension and b"." + extension)
        )

    def _content(self, location: _Location) -> bytes:
        data = self._read(len(self._index) + location.offset, location.compressed_size or location.size)
        if not location.compressed_size:
            return data
        from jarlab.formats.containers.jimage_compression import decompress

        return decompress(data, self._order, self._string)


def _hash(key: bytes, seed: int) -> int:
    for byte in key:
        seed = (seed * _HASH_MULTIPLIER ^ byte) & 0x7FFFFFFF
    return seed
