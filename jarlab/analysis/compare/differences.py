"""How two declarations differ, in words. It judges nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from jarlab.analysis.compare.generics import TOP, Argument, bound_shape, member_signature
from jarlab.analysis.compare.model import JavaClass, Member
from jarlab.analysis.compare.report import Finding
from jarlab.formats import access
from jarlab.formats.declarations import Annotation, ArrayValue, ClassValue, EnumValue, Primitive, Value
from jarlab.formats.descriptors import java_type
from jarlab.formats.signatures import (
    ArrayType,
    ClassType,
    MethodSignature,
    Type,
    TypeParameter,
    TypeVariable,
    Wildcard,
)
from jarlab.sources.java_literals import quoted
from jarlab.symbols import simple_name

_VISIBILITY = access.PUBLIC | access.PROTECTED | access.PRIVATE
# From Java 17 on, all code is strict and the flag is not written.
_IGNORED = _VISIBILITY | access.STRICT
# Compilers keep their own tables in these, line numbers among them.
_COMPILER_DATA = (
    "Lkotlin/Metadata;",
    "Lkotlin/coroutines/jvm/",
    "Lkotlin/jvm/internal/",
    "Lscala/reflect/Scala",
)
_LONGEST_VALUE = 80


def class_differences(old: JavaClass, new: JavaClass) -> Iterator[Finding]:
    was, now = old.header, new.header
    # Compilers disagree about the flags of an anonymous class, and derive those of an enum.
    is_implied = bool(was.access & now.access & access.ENUM or (old.nesting and not old.nesting.simple_name))
    if was.kind != now.kind:
        yield Finding("kind_changed", f"{was.kind} → {now.kind}")
    mask = _VISIBILITY if is_implied or old.is_interface != new.is_interface else ~0
    yield from _flags(was.access & mask, now.access & mask, "class")
    yield from _sets("supertypes_changed", old.supertypes, new.supertypes)
    if not is_implied:
        yield from _sets("permits_changed", was.permits, now.permits)
    if was.signature != now.signature:
        shared = set(old.supertypes) & set(new.supertypes)
        if _class_generics(old, shared, True) != _class_generics(new, shared, True):
            yield Finding("generics_changed", " → ".join(_class_generics(one, shared) for one in (old, new)))
    if was.components is not None and now.components is not None:
        had, has = (
            [f"{java_type(one.descriptor)} {one.name}" for one in each]
            for each in (was.components, now.components)
        )
        if had != has:
            yield Finding("components_changed", f"({', '.join(had)}) → ({', '.join(has)})")
    yield from _annotations(*([(None, one) for one in each.annotations] for each in (was, now)))


def member_differences(
    old: Member, new: Member, holders: tuple[JavaClass, JavaClass] | None
) -> Iterator[Finding]:
    """`holders` declare the two. With them, a renamed type variable of the class counts for nothing."""
    yield from _flags(old.access, new.access, "method" if old.is_method else "field")
    if old.details.signature != new.details.signature or old.throws != new.throws:
        shapes = []
        for member, holder in zip((old, new), holders or (None, None), strict=True):
            stated = member_signature(member)
            variables = [*(holder.signature.type_parameters if holder else ())]
            numbers = {one.name: TypeVariable(f"0#{at}") for at, one in enumerate(variables)}
            numbers |= {one.name: TypeVariable(f"#{at}") for at, one in enumerate(stated.type_parameters)}
            shapes.append(bound_shape(stated, numbers))
        if shapes[0][:3] != shapes[1][:3]:
            yield Finding("generics_changed", f"{declared_types(old)} → {declared_types(new)}")
        if set(shapes[0].throws) != set(shapes[1].throws):
            yield from _sets(
                "throws_changed", *(map(_type, member_signature(one).throws) for one in (old, new))
            )
    was, now = old.value, new.value
    if was is not now and (had := _value(was)) != (has := _value(now)):
        note = (
            "; compiled clients keep the old value" if old.is_constant and old.access & access.PUBLIC else ""
        )
        yield Finding("value_changed", f"{_short(had)} → {_short(has)}{note}")
    yield from _annotations(old.annotations, new.annotations)


def declared_types(member: Member) -> str:
    variables, parameters, result, _ = member_signature(member)
    head = f"{_variables(variables)} {_type(result)}".lstrip()
    return f"{head} ({', '.join(map(_type, parameters))})" if member.is_method else head


def _flags(old: int, new: int, target: access.Target) -> Iterator[Finding]:
    if (old ^ new) & _VISIBILITY:
        had, has = (access.words(one & _VISIBILITY, target) or "package-private" for one in (old, new))
        yield Finding("access_changed", f"{had} → {has}")
    if old != new:
        yield from _sets(
            "modifiers_changed", *(access.words(one & ~_IGNORED, target).split() for one in (old, new))
        )


def _sets(change: str, old: Iterable[str], new: Iterable[str]) -> Iterator[Finding]:
    had, has = _counted(old), _counted(new)
    if had != has:
        parts = [f"-{_short(one)}" for one, count in had.items() if count > has.get(one, 0)]
        parts += [f"+{_short(one)}" for one, count in has.items() if count > had.get(one, 0)]
        yield Finding(change, ", ".join(parts))


def _counted(texts: Iterable[str]) -> dict[str, int]:
    """A `Counter` takes several times as long for the two or three texts that there are."""
    counts: dict[str, int] = {}
    for text in texts:
        counts[text] = counts.get(text, 0) + 1
    return counts


def _annotations(*sides: Sequence[tuple[int | None, Annotation]]) -> Iterator[Finding]:
    if sides[0] != sides[1]:
        # One annotation may stand on both a declaration and its type, and old compilers wrote only one.
        old, new = (
            dict.fromkeys(
                _annotation(one) + ("" if at is None else f" on parameter {at}")
                for at, one in side
                if not one.descriptor.startswith(_COMPILER_DATA)
            ).keys()
            for side in sides
        )
        yield from _sets("annotations_changed", old, new)


def _class_generics(cls: JavaClass, supertypes: set[str], numbered: bool = False) -> str:
    variables, parents = cls.signature
    kept: tuple[Type, ...] = tuple(
        sorted((one for one in parents if one[0] in supertypes), key=lambda one: str(one[0]))
    )
    if numbered:
        numbers = {one.name: TypeVariable(f"#{at}") for at, one in enumerate(variables)}
        variables, kept, *_ = bound_shape(MethodSignature(variables, kept, TOP, ()), numbers)
    generic = [_type(one) for one in kept if isinstance(one, ClassType) and one.arguments]
    return " ".join(filter(None, (_variables(variables), ", ".join(generic)))) or "not generic"


def _variables(variables: Sequence[TypeParameter]) -> str:
    parts = (
        name + (f" extends {' & '.join(map(_type, bounds))}" if bounds != (TOP,) else "")
        for name, bounds in variables
    )
    return f"<{', '.join(parts)}>" if variables else ""


def _type(type_: Argument) -> str:
    match type_:
        case ClassType(name, arguments):
            return name.removeprefix("java.lang.") + (
                f"<{', '.join(map(_type, arguments))}>" if arguments else ""
            )
        case ArrayType(element, dimensions):
            return _type(element) + "[]" * dimensions
        case Wildcard(keyword, bound):
            return f"? {keyword} {_type(bound)}" if bound else "?"
    return type_[0]


def _value(value: Value) -> str:
    match value:
        case Primitive(kind, number, _):
            return str(bool(number)).lower() if kind == "Z" else repr(number)
        case EnumValue(descriptor, name):
            return f"{simple_name(java_type(descriptor))}.{name}"
        case ClassValue(descriptor):
            return f"{java_type(descriptor)}.class"
        case ArrayValue(items):
            return f"{{{', '.join(map(_value, items))}}}"
        case Annotation():
            return _annotation(value)
    return "none" if value is None else quoted(str(value))


def _annotation(annotation: Annotation) -> str:
    name = f"@{java_type(annotation.descriptor).removeprefix('java.lang.')}"
    given = [f"{element}={_value(each)}" for element, each in annotation.elements]
    return f"{name}({', '.join(sorted(given))})" if given else name


def _short(text: str) -> str:
    return (
        text if len(text) <= 2 * _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…{text[-_LONGEST_VALUE // 2 :]}"
    )
