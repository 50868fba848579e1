"""Reads a method's listing back, into the steps that `Assembler.java` builds it from."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from jarlab.editing.patching.flags import read_flags
from jarlab.editing.patching.tokens import Tokens
from jarlab.errors import InvalidParams, did_you_mean
from jarlab.formats.classfile import OPCODES, Opcode, Operands
from jarlab.formats.classfile.opcodes import ARRAY_TYPES

OPCODES_BY_NAME = {opcode.name: opcode for opcode in OPCODES if opcode.operands is not Operands.WIDE}

_LABEL = r"[A-Za-z_][\w$]*"
_INT = (-(1 << 31), (1 << 31) - 1)
_SHORT = (-(1 << 15), (1 << 15) - 1)
_LAST_SLOT = 0xFFFD
_ARRAY_CODES = {name: code for code, name in ARRAY_TYPES.items()}
# Lines that no Java has. A bare `return` is one only at the end, as an expression may follow on the next.
_TELLTALE = re.compile(
    r"^[ \t]*(?:\.(?:method|class|end|limit|line|catch|catchall|var)[ \t]+[\w\"<$]|\d+:[ \t]+[a-z]"
    r"|(?:[ilfda](?:return|(?:const|load|store)_\w+)|athrow|goto \w+)[ \t]*$|return\s*\Z)",
    re.MULTILINE,
)
# What is left open matches too, or each later opening would be searched to the end again.
_PROSE = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?"""|"(?:[^"\\\n]|\\.)*+"?', re.DOTALL)


@dataclass
class Listing:
    steps: list[list[Any]] = field(default_factory=list)
    """Each is the line, a kind, an opcode and its operands."""
    signature: tuple[str, str] | None = None
    """The name and descriptor in the `.method` line, if there is one."""
    access: int | None = None
    throws: list[str] = field(default_factory=list)

    @property
    def has_code(self) -> bool:
        return any(step[1] not in ("label", "line", "catch", "variable") for step in self.steps)

    def to_json(self) -> dict[str, Any]:
        # Bare instructions say nothing about the declaration.
        return {"steps": self.steps} | ({"throws": self.throws} if self.signature or self.throws else {})


def is_listing(body: str) -> bool:
    return _TELLTALE.search(_PROSE.sub(lambda prose: '""' if prose[0][0] == '"' else "", body)) is not None


def read_listing(text: str) -> Listing:
    return _Reader(text).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self._tokens = Tokens(text)
        self._listing = Listing()
        self._defined: set[str] = set()
        self._used: dict[str, int] = {}
        self._offsets: list[tuple[str, int]] = []
        self._line = 0

    def read(self) -> Listing:
        tokens, ended = self._tokens, False
        while tokens.next_line():
            self._line = tokens.line
            if ended:
                raise tokens.fail("A body is one method, and that has ended")
            if tokens.match(r"\.end method"):
                ended = True
            elif directive := tokens.match(r"\.\w+"):
                self._directive(directive[0])
            else:
                self._statement()
        self._label_offsets()
        return self._listing

    def _add(self, kind: str, opcode: int, *operands: Any) -> None:
        self._listing.steps.append([self._line, kind, opcode, *operands])

    def _directive(self, name: str) -> None:
        tokens, listing = self._tokens, self._listing
        match name:
            case ".method" if listing.signature is None:
                try:
                    listing.access = read_flags(tokens.expect(r"(?:\w+[ \t]+)*", "flags"), "method")
                except InvalidParams as error:
                    raise tokens.fail(error.message, error.suggestion) from None
                listing.signature = tokens.typed_name(method=True)
            case ".throws":
                listing.throws.append(tokens.class_name())
            case ".limit":
                # They are computed anew.
                tokens.expect(r"(stack|locals)\s+\d+", "stack or locals, and a number")
            case ".line":
                self._add("line", 0, tokens.integer(0, 0xFFFF))
            case ".catch" | ".catchall":
                caught = tokens.class_name() if name == ".catch" else None
                self._add("catch", 0, caught, *map(self._label, ("from", "to", "using")))
            case ".var":
                slot, variable = tokens.integer(0, _LAST_SLOT), tokens.typed_name(method=False)
                self._add("variable", 0, slot, *variable, *map(self._label, ("from", "to")))
            case _:
                raise tokens.fail(f"{name} has no place here", "A body is the listing of one method.")

    def _statement(self) -> None:
        tokens = self._tokens
        while label := tokens.match(rf"({_LABEL}):"):
            if label[1] in self._defined:
                raise tokens.fail(f"The label {label[1]} is there twice")
            self._defined.add(label[1])
            self._add("label", 0, label[1])
        if offset := tokens.match(r"(\d+):"):
            self._offsets.append((f"L{offset[1]}", len(self._listing.steps)))
        if not tokens.at_end:
            tokens.match("wide ")
            name = tokens.expect(r"\w+", "an instruction")
            if name not in OPCODES_BY_NAME:
                raise tokens.fail(f"There is no instruction {name}", did_you_mean(name, OPCODES_BY_NAME, 1))
            self._instruction(OPCODES_BY_NAME[name])

    def _instruction(self, opcode: Opcode) -> None:
        tokens, code = self._tokens, opcode.code
        match opcode.operands:
            case Operands.NONE if implied := re.fullmatch(r"(.load|.store)_(\d)", opcode.name):
                self._add("local", OPCODES_BY_NAME[implied[1]].code, int(implied[2]))
            case Operands.NONE:
                self._add("plain", code)
            case Operands.BYTE:
                self._add("int", code, tokens.integer(-128, 127))
            case Operands.SHORT:
                self._add("int", code, tokens.integer(*_SHORT))
            case Operands.ARRAY_TYPE:
                self._add(
                    "int", code, _ARRAY_CODES[tokens.expect("|".join(_ARRAY_CODES), "a primitive type")]
                )
            case Operands.LOCAL:
                self._add("local", code, tokens.integer(0, _LAST_SLOT))
            case Operands.INCREMENT:
                self._add("increment", code, tokens.integer(0, _LAST_SLOT), tokens.integer(*_SHORT))
            case Operands.BRANCH | Operands.FAR_BRANCH:
                self._add("jump", OPCODES_BY_NAME[opcode.name.removesuffix("_w")].code, self._label())
            case Operands.NEAR_CONSTANT | Operands.CONSTANT:
                self._add("constant", code, tokens.constant(wide=opcode.name == "ldc2_w"))
            case Operands.CLASS:
                self._add("type", code, tokens.class_name())
            case Operands.DIMENSIONS:
                array = tokens.class_name()
                self._add("dimensions", code, array, tokens.integer(1, len(array) - len(array.lstrip("["))))
            case Operands.FIELD:
                self._add("field", code, *tokens.member(opcode.name))
            case Operands.METHOD | Operands.INTERFACE_METHOD:
                self._add("method", code, *tokens.member(opcode.name))
            case Operands.CALL_SITE:
                self._add("dynamic", code, *tokens.dynamic(method=True))
            case _:
                self._switch(opcode)

    def _switch(self, opcode: Opcode) -> None:
        tokens = self._tokens
        cases: dict[int | None, str] = {}
        tokens.expect(r"\{", "{")
        while not tokens.closes_block():
            is_default = tokens.expect("case|default", "case, default or }") == "default"
            key = None if is_default else tokens.integer(*_INT)
            if key in cases:
                raise tokens.fail("This case is there twice")
            tokens.expect(":", ":")
            cases[key] = self._label()
        if None not in cases:
            raise tokens.fail("A switch needs a default")
        keys = sorted(key for key in cases if key is not None)
        # An edit may leave gaps, which only the other kind of switch can have.
        dense = opcode.operands is Operands.TABLE_SWITCH and keys and keys[-1] - keys[0] == len(keys) - 1
        self._add(
            "table" if dense else "lookup", opcode.code, cases[None], keys, [cases[key] for key in keys]
        )

    def _label(self, keyword: str = "") -> str:
        if keyword:
            self._tokens.expect(rf"{keyword}\b", keyword)
        label = self._tokens.expect(_LABEL, "a label")
        self._used.setdefault(label, self._tokens.line)
        return label

    def _label_offsets(self) -> None:
        """`L12` is also the instruction that is numbered `12:`, though nothing jumped there before."""
        wanted = {label: line for label, line in self._used.items() if label not in self._defined}
        counts = Counter(label for label, _ in self._offsets)
        for label, line in wanted.items():
            if counts[label] != 1:
                raise self._tokens.fail(f"There is no label {label}", line=line)
        for label, index in reversed(self._offsets):
            if label in wanted:
                self._listing.steps.insert(index, [wanted[label], "label", 0, label])
