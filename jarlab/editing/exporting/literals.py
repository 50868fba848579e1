"""Giving a lookup its class's new name, while every other use of the same literal keeps the old one."""

from __future__ import annotations

from collections.abc import Iterator

from jarlab.editing.exporting.lookups import Load, Lookups, named
from jarlab.editing.names import exact
from jarlab.editing.snapshot import EditedSnapshot
from jarlab.errors import BadClass
from jarlab.formats.classfile import ClassFile, Tag
from jarlab.formats.classfile.remap.editor import Editor, u2
from jarlab.formats.mutf8 import shown
from jarlab.index.declaration import dotted

_NEAR = 256
_USING_A_NAME = (Tag.FIELDREF, Tag.METHODREF, Tag.INTERFACE_METHODREF, Tag.DYNAMIC, Tag.INVOKE_DYNAMIC)


class Literals:
    def __init__(self, snapshot: EditedSnapshot) -> None:
        self._names, self._lookups = snapshot.names, Lookups(snapshot)
        self._changed: list[tuple[str, str]] = []
        self._stuck: list[tuple[str, str]] = []

    def follow(self, data: bytes) -> bytes:
        """`data` is a class in the new names."""
        if not self._names.classes:
            return data
        loads = self._lookups.loads(data, lambda text: self._names.class_name(text) != text)
        wanted = {one.constant: one.text for one in loads if one.is_lookup}
        if not wanted:
            return data
        class_file = ClassFile(data)
        try:
            elsewhere = _outside_the_code(class_file)
        except BadClass:
            return data
        editor, spare = Editor(class_file.pool), _movable(class_file)
        for index, text in wanted.items():
            uses = [one for one in loads if one.constant == index]
            new = editor.text(exact(self._names.class_name(text)))
            is_done = text not in elsewhere and all(one.is_lookup for one in uses)
            if is_done:
                editor.point(class_file.pool.offsets[index], new)
            else:
                is_done = _part(editor, [one for one in uses if one.is_lookup], new, spare)
            (self._changed if is_done else self._stuck).append((text, dotted(class_file.name)))
        return editor.finish()

    def notices(self) -> Iterator[str]:
        if self._changed:
            yield f"Changed literals that look up a renamed class, to its new name: {named(self._changed)}."
        if self._stuck:
            yield (
                "These literals look up a renamed class and have another use too, and their class has no "
                f"room to part the two: {named(self._stuck)}. Patch the method, or the lookup will fail."
            )


def _outside_the_code(class_file: ClassFile) -> set[str]:
    """The literals of constant fields and of call sites."""
    values = [field.value for field in class_file.fields]
    arguments = [one for bootstrap in class_file.bootstraps for one in bootstrap.arguments]
    return {shown(one) for one in (*values, *arguments) if isinstance(one, str)}


def _movable(class_file: ClassFile) -> list[int]:
    """The entries within the reach of `ldc` that nothing outside the pool points to."""
    pool, enclosing = class_file.pool, class_file.attribute("EnclosingMethod")
    pinned = int.from_bytes(pool.data[enclosing.end - 2 : enclosing.end]) if enclosing else 0
    return [index for index in pool.indexes(Tag.NAME_AND_TYPE) if index < _NEAR and index != pinned]


def _part(editor: Editor, lookups: list[Load], text: int, spare: list[int]) -> bool:
    """Give the lookups a constant of their own. A wider `ldc` would move the code, so a constant moves."""
    index, pool = editor.constant(Tag.STRING, text), editor.pool
    if index >= _NEAR and not all(one.is_wide for one in lookups):
        if not spare:
            return False
        at = pool.offsets[index := spare.pop()]
        moved = editor.constant(Tag.NAME_AND_TYPE, *divmod(int.from_bytes(pool.data[at : at + 4]), 1 << 16))
        for position in (pool.offsets[user] + 2 for user in pool.indexes(*_USING_A_NAME)):
            if pool.data[position : position + 2] == u2(index):
                editor.point(position, moved)
        editor.replace(at - 1, at + 4, bytes([Tag.STRING]) + u2(text))
    for one in lookups:
        editor.replace(one.position, one.position + 1 + one.is_wide, index.to_bytes(1 + one.is_wide))
    return True
