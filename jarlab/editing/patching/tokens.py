"""Reads the names, references and constants that `sources.listing.operands` writes."""

from __future__ import annotations

import re

from jarlab.editing.patching import constants
from jarlab.editing.patching.constants import Constant
from jarlab.editing.patching.errors import PatchRefused, refused
from jarlab.formats.classfile.pool import HANDLE_KINDS
from jarlab.formats.descriptors import is_field_descriptor, is_method_descriptor
from jarlab.formats.java_escapes import unescaped

_QUOTED = r'"(?:[^"\\\n]|\\.)*"'
_PLAIN = r'(?:(?!//)[^\s"{}%s])+'
_BLANK = re.compile(r"[ \t]*(?://.*)?")
_CLASS = re.compile(f"{_QUOTED}|{_PLAIN % '():'}")
_OWNER = re.compile(rf'(?:{_QUOTED}|[^\s"():]+?)(?=\.(?:{_QUOTED}|[^\s"():.]+)[(:"])')
_NAME = re.compile(f"{_QUOTED}|{_PLAIN % '():'}")
_DESCRIPTOR = re.compile(f"{_QUOTED}|{_PLAIN % ''}")
_INTEGER = re.compile(r"-?(?:0[xX][\da-fA-F]{1,16}|\d{1,20})\b")
_NUMBER = re.compile(
    r"(?:NaN\((?P<bits>0x[\da-f]{8,16})\)|(?P<whole>-?(?:0[xX][\da-fA-F]+|\d+))(?![\d.eE])"
    r"|(?P<real>NaN|-?Infinity|-?\d++\.?\d*+(?:[eE][-+]?\d+)?))(?P<suffix>[LlFfDd]?)(?![\w.])"
)
_DEEPEST = 101


class Tokens:
    """A position in a listing. Each method reads on within the current line, or refuses with its number."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.line = 0
        self._lines = text.split("\n")
        self._rest = ""

    def fail(self, reason: str, suggestion: str | None = None, line: int = 0) -> PatchRefused:
        return refused(reason, suggestion, line or self.line, self.text)

    def next_line(self) -> bool:
        """Move to the next line that holds anything. The current one must be used up."""
        if not self.at_end:
            raise self.fail(f"{self._rest.strip()[:40]!r} is not expected here")
        while self.at_end and self.line < len(self._lines):
            self._rest = self._lines[self.line]
            self.line += 1
        return not self.at_end

    @property
    def at_end(self) -> bool:
        return _BLANK.fullmatch(self._rest) is not None

    def match(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        rest = self._rest.lstrip(" \t")
        if found := re.match(pattern, rest):
            self._rest = rest[found.end() :]
        return found

    def expect(self, pattern: str | re.Pattern[str], wanted: str) -> str:
        if found := self.match(pattern):
            return found[0]
        raise self.fail(f"Expected {wanted}")

    def closes_block(self) -> bool:
        """Inside braces, which may span lines: whether the closing one is next."""
        if self.at_end and not self.next_line():
            raise self.fail("Expected }")
        return self.match(r"\}") is not None

    def integer(self, low: int, high: int) -> int:
        wanted = f"a number from {low} to {high}"
        digits = self.expect(_INTEGER, wanted)
        number = int(digits, 16 if "x" in digits.lower() else 10)
        if not low <= number <= high:
            raise self.fail(f"Expected {wanted}")
        return number

    def class_name(self, pattern: re.Pattern[str] = _CLASS, wanted: str = "a class") -> str:
        name = self._text(pattern, wanted).replace(".", "/")
        if not is_descriptor(name if name.startswith("[") else f"L{name};", method=False):
            raise self.fail(f"{name!r} is not a class's name")
        return name

    def typed_name(self, method: bool) -> tuple[str, str]:
        """`name(I)V` or `name:I`."""
        example = "name(I)V" if method else "name:I"
        name = self._text(_NAME, f"a name, as in {example}")
        if not is_member_name(name, method):
            raise self.fail(f"{name!r} is not a legal name")
        if not method:
            self.expect(":", f"a type, as in {example}")
        return name, self.descriptor(method)

    def descriptor(self, method: bool) -> str:
        descriptor = self._text(_DESCRIPTOR, "a descriptor")
        if not is_descriptor(descriptor, method):
            example = "(ILjava/lang/String;)V" if method else "Ljava/lang/String;"
            raise self.fail(f"{descriptor!r} is not a descriptor", f"One looks like {example}.")
        return descriptor

    def member(self, kind: str) -> tuple[str, str, str, bool | None]:
        """For the opcode or handle kind `kind`. The last part says whether the owner is an interface."""
        method = "invoke" in kind
        said = self.match(r"(interface|class) ")
        owner = self.class_name(_OWNER, "a method such as a.B.c(I)V" if method else "a field such as a.B.c:I")
        self.expect(r"\.", "a member")
        name, descriptor = self.typed_name(method)
        constructs = name == "<init>" and "invokespecial" in kind and descriptor.endswith(")V")
        if method and not constructs and (name.startswith("<") or kind == "newinvokespecial"):
            raise self.fail(f"{kind} cannot call {name}{descriptor}")
        return owner, name, descriptor, said[1] == "interface" if said else kind == "invokeinterface" or None

    def constant(self, wide: bool = False, depth: int = 0) -> Constant:
        """`wide` makes a number without a suffix a long or a double."""
        if quoted := self.match(_QUOTED):
            return ["S", self._unquoted(quoted[0])]
        if self.match("class "):
            return ["class", self.class_name()]
        if self.match("methodtype "):
            return ["methodtype", self.descriptor(method=True)]
        if self.match("handle "):
            return self._handle()
        if self.match("dynamic "):
            return ["dynamic", *self.dynamic(method=False, depth=depth + 1)]
        if number := self.match(_NUMBER):
            return self._number(number, wide)
        raise self.fail("Expected a constant", 'Write it as "text", 1, 1L, 1.5f, 1.5d or class a.B.')

    def dynamic(self, method: bool, depth: int = 0) -> tuple[str, str, Constant, list[Constant]]:
        if depth > _DEEPEST:
            raise self.fail("Dynamic constants nest too deep")
        name, descriptor = self.typed_name(method)
        self.expect(r"\{", "{")
        if self.closes_block() or not self.match("bootstrap "):
            raise self.fail("Expected the bootstrap method")
        bootstrap, arguments = self._handle(), []
        while not self.closes_block():
            arguments.append(self.constant(depth=depth))
        return name, descriptor, bootstrap, arguments

    def _handle(self) -> Constant:
        kind = self.expect("|".join(HANDLE_KINDS), f"one of {', '.join(HANDLE_KINDS)}")
        return ["handle", HANDLE_KINDS.index(kind) + 1, *self.member(kind)]

    def _number(self, number: re.Match[str], wide: bool) -> Constant:
        unsuffixed = "IJ"[wide] if number["whole"] else "FD"[wide]
        kind = number["suffix"].upper().replace("L", "J") or unsuffixed
        try:
            if number["bits"] and kind != "J":
                bits = int(number["bits"], 16).to_bytes(4 if kind == "F" else 8)
                return [kind, int.from_bytes(bits, signed=True)]
            if kind in "FD":
                return constants.floating(float(number["whole"] or number["real"]), kind)
            return constants.integer(number["whole"] or "", kind)
        except (OverflowError, ValueError):
            raise self.fail(f"{number[0][:40]} does not fit its type") from None

    def _text(self, pattern: re.Pattern[str], wanted: str) -> str:
        token = self.expect(pattern, wanted)
        return self._unquoted(token) if token.startswith('"') else token

    def _unquoted(self, token: str) -> str:
        try:
            return unescaped(token[1:-1])
        except ValueError as error:
            raise self.fail(str(error)) from None


def is_member_name(name: str, method: bool) -> bool:
    """JVMS 4.2.2."""
    special = method and name in ("<init>", "<clinit>")
    return special or re.fullmatch(r"[^.;\[/<>]+" if method else r"[^.;\[/]+", name) is not None


def is_descriptor(text: str, method: bool) -> bool:
    """JVMS 4.3, with its rules against an empty part of a name and against more than 255 dimensions."""
    well_formed = is_method_descriptor(text) if method else is_field_descriptor(text)
    names = re.findall(r"L([^;]*);", text) if well_formed else []
    return well_formed and "[" * 256 not in text and all(all(name.split("/")) for name in names)
