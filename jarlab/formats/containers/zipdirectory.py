"""A zip's central directory, found and read as the JVM's `ZipFile` does it (APPNOTE 4.3)."""

from __future__ import annotations

import struct
from array import array
from typing import NamedTuple

from jarlab import settings
from jarlab.errors import BadArchive
from jarlab.formats.containers.base import Problem
from jarlab.formats.containers.blob import Blob

LOCAL_SIGNATURE = b"PK\3\4"
CENTRAL_SIGNATURE = b"PK\1\2"
END_SIGNATURE = b"PK\5\6"
ENCRYPTED_FLAG = 0x0001
UTF8_FLAG = 0x0800

_CENTRAL = struct.Struct("<4s4xHH4xIIIHHH8xI")
_END = struct.Struct("<12xIIH")
_END64 = struct.Struct("<4s36xQQ")
_LOCATOR64 = struct.Struct("<4s4xQ4x")
_IN_ZIP64 = 0xFFFFFFFF


class Extent(NamedTuple):
    """Where the central directory lies."""

    start: int
    size: int
    base: int
    """What offsets count from: past a launch script or a jmod's header, unless they were adjusted."""


class Record(NamedTuple):
    flags: int
    method: int
    crc: int
    compressed_size: int
    size: int
    offset: int
    """Of the local header, from the start of the file."""
    central_offset: int
    """Of this record, likewise."""


class Records:
    """All in one array, since an object for each would cost more than reading it does."""

    WIDTH = len(Record._fields)

    def __init__(self, cells: list[int]) -> None:
        self.cells = array("q", cells)

    def __getitem__(self, index: int) -> Record:
        return Record._make(self.cells[index * self.WIDTH : (index + 1) * self.WIDTH])

    def column(self, field: str) -> array[int]:
        return self.cells[Record._fields.index(field) :: self.WIDTH]


def locate(blob: Blob) -> Extent | None:
    """None where the blob has no end record, and so is no zip."""
    tail_start = max(0, blob.size - 0xFFFF - _END.size)
    tail = blob.read(tail_start, blob.size)
    position = len(tail) - _END.size + len(END_SIGNATURE)
    while position > 0 and (position := tail.rfind(END_SIGNATURE, 0, position)) >= 0:
        size, offset, comment_size = _END.unpack_from(tail, position)
        end, size, offset = _zip64_end(blob, tail_start + position) or (tail_start + position, size, offset)
        # The signature may also stand in a comment, or in a stored zip of a file that was cut off.
        is_last = position + _END.size + comment_size == len(tail)
        for extent in (Extent(end - size, size, end - size - offset), Extent(offset, size, 0)):
            if extent.base < 0 or extent.start + size > end:
                continue
            starts_well = blob.read(extent.start, 4) == CENTRAL_SIGNATURE if size else is_last
            if starts_well and (is_last or not extent.base or blob.read(0, 4) != LOCAL_SIGNATURE):
                return extent
    return None


def _zip64_end(blob: Blob, end: int) -> tuple[int, int, int] | None:
    locator = blob.read(end - _LOCATOR64.size, _LOCATOR64.size)
    if not locator.startswith(b"PK\6\7"):
        return None
    # A prefix makes the stated position wrong; the record then stands right before its locator.
    for position in (_LOCATOR64.unpack(locator)[1], end - _LOCATOR64.size - _END64.size):
        record = blob.read(position, _END64.size)
        if record.startswith(b"PK\6\6") and len(record) == _END64.size:
            _, size, offset = _END64.unpack(record)
            return position, size, offset
    return None


def read_records(blob: Blob, extent: Extent, label: str) -> tuple[list[str], Records, list[Problem]]:
    """Every entry. The count in the end record is ignored: it wraps at 65,535 in some writers."""
    settings.ENTRY_SIZE.check(extent.size, f"The list of entries in {label}")
    data = blob.read(extent.start, extent.size)
    if len(data) > _CENTRAL.size * settings.ENTRIES.value:
        settings.ENTRIES.check(data.count(CENTRAL_SIGNATURE), f"With {label}, the number of entries")
    names: list[str] = []
    cells: list[int] = []
    problems: list[Problem] = []
    unpack, fixed, base, start = _CENTRAL.unpack_from, _CENTRAL.size, extent.base, extent.start
    position, end = 0, len(data)
    while (name_start := position + fixed) <= end:
        signature, flags, method, crc, packed, size, name_size, extra, comment, offset = unpack(
            data, position
        )
        name_end = name_start + name_size
        if signature != CENTRAL_SIGNATURE or name_end > end:
            raise BadArchive(
                f"{label} is a damaged zip: its list of entries breaks off after {len(names):,}.",
                "Copy or download it again.",
            )
        raw = data[name_start:name_end]
        names.append(raw.decode() if raw.isascii() else _decode_name(raw, flags, problems))
        if _IN_ZIP64 in (size, packed, offset):
            size, packed, offset = _widen([size, packed, offset], data[name_end : name_end + extra])
        cells += (flags, method, crc, packed, size, base + offset, start + position)
        position = name_end + extra + comment
    return names, Records(cells), problems


def _decode_name(raw: bytes, flags: int, problems: list[Problem]) -> str:
    try:
        name = raw.decode()
    except UnicodeDecodeError:
        name = raw.decode("cp437")
        problems.append(Problem(name, "BAD_ENTRY_NAME", "The name is not UTF-8; it was read as CP437."))
    else:
        if not flags & UTF8_FLAG:
            message = "The name is UTF-8 but not flagged so; it was read as UTF-8, as the JVM does."
            problems.append(Problem(name, "BAD_ENTRY_NAME", message))
    return name


def _widen(values: list[int], extra: bytes) -> list[int]:
    """Take from the Zip64 extra field those values that did not fit 32 bits."""
    while len(extra) >= 4:
        tag, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if tag == 1:
            # No file reaches 2**60 bytes, and sums of the values must fit 64 bits.
            wide = (min(value, 1 << 60) for (value,) in struct.iter_unpack("<Q", field[: len(field) & ~7]))
            return [next(wide, value) if value == _IN_ZIP64 else value for value in values]
    return values
