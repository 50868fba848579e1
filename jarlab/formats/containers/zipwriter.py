"""Writing a zip whose entries are mostly another's (APPNOTE 4.3). `zipfile` would compress them again."""

from __future__ import annotations

import struct
from typing import BinaryIO, NamedTuple

import deflate

from jarlab.formats.containers.blob import Blob
from jarlab.formats.containers.zip import DEFLATED, STORED, Zip
from jarlab.formats.containers.zipdirectory import (
    CENTRAL_SIGNATURE,
    END_SIGNATURE,
    LOCAL_SIGNATURE,
    UTF8_FLAG,
)

_LOCAL = struct.Struct("<4sHHHIIIIHH")
_CENTRAL = struct.Struct("<4sHHHHIIIIHHHHHII")
_END = struct.Struct("<4s4xHHIIH")
_END64 = struct.Struct("<4sQHH8xQQQQ")
_LOCATOR64 = struct.Struct("<4s4xQI")
_MOST_ENTRIES, _MOST_BYTES = 0xFFFF, 0xFFFFFFFF
_ZIP64_TAG, _UNICODE_NAME_TAG = 0x0001, 0x7075
_VERSION, _ZIP64_VERSION = 20, 45
_DESCRIPTOR_FLAG = 0x0008
# 1 February 1980, as build tools have it: the first of January is before the epoch in some time zones.
_FIXED_TIME = 0x0041_0000


class Header(NamedTuple):
    """All about an entry that does not depend on its content."""

    name: bytes
    method: int = DEFLATED
    flags: int = UTF8_FLAG
    time: int = _FIXED_TIME
    made_by: int = _VERSION
    attributes: int = 0
    extra: bytes = b""
    local_extra: bytes = b""
    comment: bytes = b""

    def named(self, name: str) -> Header:
        return self._replace(
            name=name.encode("utf-8", "surrogatepass"),
            flags=self.flags | UTF8_FLAG,
            extra=_without(self.extra, _UNICODE_NAME_TAG),
            local_extra=_without(self.local_extra, _UNICODE_NAME_TAG),
        )


def new_header(name: str) -> Header:
    return Header(b"", STORED if name.endswith("/") else DEFLATED).named(name)


def header_of(source: Zip, index: int) -> Header:
    record, read = source.records[index], source.blob.read
    _, made_by, _, flags, method, time, *_, name_size, extra_size, comment_size, _, _, attributes, _ = (
        _CENTRAL.unpack(read(record.central_offset, _CENTRAL.size))
    )
    rest = read(record.central_offset + _CENTRAL.size, name_size + extra_size + comment_size)
    name, extra, comment = rest[:name_size], rest[name_size:][:extra_size], rest[name_size + extra_size :]
    local_start = record.offset + _LOCAL.size + name_size
    local_size = source.data_offset(index) - local_start
    local_extra = read(local_start, local_size) if 0 < local_size <= 0xFFFF else b""
    extra, local_extra = _without(extra, _ZIP64_TAG), _without(local_extra, _ZIP64_TAG)
    return Header(
        name, method, flags & ~_DESCRIPTOR_FLAG, time, made_by, attributes, extra, local_extra, comment
    )


def copy_bytes(blob: Blob, start: int, size: int, file: BinaryIO) -> int:
    """Says how many there were."""
    return sum(map(file.write, blob.chunks(start, size)))


class ZipWriter:
    """With `like`, it keeps what that zip has around its entries: a launch script, a header, a comment."""

    def __init__(self, file: BinaryIO, like: Zip | None = None) -> None:
        self._file = file
        self._directory: list[bytes] = []
        self._offset = 0
        self._comment = b""
        if like:
            first = min(like.records.column("offset"), default=like.extent.start)
            self._offset = copy_bytes(like.blob, 0, first, file) - like.extent.base
            self._comment = _comment(like)

    def add(self, header: Header, data: bytes) -> None:
        method = STORED if header.method == STORED else DEFLATED
        packed = data if method == STORED else deflate.deflate_compress(data, 6)
        header = header._replace(method=method, flags=header.flags & UTF8_FLAG)
        self._begin(header, deflate.crc32(data), len(packed), len(data))
        self._offset += self._file.write(packed)

    def copy(self, header: Header, source: Zip, index: int) -> None:
        """The entry's bytes as they are packed."""
        record, start = source.records[index], source.data_offset(index)
        size = min(record.compressed_size, source.blob.size - start)
        self._begin(header, record.crc, size, record.size)
        self._offset += copy_bytes(source.blob, start, size, self._file)

    def close(self) -> None:
        count, start = len(self._directory), self._offset
        size = self._file.write(b"".join(self._directory))
        if count >= _MOST_ENTRIES or max(start, size) >= _MOST_BYTES:
            versions = _ZIP64_VERSION, _ZIP64_VERSION
            self._file.write(_END64.pack(b"PK\6\6", _END64.size - 12, *versions, count, count, size, start))
            self._file.write(_LOCATOR64.pack(b"PK\6\7", start + size, 1))
        count, size, start = min(count, _MOST_ENTRIES), min(size, _MOST_BYTES), min(start, _MOST_BYTES)
        self._file.write(
            _END.pack(END_SIGNATURE, count, count, size, start, len(self._comment)) + self._comment
        )

    def _begin(self, header: Header, crc: int, packed: int, size: int) -> None:
        name, method, flags, time, made_by, attributes, extra, local_extra, comment = header
        version, offset = _VERSION, self._offset
        wide = []
        if max(packed, size) >= _MOST_BYTES:
            wide, packed, size = [size, packed], _MOST_BYTES, _MOST_BYTES
            local_extra += _zip64_field(wide)
        if offset >= _MOST_BYTES:
            wide, offset = [*wide, offset], _MOST_BYTES
        if wide:
            version, extra = _ZIP64_VERSION, extra + _zip64_field(wide)
        shared = version, flags, method, time, crc, packed, size, len(name)
        self._offset += self._file.write(
            _LOCAL.pack(LOCAL_SIGNATURE, *shared, len(local_extra)) + name + local_extra
        )
        own = len(extra), len(comment), 0, 0, attributes, offset
        self._directory.append(
            _CENTRAL.pack(CENTRAL_SIGNATURE, made_by, *shared, *own) + name + extra + comment
        )


def _zip64_field(values: list[int]) -> bytes:
    return struct.pack(f"<HH{len(values)}Q", _ZIP64_TAG, 8 * len(values), *values)


def _without(extra: bytes, unwanted: int) -> bytes:
    kept, at = b"", 0
    while at + 4 <= len(extra):
        tag, size = struct.unpack_from("<HH", extra, at)
        if tag != unwanted:
            kept += extra[at : at + 4 + size]
        at += 4 + size
    return kept + extra[at:]


def _comment(source: Zip) -> bytes:
    tail = source.blob.read(source.extent.start + source.extent.size, 1 << 17)
    at = tail.find(END_SIGNATURE) + _END.size
    return tail[at : at + int.from_bytes(tail[at - 2 : at], "little")]
