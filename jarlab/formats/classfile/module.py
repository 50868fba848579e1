"""The Module attribute (JVMS 4.7.25)."""

from __future__ import annotations

from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.pool import ConstantPool
from jarlab.formats.declarations import Directive, Module

_OPEN = 0x0020
_REQUIRES_WORDS = {"static": 0x0040, "transitive": 0x0020}


def read_module(cursor: Cursor, pool: ConstantPool) -> Module:
    """Its names are dotted, as in the source."""
    name, module_flags, version = cursor.unpack(">3H", 6)
    directives = []
    for required, flags, _ in cursor.u2_rows(3):
        modifiers = tuple(word for word, bit in _REQUIRES_WORDS.items() if flags & bit)
        directives.append(Directive("requires", pool.module_name(required), modifiers))
    for keyword in ("exports", "opens"):
        for _ in range(cursor.u2()):
            package = pool.package_name(cursor.u2()).replace("/", ".")
            cursor.skip(2)
            directives.append(Directive(keyword, package, (), tuple(map(pool.module_name, cursor.u2_list()))))

    def dotted(index: int) -> str:
        return pool.class_name(index).replace("/", ".")

    directives += [Directive("uses", dotted(service)) for service in cursor.u2_list()]
    for _ in range(cursor.u2()):
        directives.append(
            Directive("provides", dotted(cursor.u2()), (), tuple(map(dotted, cursor.u2_list())))
        )
    return Module(
        pool.module_name(name),
        pool.utf8(version) if version else None,
        bool(module_flags & _OPEN),
        tuple(directives),
    )
