"""The methods of class files, for `decode`."""

from __future__ import annotations

import re
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING

from jarlab.errors import ClassNotFound, InvalidParams, MemberNotFound
from jarlab.formats.classfile import ClassFile, Method
from jarlab.index.archive import Location
from jarlab.index.declaration import dotted
from jarlab.sources.class_files import parse_class
from jarlab.sources.decode.blocks import CodeSize, MethodBlock
from jarlab.sources.listing.printer import list_member

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot

_STRUCTURAL = re.compile(r"\.method |  \.limit |  \.catch|  L\d+:")


class ClassFileMethods:
    """A file id counts the DEX files, then the entries: that needs no scan. A method index is its class's."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        first = len(snapshot.dex_files)
        counts = (len(archive.container.names) for archive in snapshot.archives)
        self._first_ids = dict(zip(snapshot.archives, accumulate(counts, initial=first), strict=False))

    def methods_of(self, class_name: str, file_id: int | None) -> list[MethodBlock]:
        location = self._snapshot.locate(class_name)
        if location is None:
            raise ClassNotFound(
                f"{class_name} is not defined here: it belongs to a library or to the platform.",
                "jar_disassemble reads those too.",
            )
        found = self._first_ids[location.archive] + location.position
        if file_id not in (None, found):
            raise InvalidParams(f"{class_name} is defined in file {found}, not in file {file_id}.")
        parsed = parse_class(self._snapshot, class_name)
        return [
            MethodBlock(
                *(found, index, class_name, method.name, method.descriptor, method.access),
                size=partial(_size, method),
                text=partial(list_member, parsed, method),
                structural=_STRUCTURAL,
            )
            for index, method in enumerate(parsed.methods)
        ]

    def method_at(self, file_id: int, method_idx: int) -> MethodBlock:
        class_name = dotted(ClassFile(self._class_entry(file_id).read()).name)
        methods = self.methods_of(class_name, file_id)
        if method_idx >= len(methods):
            raise MemberNotFound(
                f"File {file_id} ({class_name}) has no method {method_idx}: it has {len(methods)}."
            )
        return methods[method_idx]

    def _class_entry(self, file_id: int) -> Location:
        for archive, first in self._first_ids.items():
            if file_id - first in archive.class_entries:
                return Location(archive, file_id - first)
        raise InvalidParams(f"There is no file {file_id} with code.", "A class's summary gives its file_id.")


def _size(method: Method) -> CodeSize | None:
    body = method.body
    return CodeSize(body.size, body.max_locals, len(body.handlers)) if body else None
