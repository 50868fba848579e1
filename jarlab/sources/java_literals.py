"""Strings and numbers as Java writes them, with nothing that a terminal would act on or a reader miss."""

from __future__ import annotations

import math
import struct

from jarlab.formats.java_escapes import unicode_escape

_ESCAPES = {"\b": r"\b", "\t": r"\t", "\n": r"\n", "\f": r"\f", "\r": r"\r"}
# Python calls these printable, but they draw nothing: obfuscators build names from them.
_BLANKS = frozenset("\u034f\u115f\u1160\u2800\u3164\uffa0" + "".join(map(chr, range(0xFE00, 0xFE10))))


def is_visible(text: str) -> bool:
    return text.isprintable() and (text.isascii() or _BLANKS.isdisjoint(text))


def visible(text: str) -> str:
    """`text` on one line, with each control or invisible character as its escape."""
    return text if is_visible(text) else "".join(char if is_visible(char) else _escape(char) for char in text)


def quoted(text: str, quote: str = '"') -> str:
    return quote + visible(text.replace("\\", "\\\\").replace(quote, "\\" + quote)) + quote


def decimal(value: float, single: bool) -> str:
    """The fewest digits that read back as the same float or double."""
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    if single:
        shorter = (float(f"{value:.{digits}g}") for digits in range(1, 10))
        value = next((candidate for candidate in shorter if _rounds_to(candidate, value)), value)
    return repr(value)


def _rounds_to(candidate: float, single: float) -> bool:
    try:
        return struct.pack(">f", candidate) == struct.pack(">f", single)
    except OverflowError:
        return False


def _escape(char: str) -> str:
    return _ESCAPES.get(char) or unicode_escape(char)
