# cython: wraparound=True
"""Renaming what the constant pool refers to: classes, members, call sites and their bootstrap arguments."""

from __future__ import annotations

import struct
from collections.abc import Iterable

from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.pool import Tag
from jarlab.formats.classfile.remap.editor import TextEditor, read_pool
from jarlab.formats.classfile.remap.names import Memo, Names

PAIR = struct.Struct(">HH").unpack_from

_LAMBDAS = "java/lang/invoke/LambdaMetafactory"
_RECORD_METHODS = "java/lang/runtime/ObjectMethods"
_CONSTANTS = "java/lang/invoke/ConstantBootstraps"
_CLASS_BY_NAME = ("java/lang/constant/ClassDesc", "of", "(Ljava/lang/String;)Ljava/lang/constant/ClassDesc;")


class ConstantWalk:
    """An index that leads nowhere raises LookupError."""

    def __init__(self, data: bytes, names: Names) -> None:
        self.data, self.names = data, names
        self.pool = TextEditor(read_pool(data))
        self.texts, self.offsets = self.pool.texts, self.pool.pool.offsets
        self.class_names = {index: self.texts[self._first(index)] for index in self._entries(Tag.CLASS)}
        self.bootstraps: list[tuple[int, tuple[int, ...]]] = []
        """For each: where its arguments stand, and its method followed by those arguments."""
        self._pairs = {index: PAIR(data, self.offsets[index]) for index in self._entries(Tag.NAME_AND_TYPE)}
        self._pair_names: dict[int, str] = {}

    def translate(self, position: int, table: Memo[str]) -> None:
        """Put the text whose index stands at `position` through `table`."""
        index = self._u2(position)
        self.pool.use(position, index, table[self.texts[index]])

    def rename_member(self, position: int, owner: str, table: Memo[tuple[str, str, str]]) -> None:
        """For the NameAndType whose index stands at `position`."""
        index = self._u2(position)
        name, descriptor = self._pairs[index]
        self._name_pair(position, index, table[owner, self.texts[name], self.texts[descriptor]])

    def read_bootstraps(self, cursor: Cursor) -> None:
        self.bootstraps = [
            (cursor.position + 4, (cursor.u2(), *cursor.u2_list())) for _ in range(cursor.u2())
        ]

    def rename_constants(self) -> None:
        """Last, since call sites need the bootstrap table, and attributes may share a NameAndType."""
        data, names, offsets, texts, pool = self.data, self.names, self.offsets, self.texts, self.pool
        for index in self._entries(Tag.CLASS):
            self.translate(offsets[index], names.classes)
        for index in self._entries(Tag.METHOD_TYPE):
            self.translate(offsets[index], names.descriptors)
        for index in self._entries(Tag.PACKAGE):
            text = self._first(index)
            pool.use(offsets[index], text, names.renamer.package_name(texts[text]))
        pool.kept.update(map(self._first, self._entries(Tag.STRING, Tag.MODULE)))
        for tag in (Tag.FIELDREF, Tag.METHODREF, Tag.INTERFACE_METHODREF):
            table = names.fields if tag == Tag.FIELDREF else names.methods
            for index in pool.by_tag[tag]:
                at = offsets[index]
                self.rename_member(at + 2, self.class_names[self._u2(at)], table)
        for index in self._entries(Tag.INVOKE_DYNAMIC, Tag.DYNAMIC):
            bootstrap, pair = PAIR(data, offsets[index])
            self._name_pair(offsets[index] + 2, pair, self._dynamic_name(bootstrap, *self._pair(pair)))
        for position, (method, *arguments) in self.bootstraps:
            self._rename_arguments(position, self._handle(method), arguments)
        for index, (name, descriptor) in self._pairs.items():
            pool.use(offsets[index], name, self._pair_names.get(index, texts[name]))
            pool.use(offsets[index] + 2, descriptor, names.descriptors[texts[descriptor]])

    def _name_pair(self, position: int, index: int, name: str) -> None:
        # Members of different classes share a NameAndType, and only its first user can keep it.
        if self._pair_names.setdefault(index, name) != name:
            descriptor = self.names.descriptors[self._pair(index)[1]]
            self.pool.point(position, self.pool.name_and_type(name, descriptor))

    def _dynamic_name(self, bootstrap: int, name: str, descriptor: str) -> str:
        method, *arguments = self.bootstraps[bootstrap][1]
        owner, factory, _ = self._handle(method)
        tags = [self.pool.pool.tags[argument] for argument in arguments]
        if owner == _LAMBDAS and tags[:1] == [Tag.METHOD_TYPE]:
            interface = descriptor.rpartition(")L")[2][:-1]
            return self.names.methods[interface, name, self.texts[self._first(arguments[0])]]
        if owner == _CONSTANTS and set(tags) <= {Tag.CLASS}:
            classes = [self.class_names[argument] for argument in arguments]
            if factory == "getStaticFinal":
                return self.names.fields[classes[0] if classes else descriptor[1:-1], name, descriptor]
            if factory in ("fieldVarHandle", "staticFieldVarHandle") and len(classes) == 2:
                holder, kind = classes
                return self.names.fields[holder, name, kind if kind.startswith("[") else f"L{kind};"]
        return name

    def _rename_arguments(self, position: int, method: tuple[str, str, str], arguments: list[int]) -> None:
        """Two bootstrap methods take names as strings, as their second argument."""
        tags = [self.pool.pool.tags[argument] for argument in arguments]
        if tags[1:2] != [Tag.STRING]:
            return
        new = old = self.texts[self._first(arguments[1])]
        if method[0] == _RECORD_METHODS and set(tags[2:]) == {Tag.METHOD_HANDLE}:
            fields, labels = [self._handle(getter) for getter in arguments[2:]], old.split(";")
            if len(fields) == len(labels):
                renamed = [(self.names.fields[field], field[1]) for field in fields]
                new = ";".join(
                    label if name == before else name
                    for label, (name, before) in zip(labels, renamed, strict=True)
                )
        elif tags[0] == Tag.METHOD_HANDLE and self._handle(arguments[0]) == _CLASS_BY_NAME:
            # How a pattern switch names the class of an enum constant.
            new = self.names.classes[old.replace(".", "/")].replace("/", ".")
        if new != old:
            self.pool.point(position + 2, self.pool.string(new))

    def _handle(self, index: int) -> tuple[str, str, str]:
        member = self.pool.pool.method_handle(index).member
        return member.owner, member.name, member.descriptor

    def _pair(self, index: int) -> tuple[str, str]:
        name, descriptor = self._pairs[index]
        return self.texts[name], self.texts[descriptor]

    def _first(self, index: int) -> int:
        return self._u2(self.offsets[index])

    def _u2(self, at: int) -> int:
        return self.data[at] << 8 | self.data[at + 1]

    def _entries(self, *tags: int) -> Iterable[int]:
        return [index for tag in tags for index in self.pool.by_tag[tag]]
