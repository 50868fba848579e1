"""The class that a patch changes, and the worker that changes it."""

from __future__ import annotations

from typing import Any, TypeVar

from jarlab.editing.patching.errors import refused
from jarlab.errors import BadArchive, BadClass, InvalidParams, MemberNotFound, Unsupported
from jarlab.formats import access
from jarlab.formats.classfile import ClassFile, Field, Method
from jarlab.formats.mutf8 import shown
from jarlab.index.declaration import dotted
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

M = TypeVar("M", Field, Method)

_SECONDS = 60


class Target:
    def __init__(self, snapshot: Snapshot, class_name: str) -> None:
        location = snapshot.locate(class_name)
        if location is None:
            raise InvalidParams(
                f"{class_name} belongs to a library or to the platform, so it cannot be patched.",
                "Open its archive as a workspace of its own.",
            )
        if location.is_dex:
            raise Unsupported(
                f"{class_name} is DEX code, and only class files can be patched.",
                "Renames and comments work on DEX. To change its code, use apktool or smali.",
            )
        self.snapshot, self.name = snapshot, class_name
        self.parsed = ClassFile(snapshot.class_bytes(class_name))
        if self.parsed.access & access.MODULE:
            raise InvalidParams("A module descriptor has no members to patch.")

    def method(self, symbol: Symbol) -> Method:
        return self._declared(symbol, self.parsed.methods)

    def field(self, symbol: Symbol) -> Field:
        return self._declared(symbol, self.parsed.fields)

    def member(self, symbol: Symbol) -> Field | Method:
        return self.method(symbol) if symbol.kind == "method" else self.field(symbol)

    def symbol(self, name: str, descriptor: str) -> Symbol:
        return Symbol(self.name, shown(name), shown(descriptor))

    def rewrite(self, entry_point: str, request: dict[str, Any], body: str = "") -> tuple[bytes, list[str]]:
        """The new class file and its notices. A refusal quotes its line from `body`."""
        from jarlab.jvm import worker
        from jarlab.jvm.patcher import PATCHER

        request = {**request, "class": self.parsed.data, "scope": self.snapshot.token}
        result = worker.call(PATCHER, entry_point, request, classes=self._class_bytes, timeout=_SECONDS)
        if "refusal" in result:
            raise refused(result["refusal"], result["suggestion"], result["line"], body)
        return result["class"], [shown(notice) for notice in result["notices"]] + self._other_copies()

    def _declared(self, symbol: Symbol, members: list[M]) -> M:
        for member in members:
            if self.symbol(member.name, member.descriptor) == symbol:
                return member
        raise MemberNotFound(f"{self.name} does not declare {symbol.id}.")

    def _class_bytes(self, internal_name: str) -> bytes | None:
        try:
            return self.snapshot.find_class_bytes(dotted(internal_name))
        except (BadArchive, BadClass):
            return None

    def _other_copies(self) -> list[str]:
        location = self.snapshot.locate(self.name)
        entry = location.name if location else ""
        if not entry.startswith("META-INF/versions/"):
            return []
        return [f"Only {entry} is patched. An older Java runs another copy: open with `release` to patch it."]
