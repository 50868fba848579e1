"""The immutable map from one set of names to another."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, cast

from jarlab.editing.change import Variable
from jarlab.editing.lookup import Lookup
from jarlab.formats.descriptors import CLASS_IN_DESCRIPTOR
from jarlab.formats.mutf8 import shown
from jarlab.index.declaration import Signature, dotted
from jarlab.symbols import Symbol, package_of

if TYPE_CHECKING:
    from jarlab.formats.classfile.remap import LocalName

_ESCAPED_SURROGATE = re.compile(r"\\u(d[89a-f][0-9a-f]{2})")


class Names:
    """Arguments are in the old names, spelled as tables spell them. A name that stays is given back."""

    def __init__(
        self,
        classes: Mapping[str, str],
        members: Mapping[Symbol, str],
        variables: Mapping[Variable, str] = {},
        lookup: Lookup | None = None,
        listed: Callable[[], Iterable[str]] = tuple,
    ) -> None:
        """`lookup` finds inherited members and `listed` gives all classes, both in the old names."""
        self.classes, self.members, self.variables = classes, members, variables
        self._lookup, self._listed = lookup or Lookup(lambda name: None), listed
        self.declare = self._lookup.declaration
        self._descriptors: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self.classes or self.members or self.variables)

    def class_name(self, name: str) -> str:
        """An array class, as `Class.getName()` spells it, is taken too."""
        if name.startswith("["):
            return self.descriptor(name.replace(".", "/")).replace("/", ".")
        return self.classes.get(name, name)

    def descriptor(self, descriptor: str) -> str:
        if not self.classes:
            return descriptor
        if descriptor not in self._descriptors:
            parts = CLASS_IN_DESCRIPTOR.split(descriptor)
            parts[1::2] = [self._types.get(name) or f"L{name};" for name in parts[1::2]]
            self._descriptors[descriptor] = "".join(parts)
        return self._descriptors[descriptor]

    def member_name(self, reference: Symbol) -> str:
        """The reference's owner may only inherit the member."""
        if new := self.members.get(reference):
            return new
        _, name, descriptor = reference
        if (name, descriptor) in self.signatures and (declared := self._lookup.declaring(reference)):
            return self.members.get(Symbol(declared.name, name, descriptor), name)
        return name

    def symbol(self, symbol: Symbol) -> Symbol:
        """Any class, declaration or reference."""
        if not symbol.descriptor:
            return Symbol(self.class_name(symbol.owner))
        return self.declared(symbol, self.member_name(symbol))

    def declared(self, member: Symbol, name: str = "") -> Symbol:
        """As `symbol`, and quicker, where the owner is known to declare the member."""
        name = name or self.members.get(member, member.name)
        return Symbol(self.class_name(member.owner), name, self.descriptor(member.descriptor))

    def original(self, symbol: Symbol) -> Symbol:
        """A class or a declared member, from its new spelling."""
        if not symbol.descriptor:
            return Symbol(self.back.class_name(symbol.owner))
        member = self.back.declared(symbol)
        name = self._old_members.get(member)
        return member._replace(name=name) if name else member

    def element_name(self, annotation: str, name: str) -> str:
        return self._elements.get((annotation, name), name)

    def package_name(self, package: str) -> str:
        """Where most of a package's classes went, once it has none left."""
        return self._packages.get(package, package)

    def variables_of(self, method: Symbol) -> Sequence[LocalName]:
        return self._variables.get(method, ())

    @cached_property
    def signatures(self) -> set[Signature]:
        """Those of the renamed members."""
        return {member[1:] for member in self.members}

    @cached_property
    def back(self) -> Names:
        """The other way round, for classes alone."""
        return Names({new: old for old, new in self.classes.items()}, {})

    @cached_property
    def _old_members(self) -> dict[tuple[str, str, str], str]:
        return {(owner, new, descriptor): old for (owner, old, descriptor), new in self.members.items()}

    @cached_property
    def _elements(self) -> dict[tuple[str, str], str]:
        return {key[:2]: name for key, name in self.members.items() if key.descriptor.startswith("()")}

    @cached_property
    def _variables(self) -> dict[Symbol, list[LocalName]]:
        from jarlab.formats.classfile.remap import LocalName

        found = defaultdict(list)
        for (method, slot, start), name in sorted(self.variables.items()):
            found[method].append(LocalName(slot, start, name))
        return dict(found)

    @cached_property
    def _packages(self) -> dict[str, str]:
        went: dict[str, Counter[str]] = defaultdict(Counter)
        for name in self._listed() if self.classes else ():
            went[package_of(name)][package_of(self.class_name(name))] += 1
        return {old: new.most_common(1)[0][0] for old, new in went.items() if old not in new}

    @cached_property
    def _types(self) -> dict[str, str]:
        return {old.replace(".", "/"): f"L{new.replace('.', '/')};" for old, new in self.classes.items()}


class InternalNames:
    """The same map as a `Renamer`: in the spelling of class files, with slashes and lone surrogates."""

    def __init__(self, names: Names) -> None:
        self._names = names
        # Most references name the class that declares the member, and a plain tuple is key enough for those.
        self._declared = cast("Mapping[tuple[str, ...], str]", names.members).get

    def class_name(self, name: str) -> str:
        new = self._names.classes.get(dotted(name))
        return internal(new) if new else name

    def package_name(self, name: str) -> str:
        return internal(self._names.package_name(dotted(name)))

    def field_name(self, owner: str, name: str, descriptor: str) -> str:
        if not self._names.members:
            return name
        if given := self._declared((owner.replace("/", "."), name, descriptor)):
            return exact(given)
        reference = _symbol(owner, name, descriptor)
        new = self._names.member_name(reference)
        return name if new == reference.name else exact(new)

    method_name = field_name

    def element_name(self, annotation: str, name: str) -> str:
        return exact(self._names.element_name(*_symbol(annotation, name, "")[:2]))

    def local_names(self, owner: str, name: str, descriptor: str) -> Sequence[LocalName]:
        return self._names.variables_of(_symbol(owner, name, descriptor)) if self._names.variables else ()


def exact(text: str) -> str:
    """The opposite of `mutf8.shown`."""
    return _ESCAPED_SURROGATE.sub(lambda match: chr(int(match[1], 16)), text) if "\\" in text else text


def internal(class_name: str) -> str:
    return exact(class_name).replace(".", "/")


def _symbol(owner: str, name: str, descriptor: str) -> Symbol:
    if owner.isascii() and name.isascii() and descriptor.isascii():
        return Symbol(owner.replace("/", "."), name, descriptor)
    return Symbol(dotted(owner), shown(name), shown(descriptor))
