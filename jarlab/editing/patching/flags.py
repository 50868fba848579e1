"""Access flags as users give them, and the combinations that the JVM allows (JVMS 4.5, 4.6)."""

from __future__ import annotations

import re

from jarlab.editing.patching.errors import refused
from jarlab.errors import InvalidParams, did_you_mean
from jarlab.formats import access
from jarlab.formats.access import (
    ABSTRACT,
    FINAL,
    INTERFACE,
    NATIVE,
    PRIVATE,
    PROTECTED,
    PUBLIC,
    STATIC,
    STRICT,
    SYNCHRONIZED,
    SYNTHETIC,
    VARARGS,
    VOLATILE,
    Target,
)
from jarlab.formats.classfile import ClassFile

Access = int | str
WITHOUT_CODE = ABSTRACT | NATIVE
VISIBILITY = PUBLIC | PROTECTED | PRIVATE

_NO_FLAG = {"package": 0, "package-private": 0, "default": 0}
_JAVA_8, _JAVA_17 = 52, 61


def read_flags(given: Access, kind: Target) -> int:
    """From 9, `0x9`, `public static` or `ACC_PUBLIC | ACC_STATIC`."""
    known = access.WORDS[kind]
    if isinstance(given, str) and (
        number := re.fullmatch(r"\s*(?:(0x[\da-f]{1,8})|(\d{1,9}))\s*", given.lower())
    ):
        given = int(number[1], 16) if number[1] else int(number[2])
    if isinstance(given, str):
        flags = 0
        for word in re.findall(r"[^\s,|]+", given.lower().replace("acc_", "")):
            if word not in known and word not in _NO_FLAG:
                raise InvalidParams(
                    f"{word!r} is not an access flag of a {kind}.",
                    did_you_mean(word, known, 1) or f"The words are {', '.join(known)} and package.",
                )
            flags |= known.get(word, 0)
        return flags
    if type(given) is not int or given & ~sum(known.values()):
        raise InvalidParams(
            f"{given!r} is not a set of access flags for a {kind}.",
            "Give words, such as 'public static', or the sum of their bits.",
        )
    return given


def check_field(flags: int, owner: ClassFile) -> None:
    _check_visibility(flags)
    if flags & FINAL:
        _forbid(flags, VOLATILE, "A final field", "field")
    if owner.access & INTERFACE and flags & ~SYNTHETIC != PUBLIC | STATIC | FINAL:
        raise refused("A field of an interface must be public static final")


def check_method(flags: int, name: str, owner: ClassFile) -> None:
    version = owner.major_version
    if name == "<clinit>":
        if not flags & STATIC:
            raise refused("A static initialiser must be static")
        _forbid(flags, WITHOUT_CODE, "A static initialiser")
        return
    _check_visibility(flags)
    if name == "<init>":
        if owner.access & INTERFACE:
            raise refused("An interface cannot have a constructor")
        _forbid(flags, ~(VISIBILITY | VARARGS | STRICT | SYNTHETIC), "A constructor")
    if flags & ABSTRACT:
        strict = STRICT if version < _JAVA_17 else 0
        _forbid(flags, PRIVATE | STATIC | FINAL | SYNCHRONIZED | NATIVE | strict, "An abstract method")
    if owner.access & INTERFACE:
        _forbid(flags, PROTECTED | FINAL | SYNCHRONIZED | NATIVE, "A method of an interface")
        if version < _JAVA_8 and flags & (PUBLIC | ABSTRACT) != PUBLIC | ABSTRACT:
            raise refused("Before Java 8, a method of an interface must be public abstract")
        if not flags & VISIBILITY:
            raise refused("A method of an interface must be public or private")


def _check_visibility(flags: int) -> None:
    if (flags & VISIBILITY).bit_count() > 1:
        raise refused("A member can be only one of public, protected and private")


def _forbid(flags: int, forbidden: int, subject: str, kind: Target = "method") -> None:
    if words := access.words(flags & forbidden, kind):
        raise refused(f"{subject} cannot be {' or '.join(words.split())}")
