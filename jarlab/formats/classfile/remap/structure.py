"""Going through a class's members and attributes to find every use of a text."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from functools import partial

from jarlab.errors import BadClass
from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.remap import annotated
from jarlab.formats.classfile.remap.constants import PAIR, ConstantWalk
from jarlab.formats.classfile.remap.names import Memo, Names
from jarlab.formats.classfile.remap.renamer import LocalName

_ATTRIBUTE_HEADER = struct.Struct(">HI").unpack_from
_LOCAL_ROWS = struct.Struct(">4xHH2x").iter_unpack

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
            at = self._declaration(at + 2, self.names.fields)
        count, at = self._u2(at), at + 2
        texts, local_names = self.texts, self.names.renamer.local_names
        for position in range(count):
            name, descriptor = PAIR(self.data, at + 2)
            if variables := local_names(self.name, texts[name], texts[descriptor]):
                self.local_names[position] = variables
            if texts[name] == "$deserializeLambda$":
                self.deserializer = position
            at = self._declaration(at + 2, self.names.methods)
        self._attributes(at, len(self.data))
        self.rename_constants()

    def _declaration(self, at: int, table: Memo[tuple[str, str, str]], limit: int = 0) -> int:
        """Of a field, a method or a record component, from its name on. Gives where it ends."""
        name, descriptor = PAIR(self.data, at)
        old = self.texts[descriptor]
        self.pool.use(at, name, table[self.name, self.texts[name], old])
        self.pool.use(at + 2, descriptor, self.names.descriptors[old])
        return self._attributes(at + 4, limit or len(self.data))

    def _attributes(self, at: int, limit: int, in_code: bool = False) -> int:
        data, pool = self.data, self.pool
        end = at + 2
        for _ in range(data[at] << 8 | data[at + 1]):
            index, length = _ATTRIBUTE_HEADER(data, end)
            start, end = end + 6, end + 6 + length
            if end > limit:
                raise BadClass(f"An attribute at byte {start:,} is longer than what holds it.")
            pool.kept.add(index)
            name = self.texts[index]
            if name in _WITHOUT_TEXTS:
                continue
            before = len(pool.changes)
            try:
                (_IN_CODE if in_code else _READERS)[name](self, start, end)
            except (LookupError, struct.error, BadClass, RecursionError):
                # Unknown, or spoiled by an obfuscator because the JVM ignores it: it stays as it is.
                del pool.changes[before:]
                pool.keep_all()
        return end

    def _code(self, start: int, end: int) -> None:
        at = start + 8 + int.from_bytes(self.data[start + 4 : start + 8])
        self._attributes(at + 2 + 8 * self._u2(at), end, in_code=True)

    def _local_variables(self, start: int, end: int, generic: bool = False) -> None:
        table = self.names.signatures if generic else self.names.descriptors
        texts, keep, change = self.texts, self.pool.kept.add, self.pool.changes.append
        position = start + 8
        for name, index in _LOCAL_ROWS(self.data[start + 2 : end]):
            keep(name)
            old = texts[index]
            if table[old] == old:
                keep(index)
            else:
                change((position, index, table[old]))
            position += 10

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
            cursor.position = self._declaration(cursor.position, self.names.fields, cursor.end)

    def _u2(self, at: int) -> int:
        return self.data[at] << 8 | self.data[at + 1]


_Reader = Callable[[ClassWalk, int, int], None]


def _by_cursor(read: Callable[[ClassWalk, Cursor], None]) -> _Reader:
    return lambda walk, start, end: read(walk, Cursor(walk.data, start, end, "An attribute"))


_TYPE_ANNOTATIONS = dict.fromkeys(
    ("RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations"),
    _by_cursor(annotated.type_annotations),
)
_IN_CODE: dict[str, _Reader] = {
    "LocalVariableTable": ClassWalk._local_variables,
    "LocalVariableTypeTable": partial(ClassWalk._local_variables, generic=True),
    **_TYPE_ANNOTATIONS,
}
# Module is not here: its only texts of its own are versions, and those stay as an unknown attribute's do.
_READERS: dict[str, _Reader] = {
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
