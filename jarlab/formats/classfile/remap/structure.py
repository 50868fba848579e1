# cython: wraparound=True
"""Going through a class's members and attributes to find every use of a text."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence

from jarlab.errors import BadClass
from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.remap import annotated
from jarlab.formats.classfile.remap.constants import ConstantWalk
from jarlab.formats.classfile.remap.names import Memo, Names
from jarlab.formats.classfile.remap.renamer import LocalName

# These point to no text, or only through a Class, String or Package entry.
_WITHOUT_TEXTS = frozenset(
    (
        *("ConstantValue", "StackMapTable", "StackMap", "Exceptions", "Synthetic", "Deprecated"),
        *("LineNumberTable", "SourceDebugExtension", "NestHost", "NestMembers", "PermittedSubclasses"),
        *("ModulePackages", "ModuleMainClass", "Scala", "ScalaSig", "TASTY"),
    )
)


class ClassWalk(ConstantWalk):
    def __init__(self, data: bytes, names: Names) -> None:
        super().__init__(data, names)
        self.name = self.class_names[self._u2(self.pool.pool.end + 2)]
        self.local_names: dict[int, Sequence[LocalName]] = {}
        """By the method's position in the class."""
        self.deserializer: int | None = None
        """The position of `$deserializeLambda$`."""

    def run(self) -> None:
        at = self.pool.pool.end + 6
        at += 2 + 2 * self._u2(at)
        count, at = self._u2(at), at + 2
        for _ in range(count):
            at = self._declaration(at + 2, self.names.fields, len(self.data), _READERS)
        count, at = self._u2(at), at + 2
        texts, local_names = self.texts, self.names.renamer.local_names
        for position in range(count):
            name, descriptor = self._u2(at + 2), self._u2(at + 4)
            if variables := local_names(self.name, texts[name], texts[descriptor]):
                self.local_names[position] = variables
            if texts[name] == "$deserializeLambda$":
                self.deserializer = position
            at = self._declaration(at + 2, self.names.methods, len(self.data), _READERS)
        self._attributes(at, len(self.data), _READERS)
        self.rename_constants()

    def _declaration(self, at: int, table: Memo[tuple[str, str, str]], limit: int, readers: _Readers) -> int:
        """Of a field, a method or a record component, from its name on. Gives where it ends."""
        name, descriptor = self._u2(at), self._u2(at + 2)
        old = self.texts[descriptor]
        self.pool.use(at, name, table[self.name, self.texts[name], old])
        self.pool.use(at + 2, descriptor, self.names.descriptors[old])
        return self._attributes(at + 4, limit, readers)

    def _attributes(self, at: int, limit: int, readers: _Readers) -> int:
        pool, end = self.pool, at + 2
        for _ in range(self._u2(at)):
            index, length = self._u2(end), self._u2(end + 2) << 16 | self._u2(end + 4)
            start, end = end + 6, end + 6 + length
            if end > limit:
                raise BadClass(f"An attribute at byte {start:,} is longer than what holds it.")
            pool.kept.add(index)
            name = self.texts[index]
            if name in _WITHOUT_TEXTS:
                continue
            before = len(pool.changes)
            try:
                readers[name](self, start, end)
            except (LookupError, struct.error, BadClass, RecursionError):
                # Unknown, or spoiled by an obfuscator because the JVM ignores it: it stays as it is.
                del pool.changes[before:]
                pool.keep_all()
        return end

    def _code(self, start: int, end: int) -> None:
        at = start + 8 + int.from_bytes(self.data[start + 4 : start + 8])
        self._attributes(at + 2 + 8 * self._u2(at), end, _IN_CODE)

    def _local_variables(self, start: int, end: int) -> None:
        self._local_rows(start, end, self.names.descriptors)

    def _local_types(self, start: int, end: int) -> None:
        self._local_rows(start, end, self.names.signatures)

    def _local_rows(self, start: int, end: int, table: Memo[str]) -> None:
        if end > start + 2 and (end - start - 2) % 10:
            raise BadClass("A table of local variables ends inside a row.")
        for row in range(start + 2, end, 10):
            self.pool.kept.add(self._u2(row + 4))
            self.translate(row + 6, table)

    def _signature(self, start: int, end: int) -> None:
        self.translate(Cursor(self.data, start, end, "Signature").skip(2), self.names.signatures)

    def _source_file(self, cursor: Cursor) -> None:
        position, index = cursor.position, cursor.u2()
        self.pool.use(position, index, self.names.source_file(self.name, self.texts[index]))

    def _inner_classes(self, cursor: Cursor) -> None:
        position = cursor.position + 6
        for inner, outer, name, _ in cursor.u2_rows(4):
            if name:
                new = self.names.inner_name(
                    self.class_names[inner], self.class_names.get(outer), self.texts[name]
                )
                self.pool.use(position, name, new)
            position += 8

    def _enclosing_method(self, cursor: Cursor) -> None:
        owner, position = self.class_names[cursor.u2()], cursor.position
        if cursor.u2():
            self.rename_member(position, owner, self.names.methods)

    def _parameters(self, cursor: Cursor) -> None:
        self.pool.kept.update(cursor.unpack(">H2x", 4)[0] for _ in range(cursor.u1()))

    def _record(self, cursor: Cursor) -> None:
        for _ in range(cursor.u2()):
            cursor.position = self._declaration(cursor.position, self.names.fields, cursor.end, _IN_COMPONENT)


_Reader = Callable[[ClassWalk, int, int], None]
_Readers = dict[str, _Reader]


def _by_cursor(read: Callable[[ClassWalk, Cursor], None]) -> _Reader:
    return lambda walk, start, end: read(walk, Cursor(walk.data, start, end, "An attribute"))


_TYPE_ANNOTATIONS = dict.fromkeys(
    ("RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations"),
    _by_cursor(annotated.type_annotations),
)
_IN_CODE: _Readers = {
    "LocalVariableTable": ClassWalk._local_variables,
    "LocalVariableTypeTable": ClassWalk._local_types,
    **_TYPE_ANNOTATIONS,
}
# Module is not here: its only texts of its own are versions, and those stay as an unknown attribute's do.
_READERS: _Readers = {
    "Code": ClassWalk._code,
    "Signature": ClassWalk._signature,
    "SourceFile": _by_cursor(ClassWalk._source_file),
    "InnerClasses": _by_cursor(ClassWalk._inner_classes),
    "EnclosingMethod": _by_cursor(ClassWalk._enclosing_method),
    "MethodParameters": _by_cursor(ClassWalk._parameters),
    "Record": _by_cursor(ClassWalk._record),
    "BootstrapMethods": _by_cursor(ClassWalk.read_bootstraps),
    "AnnotationDefault": _by_cursor(annotated.value),
    "RuntimeVisibleAnnotations": _by_cursor(annotated.declared),
    "RuntimeInvisibleAnnotations": _by_cursor(annotated.declared),
    "RuntimeVisibleParameterAnnotations": _by_cursor(annotated.parameter_annotations),
    "RuntimeInvisibleParameterAnnotations": _by_cursor(annotated.parameter_annotations),
    **_TYPE_ANNOTATIONS,
}
# Compiled code has no limit on recursion, so a record must not be read inside a record.
_IN_COMPONENT = {name: reader for name, reader in _READERS.items() if name != "Record"}
