"""What a servlet container starts: servlets, filters, listeners and initialisers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from jarlab.analysis.frameworks.annotated import annotation_index, jakarta, spring
from jarlab.analysis.frameworks.resources import resources
from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.reach.application import application
from jarlab.analysis.reach.members import (
    classes_at_hand,
    constructors,
    declared_methods,
    is_concrete,
    lineage,
    strings_in_code,
)
from jarlab.analysis.reach.rules import EntryPoint, Rules
from jarlab.analysis.reflection.providers import providers
from jarlab.analysis.values.sites import call_sites
from jarlab.errors import JarlabError
from jarlab.formats.access import ABSTRACT, PRIVATE, STATIC
from jarlab.formats.android.model import Element
from jarlab.formats.android.text_xml import read_text_xml
from jarlab.formats.containers import Problem
from jarlab.index.archive import Location
from jarlab.sources.dex_classes import current_name
from jarlab.symbols import simple_name

_ANNOTATIONS = {
    name: kind
    for kind in ("servlet", "filter", "listener")
    for name in jakarta(f"servlet.annotation.Web{kind.title()}")
}
_VERBS = {
    f"do{verb.title()}": verb
    for verb in ("GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS", "TRACE")
}
_SERVING = (*_VERBS, "service", "doFilter", "doFilterInternal")
_CALLED = {
    "servlet": {*_VERBS, "service", "init", "destroy"},
    "filter": {"doFilter", "doFilterInternal", "init", "destroy"},
    "listener": {
        *(f"{scope}{event}" for scope in ("context", "request") for event in ("Initialized", "Destroyed")),
        *("sessionCreated", "sessionDestroyed", "sessionIdChanged"),
        *("attributeAdded", "attributeRemoved", "attributeReplaced"),
    },
    "initializer": {"onStartup", "configure"},
}
_API = jakarta("servlet.")
_REGISTERING = ("addServlet", "addFilter", "addListener")


class _Registration(NamedTuple):
    class_name: str
    kind: str
    reason: str
    paths: list[str]


class Servlets(Rules):
    def entry_points(self) -> Iterator[EntryPoint]:
        registrations = (*self._annotated(), *self._described(), *self._in_code(), *self._initializers())
        for name, kind, reason, paths in registrations:
            seen = set()
            for owner in (one for one in lineage(self.snapshot, name) if not one.startswith(_API)):
                for method, flags in declared_methods(self.snapshot, owner):
                    if (
                        method.name in _CALLED[kind]
                        and not flags & (ABSTRACT | PRIVATE | STATIC)
                        and method[1:] not in seen
                    ):
                        seen.add(method[1:])
                        served: list[str | None] = [*paths] if method.name in _SERVING else []
                        for path in served or [None]:
                            yield EntryPoint(method, kind, reason, _VERBS.get(method.name), path, name)
            # Where all its methods are a library's, making the class is what starts its code.
            yield from (
                EntryPoint(one, kind, reason) for one in constructors(self.snapshot, name) if not seen
            )

    def _annotated(self) -> Iterator[_Registration]:
        index = annotation_index(self.snapshot)
        for target in index.bearing(_ANNOTATIONS):
            # A container scans a war's libraries too.
            if self._is_war() or target.owner in application(self.snapshot):
                for one in index.on(target, of=_ANNOTATIONS):
                    paths = one.texts("value", "urlPatterns") if _ANNOTATIONS[one.type] != "listener" else []
                    yield _Registration(
                        target.owner, _ANNOTATIONS[one.type], f"@{simple_name(one.type)}", paths
                    )

    def _described(self) -> Iterator[_Registration]:
        files = resources(self.snapshot).files
        fragments = files.get("META-INF/web-fragment.xml", []) if self._is_war() else []
        for location, kind in product(
            [*files.get("WEB-INF/web.xml", []), *fragments], ("servlet", "filter", "listener")
        ):
            root = _read(location)
            paths: dict[str, list[str]] = defaultdict(list)
            for mapping in root.elements(f"{kind}-mapping"):
                paths[_text(mapping, f"{kind}-name")] += _texts(mapping, "url-pattern")
            for element in root.elements(kind):
                name = current_name(self.snapshot, _text(element, f"{kind}-class"))
                yield _Registration(
                    name, kind, f"<{kind}> in {location.name}", paths[_text(element, f"{kind}-name")]
                )

    def _in_code(self) -> Iterator[_Registration]:
        """A method that registers something is taken to register each servlet or the like that it names."""
        snapshot, sites = self.snapshot, call_sites(self.snapshot)
        calls = sites.at(sites.named(_REGISTERING, lambda one: one.owner.startswith(_API)))
        for bean in ("Servlet", "Filter", "ServletListener"):
            calls += sites.calling(f"org.springframework.boot.web.servlet.{bean}RegistrationBean", "<init>")
        for method in dict.fromkeys(one.method for one in calls if one.method.owner in application(snapshot)):
            texts = [text for text, _, _ in strings_in_code(snapshot, method)]
            named = [*classes_at_hand(snapshot, method), *(current_name(snapshot, text) for text in texts)]
            found = {name: kind for name in named if (kind := self._kind(name))}
            # With several, nothing says which path is whose.
            is_clear = sum(kind != "listener" for kind in found.values()) == 1
            paths = [text for text in texts if text.startswith(("/", "*.")) and is_clear]
            reason = f"Registered in {simple_name(method.owner)}.{method.name}"
            yield from (_Registration(name, kind, reason, paths) for name, kind in found.items())

    def _kind(self, name: str) -> str | None:
        if not is_concrete(self.snapshot, name):
            return None
        above = [one.lower() for one in hierarchy(self.snapshot).supertypes(name) if one.startswith(_API)]
        return next((kind for kind in _CALLED if any(one.endswith(kind) for one in above)), None)

    def _initializers(self) -> Iterator[_Registration]:
        snapshot = self.snapshot
        for service in jakarta("servlet.ServletContainerInitializer") if self._is_war() else ():
            for name in providers(snapshot).get(service, ()):
                yield _Registration(
                    name, "initializer", "A ServletContainerInitializer in META-INF/services", []
                )
        for base in spring(
            "web.WebApplicationInitializer boot.web.servlet.support.SpringBootServletInitializer"
        ):
            for name in hierarchy(snapshot).subtypes(base):
                if is_concrete(snapshot, name) and name in application(snapshot):
                    yield _Registration(name, "initializer", "A WebApplicationInitializer", [])

    def _is_war(self) -> bool:
        names = (name for archive in application(self.snapshot).archives for name in archive.container.names)
        return self.snapshot.cached("is war", lambda: any(name.startswith("WEB-INF/") for name in names))


def check_descriptors(locations: list[Location]) -> None:
    for location in locations:
        _read(location)


def _read(location: Location) -> Element:
    try:
        return read_text_xml(location.read())
    except JarlabError as error:
        problem = Problem(
            location.name, error.code, f"Its servlets are missing from the entry points. {error.message}"
        )
        location.archive.container.problems[problem] = None
        return Element("")


def _texts(element: Element, name: str) -> list[str]:
    return [
        "".join(part for part in one.children if isinstance(part, str)).strip()
        for one in element.elements(name)
    ]


def _text(element: Element, name: str) -> str:
    return next(iter(_texts(element, name)), "")
