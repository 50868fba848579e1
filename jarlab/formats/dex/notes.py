"""Annotations. What a class file keeps in attributes, DEX keeps in those of `dalvik.annotation`."""

from __future__ import annotations

from collections.abc import Iterable

from jarlab.formats.declarations import Annotation, ArrayValue, ClassValue, EnumValue, Value
from jarlab.formats.descriptors import class_name
from jarlab.formats.dex.ids import MemberRef, MethodHandle
from jarlab.formats.dex.values import Encoded, EncodedAnnotation, EncodedArray, EnumRef, MethodType

_SYSTEM = "Ldalvik/annotation/"


class Notes:
    """The annotations of one class or member: the system's, by simple name, apart from the programmer's."""

    def __init__(self, annotations: Iterable[EncodedAnnotation]) -> None:
        self.system: dict[str, dict[str, Encoded]] = {}
        self.written: tuple[Annotation, ...] = ()
        for annotation in annotations:
            name = annotation.descriptor.removeprefix(_SYSTEM)[:-1]
            # The subpackages hold ordinary annotations, such as optimization/FastNative.
            if annotation.descriptor.startswith(_SYSTEM) and "/" not in name:
                self.system[name] = annotation.elements
            else:
                self.written += (_annotation(annotation),)

    def get(self, name: str, element: str = "value") -> Encoded:
        return self.system.get(name, {}).get(element)

    def items(self, name: str, element: str = "value") -> list[Encoded]:
        value = self.get(name, element)
        return value.items if isinstance(value, EncodedArray) else []

    def classes(self, name: str) -> tuple[str, ...]:
        return tuple(class_name(item.descriptor) for item in self.items(name) if isinstance(item, ClassValue))

    @property
    def enclosing(self) -> str | None:
        """The descriptor of the class within which this one was written."""
        match self.get("EnclosingClass") or self.get("EnclosingMethod"):
            case ClassValue(descriptor) | MemberRef(descriptor):
                return descriptor
        return None


def _annotation(encoded: EncodedAnnotation) -> Annotation:
    elements = tuple((name, declared_value(value)) for name, value in encoded.elements.items())
    return Annotation(encoded.descriptor, elements)


def declared_value(encoded: Encoded) -> Value:
    """What Java has no literal for becomes text."""
    match encoded:
        case EncodedAnnotation():
            return _annotation(encoded)
        case EncodedArray(items):
            return ArrayValue(tuple([declared_value(item) for item in items]))
        case EnumRef(field):
            return EnumValue(field.owner, field.name)
        case MethodHandle(_, member):
            return declared_value(member)
        case MemberRef(owner, name, descriptor):
            return f"{owner}->{name}{'' if descriptor.startswith('(') else ':'}{descriptor}"
        case MethodType(descriptor):
            return descriptor
        case _:
            return encoded
