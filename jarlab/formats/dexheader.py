"""The outside of a DEX file: whether it is one, where its headers are, and which classes it defines."""

from __future__ import annotations

import struct
from collections.abc import Iterator

from jarlab import settings
from jarlab.errors import BadArchive, JarlabError, Unsupported
from jarlab.formats import descriptors, mutf8

DEX_MAGIC = b"dex\n"

_HEADER_SIZE = 0x70
_CONTAINER_HEADER_SIZE = 0x78
_CLASS_DEF_SIZE = 32
_FIRST_VERSION = 35
_FIRST_CONTAINER_VERSION = b"041"
_LITTLE_ENDIAN = 0x12345678
_MOST_TYPES = 1 << 16

_DEODEX = "Turn it back into DEX with `baksmali deodex` and `smali`, or open the APK that it came from."
_EXTRACT = "Take the DEX out with vdexExtractor, or open the APK that it came from."
_OPTIMIZED = {
    b"dey\n": ("an odex file, DEX optimized for one device", _DEODEX),
    b"vdex": ("a vdex file, DEX as ART stores it after verification", _EXTRACT),
    b"cdex": ("a cdex file, ART's compact DEX", "Convert it with compact_dex_converter first."),
}
# Each table's name, where the header states its size and offset, and the size of one item.
_TABLES = (
    ("string_ids", 0x38, 4),
    ("type_ids", 0x40, 4),
    ("proto_ids", 0x48, 12),
    ("field_ids", 0x50, 8),
    ("method_ids", 0x58, 8),
    ("class_defs", 0x60, _CLASS_DEF_SIZE),
)


def refuse_optimized(head: bytes, name: str) -> None:
    """Raise `Unsupported` if `head`, a file's first kilobytes, starts what a device makes of a DEX."""
    what, suggestion = _OPTIMIZED.get(head[:4], ("", ""))
    if head.startswith(b"\x7fELF") and b"\0oatdata\0" in head:
        what, suggestion = "an odex (OAT) file, DEX compiled for one device", _DEODEX
    if what:
        raise Unsupported(f"{name} is {what}, which jarlab does not read.", suggestion)


def header_offsets(
    data: bytes | memoryview, name: str, skipped: list[JarlabError] | None = None
) -> list[int]:
    """Where each DEX in the file starts: at 0, and from version 041 on perhaps at more places.

    The tables that these headers point to lie within `data`. All offsets count from its start. The corrupt
    ones of a container go into `skipped`; it is an error if none is left.
    """
    head = bytes(data[:4096])
    refuse_optimized(head, name)
    if not head.startswith(DEX_MAGIC):
        raise BadArchive(f"{name} does not start as a DEX file does; it may be encrypted.")
    offsets: list[int] = []
    faults: list[JarlabError] = []
    classes = 0
    for number, header in enumerate(_claimed_headers(data), 1):
        settings.ARCHIVES.check(number, f"The number of DEX files in {name}")
        try:
            classes += _check_header(data, header, f"The DEX at {header} in {name}" if header else name)
            offsets.append(header)
        except (BadArchive, Unsupported) as error:
            faults.append(error)
    if not offsets:
        raise faults[0]
    if classes * _CLASS_DEF_SIZE > len(data):
        raise BadArchive(f"The DEX files in {name} claim more classes than it has room for.")
    if skipped is not None:
        skipped += faults
    return offsets


def _claimed_headers(data: bytes | memoryview) -> Iterator[int]:
    """In a container, each header's `file_size` is the distance to the next."""
    is_container = bytes(data[4:7]) >= _FIRST_CONTAINER_VERSION and _u4(data, 0x24) >= _CONTAINER_HEADER_SIZE
    end = _u4(data, 0x70) if is_container else 0
    header = 0
    while True:
        yield header
        size = _u4(data, header + 0x20)
        header += size
        if header >= end or size < _CONTAINER_HEADER_SIZE:
            return


def class_names(data: bytes, header: int) -> list[str | None]:
    """The name of each class_def, as tables spell it; None where it cannot be read."""
    string_count, strings, type_count, types = struct.unpack_from("<4I", data, header + 0x38)
    count, first = struct.unpack_from("<2I", data, header + 0x60)
    names: list[str | None] = [None] * count
    # Names may overlap in a crafted file. In a real one they cannot be longer, together, than the file.
    # A container may hold thousands of headers, so the later ones get only a share.
    room = min(len(data), 1024 * count) if header else len(data)
    for index in range(count):
        type_index = _u4(data, first + index * _CLASS_DEF_SIZE)
        if type_index >= type_count or (string := _u4(data, types + 4 * type_index)) >= string_count:
            continue
        at = _u4(data, strings + 4 * string)
        start = at + 1
        while start < min(len(data), at + 5) and data[start - 1] & 0x80:
            start += 1
        end = data.find(b"\0", start, start + room)
        room -= end - start if end >= 0 else max(0, min(room, len(data) - start))
        descriptor = mutf8.shown(mutf8.decode(data[start:end])) if end >= 0 else ""
        if descriptor.startswith("L") and descriptors.is_field_descriptor(descriptor):
            names[index] = descriptors.class_name(descriptor)
    return names


def _check_header(data: bytes | memoryview, header: int, name: str) -> int:
    """Gives the number of classes."""
    cut_off = BadArchive(f"{name} is cut off, after {len(data):,} bytes.")
    if header + _HEADER_SIZE > len(data):
        raise cut_off
    version = bytes(data[header + 4 : header + 7])
    if data[header : header + 4] != DEX_MAGIC or not version.isdigit():
        raise BadArchive(f"{name} has a corrupt header.")
    if int(version) < _FIRST_VERSION:
        raise Unsupported(f"{name} is DEX {version.decode()}, from before the first release of Android.")
    if _u4(data, header + 0x28) != _LITTLE_ENDIAN:
        raise BadArchive(f"{name} is not little-endian, so no Android device would load it.")
    if version >= _FIRST_CONTAINER_VERSION and (size := _u4(data, header + 0x20)) < _CONTAINER_HEADER_SIZE:
        raise BadArchive(f"{name} claims a size of {size} bytes, so no DEX after it can be found.")
    for table, at, item_size in _TABLES:
        count, offset = struct.unpack_from("<2I", data, header + at)
        if count and offset + count * item_size > len(data):
            if header + _u4(data, header + 0x20) > len(data):
                raise cut_off
            raise BadArchive(f"{name} has its {table} outside the file.")
    classes = _u4(data, header + 0x60)
    if classes > _MOST_TYPES:
        raise BadArchive(f"{name} claims {classes:,} classes, more than a DEX can name.")
    return classes


def _u4(data: bytes | memoryview, position: int) -> int:
    return int.from_bytes(data[position : position + 4], "little")
