"""Changing and cutting `Code` so that its spans still point at their names."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jarlab.code import Code, Span
from jarlab.sources.code_writer import comment_lines
from jarlab.sources.java_literals import visible

# Control characters act on a terminal, direction marks reorder what a reader sees, and a lone surrogate
# cannot be written as UTF-8.
_UNSAFE = re.compile("[\0-\x08\x0b\r-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Splice(NamedTuple):
    """`text` takes the place of `code[start:end]`. Where it is `Code`, its spans come along."""

    start: int
    end: int
    text: str


def spliced(code: Code, splices: Iterable[Splice]) -> Code:
    """`code` after changes that do not overlap. A span that is replaced along with more is dropped."""
    ordered = sorted(splices, key=lambda splice: (splice.start, splice.end))
    if not ordered:
        return code
    pieces: list[str] = []
    spans: list[Span] = []
    shifts, position = [0], 0
    for start, end, text in ordered:
        pieces += code[position:start], text
        spans += _moved(text.spans if isinstance(text, Code) else (), start + shifts[-1])
        shifts.append(shifts[-1] + len(text) - (end - start))
        position = end
    ends = [splice.end for splice in ordered]
    for span in code.spans:
        first = last = bisect_right(ends, span.start)
        while last < len(ordered) and ordered[last].start < span.end:
            last += 1
        if all(span.start <= inner.start and inner.end <= span.end for inner in ordered[first:last]):
            spans.append(span._replace(start=span.start + shifts[first], end=span.end + shifts[last]))
    return Code("".join([*pieces, code[position:]]), code.language, code.origin, code.notices, sorted(spans))


def excerpt(code: Code, start: int, end: int, indent: str = "") -> Code:
    """The part between two positions as whole lines, moved sideways so that its first has `indent`."""
    before = code[code.rfind("\n", 0, start) + 1 : start]
    margin = before[: len(before) - len(before.lstrip())]
    inside = [span for span in code.spans if start <= span.start and span.end <= end]
    text = f"{margin}{code[start:end]}\n"
    part = Code(text, code.language, code.origin, code.notices, _moved(inside, len(margin) - start))
    lines = re.finditer(rf"^{re.escape(margin)}(?=.)", part, re.MULTILINE)
    return spliced(part, (Splice(*line.span(), indent) for line in lines))


def with_notices(code: Code, *notices: str) -> Code:
    together = list(dict.fromkeys((*code.notices, *map(visible, notices))))
    return Code(code, code.language, code.origin, together, code.spans)


def escaped(code: Code) -> Code:
    """With Java's escape for each character that is unsafe to show or to write."""
    found = _UNSAFE.finditer(code)
    return spliced(code, (Splice(*char.span(), f"\\u{ord(char[0]):04x}") for char in found))


def comment(text: str, indent: str = "") -> str:
    """Lines of a Java comment that nothing in `text` can end."""
    return "".join(f"{indent}{line}\n" for line in comment_lines(text))


def _moved(spans: Sequence[Span], distance: int) -> list[Span]:
    return [span._replace(start=span.start + distance, end=span.end + distance) for span in spans]
