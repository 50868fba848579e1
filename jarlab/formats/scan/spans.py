"""Operations on a whole run of bytes, for the interpreted scanners. spans.pxi has their C twins."""

from __future__ import annotations


def is_ascii(data: memoryview, start: int, size: int) -> bool:
    return data[start : start + size].tobytes().isascii()


def copy_span(target: memoryview, at: int, source: memoryview, start: int, size: int) -> None:
    target[at : at + size] = source[start : start + size]


def same_span(data: memoryview, first: int, second: int, size: int) -> bool:
    return data[first : first + size] == data[second : second + size]


def hash_span(data: memoryview, start: int, size: int) -> int:
    return hash(data[start : start + size].tobytes()) & 0x7FFFFFFF
