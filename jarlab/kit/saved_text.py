"""A text file that is edited, and written back with the encoding and line ends that it had."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from jarlab.errors import InvalidParams, Unsupported
from jarlab.formats.text import as_text
from jarlab.kit.walking import read_bytes

if TYPE_CHECKING:
    from tree_sitter import Node

_LINE_END = re.compile(r"\r\n|\r|\n")


class Edit(NamedTuple):
    """Offsets count bytes of UTF-8, as a tree's do. `text` has plain line feeds, whatever the file has."""

    start: int
    end: int
    text: str

    @staticmethod
    def of(node: Node, text: str) -> Edit:
        return Edit(node.start_byte, node.end_byte, text)


class SavedText:
    """`text` keeps its line ends. `name` is for messages. Without `saved`, it is a new file in UTF-8."""

    def __init__(
        self, text: str, name: str = "code", encoding: str = "UTF-8", saved: bytes | None = None
    ) -> None:
        self.text, self.name = text.removeprefix("\ufeff"), name
        self.data = self.text.encode(errors="surrogatepass")
        self._encoding, self._saved = encoding, self.data if saved is None else saved
        self.newline = found[0] if (found := _LINE_END.search(self.text)) else "\n"

    @classmethod
    def read(cls, path: Path) -> Self:
        """The caller has checked the path against the sandbox."""
        saved = read_bytes(path)
        if (text := as_text(saved)) is None:
            raise InvalidParams(f"{path} is binary, not source.", "decompile_class reads class files.")
        return cls(text.content, str(path), text.encoding, saved)

    def edited(self, edits: Iterable[Edit]) -> str:
        """Insertions at one offset keep their order."""
        pieces, at = [], 0
        for edit in sorted(edits, key=lambda edit: edit[:2]):
            new = _LINE_END.sub(self.newline, edit.text)
            pieces += [self.data[at : edit.start], new.encode(errors="surrogatepass")]
            at = edit.end
        return b"".join([*pieces, self.data[at:]]).decode(errors="surrogatepass")

    def encoded(self, text: str) -> bytes:
        """A new text for this file, with the encoding and the byte order mark that it had."""
        try:
            for mark in ("", "\ufeff"):
                if (mark + self.text).encode(self._encoding, "replace") == self._saved:
                    return (mark + text).encode(self._encoding)
        except UnicodeError:
            raise Unsupported(
                f"{self.name} is in {self._encoding}, which cannot hold the new text."
            ) from None
        raise Unsupported(
            f"{self.name} has bytes that are not {self._encoding}, and writing it would lose them.",
            "Save it as UTF-8 first.",
        )
