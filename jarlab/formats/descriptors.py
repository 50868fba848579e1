"""Field and method descriptors (JVMS 4.3), which DEX shares."""

from __future__ import annotations

import re

from jarlab.errors import InvalidParams

PRIMITIVES = {
    "B": "byte",
    "C": "char",
    "D": "double",
    "F": "float",
    "I": "int",
    "J": "long",
    "S": "short",
    "Z": "boolean",
    "V": "void",
}
PRIMITIVE_LETTERS = {word: letter for letter, word in PRIMITIVES.items()}
CLASS_IN_DESCRIPTOR = re.compile(r"L([^;]+);")

_TYPE = r"\[*(?:[BCDFIJSZ]|L[^;.\[]+;)"
_FIELD = re.compile(_TYPE)
_METHOD = re.compile(rf"\(((?:{_TYPE})*)\)({_TYPE}|V)")


def is_field_descriptor(text: str) -> bool:
    return _FIELD.fullmatch(text) is not None


def is_method_descriptor(text: str) -> bool:
    return _METHOD.fullmatch(text) is not None


def split_method(descriptor: str) -> tuple[list[str], str]:
    """The descriptors of the parameters, and of the result."""
    match = _METHOD.fullmatch(descriptor)
    if match is None:
        raise InvalidParams(
            f"{descriptor!r} is not a method descriptor.", "One looks like (ILjava/lang/String;)V."
        )
    return _FIELD.findall(match[1]), match[2]


def java_type(descriptor: str) -> str:
    """`java.util.Map$Entry[]` for `[Ljava/util/Map$Entry;`."""
    element = descriptor.lstrip("[")
    name = PRIMITIVES.get(element) or element[1:-1].replace("/", ".")
    return name + "[]" * (len(descriptor) - len(element))


def class_name(descriptor: str) -> str:
    """The name that `Class.getName()` gives: `a.B` for `La/B;`, and `[La.B;` for `[La/B;`."""
    name = descriptor[1:-1] if descriptor.startswith("L") else PRIMITIVES.get(descriptor, descriptor)
    return name.replace("/", ".")
