"""XML with the line and the extent of each element, and edits that leave the rest as it was written."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from xml.parsers import expat

_START_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*>""")
_DEEPEST = 200


class Place(NamedTuple):
    file: str
    line: int
    evidence: str


class Malformed(Exception):
    def __init__(self, place: Place, reason: str) -> None:
        super().__init__(reason)
        self.place = place


@dataclass(eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    start: int
    """Offsets count bytes of UTF-8."""
    parent: Element | None
    closing: int = 0
    """Where the end tag starts."""
    text: str = ""
    children: list[Element] = field(default_factory=list)

    def all(self, path: str) -> list[Element]:
        found = [self]
        for tag in path.split("/"):
            found = [child for each in found for child in each.children if tag in (child.tag, "*")]
        return found

    def find(self, path: str) -> Element | None:
        return next(iter(self.all(path)), None)

    def value(self, path: str) -> str:
        return found.text.strip() if (found := self.find(path)) else ""

    def walk(self) -> Iterator[Element]:
        yield self
        for child in self.children:
            yield from child.walk()


class Document:
    def __init__(self, text: str, name: str) -> None:
        self.text, self.name, self.data = text, name, text.encode()
        self.instructions: list[tuple[str, str]] = []
        self.root = self._parse()

    def place(self, element: Element, whole: bool = False) -> Place:
        end = self._end(element) if whole else self._opened(element)
        written = re.sub(r">\s+<", "><", self.data[element.start : end].decode())
        return Place(self.name, element.line, written)

    def with_child(self, parent: Element, path: str, lines: list[str]) -> Document:
        """Append `lines`, indented by tabs, under `path`, whose missing elements are made."""
        tags = path.split("/") if path else []
        while tags and (found := parent.find(tags[0])):
            parent, tags = found, tags[1:]
        for tag in reversed(tags):
            lines = nested(tag, lines)
        newline, margin = "\r\n" if "\r\n" in self.text else "\n", self._margin(parent)
        inner = self._margin(parent.children[-1]) if parent.children else margin + self._step
        added = "".join(newline + inner + line.replace("\t", self._step) for line in lines)
        if self._is_empty_tag(parent):
            end = self._opened(parent)
            return self._replaced(end - 2, end, f">{added}{newline}{margin}</{parent.tag}>")
        at = len(self.data[: parent.closing].rstrip())
        return self._replaced(at, at, added + ("" if at < parent.closing else newline + margin))

    def with_value(self, parent: Element, path: str, value: str) -> Document:
        above, _, tag = path.rpartition("/")
        if (old := parent.find(path)) is None:
            return self.with_child(parent, above, [leaf(tag, value)])
        unchanged = old.text.strip() == value
        return self if unchanged else self._replaced(old.start, self._end(old), leaf(tag, value))

    def without(self, element: Element) -> Document:
        return self._replaced(len(self.data[: element.start].rstrip()), self._end(element), "")

    def _replaced(self, start: int, end: int, text: str) -> Document:
        return Document(self.data[:start].decode() + text + self.data[end:].decode(), self.name)

    def _opened(self, element: Element) -> int:
        found = _START_TAG.match(self.data, element.start)
        assert found
        return found.end()

    def _is_empty_tag(self, element: Element) -> bool:
        return self.data.endswith(b"/>", 0, self._opened(element))

    def _end(self, element: Element) -> int:
        return (
            self._opened(element)
            if self._is_empty_tag(element)
            else self.data.index(b">", element.closing) + 1
        )

    def _margin(self, element: Element) -> str:
        line = self.data[self.data.rfind(b"\n", 0, element.start) + 1 : element.start]
        return line[: len(line) - len(line.lstrip())].decode()

    @cached_property
    def _step(self) -> str:
        return next(filter(None, map(self._margin, self.root.children)), "    ")

    def _parse(self) -> Element:
        parser, path = expat.ParserCreate("UTF-8"), [Element("", {}, 0, 0, None)]
        texts: list[list[str]] = [[]]

        def refuse(reason: str, line: int) -> Malformed:
            lines = re.split(r"\r\n|\r|\n", self.text)
            return Malformed(Place(self.name, line, lines[min(line, len(lines)) - 1]), reason)

        def start(tag: str, attributes: dict[str, str]) -> None:
            if len(path) > _DEEPEST:
                raise refuse(f"its elements nest over {_DEEPEST} deep", parser.CurrentLineNumber)
            parent = path[-1] if len(path) > 1 else None
            element = Element(tag, attributes, parser.CurrentLineNumber, parser.CurrentByteIndex, parent)
            path[-1].children.append(element)
            path.append(element)
            texts.append([])

        def end(tag: str) -> None:
            element = path.pop()
            element.closing, element.text = parser.CurrentByteIndex, "".join(texts.pop())

        def characters(text: str) -> None:
            texts[-1].append(text)

        def entity(name: str, *_: object) -> None:
            raise refuse(f"it declares the entity {name}, which is not expanded", parser.CurrentLineNumber)

        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler, parser.EntityDeclHandler = characters, entity
        parser.ProcessingInstructionHandler = lambda *pair: self.instructions.append(pair)
        # Maven's parser knows HTML's entities, and lets white space stand before the declaration.
        parser.UseForeignDTD(True)
        parser.SkippedEntityHandler = lambda name, _: characters(html.unescape(f"&{name};"))
        data = re.sub(rb"\A\s*<\?xml\s[^>]*>", lambda found: re.sub(rb"\S", b" ", found[0]), self.data)
        try:
            parser.Parse(data, True)
        except expat.ExpatError as error:
            raise refuse(
                f"it is not well-formed XML ({expat.ErrorString(error.code)})", error.lineno
            ) from None
        return path[0].children[0]


def leaf(tag: str, value: str) -> str:
    return f"<{tag}>{html.escape(value, quote=False)}</{tag}>"


def nested(tag: str, lines: list[str]) -> list[str]:
    return [f"<{tag}>", *(f"\t{line}" for line in lines), f"</{tag}>"]
