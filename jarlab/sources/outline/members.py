"""The line that declares a class, a field or a method."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from jarlab.errors import BadClass
from jarlab.formats import access, descriptors, signatures
from jarlab.formats.declarations import ClassDeclaration, FieldDeclaration, MethodDeclaration, Parameter
from jarlab.formats.signatures import ArrayType, BaseType, ClassType, Type, TypeVariable, descriptor_type
from jarlab.sources.outline.types import TypeWriter, identifier
from jarlab.symbols import Symbol, simple_name

T = TypeVar("T")

_KEYWORDS = {"annotation": "@interface"}
# What each kind of class is without saying so.
_IMPLIED_FLAGS = {
    "interface": access.ABSTRACT | access.STATIC,
    "annotation": access.ABSTRACT | access.STATIC,
    "enum": access.ABSTRACT | access.STATIC | access.FINAL,
    "record": access.STATIC | access.FINAL,
}
_IMPLIED_SUPERTYPES = {
    "annotation": "java.lang.annotation.Annotation",
    "enum": "java.lang.Enum",
    "record": "java.lang.Record",
}


def write_class(out: TypeWriter, cls: ClassDeclaration) -> None:
    kind = cls.kind
    out.learn(cls.nestings)
    _modifiers(out, cls.access & ~_IMPLIED_FLAGS.get(kind, 0), "class")
    sealed = cls.permits and kind != "enum"
    out.write(f"{'sealed ' if sealed else ''}{_KEYWORDS.get(kind, kind)} ")
    out.declare_class(cls.name, _source_name(cls))
    signature = _parse(out, signatures.parse_class, cls.signature)
    out.type_parameters(signature.type_parameters if signature else ())
    if kind == "record":
        out.write("(")
        for component in out.separated(cls.components or ()):
            out.annotations(component.annotations)
            _typed_name(out, cls, component, declaration=False)
        out.write(")")
    generic = {t.name: t for t in (signature.supertypes if signature else ()) if isinstance(t, ClassType)}
    clauses = (
        (" extends ", [cls.superclass] if cls.superclass else []),
        (" extends " if cls.access & access.INTERFACE else " implements ", cls.interfaces),
        (" permits ", cls.permits if sealed else ()),
    )
    for keyword, names in clauses:
        written = [name for name in names if name not in ("java.lang.Object", _IMPLIED_SUPERTYPES.get(kind))]
        for name in out.separated(written, before=keyword):
            out.type(generic.get(name, ClassType(name)))


def write_enum_constant(out: TypeWriter, cls: ClassDeclaration, field: FieldDeclaration) -> None:
    out.annotations(field.annotations)
    out.symbol(identifier(field.name), Symbol(cls.name, field.name, field.descriptor).id, declaration=True)


def write_field(out: TypeWriter, cls: ClassDeclaration, field: FieldDeclaration) -> None:
    out.annotations(field.annotations)
    _modifiers(out, field.access & ~access.ENUM, "field")
    _typed_name(out, cls, field, declaration=True)
    if field.value is not None:
        out.write(" = ")
        out.value(field.value)


def write_method(out: TypeWriter, cls: ClassDeclaration, method: MethodDeclaration, implicit: bool) -> None:
    write_method_head(out, cls, method, implicit)
    out.write(" {}" if method.name == "<clinit>" else ";")


def write_method_head(
    out: TypeWriter, cls: ClassDeclaration, method: MethodDeclaration, implicit: bool
) -> None:
    """With `implicit`, the parameters that the compiler added are written too."""
    symbol = Symbol(cls.name, method.name, method.descriptor).id
    if method.name == "<clinit>":
        out.symbol("static", symbol, declaration=True)
        return
    out.annotations(method.annotations)
    _method_modifiers(out, cls, method.access)
    signature = _parse(out, signatures.parse_method, method.signature)
    out.type_parameters(signature.type_parameters if signature else (), after=" ")
    if method.name == "<init>":
        out.symbol(identifier(_source_name(cls)), symbol, declaration=True)
    else:
        _, result = descriptors.split_method(method.descriptor)
        _type(out, method, result, signature.result if signature else None)
        out.write(" ")
        out.symbol(identifier(method.name), symbol, declaration=True)
    _parameters(out, method, signature.parameters if signature else (), implicit)
    throws = signature.throws if signature and signature.throws else map(ClassType, method.throws)
    for thrown in out.separated(throws, before=" throws "):
        out.type(thrown)
    if method.default is not None:
        out.write(" default ")
        out.value(method.default)


def _source_name(cls: ClassDeclaration) -> str:
    declared = next((n.simple_name for n in cls.nestings if n.name == cls.name), None)
    return declared if declared and cls.name.endswith(declared) else simple_name(cls.name)


def _modifiers(out: TypeWriter, flags: int, target: access.Target) -> None:
    made_up = flags & (access.SYNTHETIC | (access.BRIDGE if target == "method" else 0))
    if made_up:
        out.write(f"/* {access.words(made_up, target)} */ ")
    if words := access.words(flags & ~made_up, target):
        out.write(words + " ")


def _method_modifiers(out: TypeWriter, cls: ClassDeclaration, flags: int) -> None:
    in_interface = cls.access & access.INTERFACE
    _modifiers(out, flags & ~access.VARARGS & ~(access.ABSTRACT if in_interface else 0), "method")
    if in_interface and not flags & (access.ABSTRACT | access.STATIC | access.PRIVATE):
        out.write("default ")


def _typed_name(out: TypeWriter, cls: ClassDeclaration, field: FieldDeclaration, declaration: bool) -> None:
    _type(out, field, field.descriptor, _parse(out, signatures.parse_field, field.signature))
    out.write(" ")
    out.symbol(identifier(field.name), Symbol(cls.name, field.name, field.descriptor).id, declaration)


def _parameters(out: TypeWriter, method: MethodDeclaration, generic: Sequence[Type], implicit: bool) -> None:
    everyone = range(len(method.parameters))
    declared = [index for index in everyone if not method.parameters[index].implicit]
    # javac leaves the parameters that it adds out of a signature; scalac may keep them, or drop the first.
    covered = declared if len(declared) == len(generic) else everyone
    types = dict(zip(reversed(covered), reversed(generic), strict=False))
    out.write("(")
    for index in out.separated(everyone if implicit else declared):
        parameter = method.parameters[index]
        varargs = bool(method.access & access.VARARGS) and [index] == declared[-1:]
        out.annotations(parameter.annotations)
        _type(out, parameter, parameter.descriptor, types.get(index), varargs)
        if parameter.name:
            out.write(" " + identifier(parameter.name))
    out.write(")")


def _type(
    out: TypeWriter,
    holder: FieldDeclaration | MethodDeclaration | Parameter,
    descriptor: str,
    generic: Type | None,
    varargs: bool = False,
) -> None:
    erased = descriptor_type(descriptor)
    # An annotation that fits both a declaration and a type is stored twice, but was written once.
    notes = [
        note
        for note in holder.type_annotations
        if note.path.strip("[") or note.annotation not in holder.annotations
    ]
    out.type(generic if generic and _erases_to(generic, erased) else erased, notes, varargs=varargs)


def _erases_to(generic: Type, erased: Type) -> bool:
    """The JVM never checks a signature, so one that contradicts its descriptor is not believed."""
    if isinstance(generic, ArrayType):
        return (
            isinstance(erased, ArrayType)
            and erased.dimensions == generic.dimensions
            and _erases_to(generic.element, erased.element)
        )
    if isinstance(generic, BaseType):
        return generic == erased
    return isinstance(erased, ClassType) and (
        isinstance(generic, TypeVariable) or generic.name == erased.name
    )


def _parse(out: TypeWriter, parser: Callable[[str], T], signature: str | None) -> T | None:
    try:
        return None if signature is None else parser(signature)
    except BadClass as error:
        out.problems.append(f"Ignored a Signature: {error}")
        return None
