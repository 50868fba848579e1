"""Python values as the constants of a class file, in the form that `Assembler.java` reads."""

from __future__ import annotations

import math
import struct
from typing import Any

from jarlab.errors import InvalidParams
from jarlab.formats.descriptors import java_type

Value = bool | int | float | str
Constant = list[Any]

STRING = "Ljava/lang/String;"
BOXES = {
    f"Ljava/lang/{name};": primitive
    for name, primitive in zip(
        ("Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"),
        "ZBCSIJFD",
        strict=True,
    )
}
_WIDTHS = {"B": 8, "S": 16, "I": 32, "J": 64}


def constant(value: Value, descriptor: str) -> Constant:
    """Numbers and booleans may come as text, as they do from a command line."""
    try:
        if descriptor == STRING:
            return ["S", str(value).lower() if isinstance(value, bool) else str(value)]
        if descriptor == "Z":
            return ["I", {"true": 1, "1": 1, "false": 0, "0": 0}[str(value).lower()]]
        if descriptor == "C" and isinstance(value, str) and len(value) == 1:
            value = ord(value)
        if not isinstance(value, bool):
            if descriptor in ("F", "D"):
                return floating(float(value), descriptor)
            if descriptor == "C" or descriptor in _WIDTHS:
                return integer(value, descriptor)
    except (KeyError, OverflowError, TypeError, ValueError):
        pass
    raise InvalidParams(f"{ascii(value)[:80]} is not a value of type {java_type(descriptor)}.")


def integer(value: int | float | str, descriptor: str) -> Constant:
    """Raises ValueError where it does not fit."""
    number = int(value, 16 if "x" in value.lower() else 10) if isinstance(value, str) else int(value)
    half = 1 << _WIDTHS.get(descriptor, 16) - 1
    fits = 0 <= number < 2 * half if descriptor == "C" else -half <= number < half
    if not fits or (isinstance(value, float) and value != number):
        raise ValueError(value)
    return ["J" if descriptor == "J" else "I", number]


def floating(value: float, descriptor: str) -> Constant:
    """Raises OverflowError where it does not fit."""
    packed = struct.pack(">f" if descriptor == "F" else ">d", math.nan if math.isnan(value) else value)
    return [descriptor, int.from_bytes(packed, signed=True)]


def natural_type(value: Value) -> str:
    """The descriptor that Java gives a literal like this one."""
    if isinstance(value, int) and not isinstance(value, bool):
        return "I" if -(1 << 31) <= value < 1 << 31 else "J"
    return "Z" if isinstance(value, bool) else "D" if isinstance(value, float) else STRING


def recorded(value: Value | None) -> Value | None:
    """As a history can hold it: JSON has no NaN and no infinity."""
    if value is not None and not isinstance(value, Value):
        raise InvalidParams(f"A {type(value).__name__} is not a constant.", "Give a bool, int, float or str.")
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
