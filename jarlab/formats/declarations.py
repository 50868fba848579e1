"""What a class declares, in a form that class files and DEX both fill.

Class names are dotted, as in symbol ids. Descriptors and signatures are the JVM's own, with slashes.
"""

from __future__ import annotations

from typing import NamedTuple

from jarlab import settings
from jarlab.errors import LimitExceeded
from jarlab.formats import access

# Readers and printers recurse, a few frames a level, so Python's stack bounds the setting too.
_DEEPEST = 200


class Primitive(NamedTuple):
    """A number, a character or a boolean. `type` is its descriptor, one of `BCDFIJSZ`."""

    type: str
    value: int | float
    nan_bits: int | None = None
    """The bits of a NaN other than Java's own, which a Python float would not keep."""


class EnumValue(NamedTuple):
    descriptor: str
    name: str


class ClassValue(NamedTuple):
    descriptor: str


class ArrayValue(NamedTuple):
    items: tuple[Value, ...]


class Annotation(NamedTuple):
    descriptor: str
    elements: tuple[tuple[str, Value], ...] = ()


Value = Primitive | str | EnumValue | ClassValue | ArrayValue | Annotation | None
"""An annotation's element or a field's constant. Only DEX can hold null."""


class TypeAnnotation(NamedTuple):
    """An annotation on a type, or on the part of it that `path` leads to.

    In a path, `[` steps into an array, `*` to a wildcard's bound and `1;` to the second type argument.
    """

    path: str
    annotation: Annotation


class Parameter(NamedTuple):
    descriptor: str
    name: str | None = None
    annotations: tuple[Annotation, ...] = ()
    implicit: bool = False
    """The compiler added it: an outer instance, an enum's name and ordinal, a captured variable."""
    type_annotations: tuple[TypeAnnotation, ...] = ()


class FieldDeclaration(NamedTuple):
    """A field, or a record's component."""

    name: str
    descriptor: str
    access: int = 0
    signature: str | None = None
    value: Value = None
    annotations: tuple[Annotation, ...] = ()
    type_annotations: tuple[TypeAnnotation, ...] = ()


class MethodDeclaration(NamedTuple):
    name: str
    descriptor: str
    access: int = 0
    signature: str | None = None
    parameters: tuple[Parameter, ...] = ()
    """One for each parameter in the descriptor."""
    throws: tuple[str, ...] = ()
    default: Value = None
    annotations: tuple[Annotation, ...] = ()
    type_annotations: tuple[TypeAnnotation, ...] = ()
    """On its result."""


class Nesting(NamedTuple):
    """Where a nested class stands. A local class has no `outer`; an anonymous one no `simple_name` either."""

    name: str
    outer: str | None
    simple_name: str | None
    access: int


class Directive(NamedTuple):
    """`requires`, `exports`, `opens`, `uses` or `provides`, with the names after `to` or `with`."""

    keyword: str
    name: str
    modifiers: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()


class Module(NamedTuple):
    name: str
    version: str | None
    open: bool
    directives: tuple[Directive, ...]
    main_class: str | None = None


class ClassDeclaration(NamedTuple):
    name: str
    access: int
    """As the source declared it: a nested class may be private, protected or static."""
    superclass: str | None = None
    interfaces: tuple[str, ...] = ()
    signature: str | None = None
    platform: str = ""
    """What the class was compiled for, in words: `Java 17`, `DEX 039`."""
    source_file: str | None = None
    annotations: tuple[Annotation, ...] = ()
    fields: tuple[FieldDeclaration, ...] = ()
    methods: tuple[MethodDeclaration, ...] = ()
    components: tuple[FieldDeclaration, ...] | None = None
    """None unless the class is a record."""
    permits: tuple[str, ...] = ()
    nestings: tuple[Nesting, ...] = ()
    """Of the class itself, of its members, and of other nested classes that it mentions."""
    module: Module | None = None
    problems: tuple[str, ...] = ()
    """What could not be read, and was left out."""

    @property
    def kind(self) -> str:
        if self.module:
            return "module"
        if self.name.rpartition(".")[2] == "package-info":
            return "package"
        if self.access & access.INTERFACE:
            return "annotation" if self.access & access.ANNOTATION else "interface"
        # The body of an enum constant carries the flag too.
        if self.access & access.ENUM and self.superclass == "java.lang.Enum":
            return "enum"
        return "class" if self.components is None else "record"


def check_nesting(depth: int) -> None:
    """Of an array or an annotation within an annotation's values."""
    settings.ANNOTATION_DEPTH.check(depth, "An annotation")
    if depth > _DEEPEST:
        raise LimitExceeded(f"An annotation nests more than {_DEEPEST} values, the most that can be read.")
