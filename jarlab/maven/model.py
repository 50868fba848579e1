"""A POM with what it inherits and imports.

jgo's model will not do: it keeps no lines, drops a dependency that lacks a version, and finds no parent
or BOM that exists only in a project's own folders.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jarlab.errors import BadArchive, JarlabError
from jarlab.formats.markup import Document, Element, Place
from jarlab.maven.coordinates import Coordinates
from jarlab.maven.pom import expanded, named
from jarlab.maven.profiles import active_parts

_MOST_ANCESTORS = 30

Key = tuple[str, str, str]


class Dependency(NamedTuple):
    coordinates: Coordinates
    """The version may be empty, a range, or hold a `${property}`."""
    scope: str
    """Maven's word, or `compileOnly`. Empty where management may still give one."""
    place: Place
    exclusions: frozenset[str] = frozenset()
    passed_as: str | None = None
    """The scope that users of the module see, if it is not `scope`. Empty: they see nothing."""
    element: Element | None = None

    @property
    def key(self) -> Key:
        return key_of(self.coordinates)

    @property
    def is_optional(self) -> bool:
        return self.passed_as == ""

    def is_among(self, exclusions: frozenset[str]) -> bool:
        group, artifact, _ = self.key
        return not exclusions.isdisjoint((f"{group}:{artifact}", f"{group}:*", f"*:{artifact}", "*:*"))


def key_of(coordinates: Coordinates) -> Key:
    return coordinates.group, coordinates.artifact, coordinates.classifier


class Poms:
    """A project's own POMs stand before those that `fetch` gives, or raises a `JarlabError` for."""

    def __init__(self, fetch: Callable[[Coordinates], Document]) -> None:
        self._fetch = cache(fetch)
        self.local: dict[tuple[str, str], Document] = {}
        self.folders: dict[Document, Path] = {}
        self.parents: dict[Document, Document] = {}
        self.user_properties: dict[str, str] = {}
        self._models: dict[Document, Model | None] = {}

    def document(self, wanted: Coordinates) -> Document:
        own = self.local.get(wanted[:2])
        version = named(own.root).version if own else ""
        if own and (version == wanted.version or "$" in version + wanted.version):
            return own
        return self.published(wanted)

    def published(self, wanted: Coordinates) -> Document:
        return self._fetch(wanted.pom)

    def model(self, document: Document) -> Model:
        if document not in self._models:
            self._models[document] = None
            self._models[document] = Model(document, self)
        if (model := self._models[document]) is None:
            raise BadArchive(f"{document.name} imports itself.")
        return model


class Model:
    def __init__(self, document: Document, poms: Poms) -> None:
        self.failures: list[tuple[Place, JarlabError]] = []
        """The parents and BOMs that could not be had."""
        self.lineage = [document]
        while parent := self._parent(self.lineage[-1], poms):
            self.lineage.append(parent)
        self.parts = [
            (pom, part) for pom in self.lineage for part in active_parts(pom.root, pom in poms.folders)
        ]
        self.properties = {
            each.tag: each.text.strip()
            for _, part in reversed(self.parts)
            for each in part.all("properties/*")
        }
        if folder := poms.folders.get(document):
            self.properties |= {
                "basedir": str(folder),
                "project.basedir": str(folder),
                **poms.user_properties,
            }
        self.properties = _built_in(document.root) | self.properties
        self.coordinates = Coordinates(*map(self.expand, named(document.root)[:3]))
        self.managed = self._managed(poms)
        declared: dict[tuple[str, ...], Dependency] = {}
        for each in self.listed("dependencies/dependency"):
            declared.setdefault((*each.key, each.coordinates.packaging), self._completed(each))
        self.dependencies = list(declared.values())

    def expand(self, text: str) -> str:
        return expanded(text, self.properties)

    def all(self, path: str) -> list[Element]:
        """The nearest first."""
        return [each for _, part in self.parts for each in part.all(path)]

    def listed(self, path: str) -> Iterator[Dependency]:
        for pom, part in self.parts:
            # Within one POM the last declaration wins, at the place of the first.
            found = (self.dependency(pom, element) for element in part.all(path))
            yield from {(*each.key, each.coordinates.packaging): each for each in found}.values()

    def dependency(self, pom: Document, element: Element) -> Dependency:
        said = {each.tag: self.expand(each.text.strip()) for each in element.children}
        # Types such as bundle and ejb are jars, and Gradle's POMs leave out that a dependency is an aar.
        kind = said.get("type", "")
        coordinates = Coordinates(
            said.get("groupId", ""),
            said.get("artifactId", ""),
            said.get("version", ""),
            said.get("classifier") or ("tests" if kind == "test-jar" else ""),
            kind if kind in ("pom", "aar", "war", "zip", "ear") else "",
        )
        excluded = (
            f"{each.value('groupId')}:{each.value('artifactId')}" for each in element.all("exclusions/*")
        )
        passed_as = "" if said.get("optional") == "true" else None
        place = pom.place(element, whole=True)
        return Dependency(
            coordinates,
            said.get("scope", ""),
            place,
            frozenset(map(self.expand, excluded)),
            passed_as,
            element,
        )

    def _parent(self, child: Document, poms: Poms) -> Document | None:
        if (element := child.root.find("parent")) is None:
            return None
        try:
            parent = poms.parents.get(child) or poms.document(named(element))
            if parent in self.lineage or len(self.lineage) > _MOST_ANCESTORS:
                raise BadArchive(f"{parent.name} is its own ancestor.")
            return parent
        except JarlabError as error:
            self.failures.append((child.place(element, whole=True), reraised_if_cancelled(error)))
            return None

    def _managed(self, poms: Poms) -> dict[Key, Dependency]:
        managed: dict[Key, Dependency] = {}
        boms: dict[Key, Dependency] = {}
        for each in self.listed("dependencyManagement/dependencies/dependency"):
            (boms if each.scope == "import" else managed).setdefault(each.key, each)
        for each in boms.values():
            try:
                bom = poms.model(poms.document(each.coordinates))
            except JarlabError as error:
                self.failures.append((each.place, reraised_if_cancelled(error)))
            else:
                managed = bom.managed | managed
                self.failures += [(each.place, error) for _, error in bom.failures]
        return managed

    def _completed(self, own: Dependency) -> Dependency:
        rule = self.managed.get(own.key, own)
        return own._replace(
            coordinates=own.coordinates._replace(version=own.coordinates.version or rule.coordinates.version),
            scope=own.scope or rule.scope or "compile",
            exclusions=own.exclusions or rule.exclusions,
        )


def reraised_if_cancelled(error: JarlabError) -> JarlabError:
    if error.code == "CANCELLED":
        raise error
    return error


def _built_in(project: Element) -> dict[str, str]:
    own = dict(zip(("groupId", "artifactId", "version"), named(project), strict=False))
    values = own | {f"parent.{tag}": project.value(f"parent/{tag}") for tag in own}
    values |= {"build.directory": "target"}
    return {prefix + name: value for name, value in values.items() for prefix in ("project.", "pom.", "")}
