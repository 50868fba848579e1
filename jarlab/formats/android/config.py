"""A resource's configuration, spelled as the qualifiers in a folder's name."""

from __future__ import annotations

import struct
from collections.abc import Mapping
from typing import NamedTuple


class Axis(NamedTuple):
    field: int
    """Its number in the protobuf `Configuration`."""
    offset: int
    """Where it stands in ResTable_config."""
    mask: int
    spelling: str
    """A pattern for a number; or a word for each value from 1, as ResTable_config counts them."""
    swapped: bool = False
    """Whether the protobuf has the two values the other way round."""


_MNC, _LOCALE, _WIDTH, _HEIGHT, _DENSITY = 2, 3, 5, 6, 18
# In the order that a folder's name must keep.
_AXES = (
    Axis(1, 4, 0xFFFF, "mcc{}"),
    Axis(_MNC, 6, 0xFFFF, "mnc{}"),
    Axis(_LOCALE, 8, 0, ""),
    Axis(26, 19, 0x03, "neuter feminine masculine"),
    Axis(4, 28, 0xC0, "ldltr ldrtl"),
    Axis(9, 30, 0xFFFF, "sw{}dp"),
    Axis(7, 32, 0xFFFF, "w{}dp"),
    Axis(8, 34, 0xFFFF, "h{}dp"),
    Axis(10, 28, 0x0F, "small normal large xlarge"),
    Axis(11, 28, 0x30, "notlong long", swapped=True),
    Axis(12, 48, 0x03, "notround round", swapped=True),
    Axis(13, 49, 0x03, "nowidecg widecg", swapped=True),
    Axis(14, 49, 0x0C, "lowdr highdr", swapped=True),
    Axis(15, 12, 0xFF, "port land square"),
    Axis(16, 29, 0x0F, "normal desk car television appliance watch vrheadset"),
    Axis(17, 29, 0x30, "notnight night", swapped=True),
    Axis(_DENSITY, 14, 0xFFFF, "{}dpi"),
    Axis(19, 13, 0xFF, "notouch stylus finger"),
    Axis(20, 18, 0x03, "keysexposed keyshidden keyssoft"),
    Axis(21, 16, 0xFF, "nokeys qwerty 12key"),
    Axis(22, 18, 0x0C, "navexposed navhidden"),
    Axis(23, 17, 0xFF, "nonav dpad trackball wheel"),
    Axis(_WIDTH, 20, 0xFFFF, "{}x{height}"),
    Axis(_HEIGHT, 22, 0xFFFF, ""),
    Axis(24, 24, 0xFFFF, "v{}"),
)
_DENSITIES = {120: "l", 160: "m", 213: "tv", 240: "h", 320: "xh", 480: "xxh", 640: "xxxh"}
_NAMED = {
    **{(_DENSITY, dots): f"{name}dpi" for dots, name in _DENSITIES.items()},
    (_DENSITY, 0xFFFE): "anydpi",
    (_DENSITY, 0xFFFF): "nodpi",
    (_MNC, 0xFFFF): "mnc00",
}


def binary_config(data: bytes) -> str:
    """From a ResTable_config, which older tools wrote shorter."""
    data = data.ljust(64, b"\0")
    numbers = {
        axis.field: (struct.unpack_from("<H", data, axis.offset)[0] & axis.mask) // (axis.mask & -axis.mask)
        for axis in _AXES
        if axis.mask
    }
    script_is_computed = data[52]
    script, variant, digits = (
        part.partition(b"\0")[0].decode("ascii", "replace")
        for part in (data[36:40], data[40:48], data[53:61])
    )
    subtags = [_code(data[8:10], "a"), "" if script_is_computed else script, _code(data[10:12], "0"), variant]
    return _spelled(numbers, [*filter(None, subtags), *(("u", "nu", digits) if digits else ())])


def protobuf_config(fields: Mapping[int, int], locale: str) -> str:
    numbers = {axis.field: fields.get(axis.field, 0) for axis in _AXES}
    numbers |= {axis.field: 3 - numbers[axis.field] for axis in _AXES if axis.swapped and numbers[axis.field]}
    return _spelled(numbers, locale.split("-") if locale else [])


def _code(packed: bytes, base: str) -> str:
    """A language or a region: two characters, or three of five bits each."""
    if packed[0] < 0x80:
        return packed.rstrip(b"\0").decode("ascii", "replace")
    bits = int.from_bytes(packed)
    return "".join(chr(ord(base) + (bits >> shift & 0x1F)) for shift in (0, 5, 10))


def _spelled(numbers: Mapping[int, int], locale: list[str]) -> str:
    words = []
    for axis in _AXES:
        number, choices = numbers.get(axis.field, 0), axis.spelling.split()
        if axis.field == _LOCALE and locale:
            is_plain = len(locale) == 1 or (len(locale) == 2 and len(locale[1]) <= 3)
            words.append("-r".join(locale) if is_plain else "+".join(["b", *locale]))
        elif not number or not choices:
            continue
        elif "{" in axis.spelling:
            words.append(
                _NAMED.get((axis.field, number)) or axis.spelling.format(number, height=numbers[_HEIGHT])
            )
        else:
            words.append(choices[number - 1] if 0 < number <= len(choices) else f"{choices[0]}={number}")
    return "-".join(words)
