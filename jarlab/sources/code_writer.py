"""Builds a `Code` piece by piece, noting where each symbol stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from jarlab import settings
from jarlab.code import Code, Span
from jarlab.formats import mutf8
from jarlab.sources.java_literals import visible

T = TypeVar("T")


def comment_lines(text: str) -> list[str]:
    """Any text as `//` lines that it cannot break out of."""
    return [f"// {comment_text(line)}".rstrip() for line in text.splitlines()]


def comment_text(text: str) -> str:
    # Java expands \u000a even inside a comment, unless the backslash is itself escaped.
    shown = visible(text)
    return shown.replace("\\", "\\\\") if "\\u" in shown else shown


class CodeWriter:
    """`comments` maps symbol ids to what users have written about them."""

    def __init__(self, comments: Mapping[str, str] | None = None) -> None:
        self.problems: list[str] = []
        """What could not be read. It ends the text, and becomes `Code.notices`."""
        self._comments = comments or {}
        self._parts: list[str] = []
        self._spans: list[Span] = []
        self._length = 0
        self._limit = settings.TEXT_SIZE.value

    def write(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)
        if self._length > self._limit:
            self.require_room(0)

    def require_room(self, length: int) -> None:
        if self._length + length > self._limit:
            raise settings.TEXT_SIZE.exceeded("The text of this class")

    def symbol(self, text: str, symbol_id: str, declaration: bool = False) -> None:
        self._spans.append(Span(self._length, self._length + len(text), mutf8.shown(symbol_id), declaration))
        self.write(text)

    def separated(self, items: Iterable[T], separator: str = ", ", before: str = "") -> Iterator[T]:
        """Yield each item for the caller to write, after `before` or, from the second on, `separator`."""
        for index, item in enumerate(items):
            self.write(separator if index else before)
            yield item

    def comment(self, text: str, indent: str = "") -> None:
        for line in comment_lines(text):
            self.write(f"{indent}{line}\n")

    def comment_on(self, symbol_id: str, indent: str = "") -> None:
        if self._comments:
            self.comment(self._comments.get(mutf8.shown(symbol_id), ""), indent)

    def append(self, other: Code) -> None:
        shift = self._length
        self._spans += [Span(s.start + shift, s.end + shift, s.symbol, s.declaration) for s in other.spans]
        self.write(other)

    def finish(self, origin: str, language: str = "java") -> Code:
        notices = [visible(problem) for problem in dict.fromkeys(self.problems)]
        for notice in notices:
            self.comment(notice)
        return Code("".join(self._parts), language, origin, notices, self._spans)
