"""Renaming within class files, with no JVM.

Names are changed in the constant pool, and every entry keeps its index. So instructions and stack frames
stay as they are, and no other class is needed.
"""

from __future__ import annotations

import struct

from jarlab.errors import BadClass, InvalidParams
from jarlab.formats.classfile.remap.names import Names
from jarlab.formats.classfile.remap.renamer import LocalName, Renamer
from jarlab.formats.classfile.remap.serializable import follow_serializable_lambdas
from jarlab.formats.classfile.remap.structure import ClassWalk
from jarlab.formats.classfile.remap.variables import name_variables

__all__ = ["LocalName", "Remapper", "Renamer", "remap_class"]


class Remapper:
    """Remaps any number of classes, and remembers the renamer's answers. Any thread may use it."""

    def __init__(self, renamer: Renamer) -> None:
        self._names = Names(renamer)

    def remap(self, data: bytes) -> bytes:
        """`data` itself where nothing in the class is renamed."""
        try:
            walk = ClassWalk(data, self._names)
            walk.run()
            remapped = walk.pool.finish()
            if walk.local_names:
                remapped = name_variables(remapped, walk.local_names)
            if walk.deserializer is not None:
                remapped = follow_serializable_lambdas(data, remapped, walk.deserializer, self._names)
        except (LookupError, struct.error) as error:
            raise BadClass("The class file is cut off, or refers to a constant that it lacks.") from error
        except InvalidParams as error:
            raise BadClass(error.message) from error
        return remapped

    def descriptor(self, descriptor: str) -> str:
        return self._names.descriptors[descriptor]

    def signature(self, signature: str) -> str:
        return self._names.signatures[signature]


def remap_class(data: bytes, renamer: Renamer) -> bytes:
    """For one class. A `Remapper` is quicker for many."""
    return Remapper(renamer).remap(data)
