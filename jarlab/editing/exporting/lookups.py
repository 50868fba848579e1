"""Literals that code hands straight to a class loader. Before Java 5, `Foo.class` was compiled to one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from jarlab.editing.names import exact
from jarlab.editing.snapshot import EditedSnapshot
from jarlab.errors import BadClass
from jarlab.formats.classfile import ClassFile, MemberRef, Operands, Tag
from jarlab.formats.classfile.remap.editor import Editor, read_pool
from jarlab.formats.mutf8 import shown
from jarlab.index.declaration import dotted

_BY_NAME = "(Ljava/lang/String;)Ljava/lang/Class;"
_LOADS = (Operands.NEAR_CONSTANT, Operands.CONSTANT)


def follow_lookups(data: bytes, snapshot: EditedSnapshot) -> bytes:
    """`data` is a class in the new names. Its other uses of the same literal share the constant."""
    if not snapshot.state.classes or _BY_NAME.encode() not in data:
        return data
    try:
        return _followed(data, snapshot)
    except BadClass:
        # Code that cannot be read cannot run either, and the class must still take its new names.
        return data


def _followed(data: bytes, snapshot: EditedSnapshot) -> bytes:
    editor = Editor(pool := read_pool(data))
    texts = {index: shown(str(pool.constant(index))) for index in pool.indexes(Tag.STRING)}
    renamed = {
        index: new
        for index, text in texts.items()
        if "/" not in text and (new := snapshot.names.class_name(text)) != text
    }
    for index in sorted(renamed.keys() & _looked_up(ClassFile(data), snapshot)) if renamed else ():
        editor.point(pool.offsets[index], editor.text(exact(renamed[index])))
    return editor.finish()


def _looked_up(class_file: ClassFile, snapshot: EditedSnapshot) -> Iterator[int]:
    for body in filter(None, (method.body for method in class_file.methods)):
        for load, call in pairwise(body.instructions()):
            if (
                load.opcode.operands in _LOADS
                and call.opcode.name in ("invokestatic", "invokevirtual")
                and _loads_a_class(class_file.pool.member(call.operands[0]), call.opcode.name, snapshot)
            ):
                yield load.operands[0]


def _loads_a_class(callee: MemberRef, opcode: str, snapshot: EditedSnapshot) -> bool:
    if callee.descriptor != _BY_NAME:
        return False
    if callee.name in ("forName", "loadClass"):
        return True
    # javac's helper is `class$`, but an obfuscator renames it.
    return opcode == "invokestatic" and b"forName" in (snapshot.find_class_bytes(dotted(callee.owner)) or b"")
