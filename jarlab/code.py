"""Text that a notebook shows highlighted, and that knows which symbol stands where."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


def printable(text: str, keep: str = "") -> str:
    """`text` with U+FFFD for each character that could steer a terminal or hide, bar those in `keep`."""
    if text.isprintable():
        return str(text)
    return "".join(char if char.isprintable() or char in keep else "\ufffd" for char in text)


class Span(NamedTuple):
    """`text[start:end]` names `symbol`, an id; it either declares it or refers to it."""

    start: int
    end: int
    symbol: str
    declaration: bool = False


class Code(str):
    """An outline, a listing or source code. It is a `str` in every other respect."""

    language: str
    """A Pygments lexer name."""
    origin: str
    """Where the text came from: a source file, a decompiler's name, `outline` or `bytecode`."""
    notices: tuple[str, ...]
    """What a reader must know, such as a method that the decompiler gave up on."""
    spans: Sequence[Span]
    """In text order."""

    def __new__(
        cls,
        text: str,
        language: str = "java",
        origin: str = "",
        notices: Sequence[str] = (),
        spans: Sequence[Span] = (),
    ) -> Code:
        code = super().__new__(cls, text)
        code.language, code.origin, code.notices, code.spans = language, origin, tuple(notices), spans
        return code

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        from html import escape

        from pygments import highlight
        from pygments.formatters import HtmlFormatter
        from pygments.lexers import get_lexer_by_name

        # JupyterLab's theme colours the class "highlight", in light and in dark.
        body = highlight(str(self), get_lexer_by_name(self.language, stripnl=False), HtmlFormatter())
        return "".join(f"<p><em>{escape(notice)}</em></p>" for notice in self.notices) + str(body)
