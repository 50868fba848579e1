"""Where reflection cannot be followed: the classes that reached code names are taken to be what it makes.

Frameworks keep `Foo.class` or "com.acme.Foo" in one place and call `newInstance` in another, with maps and
lists between. These rules wait until such a call is reached, so a program without one is not affected.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property

import numpy as np

from jarlab.analysis.arrays import Numbers, distinct
from jarlab.analysis.frameworks.annotated import annotation_index
from jarlab.analysis.frameworks.binding import configured
from jarlab.analysis.frameworks.containers import CALLED
from jarlab.analysis.frameworks.resources import resources
from jarlab.analysis.reach.members import (
    classes_in_code,
    constructors,
    declared_methods,
    is_listed,
    lineage,
    rows_of,
    strings_in_code,
)
from jarlab.analysis.reach.remembering import remembered
from jarlab.analysis.reach.rules import Call, Create, Effect, Initialise, Rules
from jarlab.analysis.reflection.apis import reflective_sites
from jarlab.analysis.reflection.crowds import is_passed_over
from jarlab.analysis.reflection.providers import providers
from jarlab.analysis.reflection.resolution import resolve
from jarlab.analysis.reflection.services import loading
from jarlab.formats.access import ANNOTATION, ENUM, INTERFACE, PUBLIC, STATIC
from jarlab.formats.scan import kinds
from jarlab.symbols import Symbol, package_of

# A class literal that goes straight into one of these is only looked at.
_ONLY_LOOKING = {
    *(
        "getLogger",
        "getLog",
        "desiredAssertionStatus",
        "isInstance",
        "isAssignableFrom",
        "cast",
        "getSimpleName",
    ),
    *(
        "getResource",
        "getResourceAsStream",
        "getClassLoader",
        "getPackage",
        "getProtectionDomain",
        "getModule",
    ),
}
_FACTORIES = ("getInstance", "newInstance", "create", "provider")
_PUSH_SIZES = (2, 3)


class Naming(Rules):
    def applies(self, reached: Container[Symbol]) -> bool:
        snapshot = self.snapshot
        by_method = {
            method: sites for method, sites in reflective_sites(snapshot).items() if method in reached
        }
        runs = (
            site
            for sites in by_method.values()
            for site in sites
            if site.target.name in ("newInstance", "invoke")
        )
        return any(is_passed_over(snapshot, method) for method in by_method) or any(
            resolve(snapshot, site).unknown for site in runs
        )

    def triggers(self) -> Iterable[Symbol]:
        facts = self.snapshot.facts
        types, strings = facts.tables["type_refs"], facts.tables["strings"]
        literals = types[types["use"] == kinds.USE_LITERAL]
        literals = literals[
            np.isin(literals["type"], facts.classes["name"]) | self._among(literals["type"], self._is_key)
        ]
        strings = strings[(strings["place"] == kinds.IN_CODE) & (strings["member"] >= 0)]
        strings = strings[self._among(strings["text"], self._may_name)]
        return facts.symbols(distinct(np.append(literals["member"], strings["member"])))

    def effects(self, method: Symbol) -> Iterator[Effect]:
        snapshot = self.snapshot
        texts = strings_in_code(snapshot, method)
        words = {text for text, _, _ in texts if "." not in text}
        literals = classes_in_code(snapshot, method, kinds.USE_LITERAL)
        calls = rows_of(snapshot, "calls", method) if literals else []
        looking = {
            offset - step
            for _, callee, _, offset, _ in calls
            if callee in self._only_looking
            for step in _PUSH_SIZES
        }
        texts = [one for one in texts if self._may_name(one[0])]
        # The first mention stands for all.
        named = {
            name: at for name, *at in reversed([*(one for one in literals if one[1] not in looking), *texts])
        }
        for name, (offset, line) in named.items():
            yield from self._named(name, words, offset, line)
        folder = package_of(method.owner).replace(".", "/")
        for text, offset, line in texts:
            for path in (text.rpartition(":")[2].lstrip("/"), f"{folder}/{text}"):
                # These are lists by key, and each key has its own reader.
                for name in resources(snapshot).classes(path) if not path.endswith(".factories") else ():
                    yield from configured(snapshot, name, offset, line)
            yield from loading(snapshot, text.partition("META-INF/services/")[2], offset, line)

    def _named(self, name: str, words: set[str], offset: int, line: int) -> Iterator[Effect]:
        snapshot = self.snapshot
        if name in self._keys:
            yield from loading(snapshot, name, offset, line)
            listed = (
                resources(snapshot).factories.get(name, ()) if not name.endswith("AutoConfiguration") else ()
            )
            yield from (
                Call(one, "service", offset, line)
                for provider in listed
                for one in constructors(snapshot, provider)
            )
        if not is_listed(snapshot, name):
            return
        yield from (one._replace(offset=offset, line=line) for one in self._making(name))
        for owner in lineage(snapshot, name) if words else ():
            methods = (method for method, _ in declared_methods(snapshot, owner) if method.name in words)
            yield from (Call(method, "named", offset, line, virtual=True) for method in methods)

    @remembered
    def _making(self, name: str) -> list[Call | Create | Initialise]:
        snapshot = self.snapshot
        access = int(snapshot.facts.classes["access"][snapshot.facts.class_rows[name]])
        found: list[Call | Create | Initialise] = [Initialise(name, "named")]
        if access & ANNOTATION:
            found += self._annotated(name)
        elif access & INTERFACE:
            found.append(Create(name))
        found += (Call(one, "named") for one in constructors(snapshot, name) if not access & ENUM)
        for method, flags in declared_methods(snapshot, name):
            if method.name in _FACTORIES and flags & (PUBLIC | STATIC) == PUBLIC | STATIC:
                found.append(Call(method, "named"))
        return found

    def _annotated(self, annotation: str) -> Iterator[Call]:
        """Code that asks for an annotation calls the methods that bear it, and makes what it names."""
        index = annotation_index(self.snapshot)
        if index.means(annotation, CALLED) or annotation.startswith("org.springframework."):
            return
        for target in index.bearing([annotation]):
            if target.kind == "method" and target.name != "<init>":
                yield Call(target, "annotation", virtual=True, if_created=True)
            for name in (name for one in index.on(target, of=[annotation]) for name in one.classes):
                made = constructors(self.snapshot, name) if not self._is_enum(name) else []
                yield from (Call(one, "annotation") for one in made)

    def _is_enum(self, name: str) -> bool:
        return bool(self.snapshot.facts.classes["access"][self.snapshot.facts.class_rows[name]] & ENUM)

    def _among(self, texts: Numbers, accepts: Callable[[str], bool]) -> Numbers:
        numbers = distinct(texts)
        accepted = np.fromiter(map(accepts, self.snapshot.facts.texts.texts(numbers)), np.bool_, len(numbers))
        return np.isin(texts, numbers[accepted])

    def _is_key(self, name: str) -> bool:
        return name in self._keys

    def _may_name(self, text: str) -> bool:
        return "." in text and (
            text in self.snapshot.facts.class_rows
            or text in self._keys
            or text.rpartition(":")[2].rpartition("/")[2] in self._keys
        )

    @cached_property
    def _only_looking(self) -> set[int]:
        """Their numbers among the members."""
        facts = self.snapshot.facts
        names = [facts.texts.find(name) for name in _ONLY_LOOKING]
        return set(np.flatnonzero(np.isin(facts.members["name"], names)).tolist())

    @cached_property
    def _keys(self) -> set[str]:
        """Services, and the last parts of the paths of configuration files."""
        found = resources(self.snapshot)
        return {
            *providers(self.snapshot),
            *found.factories,
            *(path.rpartition("/")[2] for path in found.files),
        }
