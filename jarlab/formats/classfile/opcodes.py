"""Every opcode (JVMS 6.5) with the form of its operands. Reader and printer both follow this table."""

from __future__ import annotations

import enum
from typing import NamedTuple


class Operands(enum.Enum):
    """What `Instruction.operands` holds."""

    NONE = "nothing"
    BYTE = "a value"
    SHORT = "a value of two bytes"
    LOCAL = "a local variable's slot"
    INCREMENT = "a slot, and the amount"
    BRANCH = "the target's offset"
    FAR_BRANCH = "the target's offset, stored in four bytes"
    TABLE_SWITCH = "the default's offset; the cases are consecutive"
    LOOKUP_SWITCH = "the default's offset"
    NEAR_CONSTANT = "a loadable constant's index, stored in one byte"
    CONSTANT = "a loadable constant's index"
    FIELD = "a field's index"
    METHOD = "a method's index"
    INTERFACE_METHOD = "a method's index, and the slots that its arguments take"
    CALL_SITE = "a call site's index"
    CLASS = "a class's index"
    ARRAY_TYPE = "a key of ARRAY_TYPES"
    DIMENSIONS = "an array class's index, and how many dimensions to create"
    WIDE = "a prefix, which the reader folds into the next instruction"

    # Enum's own is written in Python, and each instruction that is read looks its form up.
    __hash__ = object.__hash__


class Opcode(NamedTuple):
    code: int
    name: str
    operands: Operands


ARRAY_TYPES = dict(enumerate(("boolean", "char", "float", "double", "byte", "short", "int", "long"), 4))


def _each(types: str, *patterns: str) -> str:
    return " ".join(pattern.format(letter) for pattern in patterns for letter in types)


def _slots(verb: str) -> str:
    return " ".join(f"{letter}{verb}_{slot}" for letter in "ilfda" for slot in range(4))


# In the order of their codes, from 0.
_RUNS = (
    (Operands.NONE, "nop aconst_null iconst_m1 " + _each("012345", "iconst_{}")),
    (Operands.NONE, "lconst_0 lconst_1 fconst_0 fconst_1 fconst_2 dconst_0 dconst_1"),
    (Operands.BYTE, "bipush"),
    (Operands.SHORT, "sipush"),
    (Operands.NEAR_CONSTANT, "ldc"),
    (Operands.CONSTANT, "ldc_w ldc2_w"),
    (Operands.LOCAL, _each("ilfda", "{}load")),
    (Operands.NONE, _slots("load")),
    (Operands.NONE, _each("ilfdabcs", "{}aload")),
    (Operands.LOCAL, _each("ilfda", "{}store")),
    (Operands.NONE, _slots("store")),
    (Operands.NONE, _each("ilfdabcs", "{}astore")),
    (Operands.NONE, "pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap"),
    (Operands.NONE, _each("ilfd", "{}add", "{}sub", "{}mul", "{}div", "{}rem", "{}neg")),
    (Operands.NONE, _each("il", "{}shl", "{}shr", "{}ushr", "{}and", "{}or", "{}xor")),
    (Operands.INCREMENT, "iinc"),
    (Operands.NONE, "i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b i2c i2s"),
    (Operands.NONE, "lcmp fcmpl fcmpg dcmpl dcmpg"),
    (Operands.BRANCH, "ifeq ifne iflt ifge ifgt ifle"),
    (Operands.BRANCH, "if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple"),
    (Operands.BRANCH, "if_acmpeq if_acmpne goto jsr"),
    (Operands.LOCAL, "ret"),
    (Operands.TABLE_SWITCH, "tableswitch"),
    (Operands.LOOKUP_SWITCH, "lookupswitch"),
    (Operands.NONE, _each("ilfda", "{}return") + " return"),
    (Operands.FIELD, "getstatic putstatic getfield putfield"),
    (Operands.METHOD, "invokevirtual invokespecial invokestatic"),
    (Operands.INTERFACE_METHOD, "invokeinterface"),
    (Operands.CALL_SITE, "invokedynamic"),
    (Operands.CLASS, "new"),
    (Operands.ARRAY_TYPE, "newarray"),
    (Operands.CLASS, "anewarray"),
    (Operands.NONE, "arraylength athrow"),
    (Operands.CLASS, "checkcast instanceof"),
    (Operands.NONE, "monitorenter monitorexit"),
    (Operands.WIDE, "wide"),
    (Operands.DIMENSIONS, "multianewarray"),
    (Operands.BRANCH, "ifnull ifnonnull"),
    (Operands.FAR_BRANCH, "goto_w jsr_w"),
)

OPCODES = tuple(
    Opcode(code, name, operands)
    for code, (name, operands) in enumerate((name, form) for form, names in _RUNS for name in names.split())
)
