"""From a class file to the format-neutral declarations."""

from __future__ import annotations

from collections.abc import Sequence

from jarlab.errors import BadClass
from jarlab.formats import access, descriptors
from jarlab.formats.classfile.model import ClassFile, Component, Member, Method, java_release
from jarlab.formats.declarations import (
    Annotation,
    ClassDeclaration,
    FieldDeclaration,
    MethodDeclaration,
    Nesting,
    Parameter,
    TypeAnnotation,
    Value,
)
from jarlab.formats.slots import parameter_slots
from jarlab.progress import check_cancelled

_MANDATED = 0x8000
_PREVIEW = 0xFFFF
_MOST_PARAMETERS = 255  # JVMS 4.3.3


def declare(parsed: ClassFile, members: bool = True) -> ClassDeclaration:
    """What the class declares. Without `members`, its fields and methods are left unread."""
    name = _dotted(parsed.name)
    nestings = tuple(
        Nesting(_dotted(inner.name), inner.outer and _dotted(inner.outer), inner.simple_name, inner.access)
        for inner in parsed.inner_classes
    )
    own = next((nesting for nesting in nestings if nesting.name == name), None)
    # The JVM takes the kind from the class's own flags, whatever InnerClasses claims.
    kind = access.INTERFACE | access.ANNOTATION | access.ENUM
    preview = " preview" if parsed.minor_version == _PREVIEW else ""
    return ClassDeclaration(
        name=name,
        access=own.access & ~kind | parsed.access & kind if own else parsed.access,
        superclass=parsed.superclass and _dotted(parsed.superclass),
        interfaces=tuple(map(_dotted, parsed.interfaces)),
        signature=parsed.signature,
        platform=f"Java {java_release(parsed.major_version)}{preview}",
        source_file=parsed.source_file,
        annotations=parsed.annotations,
        fields=tuple(_field(f, _flags(f), f.value) for f in parsed.fields if _well_typed(f))
        if members
        else (),
        methods=tuple(_method(parsed, own, m) for m in parsed.methods if _well_typed(m)) if members else (),
        components=None if parsed.components is None else tuple(map(_field, parsed.components)),
        permits=tuple(map(_dotted, parsed.permitted_subclasses)),
        nestings=nestings,
        module=parsed.module if parsed.access & access.MODULE else None,
        problems=tuple(parsed.problems),
    )


def _dotted(internal_name: str) -> str:
    return internal_name.replace("/", ".")


def _flags(member: Member) -> int:
    # Before Java 5, an attribute stood in for the flag.
    return member.access | (access.SYNTHETIC if member.attribute("Synthetic") else 0)


def _well_typed(member: Member) -> bool:
    descriptor = member.descriptor
    if not isinstance(member, Method):
        valid = descriptors.is_field_descriptor(descriptor)
    elif valid := descriptors.is_method_descriptor(descriptor):
        valid = len(descriptors.split_method(descriptor)[0]) <= _MOST_PARAMETERS
    if not valid:
        member.problems.append(
            f"Ignored {member.name[:80]!a}: the JVM refuses its type, {descriptor[:80]!a}."
        )
    return valid


def _on_type(member: Component, position: int | None = None) -> tuple[TypeAnnotation, ...]:
    return tuple(annotation for target, annotation in member.type_annotations if target == position)


def _field(field: Component, flags: int = 0, value: Value = None) -> FieldDeclaration:
    return FieldDeclaration(
        field.name, field.descriptor, flags, field.signature, value, field.annotations, _on_type(field)
    )


def _method(parsed: ClassFile, nesting: Nesting | None, method: Method) -> MethodDeclaration:
    check_cancelled()
    types, _ = descriptors.split_method(method.descriptor)
    declared = _declared_range(parsed, nesting, method, types)
    parameters = tuple(
        Parameter(
            descriptor,
            name,
            _parameter_annotations(method, index, len(types), declared),
            index not in declared,
            _on_type(method, index - declared.start),
        )
        for index, (descriptor, name) in enumerate(zip(types, _names(parsed, method, types), strict=True))
    )
    return MethodDeclaration(
        method.name,
        method.descriptor,
        _flags(method),
        method.signature,
        parameters,
        tuple(map(_dotted, method.throws)),
        method.default,
        method.annotations,
        _on_type(method),
    )


def _declared_range(parsed: ClassFile, nesting: Nesting | None, method: Method, types: list[str]) -> range:
    """The parameters that the source wrote. Compilers add others before and after a constructor's."""
    if method.name != "<init>" or parsed.components is not None:
        return range(len(types))
    first, last = 0, len(types)
    if parsed.access & access.ENUM:
        first = 2 if types[:2] == ["Ljava/lang/String;", "I"] else 0
    elif nesting and types and _takes_outer_instance(parsed, nesting, method, types[0]):
        first = 1
    if nesting and not nesting.outer:
        captured = [field.descriptor for field in parsed.fields if field.name.startswith("val$")]
        if captured and sorted(types[first:][-len(captured) :]) == sorted(captured):
            last -= len(captured)
    return range(first, last)


def _takes_outer_instance(parsed: ClassFile, nesting: Nesting, constructor: Method, first_type: str) -> bool:
    if nesting.outer:
        return not nesting.access & access.STATIC and descriptors.class_name(first_type) == nesting.outer
    # A local class has one only in an instance method. From 18 on, javac drops the field if it is unused.
    if constructor.parameters and constructor.parameters[0][1] & _MANDATED:
        return True
    return any(field.name.startswith("this$") and field.descriptor == first_type for field in parsed.fields)


def _parameter_annotations(method: Method, index: int, count: int, declared: range) -> tuple[Annotation, ...]:
    found: tuple[Annotation, ...] = ()
    for table in method.parameter_annotations:
        position = index if len(table) == count else index - declared.start
        if 0 <= position < len(table):
            found += table[position]
    return found


def _names(parsed: ClassFile, method: Method, types: list[str]) -> Sequence[str | None]:
    if len(method.parameters) == len(types) and all(name for name, _ in method.parameters):
        return [name for name, _ in method.parameters]
    components = parsed.components or ()
    if method.name == "<init>" and [component.descriptor for component in components] == types:
        return [component.name for component in components]
    try:
        variables = method.body.local_variables if method.body else []
    except BadClass as error:
        method.problems.append(f"Ignored the code of {method.name[:80]!a}: {error}")
        variables = []
    on_entry = {variable.slot: variable.name for variable in variables if variable.start == 0}
    slots = parameter_slots(method.descriptor, static=bool(method.access & access.STATIC))
    return [on_entry.get(slot) for slot in slots]
