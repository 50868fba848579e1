"""Access flags (JVMS 4.1, 4.5, 4.6) and their words."""

from __future__ import annotations

from typing import Literal

PUBLIC = 0x0001
PRIVATE = 0x0002
PROTECTED = 0x0004
STATIC = 0x0008
FINAL = 0x0010
SYNCHRONIZED = 0x0020
VOLATILE = BRIDGE = 0x0040
TRANSIENT = VARARGS = 0x0080
NATIVE = 0x0100
INTERFACE = 0x0200
ABSTRACT = 0x0400
STRICT = 0x0800
SYNTHETIC = 0x1000
ANNOTATION = 0x2000
ENUM = 0x4000
MODULE = 0x8000

Target = Literal["class", "method", "field"]

_COMMON = {"public": PUBLIC, "protected": PROTECTED, "private": PRIVATE}

# In the order that Java writes them. What a class's `kind` says (interface, enum) is left out.
WORDS: dict[Target, dict[str, int]] = {
    "class": _COMMON | {"abstract": ABSTRACT, "static": STATIC, "final": FINAL, "synthetic": SYNTHETIC},
    "method": _COMMON
    | {"abstract": ABSTRACT, "static": STATIC, "final": FINAL, "synchronized": SYNCHRONIZED}
    | {"native": NATIVE, "strictfp": STRICT, "bridge": BRIDGE, "varargs": VARARGS, "synthetic": SYNTHETIC},
    "field": _COMMON
    | {"static": STATIC, "final": FINAL, "transient": TRANSIENT, "volatile": VOLATILE}
    | {"enum": ENUM, "synthetic": SYNTHETIC},
}


def words(flags: int, target: Target) -> str:
    return " ".join(word for word, bit in WORDS[target].items() if flags & bit)
