"""The parsed class file behind a name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jarlab.errors import BadClass
from jarlab.formats.classfile import ClassFile

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


def parse_class(snapshot: Snapshot, class_name: str) -> ClassFile:
    data = snapshot.class_bytes(class_name)
    try:
        return ClassFile(data)
    except BadClass as error:
        raise BadClass(f"Cannot read {class_name}: {error.message}", error.suggestion) from None
