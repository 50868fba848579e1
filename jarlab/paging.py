"""The one output limiter: what an operation may return, and how that is cut into pages.

A page ends between rows or lines. One that is too large even alone is sent in parts, so following
`next` yields everything, once.
"""

from __future__ import annotations

import json
import math
import re
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from itertools import chain, islice
from typing import Any, NamedTuple

from jarlab.errors import InvalidParams

DEFAULT_CHARS = 8_000
MIN_CHARS = 500
MAX_CHARS = 20_000
UNLIMITED = sys.maxsize
PNG = "pngBase64"

Data = dict[str, Any]


class Rows(NamedTuple):
    """Data whose `lists` are paged by `offset`, one after the other. `facts` stand on every page.

    Give each list whole: a generator is read only as far as the page needs.
    """

    lists: Mapping[str, Iterable[Any]]
    facts: Mapping[str, Any] = {}
    limit: int | None = None
    first: int = 0
    """For a source that can skip rows itself: how many it has skipped."""


class Lines(NamedTuple):
    """Text paged by `start_line`, which counts from 1. `header` stands on every page."""

    text: str
    header: str = ""
    limit: int | None = None


class Items(NamedTuple):
    """Text paged by `offset`. An item may span lines; a generator is read only as far as needed."""

    items: Iterable[str]
    header: str = ""
    limit: int | None = None


class Picture(NamedTuple):
    """Data with an image. The image is not text for the model, so it does not count against the limit."""

    facts: Data
    png: bytes


Result = Data | Rows | Lines | Items | Picture


class Window(NamedTuple):
    """Which page is wanted."""

    start: int = 0
    """How many rows, lines or items to skip."""
    char_offset: int = 0
    """How much of the first one was sent before."""
    max_chars: int = DEFAULT_CHARS
    labels: Mapping[str, str] = {}
    """What every page says about itself, such as its workspace."""
    carry: Mapping[str, str] = {}
    """Arguments that the next page needs besides its position."""
    start_name: str = "offset"


def page(result: Result, window: Window) -> Data | str:
    if isinstance(result, Lines):
        lines = lines_of(result.text)
        if window.start >= max(len(lines), 1):
            raise InvalidParams(f"There is no line {window.start + 1}: the text has {len(lines)} lines.")
        return _text_page(lines, len(lines), result, window)
    if isinstance(result, Items):
        total = len(result.items) if isinstance(result.items, Sized) else None
        return _text_page((f"{item}\n" for item in result.items), total, result, window)
    if isinstance(result, Picture):
        import base64

        return _data_page(Rows({}, result.facts), window) | {PNG: base64.b64encode(result.png).decode()}
    return _data_page(result if isinstance(result, Rows) else Rows({}, result), window)


def text_as_data(
    facts: Callable[[int], Data],
    key: str,
    lines: Sequence[str],
    budget: int,
    following: Callable[[int], Data],
) -> Data:
    """Data with as many whole `lines` under `key` as fit, for a tool that pages by arguments of its own.

    `facts` and `following`, the next page's arguments, are functions of how many lines are shown.
    """

    def first(count: int) -> Data:
        data = facts(count) | {key: "".join(f"{line}\n" for line in lines[:count])}
        if count == len(lines):
            return data | {"hasMore": False}
        return data | {"hasMore": True, "truncated": True, "next": following(count)}

    count = _most(min(len(lines), budget), lambda count: size(first(count)) <= budget)
    if count or not lines:
        return first(count)
    # `page` sends this line in parts, and the one after it starts whole again.
    data = first(1)
    return data | {"next": data["next"] | {"charOffset": 0}} if "next" in data else data


def lines_of(text: str) -> list[str]:
    """With their ends. Not splitlines(): a form feed ends no line in an editor or a line number table."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def size(value: Any) -> int:
    """The characters that `value` takes in a result."""
    return len(compact(plain(value)))


def room(window: Window) -> int:
    """The greatest `size` of a dict that goes out uncut."""
    return UNLIMITED if window.max_chars == UNLIMITED else window.max_chars - size({"result": window.labels})


def plain(value: Any) -> Any:
    """`value` as strict JSON can hold it, with each lone surrogate spelled as its escape."""
    if isinstance(value, str):
        return str(value) if value.isascii() else value.encode("utf-8", "backslashreplace").decode()
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {plain(str(key)): plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return plain(value.tolist())
    if hasattr(value, "as_integer_ratio"):  # A Decimal, as SQL's sums are.
        return int(value) if math.isfinite(value) and value == int(value) else plain(float(value))
    return value.hex() if isinstance(value, bytes) else plain(str(value))


def _data_page(result: Rows, window: Window) -> Data:
    facts: Data = plain({**window.labels, **result.facts})

    def assemble(rows: Iterable[tuple[str, Any]]) -> Data:
        lists: dict[str, list[Any]] = {name: [] for name in result.lists}
        for name, row in rows:
            lists[name].append(row)
        return facts | lists

    def ending(start: int, char_offset: int = 0, *, more: bool, cut: bool) -> Data:
        fields: Data = {"hasMore": more, "nextOffset": start if more else None} if result.lists else {}
        if more:
            following = _next(window, start if result.lists else None, char_offset)
            fields |= {"hasMore": True, "truncated": cut, "next": following}
        return fields

    def fits(data: Data) -> bool:
        return window.max_chars == UNLIMITED or len(compact({"result": data})) <= window.max_chars

    rows = ((name, plain(row)) for name, row in _skip(result.lists, window.start - result.first))
    wanted, more = _read(rows, lambda row: len(compact(row[1])) + 1, result.limit, window)

    def first(count: int) -> Data:
        remain = more or count < len(wanted)
        cut = remain and count != result.limit
        return assemble(wanted[:count]) | ending(window.start + count, more=remain, cut=cut)

    count = _most(len(wanted), lambda count: fits(first(count)))
    if not window.char_offset and (count or (not wanted and fits(first(0)))):
        return first(count)

    whole = compact(assemble(wanted[:1]))
    rest = _rest(whole, window)
    frame = assemble([]) if size(facts) < window.max_chars // 4 else {name: [] for name in result.lists}

    def part(length: int) -> Data:
        if length < len(rest):
            end = ending(window.start, window.char_offset + length, more=True, cut=True)
        else:
            end = ending(window.start + 1, more=more or len(wanted) > 1, cut=True)
        about = f"Too large for one page. Join the parts to get {len(whole)} characters of JSON."
        return frame | {"note": about, "part": rest[:length]} | end

    return part(max(1, _most(min(len(rest), window.max_chars), lambda length: fits(part(length)))))


def _text_page(units: Iterable[str], total: int | None, result: Lines | Items, window: Window) -> str:
    noun, base = ("lines", 1) if isinstance(result, Lines) else ("items", 0)
    header: str = plain(result.header)
    if len(header) > window.max_chars // 3:
        header = header[: window.max_chars // 3] + "…"
    header += "\n" if header else ""
    labels = [f"{name}: {value}." for name, value in window.labels.items()]
    wanted, more = _read(map(plain, islice(units, window.start, None)), len, result.limit, window)
    if wanted:
        wanted[0] = _rest(wanted[0], window)

    def assemble(body: str, *notes: str) -> str:
        text = header + body
        if not notes and not labels:
            return text
        # The line end before a note belongs to the note, so the body is known to the character.
        return f"{text}\n[{' '.join([*labels, *notes])}]"

    def onward(start: int, char_offset: int = 0) -> str:
        return f"Next page: {compact(_next(window, start + base, char_offset))}"

    def first(count: int) -> str:
        body, end = "".join(wanted[:count]), window.start + count
        if not more and count == len(wanted):
            return assemble(body)
        shown = f"Cut: {noun} {window.start + 1}-{end}{f' of {total}' if total else ''}."
        return assemble(body, shown, onward(end))

    def part(length: int) -> str:
        shown = f"Cut in the middle of {noun[:-1]} {window.start + 1}."
        return assemble(wanted[0][:length], shown, onward(window.start, window.char_offset + length))

    count = _most(len(wanted), lambda count: len(first(count)) <= window.max_chars)
    if count or not wanted:
        return first(count)
    longest = min(len(wanted[0]) - 1, window.max_chars)
    length = _most(longest, lambda length: len(part(length)) <= window.max_chars)
    return part(max(1, length)) if longest else first(1)


def _skip(lists: Mapping[str, Iterable[Any]], count: int) -> Iterator[tuple[str, Any]]:
    def named(name: str) -> Iterator[tuple[str, Any]]:
        return ((name, row) for row in lists[name])

    return islice(chain.from_iterable(map(named, lists)), count, None)


def _read(
    units: Iterable[Any], measure: Callable[[Any], int], limit: int | None, window: Window
) -> tuple[list[Any], bool]:
    """Enough units to fill a page, and whether any follow them."""
    taken: list[Any] = []
    used = 0
    for unit in units:
        if len(taken) == limit or used > window.max_chars:
            return taken, True
        taken.append(unit)
        used += 0 if window.max_chars == UNLIMITED else measure(unit)
    return taken, False


def _most(high: int, fits: Callable[[int], bool]) -> int:
    """The greatest count up to `high` that fits, else 0."""
    # Tried first because a last page needs no note, and so may fit where a shorter one does not.
    if not high or fits(high):
        return high
    return bisect_left(range(1, high), True, key=lambda count: not fits(count))


def _rest(text: str, window: Window) -> str:
    if window.char_offset and window.char_offset >= len(text):
        raise InvalidParams(
            f"charOffset {window.char_offset} is past the end of what it continues.",
            "Pass the arguments that the previous page gave, or leave charOffset out.",
        )
    return text[window.char_offset :]


def _next(window: Window, start: int | None, char_offset: int) -> Data:
    """What to change in the call's arguments to get the next page."""
    arguments: Data = dict(window.carry)
    if start is not None:
        arguments[window.start_name] = start
    if char_offset or window.char_offset:
        arguments["charOffset"] = char_offset
    return arguments
