"""The new spelling of each text that can hold a class's name."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from jarlab.formats.classfile.remap.renamer import Renamer

K = TypeVar("K")

_CLASS_TYPE = re.compile(r"L([^;]++)(;?)")
# JVMS 4.7.9.1. A type parameter or variable is matched only so that an L in its name is passed over.
_SIGNATURE_PART = re.compile(r"((?<=[<;:\[])[^.;\[/<>:]++:|T[^;]*+;?|[L.][^<;.]*+|;)")


class Memo(dict[K, str]):
    """A function as a dict, which is the cheapest thing to ask twice."""

    def __init__(self, compute: Callable[[K], str]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> str:
        value = self[key] = self._compute(key)
        return value


class Names:
    """Each table goes from the old to the new. Members are found by owner, name and descriptor."""

    def __init__(self, renamer: Renamer) -> None:
        self.renamer = renamer
        self.classes = Memo(self._class)
        self.descriptors = Memo(self._descriptor)
        self.signatures = Memo(self._signature)
        self.fields = Memo(self._field)
        self.methods = Memo(self._method)

    def inner_name(self, inner: str, outer: str | None, simple_name: str) -> str:
        """The simple name that InnerClasses states for the class `inner`."""
        new = self.classes[inner]
        last = new.rpartition("/")[2]
        if last == inner.rpartition("/")[2] or last.endswith("$" + simple_name):
            return simple_name
        if outer and new.startswith(prefix := self.classes[outer] + "$"):
            return new[len(prefix) :] or simple_name
        # JLS 13.1: digits stand before the name of a local class.
        return last.rpartition("$")[2].lstrip("0123456789") or simple_name

    def source_file(self, class_name: str, file: str) -> str:
        """A file that was named after the top-level class still is."""
        stem, dot, suffix = file.rpartition(".")
        package, slash, last = class_name.rpartition("/")
        if not stem or (last != stem and not last.startswith(stem + "$")):
            return file
        return self.classes[package + slash + stem].rpartition("/")[2] + dot + suffix

    def _class(self, name: str) -> str:
        return self.descriptors[name] if name.startswith("[") else self.renamer.class_name(name)

    def _field(self, member: tuple[str, str, str]) -> str:
        return self.renamer.field_name(*member)

    def _method(self, member: tuple[str, str, str]) -> str:
        owner, name, _ = member
        return name if name.startswith("<") or owner.startswith("[") else self.renamer.method_name(*member)

    def _descriptor(self, descriptor: str) -> str:
        if ";" not in descriptor:
            return descriptor
        parts, classes = _CLASS_TYPE.split(descriptor), self.classes
        for at in range(1, len(parts), 3):
            name, end = parts[at : at + 2]
            parts[at] = "L" + (classes[name] if end and name[0] != "[" else name)
        return "".join(parts)

    def _signature(self, signature: str) -> str:
        parts = _SIGNATURE_PART.split(signature)
        classes = self.classes
        # For each class type that is not closed yet: its old name so far, and the part that opens it.
        unclosed: list[tuple[str, int]] = []
        for at in range(1, len(parts), 2):
            part = parts[at]
            if part == ";":
                del unclosed[-1:]
            elif part[0] == "L" and part[-1] != ":":
                unclosed.append((part[1:], at))
                parts[at] = "L" + classes[part[1:]]
            elif part[0] == "." and unclosed:
                outer, first = unclosed[-1]
                inner = f"{outer}${part[1:]}"
                unclosed[-1] = inner, first
                if classes[inner].startswith(prefix := classes[outer] + "$"):
                    parts[at] = "." + classes[inner][len(prefix) :]
                else:
                    # Reflection joins the parts with a $, so a class that left its outer one stands alone.
                    parts[first : at + 1] = ["L" + classes[inner], *[""] * (at - first)]
        return "".join(parts)
