"""Names that a user gives for generated code: their checks, and their other spellings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from jarlab.editing.renaming.legal import KEYWORDS
from jarlab.errors import InvalidParams

# JLS 3.8: these may name a variable, but no type.
_NOT_FOR_TYPES = ("permits", "record", "sealed", "var", "yield")
# A class of such a name would hide the one that all generated code means.
_OF_THE_LANGUAGE = re.compile(
    "Boolean|Byte|Double|Exception|Float|Integer|Long|Object|Override|RuntimeException|Short|String|"
    "Throwable|java|javax|jakarta|org"
)
_LONGEST = 200  # With a suffix it must still fit a file name.


def identifier(name: str, what: str = "name") -> str:
    """`name`, if it can name a field, method or variable. `what` is its role, for the message."""
    if KEYWORDS.fullmatch(name):
        raise InvalidParams(f"The {what} {name!r} is a Java keyword, not an identifier.", "Choose another.")
    if not name.replace("$", "_").isidentifier() or len(name.encode()) > _LONGEST:
        raise InvalidParams(
            f"The {what} {name[:_LONGEST]!r} is not a Java identifier.",
            f"Use up to {_LONGEST} letters, digits and underscores, starting with a letter.",
        )
    return name


def type_name(name: str, what: str = "class name") -> str:
    if identifier(name, what) in _NOT_FOR_TYPES or _OF_THE_LANGUAGE.fullmatch(name):
        raise InvalidParams(f"The {what} {name!r} already has a meaning in Java.", "Choose another.")
    return name


def package_name(name: str) -> str:
    """The empty text is the unnamed package."""
    for part in name.split(".") if name else ():
        identifier(part, f"package name {name[:_LONGEST]!r} has a part that cannot be:")
    if name.partition(".")[0] == "java":
        raise InvalidParams(f"The JVM loads no class of yours from the package {name}.")
    return name


def distinct(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InvalidParams(f"The {what} {name!r} occurs {count} times.")


def upper_first(name: str) -> str:
    return name[:1].upper() + name[1:]


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def kebab(name: str) -> str:
    return snake(name).replace("_", "-")


def in_words(name: str) -> str:
    return snake(name).replace("_", " ").strip() or name


def pascal(name: str) -> str:
    """`my-shop` and `my_shop` give `MyShop`."""
    return "".join(map(upper_first, re.split(r"[\W_]+", name)))


def variable(name: str) -> str:
    """A name for a variable of that class: `OrderLine` gives `orderLine`, and `Package` `packageValue`."""
    first, *rest = snake(name).split("_")
    lowered = first + "".join(map(upper_first, rest))
    return f"{lowered}Value" if KEYWORDS.fullmatch(lowered) else lowered


def plural(name: str) -> str:
    """By the regular rules of English."""
    if re.search(r"[^aeiou]y$", name):
        return f"{name[:-1]}ies"
    return f"{name}es" if re.search(r"(s|x|z|ch|sh)$", name) else f"{name}s"
