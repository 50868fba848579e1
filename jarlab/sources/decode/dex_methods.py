"""The methods of DEX files, for `decode`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from jarlab.errors import Ambiguous, BadClass, InvalidParams, MemberNotFound
from jarlab.formats.dex import ClassDef, Member
from jarlab.index.dexfiles import Definition
from jarlab.sources.decode.blocks import CodeSize, MethodBlock, MethodStore
from jarlab.sources.dex_classes import class_at, class_id, dex_file, stored_name, symbol_of, unedited
from jarlab.sources.smali import list_member

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

_STRUCTURAL = re.compile(r"\.method |    (\.registers |\.catch|:)")


class DexMethods:
    """The DEX files have the first file ids. What is not in one is asked of `others`."""

    def __init__(self, snapshot: Snapshot, others: MethodStore) -> None:
        self._snapshot, self._others = snapshot, others
        self._base = unedited(snapshot)

    def methods_of(self, class_name: str, file_id: int | None) -> Sequence[MethodBlock]:
        definitions = self._definitions(class_name)
        if not definitions or (file_id is not None and file_id >= len(self._base.dex_files)):
            return self._others.methods_of(class_name, file_id)
        if file_id is not None and file_id not in definitions:
            listed = " and ".join(map(str, definitions))
            raise InvalidParams(f"{class_name} is defined in file {listed}, not in file {file_id}.")
        if file_id is None and len(definitions) > 1:
            raise self._ambiguous(class_name, list(definitions))
        return self._blocks(definitions[min(definitions) if file_id is None else file_id])

    def find(self, reference: str, file_id: int | None) -> MethodBlock | None:
        """The method that a text such as `LFoo;->bar(I)V` names exactly, in any copy of its class."""
        owner, arrow, _ = reference.partition(";->")
        definitions = self._definitions(class_id(f"{owner};")) if arrow else {}
        found = {
            number: block
            for number, definition in definitions.items()
            if file_id in (None, number)
            for block in self._blocks(definition)
            if block.reference == reference
        }
        if len(found) > 1:
            raise self._ambiguous(reference, list(found))
        return next(iter(found.values()), None)

    def method_at(self, file_id: int, method_idx: int) -> MethodBlock:
        if file_id >= len(self._base.dex_files):
            return self._others.method_at(file_id, method_idx)
        dex = dex_file(self._snapshot, self._base.dex_files[file_id])
        if method_idx >= (count := dex.extent("method")[0]):
            raise MemberNotFound(f"File {file_id} has no method {method_idx}: it has {count}.")
        try:
            symbol = symbol_of(dex.member("method", method_idx))
        except BadClass as error:
            raise BadClass(f"File {file_id}, method {method_idx}: {error.message}") from None
        definitions = self._definitions(symbol.owner)
        for block in self._blocks(definitions[file_id]) if file_id in definitions else ():
            if block.method_idx == method_idx:
                return block
        raise MemberNotFound(
            f"Method {method_idx} of file {file_id}, {symbol.id}, is referred to there, but not defined.",
            "The methods table gives the file_id and method_idx of each definition.",
        )

    def _ambiguous(self, what: str, file_ids: list[int]) -> Ambiguous:
        files = ", ".join(f"{number} ({self._base.dex_files[number].location.name})" for number in file_ids)
        return Ambiguous(
            f"{what} is defined in several files: {files}.", "Pass file_id. Android loads the first copy."
        )

    def _definitions(self, class_name: str) -> dict[int, Definition]:
        """By file id, in load order. Within one file, the first counts."""
        found: dict[int, Definition] = {}
        for definition in self._base.dex_definitions(stored_name(self._snapshot, class_name) or ""):
            found.setdefault(definition.dex.file_id, definition)
        return found

    def _blocks(self, definition: Definition) -> list[MethodBlock]:
        file_id = definition.dex.file_id
        try:
            cls = class_at(self._snapshot, definition)
            methods = sorted(cls.methods)
        except BadClass as error:
            raise BadClass(f"File {file_id}, class {definition.class_def}: {error.message}") from None
        return [
            MethodBlock(
                *(file_id, method.number, class_id(cls.descriptor)),
                *(method.reference.name, method.reference.descriptor, method.access),
                size=partial(_size, cls, method),
                text=partial(list_member, cls, method),
                structural=_STRUCTURAL,
            )
            for method in methods
        ]


def _size(cls: ClassDef, method: Member) -> CodeSize | None:
    body = cls.body(method)
    return CodeSize(body.size, body.registers, body.try_count) if body else None
