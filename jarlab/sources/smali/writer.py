"""Names, references and literals in smali's spelling."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache

from jarlab.code import Code
from jarlab.formats.declarations import ClassValue, Primitive
from jarlab.formats.dex import DexFile, MemberRef, MethodHandle
from jarlab.formats.dex.values import CallSite, Encoded, EncodedAnnotation, EncodedArray, EnumRef, MethodType
from jarlab.formats.java_escapes import unicode_escape
from jarlab.sources.code_writer import CodeWriter
from jarlab.sources.dex_classes import class_id, symbol_of
from jarlab.sources.java_literals import decimal, visible

_CLASS = re.compile(r"(L[^;]*;)")
_ESCAPED = re.compile(r"""[^ -~]|["'\\]""")
_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", '"': r"\"", "'": r"\'", "\\": r"\\"}
_SUFFIXES = {"B": "t", "S": "s", "I": "", "J": "L"}


def string(text: str, quote: str = '"') -> str:
    return quote + _ESCAPED.sub(_escape, text) + quote


def literal(value: int) -> str:
    return f"{value:#x}" if -(1 << 31) <= value < 1 << 31 else f"{value:#x}L"


class SmaliWriter(CodeWriter):
    def __init__(self, dex: DexFile, comments: Mapping[str, str] | None = None) -> None:
        super().__init__(comments)
        self.dex = dex

    def code(self) -> Code:
        return self.finish("bytecode", "smali")

    def comment(self, text: str, indent: str = "") -> None:
        for line in text.splitlines():
            self.write(f"{indent}# {visible(line)}".rstrip() + "\n")

    def type(self, descriptor: str, declaration: bool = False) -> None:
        """A method descriptor too."""
        for text, class_name in _pieces(descriptor):
            if class_name:
                self.symbol(text, class_name, declaration)
            else:
                self.write(text)

    def member(self, member: MemberRef, declaration: bool = False) -> None:
        if not declaration:
            self.type(member.owner)
            self.write("->")
        self.symbol(_name(member.name), symbol_of(member).id, declaration)
        if not member.descriptor.startswith("("):
            self.write(":")
        self.type(member.descriptor)

    def call_site(self, site: CallSite) -> None:
        self.write(f"call_site_{site.number}(")
        for argument in self.separated(site.arguments):
            self.value(argument)
        self.write(")@")
        self.member(site.bootstrap.member)

    def value(self, value: Encoded) -> None:
        match value:
            case None:
                self.write("null")
            case str():
                self.write(string(value))
            case Primitive():
                self.write(_primitive(value))
            case ClassValue(descriptor) | MethodType(descriptor):
                self.type(descriptor)
            case MemberRef():
                self.member(value)
            case EnumRef(field):
                self.write(".enum ")
                self.member(field)
            case MethodHandle(kind, member):
                self.write(f"{kind}@")
                self.member(member)
            case EncodedArray(items):
                self.write("{")
                for item in self.separated(items):
                    self.value(item)
                self.write("}")
            case EncodedAnnotation(descriptor, elements):
                self.write(".subannotation ")
                self.type(descriptor)
                for name, element in elements.items():
                    self.write(f" {_name(name)} = ")
                    self.value(element)
                self.write(" .end subannotation")


@lru_cache(4096)
def _pieces(descriptor: str) -> list[tuple[str, str | None]]:
    """The text of each class in a descriptor with its id, and the text between them."""
    return [
        (f"L{'/'.join(map(_name, piece[1:-1].split('/')))};", class_id(piece)) if index % 2 else (piece, None)
        for index, piece in enumerate(_CLASS.split(descriptor))
        if piece
    ]


def _name(name: str) -> str:
    """From DEX 040 on a name may hold spaces, and smali then quotes it."""
    return f"`{visible(name)}`" if " " in name else visible(name)


def _primitive(number: Primitive) -> str:
    if number.type in "FD":
        return decimal(number.value, number.type == "F") + ("f" if number.type == "F" else "")
    if number.type == "Z":
        return "true" if number.value else "false"
    if number.type == "C":
        return string(chr(int(number.value)), "'")
    return f"{number.value:#x}{_SUFFIXES[number.type]}"


def _escape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0]) or unicode_escape(match[0])
