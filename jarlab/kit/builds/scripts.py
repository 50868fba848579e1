"""Gradle scripts, in Groovy or Kotlin, as nested statements. Nothing in them is run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from jarlab.formats.markup import Place
from jarlab.maven.pom import expanded
from jarlab.sources.attached.kotlin_tokens import Token, tokenize

_GROOVY = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|\"{3}[\s\S]*?\"{3}|"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*"|"""
    r"""'{3}[\s\S]*?'{3}|'(?:\\.|[^'\\\n])*'|(?<=[~(])\s?/(?![/*])(?:\\.|[^/\\\n])+/"""
)
_CONTINUES = (",", "=", "+", ".", ":")


class Script:
    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        # A lone carriage return ends a comment too. The length stays.
        code = re.sub(r"\r(?!\n)", "\n", text)
        self.statements = self.split(
            tokenize(code if name.endswith(".kts") else _GROOVY.sub(_as_kotlin, code))
        )

    def split(self, tokens: list[Token]) -> list[Statement]:
        groups: list[list[Token]] = [[]]
        for token in tokens:
            last = groups[-1][-1] if groups[-1] else None
            on_new_line = last and re.search(r"[\r\n]", self.text[last.end : token.start])
            goes_on = last and (last.text in _CONTINUES or token.text in (".", "{"))
            if (
                token.text == ";"
                or (on_new_line and not goes_on)
                or (last and last.text == "{" and token.word)
            ):
                groups.append([])
            groups[-1] += [] if token.text == ";" else [token]
        return [Statement(self, group) for group in groups if group]


class Statement(NamedTuple):
    """Also an argument, which is a run of tokens as well."""

    script: Script
    tokens: list[Token]

    @property
    def text(self) -> str:
        return self.script.text[self.tokens[0].start : self.tokens[-1].end] if self.tokens else ""

    @property
    def place(self) -> Place:
        line = len(re.findall(r"\r\n|\r|\n", self.script.text[: self.tokens[0].start])) + 1
        return Place(self.script.name, line, self.text)

    @property
    def name(self) -> str:
        """The dotted name that it opens with."""
        return "".join(token.word or token.text for token in self.tokens[: self._name_length])

    @property
    def _name_length(self) -> int:
        length = 1 if self.tokens and self.tokens[0].word else 0
        while length and [token.text for token in self.tokens[length : length + 1]] == ["."]:
            length += 2
        return length

    @property
    def rest(self) -> Statement:
        return self._replace(
            tokens=[token for token in self.tokens[self._name_length :] if token.text != "{"]
        )

    @property
    def block(self) -> list[Statement]:
        return [
            each for token in self.tokens if token.text == "{" for each in self.script.split(token.inside)
        ]

    @property
    def arguments(self) -> list[Statement]:
        """With brackets or without. The value of an assignment counts as one."""
        tokens = self.rest.tokens
        tokens = tokens[1:] if tokens and tokens[0].text == "=" else tokens
        while len(tokens) == 1 and tokens[0].text in "([":
            tokens = tokens[0].inside
        groups: list[list[Token]] = [[]]
        for token in tokens:
            if token.text == ",":
                groups.append([])
            elif token.text != "{":
                groups[-1].append(token)
        return [self._replace(tokens=group) for group in groups if group]

    @property
    def named(self) -> dict[str, Statement]:
        """Arguments written `key: value` or `key = value`."""
        pairs = (each.tokens for each in self.arguments if len(each.tokens) > 2)
        return {
            self._replace(tokens=pair[:1]).text.strip("'\""): self._replace(tokens=pair[2:])
            for pair in pairs
            if pair[1].text in ":="
        }

    def strings(self) -> Iterator[str]:
        """All its literals, outside blocks."""
        for token in self.tokens:
            if token.text == '"':
                yield self.script.text[token.start + 1 : token.end - 1]
            elif token.text in "([":
                yield from self._replace(tokens=token.inside).strings()

    def value(self, variables: Mapping[str, str]) -> str:
        """As a text. What is not known stays as `${...}`."""
        pieces: list[list[Token]] = [[]]
        for token in self.tokens:
            pieces.append([]) if token.text == "+" else pieces[-1].append(token)
        written = ""
        for piece in (self._replace(tokens=tokens) for tokens in pieces):
            is_literal = [token.text for token in piece.tokens] == ['"']
            is_number = re.fullmatch(r"[\d.]+", piece.text)
            written += piece.text[1:-1] if is_literal else piece.text if is_number else f"${{{piece.text}}}"
        written = re.sub(r"\$\{([^{}]*)\}|\$(\w+(?:\.\w+)*)", _variable, written)
        return expanded(written, variables)


def everywhere(statements: list[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        yield from everywhere(statement.block)


def _variable(found: re.Match[str]) -> str:
    name = re.sub(
        r"^((root)?[pP]roject\.|ext\.|providers\.)+|\.get\(\)$| as String$", "", found[1] or found[2] or ""
    )
    looked_up = re.fullmatch(r"""(?:\w*[pP]roperty|extra|ext|properties)[(\[]["']([\w.-]+)["'][)\]]""", name)
    return f"${{{looked_up[1] if looked_up else name}}}"


def _as_kotlin(found: re.Match[str]) -> str:
    """Of the same length, so that offsets hold. Groovy's comments do not nest, and its strings vary."""
    if found[0].startswith(("//", "/*")):
        return " " * len(found[0])
    return f'"{"x" * (len(found[0]) - 2)}"'
