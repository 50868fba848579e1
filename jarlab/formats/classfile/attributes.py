# cython: wraparound=True
"""Attribute tables (JVMS 4.7), and the readers of the simple attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from jarlab.errors import BadClass, LimitExceeded
from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.pool import Bootstrap, ConstantPool

T = TypeVar("T")
Reader = Callable[[Cursor, ConstantPool], T]


class Attribute(NamedTuple):
    """Its content is `data[start:end]`; its name's index and its length are the six bytes before."""

    name: str
    start: int
    end: int


class InnerClass(NamedTuple):
    name: str
    outer: str | None
    simple_name: str | None
    access: int


class Attributed:
    """A part of a class file that ends in a table of attributes."""

    def __init__(self, cursor: Cursor, pool: ConstantPool, problems: list[str]) -> None:
        self.pool = pool
        self.problems = problems
        """The optional attributes found malformed so far, anywhere in the class."""
        self.attributes: list[Attribute] = []
        self._read_table(cursor, pool)

    def _read_table(self, cursor: Cursor, pool: ConstantPool) -> None:
        for _ in range(cursor.u2()):
            name, length = cursor.u2(), cursor.u4()
            self.attributes.append(Attribute(pool.utf8(name), cursor.skip(length), cursor.position))

    def attribute(self, name: str) -> Attribute | None:
        for attribute in self.attributes:
            if attribute.name == name:
                return attribute
        return None

    def cursor(self, attribute: Attribute) -> Cursor:
        return Cursor(self.pool.data, attribute.start, attribute.end, f"The {attribute.name} attribute")

    def read_all(self, name: str, reader: Reader[T]) -> list[T]:
        """Each attribute of that name. Obfuscators spoil those that the JVM ignores, so errors are noted."""
        found = []
        for attribute in self.attributes:
            if attribute.name == name:
                try:
                    found.append(reader(self.cursor(attribute), self.pool))
                except (BadClass, LimitExceeded) as error:
                    problem = f"Ignored {name} at byte {attribute.start:,}: {error}"
                    self.problems.append(problem)
        return found

    def read(self, name: str, reader: Reader[T]) -> T | None:
        """The attribute of that name, or None where it is missing or malformed."""
        found = self.read_all(name, reader)
        return found[0] if found else None


def read_text(cursor: Cursor, pool: ConstantPool) -> str:
    return pool.utf8(cursor.u2())


def read_class(cursor: Cursor, pool: ConstantPool) -> str:
    return pool.class_name(cursor.u2())


def read_classes(cursor: Cursor, pool: ConstantPool) -> tuple[str, ...]:
    return tuple(map(pool.class_name, cursor.u2_list()))


def read_inner_classes(cursor: Cursor, pool: ConstantPool) -> tuple[InnerClass, ...]:
    return tuple(
        InnerClass(
            pool.class_name(inner),
            pool.class_name(outer) if outer else None,
            pool.utf8(name) if name else None,
            flags,
        )
        for inner, outer, name, flags in cursor.u2_rows(4)
    )


def read_enclosing_method(cursor: Cursor, pool: ConstantPool) -> tuple[str, tuple[str, str] | None]:
    owner, method = cursor.unpack(">HH", 4)
    return pool.class_name(owner), pool.name_and_type(method) if method else None


def read_method_parameters(cursor: Cursor, pool: ConstantPool) -> tuple[tuple[str | None, int], ...]:
    rows = [cursor.unpack(">HH", 4) for _ in range(cursor.u1())]
    return tuple((pool.utf8(name) if name else None, flags) for name, flags in rows)


def read_bootstraps(cursor: Cursor, pool: ConstantPool) -> tuple[Bootstrap, ...]:
    return tuple(
        Bootstrap(pool.method_handle(cursor.u2()), tuple(map(pool.constant, cursor.u2_list())))
        for _ in range(cursor.u2())
    )
