"""The declarations in a Kotlin source file, from its words, brackets and indentation.

tree-sitter's Kotlin grammar takes some annotations for expressions, and loses a whole file to one
construct that it does not know. Where declarations begin and end can be told without a grammar.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from jarlab.sources.attached.declared import Declared, Kind
from jarlab.sources.attached.kotlin_tokens import Token, tokenize

_KINDS: dict[str, Kind] = {
    "class": "type",
    "interface": "type",
    "object": "type",
    "typealias": "type",
    "fun": "method",
    "constructor": "constructor",
    "val": "field",
    "var": "field",
    "init": "initializer",
}
_MODIFIER = re.compile(
    "abstract|actual|annotation|companion|const|data|enum|expect|external|final|fun|infix|inline|inner"
    "|internal|lateinit|open|operator|override|private|protected|public|sealed|suspend|tailrec|value"
)
_CONTINUATIONS = ("{", "=", ":", ".", "?", "where")
_LONGEST_HEADER = 60
_JVM_NAME = re.compile(r'JvmName\((?:name\s*=\s*)?"([^"]+)"')


def declarations(text: str) -> list[Declared]:
    return list(_File(text).scope(tokenize(text), (), members=True))


class _File:
    def __init__(self, text: str) -> None:
        self._text = text
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def scope(self, tokens: list[Token], owners: tuple[str, ...], *, members: bool) -> Iterator[Declared]:
        """What is declared among `tokens`. Unless they are a type's `members`, variables do not count."""
        keywords = [index for index in range(len(tokens)) if _declares(tokens, index, members)]
        firsts = [_first_token(tokens, keyword) for keyword in keywords]
        bodies = dict.fromkeys(_anonymous_bodies(tokens), (*owners, ""))
        for keyword, first, limit in zip(keywords, firsts, [*firsts[1:], len(tokens)], strict=False):
            last = self._last_token(tokens, first, keyword, limit, by_indentation=not members)
            declared = self._declared(tokens[first : last + 1], keyword - first, owners)
            yield declared
            if declared.kind == "type":
                inside = (*owners, declared.names[0])
                header_end = last if tokens[last].text == "{" else last + 1
                yield from self._primary_constructor(declared, tokens[keyword + 1 : header_end], inside)
                if header_end == last:
                    bodies[last] = inside
        for index, token in enumerate(tokens):
            if token.inside:
                yield from self.scope(token.inside, bodies.get(index, owners), members=index in bodies)

    def _declared(self, tokens: list[Token], keyword: int, owners: tuple[str, ...]) -> Declared:
        kind = _KINDS[tokens[keyword].text]
        header = _outside_angles(tokens[keyword + 1 :])
        name, parameters = _name_and_parameters(header, kind)
        if kind == "type" and not name and tokens[keyword - 1].text == "companion":
            name = "Companion"
        names = [name]
        if kind == "field":
            accessed = name[2:] if re.match("is[^a-z]", name) else name[:1].upper() + name[1:]
            names += f"get{accessed}", f"set{accessed}"
        if kind != "type":
            # Only this level's annotations: a token in brackets stands for all of them.
            for index, token in enumerate(tokens[:-1]):
                if token.text == "JvmName":
                    names += _JVM_NAME.findall(self._text, token.start, tokens[index + 1].end)
        start, end = tokens[0].start, tokens[-1].end
        lines = range(self._line(start), self._line(end) + 1)
        return Declared(kind, tuple(names), owners, parameters, tokens[0].documented_from, end, lines)

    def _primary_constructor(
        self, declared: Declared, header: list[Token], owners: tuple[str, ...]
    ) -> Iterator[Declared]:
        """It, and the properties among its parameters."""
        for token in _outside_angles(header):
            if token.text == ":":
                return
            if token.text == "(" and any(each.text == ":" for each in token.inside):
                lines = range(declared.lines.start, self._line(header[-1].end) + 1)
                parameters = _parameter_types(token)
                yield Declared("constructor", (), owners, parameters, declared.start, header[-1].end, lines)
                for parameter in _split(token.inside):
                    yield from self.scope(parameter, owners, members=True)
                return

    def _last_token(
        self, tokens: list[Token], first: int, keyword: int, limit: int, *, by_indentation: bool
    ) -> int:
        """A member ends where the next begins. Statements may follow a local declaration."""
        depth = self._column(tokens[first]) if by_indentation else -1
        for index in range(keyword + 1, limit):
            token = tokens[index]
            outdented = self._column(token) <= depth and token.text not in _CONTINUATIONS
            if outdented or token.text == ";":
                return index - 1
        return max(keyword, limit - 1)

    def _column(self, token: Token) -> int:
        return token.start - self._line_starts[self._line(token.start) - 1]

    def _line(self, position: int) -> int:
        return bisect_right(self._line_starts, position)


def _declares(tokens: list[Token], index: int, members: bool) -> bool:
    word = tokens[index].text
    if word not in _KINDS or (index and tokens[index - 1].text in (".", "::")):
        return False
    if index + 1 == len(tokens):
        return word == "object"
    following = tokens[index + 1].text
    if word == "constructor":
        return members and following == "(" and not _follows_class_name(tokens, _first_token(tokens, index))
    if word == "init":
        return members and following == "{"
    if word == "object":
        return not _is_object_expression(tokens, index)
    if word == "fun" and following == "(":
        # An anonymous function, unless the brackets hold the type of a receiver.
        return index + 2 < len(tokens) and tokens[index + 2].text in (".", "?")
    return following != "interface" and (members or _KINDS[word] != "field")


def _follows_class_name(tokens: list[Token], index: int) -> bool:
    before = _outside_angles(tokens[max(0, index - _LONGEST_HEADER) : index])
    return len(before) > 1 and before[-2].text == "class"


def _is_object_expression(tokens: list[Token], index: int) -> bool:
    nameless = tokens[index].text == "object" and tokens[index + 1].text in (":", "{")
    return nameless and tokens[index - 1].text != "companion"


def _anonymous_bodies(tokens: list[Token]) -> Iterator[int]:
    awaited = False
    for index, token in enumerate(tokens):
        if awaited and token.text == "{":
            awaited = False
            yield index
        elif index + 1 < len(tokens) and _is_object_expression(tokens, index):
            awaited = True


def _split(tokens: list[Token]) -> list[list[Token]]:
    """The items between commas."""
    commas = {token.start for token in _outside_angles(tokens) if token.text == ","}
    groups = groupby(tokens, lambda token: token.start in commas)
    return [list(group) for is_comma, group in groups if not is_comma]


def _first_token(tokens: list[Token], index: int) -> int:
    """Back from a keyword, over modifiers and annotations."""
    while index:
        if _MODIFIER.fullmatch(tokens[index - 1].text) and (
            index < 2 or tokens[index - 2].text not in (".", "=", "@")
        ):
            index -= 1
            continue
        at = index - (3 if tokens[index - 1].text == "(" else 2)
        while at >= 2 and tokens[at].text in (".", ":"):
            at -= 2
        if at < 0 or tokens[at].text != "@":
            break
        # An annotation on the file is not part of its first declaration.
        if tokens[at + 1].text == "file":
            break
        index = at
    return index


def _outside_angles(tokens: list[Token]) -> list[Token]:
    kept, depth = [], 0
    for token in tokens:
        depth += token.text == "<"
        if not depth:
            kept.append(token)
        depth = max(0, depth - (token.text == ">"))
    return kept


def _name_and_parameters(header: list[Token], kind: Kind) -> tuple[str, tuple[str, ...]]:
    """An extension's receiver counts as its first parameter, as it does in the class file."""
    if kind == "type":
        return (header[0].word if header else ""), ()
    name = ""
    receiver: list[str] = []
    for index, token in enumerate(header):
        following = header[index + 1].text if index + 1 < len(header) else ""
        if token.text == "(" and following not in (".", "?"):
            return name, (*receiver, *_parameter_types(token))
        if token.text == ".":
            receiver = [name or "Function"]
        elif token.word and (not name or header[index - 1].text == "."):
            name = token.word
        elif token.text not in ("?", "("):
            break
    return name, tuple(receiver)


def _parameter_types(brackets: Token) -> tuple[str, ...]:
    types = []
    for parameter in _split(brackets.inside):
        declared = " ".join(token.text for token in _outside_angles(parameter)).partition(" =")[0]
        named = re.findall(r"\w+", declared.rpartition(" : ")[2])
        element = "Function" if "->" in declared or not named else named[-1]
        types.append(element + "[]" * ("vararg" in declared.split()))
    return tuple(types)
