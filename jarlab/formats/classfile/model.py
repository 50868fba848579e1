"""A class, its fields and its methods. Opening one finds its parts; each is decoded when asked for."""

from __future__ import annotations

from functools import cached_property

from jarlab.errors import BadClass
from jarlab.formats.classfile import attributes
from jarlab.formats.classfile.annotations import (
    read_annotations,
    read_parameter_annotations,
    read_type_annotations,
    read_value,
    typed,
)
from jarlab.formats.classfile.attributes import Attributed, InnerClass
from jarlab.formats.classfile.code import Body
from jarlab.formats.classfile.cursor import Cursor
from jarlab.formats.classfile.module import read_module
from jarlab.formats.classfile.pool import Bootstrap, ConstantPool, Dynamic
from jarlab.formats.declarations import Annotation, Module, Primitive, TypeAnnotation, Value

MAGIC = b"\xca\xfe\xba\xbe"


class Declared(Attributed):
    """What classes, members and record components have in common."""

    @cached_property
    def signature(self) -> str | None:
        return self.read("Signature", attributes.read_text)

    @cached_property
    def annotations(self) -> tuple[Annotation, ...]:
        """Those visible at run time, then the others."""
        visible = self.read("RuntimeVisibleAnnotations", read_annotations) or ()
        return visible + (self.read("RuntimeInvisibleAnnotations", read_annotations) or ())


class Component(Declared):
    """A record's component. The indexes of its name and descriptor stand at byte `name_offset`."""

    def __init__(self, cursor: Cursor, pool: ConstantPool, problems: list[str]) -> None:
        self.name_offset = cursor.position
        self.name = pool.utf8(cursor.u2())
        self.descriptor = pool.utf8(cursor.u2())
        super().__init__(cursor, pool, problems)

    @cached_property
    def type_annotations(self) -> list[tuple[int | None, TypeAnnotation]]:
        """Each with the position of the declared parameter whose type it is on, or None for the member's."""
        visible = self.read("RuntimeVisibleTypeAnnotations", read_type_annotations) or []
        return visible + (self.read("RuntimeInvisibleTypeAnnotations", read_type_annotations) or [])


class Member(Component):
    """A field or a method. It takes `data[start:end]`."""

    def __init__(self, cursor: Cursor, pool: ConstantPool, problems: list[str]) -> None:
        self.start = cursor.position
        self.access = cursor.u2()
        super().__init__(cursor, pool, problems)
        self.end = cursor.position


class Field(Member):
    @cached_property
    def value(self) -> Primitive | str | None:
        """Its constant, if it has one."""
        value = self.read("ConstantValue", lambda cursor, pool: pool.constant(cursor.u2()))
        if isinstance(value, Primitive):
            return typed(value, self.descriptor)
        return value if isinstance(value, str) else None


class Method(Member):
    @cached_property
    def body(self) -> Body | None:
        """None for an abstract or native method."""
        code = self.attribute("Code")
        return Body(self.cursor(code), self.pool, self.problems) if code else None

    @cached_property
    def throws(self) -> tuple[str, ...]:
        return self.read("Exceptions", attributes.read_classes) or ()

    @cached_property
    def parameters(self) -> tuple[tuple[str | None, int], ...]:
        """The names and flags in MethodParameters."""
        return self.read("MethodParameters", attributes.read_method_parameters) or ()

    @cached_property
    def parameter_annotations(self) -> list[list[tuple[Annotation, ...]]]:
        """The visible table and the invisible one. Either may leave out what the compiler added."""
        names = ("RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations")
        return [table for name in names if (table := self.read(name, read_parameter_annotations))]

    @cached_property
    def default(self) -> Value:
        return self.read("AnnotationDefault", read_value)


class ClassHead:
    """What stands before the fields."""

    def read_head(self, data: bytes) -> Cursor:
        if data[:4] != MAGIC:
            raise BadClass("This is not a class file: it does not start with CAFEBABE.")
        cursor = Cursor(data, 4, len(data), "The class file")
        self.data = data
        self.minor_version, self.major_version = cursor.unpack(">HH", 4)
        self.pool = pool = ConstantPool(cursor)
        self.access, this, superclass = cursor.unpack(">3H", 6)
        self.name = pool.class_name(this)
        self.superclass = pool.class_name(superclass) if superclass else None
        self.interfaces = attributes.read_classes(cursor, pool)
        return cursor


class ClassFile(Declared, ClassHead):
    """Malformed structure or code raises BadClass; a malformed optional attribute is noted in `problems`."""

    def __init__(self, data: bytes) -> None:
        cursor, pool = self.read_head(data), self.pool
        problems: list[str] = []
        self.fields = [Field(cursor, pool, problems) for _ in range(cursor.u2())]
        self.methods = [Method(cursor, pool, problems) for _ in range(cursor.u2())]
        super().__init__(cursor, pool, problems)

    def method(self, name: str, descriptor: str) -> Method | None:
        return next((m for m in self.methods if m.name == name and m.descriptor == descriptor), None)

    def field(self, name: str, descriptor: str) -> Field | None:
        return next((f for f in self.fields if f.name == name and f.descriptor == descriptor), None)

    @cached_property
    def source_file(self) -> str | None:
        return self.read("SourceFile", attributes.read_text)

    @cached_property
    def inner_classes(self) -> tuple[InnerClass, ...]:
        return self.read("InnerClasses", attributes.read_inner_classes) or ()

    @cached_property
    def enclosing_method(self) -> tuple[str, tuple[str, str] | None] | None:
        """The class around a local or anonymous one, with the name and descriptor of its method, if any."""
        return self.read("EnclosingMethod", attributes.read_enclosing_method)

    @cached_property
    def nest_host(self) -> str | None:
        return self.read("NestHost", attributes.read_class)

    @cached_property
    def permitted_subclasses(self) -> tuple[str, ...]:
        return self.read("PermittedSubclasses", attributes.read_classes) or ()

    @cached_property
    def components(self) -> list[Component] | None:
        """None unless the class is a record."""
        return self.read(
            "Record",
            lambda cursor, pool: [Component(cursor, pool, self.problems) for _ in range(cursor.u2())],
        )

    @cached_property
    def module(self) -> Module | None:
        module = self.read("Module", read_module)
        if module and (main := self.read("ModuleMainClass", attributes.read_class)):
            return module._replace(main_class=main.replace("/", "."))
        return module

    @cached_property
    def bootstraps(self) -> tuple[Bootstrap, ...]:
        table = self.attribute("BootstrapMethods")
        return attributes.read_bootstraps(self.cursor(table), self.pool) if table else ()

    def bootstrap(self, dynamic: Dynamic) -> Bootstrap:
        if dynamic.bootstrap >= len(self.bootstraps):
            raise BadClass(f"The class has no bootstrap method {dynamic.bootstrap}.")
        return self.bootstraps[dynamic.bootstrap]


def java_release(major_version: int) -> str:
    """`1.4` for 48, `17` for 61."""
    release = major_version - 44
    return str(release) if release >= 5 else f"1.{max(release, 1)}"
