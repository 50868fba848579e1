"""One page of a `decode` result, cut to fit the caller's budget so that the limiter never has to."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from jarlab import paging
from jarlab.errors import InvalidParams, JarlabError
from jarlab.formats import access
from jarlab.paging import Data
from jarlab.sources.decode.blocks import MethodBlock

Mode = Literal["summary", "smali", "context"]


class Window(NamedTuple):
    """Where a page starts, and what it may hold. The line and byte limits cover all of its methods."""

    method_offset: int = 0
    method_limit: int = 20
    offset: int = 0
    max_lines: int = 200
    max_bytes: int = paging.UNLIMITED
    max_chars: int = paging.UNLIMITED
    dataset_id: str | None = None
    """The next page names it, since the current workspace may change between two calls."""


def page(methods: Sequence[MethodBlock], mode: Mode, window: Window) -> Data:
    start = window.method_offset
    if start > len(methods):
        raise InvalidParams(f"method_offset {start} is past the end: there are {len(methods)} methods.")
    if mode == "summary" and window.offset:
        raise InvalidParams("A summary has no text for offset to continue.", "Use method_offset.")
    rows: list[Data] = []

    def assemble(rows: list[Data]) -> Data:
        end = start + len(rows)
        result: Data = {"mode": mode, "total_methods": len(methods), "method_offset": start}
        result |= {"next_method_offset": end if end < len(methods) else None, "methods": rows}
        if rows and rows[-1].get("next_offset") is not None:
            following = {"method_offset": end - 1, "offset": rows[-1]["next_offset"]}
        else:
            following = {"method_offset": end, "offset": 0} if end < len(methods) else {}
        if following and window.dataset_id:
            following["dataset_id"] = window.dataset_id
        return result | ({"hasMore": True, "next": following} if following else {"hasMore": False})

    def fits(row: Data) -> bool:
        return paging.size(assemble([*rows, row])) <= window.max_chars

    for method in methods[start : start + window.method_limit]:
        try:
            row = _summary(method)
            text = None if mode == "summary" else _Text(method, mode, row)
        except JarlabError as error:
            where = f"File {method.file_id}, method {method.method_idx} ({method.reference})"
            raise type(error)(f"{where}: {error.message}", error.suggestion) from None
        if text:
            row = text.next_page(window, fits, may_split_line=not rows)
            taken = row[mode].encode()
            lines, size = window.max_lines - taken.count(b"\n"), window.max_bytes - len(taken)
            window = window._replace(offset=0, max_lines=lines, max_bytes=size)
        if rows and (row.get(mode) == "" or not fits(row)):
            break
        rows.append(row)
        if row.get("next_offset") is not None:
            break
    return assemble(rows)


def _summary(method: MethodBlock) -> Data:
    size = method.size()
    return {
        "file_id": method.file_id,
        "method_idx": method.method_idx,
        "descriptor": method.reference,
        "access_flags": method.access,
        "access": access.words(method.access, "method"),
    } | (size._asdict() if size else {})


class _Text:
    """A method's text in one mode, addressed in UTF-8 bytes."""

    def __init__(self, method: MethodBlock, mode: Mode, summary: Data) -> None:
        text = method.text()
        self.mode, self.summary = mode, summary | {"declaration": text.partition("\n")[0]}
        if mode == "context":
            lines = enumerate(text.split("\n"))
            text = "".join(f"{number}: {line}\n" for number, line in lines if method.structural.match(line))
        self.data = text.encode("utf-8", "backslashreplace")

    def next_page(self, window: Window, fits: Callable[[Data], bool], may_split_line: bool) -> Data:
        """As many whole lines as fit; else part of one, and at least a character, so that paging ends."""
        start, total = window.offset, len(self.data)
        if start >= total or not self._starts_character(start):
            fault = f"is past its {total} bytes" if start >= total else "is inside a character"
            raise InvalidParams(f"offset {start} {fault}.", "Pass the previous page's next_offset.")

        def longest(ends: list[int]) -> int:
            count = bisect_right(ends, False, key=lambda end: not fits(self._row(start, end)))
            return ends[count - 1] if count else start

        # A character takes at most four bytes, so nothing beyond this can fit.
        limit = min(total, start + window.max_bytes, start + 4 * window.max_chars)
        line_ends: list[int] = []
        position = start
        while len(line_ends) < window.max_lines and (position := self.data.find(b"\n", position, limit) + 1):
            line_ends.append(position)
        end = longest(line_ends)
        if end == start and may_split_line:
            stop = line_ends[0] if line_ends else max(limit, start + 4)
            ends = [end for end in range(start + 1, min(stop, total) + 1) if self._starts_character(end)]
            end = max(longest([end for end in ends if end <= limit]), ends[0])
        return self._row(start, end)

    def _starts_character(self, position: int) -> bool:
        return position == len(self.data) or self.data[position] & 0xC0 != 0x80

    def _row(self, start: int, end: int) -> Data:
        data = self.data
        return self.summary | {
            self.mode: data[start:end].decode(),
            "offset": start,
            "next_offset": end if end < len(data) else None,
            "total_bytes": len(data),
            "total_lines": data.count(b"\n"),
            "start_line": data.count(b"\n", 0, start),
            "end_line": data.count(b"\n", 0, max(start, end - 1)),
            "starts_mid_line": start > 0 and not data.endswith(b"\n", 0, start),
            "ends_mid_line": not data.endswith(b"\n", 0, end),
        }
