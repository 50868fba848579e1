"""Which of the application's beans an injection point is given: by type, then by qualifier, then by name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from jarlab.analysis.dispatch import OBJECT
from jarlab.analysis.frameworks.annotated import COMPONENT, annotation_index, jakarta, spring
from jarlab.analysis.frameworks.scanning import is_scanned
from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.reach.application import application
from jarlab.analysis.reach.members import (
    classes_in,
    classes_in_code,
    constructors,
    generic_signature,
    is_a,
    is_concrete,
    lineage,
)
from jarlab.formats.descriptors import is_method_descriptor, split_method
from jarlab.formats.scan import kinds
from jarlab.formats.spel import bean_name
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol, simple_name

_SCOPES = " ".join(
    f"enterprise.context.{name}Scoped" for name in ("Application", "Request", "Session", "Conversation")
)
MANAGED = jakarta(
    f"{_SCOPES} enterprise.context.Dependent inject.Singleton inject.Named "
    "ejb.Stateless ejb.Stateful ejb.Singleton"
)
PRODUCERS = (
    *spring("context.annotation.Bean"),
    *jakarta("enterprise.inject.Produces"),
    "com.google.inject.Provides",
)
_STANDARD = (*jakarta("inject.Inject ejb.EJB"), "com.google.inject.Inject")
INJECTED = (*spring("beans.factory.annotation.Autowired"), *jakarta("annotation.Resource"), *_STANDARD)
_NAMING = (*spring("beans.factory.annotation.Qualifier"), *jakarta("inject.Named annotation.Resource"))
_QUALIFYING = (*spring("beans.factory.annotation.Qualifier"), *jakarta("inject.Qualifier"))
_ONE_OF = ("java.util.Optional", *spring("beans.factory.ObjectFactory"), *jakarta("inject.Provider"))
_ALL_OF = (
    *(f"java.util.{name}" for name in ("List", "Set", "Collection", "Map")),
    *spring("beans.factory.ObjectProvider"),
    *jakarta("enterprise.inject.Instance"),
)


class Bean(NamedTuple):
    source: Symbol
    """The class, or the method that makes it."""
    classes: list[str]
    """What it is declared as, or seen to be."""
    names: set[str]
    qualifiers: set[str]
    is_primary: bool


def injector(snapshot: Snapshot) -> Injector:
    return snapshot.cached("injector", lambda: Injector(snapshot))


class Injector:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._index = snapshot, annotation_index(snapshot)

    def injected(self, class_name: str) -> Iterator[tuple[str, Bean]]:
        """For every injection point of the class, the type that it asks for with each bean that it gets."""
        snapshot, index = self._snapshot, self._index
        points = [
            one
            for owner in lineage(snapshot, class_name)
            for one in index.members(owner, (*INJECTED, *PRODUCERS))
        ]
        if index.on(Symbol(class_name), of=(COMPONENT, *MANAGED)):
            points += (
                constructors(snapshot, class_name) if not any(one.name == "<init>" for one in points) else []
            )
        for point in dict.fromkeys(points):
            signature = generic_signature(snapshot, point)
            if point.kind == "field":
                yield from self._given(point, -1, signature)
            elif is_method_descriptor(point.descriptor):
                plain, generic = split_method(point.descriptor)[0], _parameters(signature)
                for at, written in enumerate(generic if len(generic) == len(plain) else plain):
                    yield from self._given(point, at, written)

    def classes_of_beans(self, names: set[str]) -> list[str]:
        """All that the beans of those names are declared as, or seen to be."""
        return [
            one
            for declared, beans in self._by_type.items()
            for bean in beans
            if names & bean.names
            for one in (declared, *bean.classes)
        ]

    def _given(self, point: Symbol, parameter: int, signature: str) -> Iterator[tuple[str, Bean]]:
        named = classes_in(signature) or [OBJECT]
        wanted = named[-1] if named[0] in (*_ONE_OF, *_ALL_OF) else named[0]
        is_producer = bool(self._index.on(point, of=PRODUCERS))
        places = [parameter] if is_producer else list(dict.fromkeys([parameter, -1]))
        names, qualifiers = (
            set().union(*part) for part in zip(*(self._marks(point, at) for at in places), strict=True)
        )
        beans = self._by_type.get(wanted, []) if wanted != OBJECT else []
        if not beans and self._index.on(point, of=_STANDARD) and wanted in application(self._snapshot):
            # CDI and Guice make any class that is asked for, annotated or not.
            family = (
                [wanted]
                if is_concrete(self._snapshot, wanted)
                else hierarchy(self._snapshot).subtypes(wanted)
            )
            beans = [self._bean(Symbol(one), [one]) for one in family if is_concrete(self._snapshot, one)]
        beans = [
            bean for bean in beans if qualifiers <= bean.qualifiers and (not names or names & bean.names)
        ]
        if named[0] not in _ALL_OF and not signature.startswith("["):
            beans = (
                [one for one in beans if one.is_primary]
                or [one for one in beans if point.name in one.names]
                or beans
            )
        yield from ((wanted, bean) for bean in beans)

    def _marks(self, target: Symbol, parameter: int = -1) -> tuple[set[str], set[str]]:
        """The names, and the qualifying annotations with their values."""
        found = self._index.on(target, parameter)
        names = {name for one in found if one.type in _NAMING for name in one.texts("value", "name") if name}
        custom = (
            one
            for one in found
            if one.type not in _NAMING and not one.type.startswith(("jakarta.", "javax."))
        )
        return names, {
            f"{one.type}{sorted(one.values.items())}"
            for one in custom
            if self._index.on(Symbol(one.type), of=_QUALIFYING)
        }

    @cached_property
    def _by_type(self) -> dict[str, list[Bean]]:
        snapshot, found = self._snapshot, defaultdict(list)
        for source in self._index.bearing((COMPONENT, *MANAGED, *PRODUCERS)):
            if source.owner not in application(snapshot):
                continue
            if (
                source.kind == "class"
                and is_concrete(snapshot, source.owner)
                and is_scanned(snapshot, source.owner)
            ):
                declared, classes = source.owner, [source.owner]
            elif source.kind == "method" and self._index.on(source, of=PRODUCERS):
                declared = next(iter(classes_in(source.descriptor.partition(")")[2])), OBJECT)
                made = (name for name, _, _ in classes_in_code(snapshot, source, kinds.USE_NEW))
                classes = [name for name in made if is_a(snapshot, name, declared)]
            else:
                continue
            bean = self._bean(source, classes)
            for name in (declared, *hierarchy(snapshot).supertypes(declared)):
                found[name].append(bean)
        return found

    def _bean(self, source: Symbol, classes: list[str]) -> Bean:
        index, (names, qualifiers) = self._index, self._marks(source)
        naming = (
            one for one in index.on(source) if one.type in PRODUCERS or index.means(one.type, (COMPONENT,))
        )
        given = {name for one in naming for name in one.texts("value", "name") if name}
        default = source.name or bean_name(simple_name(source.owner))
        is_primary = bool(index.on(source, of=spring("context.annotation.Primary")))
        return Bean(source, classes, names | (given or {default}), qualifiers, is_primary)


def _parameters(signature: str) -> list[str]:
    """Of a method's generic signature."""
    found, depth, start = [], 0, signature.find("(") + 1
    for at in range(start, max(signature.find(")"), start)):
        depth += {"<": 1, ">": -1}.get(signature[at], 0)
        is_primitive = (
            signature[at] != "[" and not signature[start:at].strip("[") and signature[at] not in "LT"
        )
        if is_primitive or (signature[at] == ";" and not depth):
            found.append(signature[start : at + 1])
            start = at + 1
    return found
