"""Spelling out the texts of a pool that a column names by number. -1 stands for nothing."""

from __future__ import annotations

import cython

if not cython.compiled:
    from jarlab.formats.scan.spans import copy_span


def measure_texts(offsets: memoryview, parts: memoryview, ends: memoryview) -> int:
    """Fill `ends` with where each row stops, and give the size of all. Each row has equally many parts."""
    at = index = 0
    width = len(parts) // max(1, len(ends))
    with cython.nogil:
        for row in range(len(ends)):
            for _ in range(width):
                if parts[index] >= 0:
                    at += offsets[parts[index] + 1] - offsets[parts[index]]
                index += 1
            ends[row] = at
    return at


def join_texts(data: memoryview, offsets: memoryview, parts: memoryview, target: memoryview) -> None:
    """Write the texts into `target`, one after another."""
    at = 0
    with cython.nogil:
        for index in range(len(parts)):
            if parts[index] >= 0:
                start = offsets[parts[index]]
                size = offsets[parts[index] + 1] - start
                copy_span(target, at, data, start, size)
                at += size


def join_members(
    data: memoryview, offsets: memoryview, parts: memoryview, target: memoryview, ends: memoryview
) -> int:
    """As `join_texts` for rows of owner, name and descriptor, with the `.` and `:` of a member's id."""
    at = 0
    with cython.nogil:
        for row in range(len(ends)):
            for part in range(3):
                start = offsets[parts[3 * row + part]]
                size = offsets[parts[3 * row + part] + 1] - start
                if part == 1 or (part == 2 and data[start] != ord("(")):
                    target[at] = ord(".") if part == 1 else ord(":")
                    at += 1
                copy_span(target, at, data, start, size)
                at += size
            ends[row] = at
    return at
