"""Every Dalvik opcode with its format and what its index refers to. Scanner, reader and printer follow it."""

from __future__ import annotations

import enum
from typing import NamedTuple


class Reference(enum.IntEnum):
    """The list that an instruction's index points into."""

    NONE = 0
    STRING = 1
    TYPE = 2
    FIELD = 3
    METHOD = 4
    PROTO = 5
    CALL_SITE = 6
    METHOD_HANDLE = 7


class Opcode(NamedTuple):
    code: int
    name: str
    format: str
    """As in "Dalvik executable instruction formats": code units, registers, then the kind of extra data."""
    reference: Reference = Reference.NONE

    @property
    def size(self) -> int:
        """In code units of two bytes."""
        return int(self.format[0])


# A payload is data among the instructions. Its first code unit is one of these: a nop with a high byte.
PACKED_SWITCH_PAYLOAD = 0x0100
SPARSE_SWITCH_PAYLOAD = 0x0200
ARRAY_PAYLOAD = 0x0300

_KINDS = ("", "-wide", "-object", "-boolean", "-byte", "-char", "-short")
_TESTS = ("eq", "ne", "lt", "ge", "gt", "le")
_INVOKES = ("virtual", "super", "direct", "static", "interface")
_ARITHMETIC = ("add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr", "ushr")
_NUMBERS = ("int", "long", "float", "double")
_BINARY = [f"{verb}-{kind}" for kind in _NUMBERS for verb in _ARITHMETIC[: 11 if kind in _NUMBERS[:2] else 5]]
_CONVERSIONS = [f"{one}-to-{other}" for one in _NUMBERS for other in _NUMBERS if one != other]


def _each(words: tuple[str, ...] | list[str], *patterns: str) -> str:
    return " ".join(pattern.format(word) for pattern in patterns for word in words)


# The first code of each run, the format of its opcodes, and their names.
_RUNS: tuple[tuple[int, str, str] | tuple[int, str, str, Reference], ...] = (
    (0x00, "10x", "nop"),
    (0x01, "12x", "move"),
    (0x02, "22x", "move/from16"),
    (0x03, "32x", "move/16"),
    (0x04, "12x", "move-wide"),
    (0x05, "22x", "move-wide/from16"),
    (0x06, "32x", "move-wide/16"),
    (0x07, "12x", "move-object"),
    (0x08, "22x", "move-object/from16"),
    (0x09, "32x", "move-object/16"),
    (0x0A, "11x", "move-result move-result-wide move-result-object move-exception"),
    (0x0E, "10x", "return-void"),
    (0x0F, "11x", "return return-wide return-object"),
    (0x12, "11n", "const/4"),
    (0x13, "21s", "const/16"),
    (0x14, "31i", "const"),
    (0x15, "21h", "const/high16"),
    (0x16, "21s", "const-wide/16"),
    (0x17, "31i", "const-wide/32"),
    (0x18, "51l", "const-wide"),
    (0x19, "21h", "const-wide/high16"),
    (0x1A, "21c", "const-string", Reference.STRING),
    (0x1B, "31c", "const-string/jumbo", Reference.STRING),
    (0x1C, "21c", "const-class", Reference.TYPE),
    (0x1D, "11x", "monitor-enter monitor-exit"),
    (0x1F, "21c", "check-cast", Reference.TYPE),
    (0x20, "22c", "instance-of", Reference.TYPE),
    (0x21, "12x", "array-length"),
    (0x22, "21c", "new-instance", Reference.TYPE),
    (0x23, "22c", "new-array", Reference.TYPE),
    (0x24, "35c", "filled-new-array", Reference.TYPE),
    (0x25, "3rc", "filled-new-array/range", Reference.TYPE),
    (0x26, "31t", "fill-array-data"),
    (0x27, "11x", "throw"),
    (0x28, "10t", "goto"),
    (0x29, "20t", "goto/16"),
    (0x2A, "30t", "goto/32"),
    (0x2B, "31t", "packed-switch sparse-switch"),
    (0x2D, "23x", "cmpl-float cmpg-float cmpl-double cmpg-double cmp-long"),
    (0x32, "22t", _each(_TESTS, "if-{}")),
    (0x38, "21t", _each(_TESTS, "if-{}z")),
    (0x44, "23x", _each(_KINDS, "aget{}", "aput{}")),
    (0x52, "22c", _each(_KINDS, "iget{}", "iput{}"), Reference.FIELD),
    (0x60, "21c", _each(_KINDS, "sget{}", "sput{}"), Reference.FIELD),
    (0x6E, "35c", _each(_INVOKES, "invoke-{}"), Reference.METHOD),
    (0x74, "3rc", _each(_INVOKES, "invoke-{}/range"), Reference.METHOD),
    (0x7B, "12x", "neg-int not-int neg-long not-long neg-float neg-double"),
    (0x81, "12x", _each(_CONVERSIONS, "{}") + " int-to-byte int-to-char int-to-short"),
    (0x90, "23x", _each(_BINARY, "{}")),
    (0xB0, "12x", _each(_BINARY, "{}/2addr")),
    (0xD0, "22s", "add-int/lit16 rsub-int " + _each(_ARITHMETIC[2:8], "{}-int/lit16")),
    (0xD8, "22b", "add-int/lit8 rsub-int/lit8 " + _each(_ARITHMETIC[2:], "{}-int/lit8")),
    (0xFA, "45cc", "invoke-polymorphic", Reference.METHOD),
    (0xFB, "4rcc", "invoke-polymorphic/range", Reference.METHOD),
    (0xFC, "35c", "invoke-custom", Reference.CALL_SITE),
    (0xFD, "3rc", "invoke-custom/range", Reference.CALL_SITE),
    (0xFE, "21c", "const-method-handle", Reference.METHOD_HANDLE),
    (0xFF, "21c", "const-method-type", Reference.PROTO),
)

OPCODES = {
    code: Opcode(code, name, form, *reference)
    for first, form, names, *reference in _RUNS
    for code, name in enumerate(names.split(), first)
}
"""By code. The codes that the specification leaves unused are missing."""

QUICKENED = {
    0x73: "return-void-no-barrier",
    **dict(enumerate(_each(_KINDS[:3], "iget{}-quick", "iput{}-quick").split(), 0xE3)),
    0xE9: "invoke-virtual-quick",
    0xEA: "invoke-virtual-quick/range",
    **dict(enumerate(_each(_KINDS[3:], "iput{}-quick", "iget{}-quick").split(), 0xEB)),
    # From here on only Dalvik's dexopt used the codes.
    **dict(enumerate(_each(_KINDS[1:3], "iget{}-quick").split(), 0xF3)),
    **dict(enumerate(_each(_KINDS[:3], "iput{}-quick").split(), 0xF5)),
    0xF8: "invoke-virtual-quick",
    0xF9: "invoke-virtual-quick/range",
}
"""What a device's optimiser puts in unused codes. They hold offsets into its own objects, not indexes."""
