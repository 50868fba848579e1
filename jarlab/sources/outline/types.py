"""Names, types, annotations and values, written as Java."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence

from jarlab.formats import descriptors
from jarlab.formats.declarations import (
    Annotation,
    ArrayValue,
    ClassValue,
    EnumValue,
    Nesting,
    Primitive,
    TypeAnnotation,
    Value,
)
from jarlab.formats.signatures import (
    ArrayType,
    BaseType,
    ClassType,
    Type,
    TypeParameter,
    TypeVariable,
    Wildcard,
    descriptor_type,
)
from jarlab.sources.code_writer import CodeWriter
from jarlab.sources.java_literals import decimal, is_visible, quoted
from jarlab.symbols import Symbol, simple_name

OBJECT = ClassType("java.lang.Object")

# These hold a compiler's own binary tables, often longer than the rest of the outline.
_COMPILER_DATA = frozenset(
    (
        "Lkotlin/Metadata;",
        "Lkotlin/coroutines/jvm/internal/DebugMetadata;",
        "Lkotlin/jvm/internal/SourceDebugExtension;",
        "Lscala/reflect/ScalaLongSignature;",
        "Lscala/reflect/ScalaSignature;",
    )
)


def identifier(name: str) -> str:
    """A name that Java could not spell stands in backticks, so that it cannot pass for other code."""
    # Kotlin writes a hyphen into the name of every method that takes a value class.
    plain = name.replace("$", "_").replace("-", "0").isidentifier() and is_visible(name)
    return name if plain else quoted(name, "`")


def dotted_identifier(name: str) -> str:
    return ".".join(map(identifier, name.split(".")))


class TypeWriter(CodeWriter):
    """Writes classes by their simple names, bar those in `qualified`; all in full where that is None."""

    def __init__(
        self, comments: Mapping[str, str] | None, qualified: Collection[str] | None, compiler_data: bool
    ) -> None:
        super().__init__(comments)
        self._qualified = qualified
        self._compiler_data = compiler_data
        self._nestings: dict[str, tuple[str, str]] = {}
        self._meanings: dict[str, set[str]] = {}
        self._names: dict[str, str] = {}

    def learn(self, nestings: Iterable[Nesting]) -> None:
        for name, outer, simple, _ in nestings:
            # An obfuscator may leave the old simple name behind, or make a class its own outer class.
            if outer and simple and name == f"{outer}${simple}":
                self._nestings[name] = outer, simple

    def clashes(self) -> set[str]:
        """The top-level classes written so far that share a simple name with another."""
        return {name for names in self._meanings.values() if len(names) > 1 for name in names}

    def declare_class(self, name: str, simple: str) -> None:
        self._meanings.setdefault(simple, set()).add(self._split(name)[0])
        self.symbol(identifier(simple), name, declaration=True)

    def class_name(self, name: str) -> None:
        if name not in self._names:
            top, inner = self._split(name)
            self._meanings.setdefault(simple_name(top), set()).add(top)
            in_full = self._qualified is None or top in self._qualified
            self._names[name] = dotted_identifier((top if in_full else simple_name(top)) + inner)
        self.symbol(self._names[name], name)

    def type(
        self,
        written: Type | Wildcard,
        notes: Sequence[TypeAnnotation] = (),
        path: str = "",
        varargs: bool = False,
    ) -> None:
        if isinstance(written, ArrayType):
            self.type(written.element, notes, path + "[" * written.dimensions)
            for depth in range(written.dimensions):
                self._type_annotations(notes, path + "[" * depth, before=" ")
                self.write("..." if varargs and depth == written.dimensions - 1 else "[]")
            return
        self._type_annotations(notes, path)
        match written:
            case BaseType():
                self.write(written.keyword)
            case TypeVariable():
                self.write(identifier(written.name))
            case ClassType():
                self._class_type(written, notes, path)
            case Wildcard(keyword, bound):
                self.write(f"? {keyword} " if bound else "?")
                if bound:
                    self.type(bound, notes, path + "*")

    def type_parameters(self, parameters: Sequence[TypeParameter], after: str = "") -> None:
        for name, bounds in self.separated(parameters, before="<"):
            self.write(identifier(name))
            for bound in self.separated(() if bounds == (OBJECT,) else bounds, " & ", before=" extends "):
                self.type(bound)
        if parameters:
            self.write(">" + after)

    def annotations(self, annotations: Iterable[Annotation], after: str = " ") -> None:
        for annotation in annotations:
            self.value(annotation)
            self.write(after)

    def value(self, value: Value) -> None:
        match value:
            case None:
                self.write("null")
            case str():
                self.write(quoted(value))
            case Primitive():
                self.write(_primitive(value))
            case EnumValue(descriptor, name):
                self.type(descriptor_type(descriptor))
                self.write(".")
                self.symbol(identifier(name), Symbol(descriptors.class_name(descriptor), name, descriptor).id)
            case ClassValue(descriptor):
                self.type(descriptor_type(descriptor))
                self.write(".class")
            case ArrayValue(items):
                self.write("{")
                for item in self.separated(items):
                    self.value(item)
                self.write("}")
            case Annotation():
                self._annotation(value)

    def _annotation(self, annotation: Annotation) -> None:
        self.write("@")
        self.type(descriptor_type(annotation.descriptor))
        if annotation.descriptor in _COMPILER_DATA and not self._compiler_data:
            self.write("(...)")
        elif annotation.elements:
            for name, value in self.separated(annotation.elements, before="("):
                if name != "value" or len(annotation.elements) > 1:
                    self.write(f"{identifier(name)} = ")
                self.value(value)
            self.write(")")

    def _type_annotations(self, notes: Sequence[TypeAnnotation], path: str, before: str = "") -> None:
        if notes and (here := [note.annotation for note in notes if note.path == path]):
            self.write(before)
            self.annotations(here)

    def _class_type(self, written: ClassType, notes: Sequence[TypeAnnotation], path: str) -> None:
        if written.outer:
            self._class_type(written.outer, (), "")
            self.write(".")
            self.symbol(identifier(written.name[len(written.outer.name) + 1 :]), written.name)
        else:
            self.class_name(written.name)
        if written.arguments:
            for index, argument in self.separated(enumerate(written.arguments), before="<"):
                self.type(argument, notes, f"{path}{index};")
            self.write(">")

    def _split(self, name: str) -> tuple[str, str]:
        """`java.util.Map` and `.Entry` for `java.util.Map$Entry`."""
        inner = ""
        while name in self._nestings:
            name, simple = self._nestings[name]
            inner = f".{simple}{inner}"
        return name, inner


def _primitive(number: Primitive) -> str:
    kind, value = number.type, number.value
    if kind == "Z":
        return "true" if value else "false"
    if kind == "C":
        return quoted(chr(int(value) & 0xFFFF), "'")
    if kind not in "FD":
        return f"{value}L" if kind == "J" else str(value)
    if math.isfinite(value):
        return decimal(value, single=kind == "F") + ("f" if kind == "F" else "")
    name = "NaN" if math.isnan(value) else "POSITIVE_INFINITY" if value > 0 else "NEGATIVE_INFINITY"
    return f"{'Float' if kind == 'F' else 'Double'}.{name}"
