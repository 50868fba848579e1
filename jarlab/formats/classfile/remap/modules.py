"""Keeping the packages that `module-info` lists in step with where the classes now are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.model import ClassFile
from jarlab.formats.classfile.pool import Tag
from jarlab.formats.classfile.remap.editor import Editor, counted, u2

_Moves = Mapping[str, Sequence[str]]


def follow_packages(data: bytes, moves: _Moves) -> bytes:
    """`moves` gives for a listed package all those that now hold what it held.

    A package that takes classes from an exported or open one is exported or opened likewise.
    """
    class_file = ClassFile(data)
    editor, pool = Editor(class_file.pool), class_file.pool
    listed = [pool.package_name(index) for index in pool.indexes(Tag.PACKAGE)]
    if len(set(listed)) == len(listed) and all(list(moves.get(name, [name])) == [name] for name in listed):
        return data
    if module := class_file.attribute("Module"):
        cursor = class_file.cursor(module)
        cursor.skip(6)
        cursor.u2_rows(3)
        head = data[module.start : cursor.position]
        exports, opens = _directives(editor, cursor, moves), _directives(editor, cursor, moves)
        editor.replace_content(module, head + exports + opens + data[cursor.position : module.end])
    if packages := class_file.attribute("ModulePackages"):
        old = map(pool.package_name, class_file.cursor(packages).u2_list())
        new = dict.fromkeys(target for name in old for target in moves.get(name, [name]))
        editor.replace_content(packages, counted([_package(editor, name) for name in new]))
    return editor.finish()


def _directives(editor: Editor, cursor: Cursor, moves: _Moves) -> bytes:
    merged: dict[str, tuple[int, tuple[int, ...]]] = {}
    for _ in range(cursor.u2()):
        name, flags, modules = editor.pool.package_name(cursor.u2()), cursor.u2(), cursor.u2_list()
        for target in moves.get(name, [name]):
            # No list of modules means all of them.
            others = merged.get(target, (flags, modules))[1]
            merged[target] = flags, tuple(dict.fromkeys(others + modules)) if others and modules else ()
    return counted([_package(editor, name) + u2(flags, len(to), *to) for name, (flags, to) in merged.items()])


def _package(editor: Editor, name: str) -> bytes:
    return u2(editor.constant(Tag.PACKAGE, editor.text(name)))
