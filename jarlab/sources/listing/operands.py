"""Names, references and constants in a listing. Each is written so that it can be read back."""

from __future__ import annotations

import re
from collections.abc import Mapping

from jarlab.errors import BadClass
from jarlab.formats.classfile import (
    ClassFile,
    ClassRef,
    Constant,
    Dynamic,
    MemberRef,
    MethodHandle,
    MethodType,
)
from jarlab.formats.declarations import Primitive
from jarlab.sources.code_writer import CodeWriter
from jarlab.sources.java_literals import decimal, is_visible, quoted

_PLAIN_NAME = re.compile(r"[\w$<>-]+")
_PLAIN_CLASS = re.compile(r"[\w$.\[;-]+")
_PLAIN_DESCRIPTOR = re.compile(r"(?!.*//)(?:\([\w$/\[;-]*\))?[\w$/\[;-]+")
_SUFFIXES = {"J": "L", "F": "f", "D": "d"}
_DEEPEST = 100


def name_token(name: str) -> str:
    return _token(name, _PLAIN_NAME)


def _token(text: str, plain: re.Pattern[str]) -> str:
    return text if plain.fullmatch(text) and is_visible(text) else quoted(text)


def _number(number: Primitive) -> str:
    if number.nan_bits is not None:
        digits = f"NaN({number.nan_bits:#x})"
    elif number.type in "FD":
        digits = decimal(number.value, single=number.type == "F")
    else:
        digits = str(number.value)
    return digits + _SUFFIXES.get(number.type, "")


class OperandWriter(CodeWriter):
    """Classes and members are spelled as their symbol ids, so that they can be pasted into any query."""

    def __init__(self, parsed: ClassFile, comments: Mapping[str, str] | None) -> None:
        super().__init__(comments)
        self.parsed = parsed
        self._extents: dict[int, tuple[int, int]] = {}

    def class_name(self, internal_name: str, declaration: bool = False) -> None:
        name = internal_name.replace("/", ".")
        element = name.lstrip("[")
        if element == name:
            self.symbol(_token(name, _PLAIN_CLASS), name, declaration)
        elif element.startswith("L"):
            self.symbol(_token(name, _PLAIN_CLASS), element[1:-1])
        else:
            self.write(_token(name, _PLAIN_CLASS))

    def descriptor(self, descriptor: str) -> None:
        token = _token(descriptor, _PLAIN_DESCRIPTOR)
        if token != descriptor or ";" not in token:
            self.write(token)
            return
        for part in self.separated(descriptor.split(";"), ";"):
            before, letter, name = part.partition("L")
            self.write(before + letter)
            if name:
                self.symbol(name, name.replace("/", "."))

    def member_id(self, owner: str, name: str, descriptor: str) -> str:
        return f"{owner.replace('/', '.')}.{name}{_joint(descriptor)}{descriptor}"

    def declare(self, name: str, descriptor: str) -> None:
        self.symbol(name_token(name), self.member_id(self.parsed.name, name, descriptor), declaration=True)
        self._typed(descriptor)

    def member(self, member: MemberRef, kind: str) -> None:
        """`kind` is the opcode that uses it. Only invokeinterface says by itself that the owner is one."""
        owner, name, descriptor, interface = member
        if interface != (kind == "invokeinterface"):
            self.write("interface " if interface else "class ")
        self.class_name(owner)
        self.write(".")
        self.symbol(name_token(name), self.member_id(owner, name, descriptor))
        self._typed(descriptor)

    def constant(self, constant: Constant, indent: str, within: tuple[int, ...] = ()) -> None:
        match constant:
            case str():
                self.write(quoted(constant))
            case Primitive():
                self.write(_number(constant))
            case ClassRef(name):
                self.write("class ")
                self.class_name(name)
            case MethodType(descriptor):
                self.write("methodtype ")
                self.descriptor(descriptor)
            case MethodHandle():
                self._handle("handle", constant)
            case Dynamic():
                # Constants may share arguments, and so double at each level.
                self.require_room(self._extent(constant, 0)[1])
                self.write("dynamic ")
                self.dynamic(constant, indent, within)

    def dynamic(self, dynamic: Dynamic, indent: str, within: tuple[int, ...] = ()) -> None:
        """`within` holds the bootstrap methods whose arguments are being written."""
        if dynamic.bootstrap in within:
            raise BadClass(f"The dynamic constant {dynamic.name[:80]!a} is among its own arguments.")
        if len(within) > _DEEPEST:
            raise BadClass(f"Dynamic constants nest more than {_DEEPEST} deep.")
        bootstrap, inner = self.parsed.bootstrap(dynamic), indent + "  "
        self.write(name_token(dynamic.name))
        self._typed(dynamic.descriptor)
        self.write(" {\n" + inner)
        self._handle("bootstrap", bootstrap.method)
        for argument in bootstrap.arguments:
            self.write("\n" + inner)
            self.constant(argument, inner, (*within, dynamic.bootstrap))
        self.write(f"\n{indent}}}")

    def _extent(self, dynamic: Dynamic, depth: int) -> tuple[int, int]:
        """The lines and the characters that its bootstrap method and arguments take at least."""
        if dynamic.bootstrap not in self._extents and depth <= _DEEPEST:
            self._extents[dynamic.bootstrap] = 0, 0  # It may be among its own arguments.
            bootstrap = self.parsed.bootstrap(dynamic)
            lines, length = 2, len(" {\n  bootstrap \n}") + sum(map(len, bootstrap.method.member[:3]))
            for argument in bootstrap.arguments:
                below, more = self._extent(argument, depth + 1) if isinstance(argument, Dynamic) else (0, 0)
                lines, length = lines + below + 1, length + more + 2 * below + len("\n  ")
            self._extents[dynamic.bootstrap] = lines, length
        return self._extents.get(dynamic.bootstrap, (0, 0))

    def _handle(self, keyword: str, handle: MethodHandle) -> None:
        self.write(f"{keyword} {handle.kind} ")
        self.member(handle.member, handle.kind)

    def _typed(self, descriptor: str) -> None:
        self.write(_joint(descriptor))
        self.descriptor(descriptor)


def _joint(descriptor: str) -> str:
    return "" if descriptor.startswith("(") else ":"
