"""What Spring and CDI do with a bean: make it, inject it, and call its annotated methods."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from jarlab.analysis.frameworks import handlers, routes
from jarlab.analysis.frameworks.annotated import (
    AUTO_CONFIGURATION,
    COMPONENT,
    Annotation,
    annotation_index,
    jakarta,
    spring,
)
from jarlab.analysis.frameworks.binding import bound, configured
from jarlab.analysis.frameworks.events import Events
from jarlab.analysis.frameworks.injection import INJECTED, MANAGED, PRODUCERS, Bean, injector
from jarlab.analysis.frameworks.resources import resources
from jarlab.analysis.frameworks.scanning import components, is_admitted, is_scanned, scanned_packages
from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.reach.application import application
from jarlab.analysis.reach.members import (
    calls_in_code,
    classes_in,
    classes_in_code,
    constructors,
    declared_methods,
    generic_signature,
    is_a,
    lineage,
    strings_in_code,
)
from jarlab.analysis.reach.remembering import remembered
from jarlab.analysis.reach.rules import Call, Create, Effect, EntryPoint, Rules
from jarlab.analysis.values.sites import Site, call_sites
from jarlab.formats.scan import kinds
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

_WEB = (
    "web.bind.annotation.ExceptionHandler web.bind.annotation.ModelAttribute web.bind.annotation.InitBinder"
)
_OPERATIONS = " ".join(
    f"boot.actuate.endpoint.annotation.{verb}Operation" for verb in ("Read", "Write", "Delete")
)
_ADVICE = ("Before", "After", "AfterReturning", "AfterThrowing", "Around")
CALLED = {
    **dict.fromkeys(PRODUCERS, "bean"),
    **dict.fromkeys((*INJECTED, *spring("beans.factory.annotation.Value")), "injection"),
    **dict.fromkeys(jakarta("annotation.PostConstruct annotation.PreDestroy"), "lifecycle"),
    **dict.fromkeys((*routes.MAPPINGS, *routes.REST_VERBS, *spring(_WEB), *spring(_OPERATIONS)), "route"),
    **dict.fromkeys((f"org.aspectj.lang.annotation.{name}" for name in _ADVICE), "advice"),
    **dict.fromkeys(jakarta("interceptor.AroundInvoke"), "advice"),
    **handlers.KINDS,
}
"""The annotations on methods that a container calls, each with the `via` of that call."""
(_PROPERTIES,) = spring("boot.context.properties.ConfigurationProperties")
_IMPORTS = spring(
    "context.annotation.ComponentScan "
    "context.annotation.Import context.annotation.Conditional boot.autoconfigure.ImportAutoConfiguration "
    "boot.context.properties.EnableConfigurationProperties"
)
_STARTERS = spring(
    "boot.SpringApplication boot.builder.SpringApplicationBuilder boot.SpringApplicationExtensionsKt"
)
_REPOSITORIES = spring(
    "data.repository.Repository data.repository.CrudRepository data.repository.ListCrudRepository "
    "data.repository.PagingAndSortingRepository data.jpa.repository.JpaRepository"
)


class Containers(Rules):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._index = annotation_index(snapshot)
        self._injector = injector(snapshot)
        self._events = Events(snapshot)

    def entry_points(self) -> Iterator[EntryPoint]:
        """Beans that a server makes, with no code of the application's to ask for them."""
        app = application(self.snapshot)
        eager = [
            (one.owner, "@Startup") for one in self._index.bearing(jakarta("ejb.Startup ws.rs.ext.Provider"))
        ]
        if not any(site.method.owner in app for site in self._starts):
            found = (name for name in components(self.snapshot, [""]) if is_scanned(self.snapshot, name))
            eager += [
                (name, "A Spring component, and no code starts a context")
                for name in found
                if self._index.on(Symbol(name), of=(COMPONENT,))
            ]
        for name, reason in eager:
            is_provider = self._index.on(Symbol(name), of=jakarta("ws.rs.ext.Provider"))
            for constructor in constructors(self.snapshot, name) if name in app else ():
                yield EntryPoint(constructor, "bean", "@Provider" if is_provider else reason)

    def triggers(self) -> Iterable[Symbol]:
        snapshot, app = self.snapshot, application(self.snapshot)
        found = [site.method for site in (*self._starts, *self._events.publications)]
        for name in self._managed:
            found += [
                one for one, _ in declared_methods(snapshot, name) if one.name == "<init>" or name in app
            ]
        return [*found, *self._index.bearing(CALLED)]

    def effects(self, method: Symbol) -> Iterator[Effect]:
        if method.name == "<init>" and method.owner in self._managed:
            yield from self._on_creation(method.owner)
        yield from self._around_annotated(method)
        if method.owner in self._managed and method.owner in application(self.snapshot):
            yield from self._through_injected(method)
        for site in self._starts:
            yield from self._starting(site) if site.method == method else ()
        for site in self._events.publications:
            yield from self._events.deliveries(site) if site.method == method else ()

    @cached_property
    def _managed(self) -> dict[str, None]:
        marked = self._index.bearing((COMPONENT, _PROPERTIES, *MANAGED, *CALLED, *_IMPORTS))
        owners = dict.fromkeys(one.owner for one in marked)
        return dict.fromkeys(
            one for name in owners for one in (name, *hierarchy(self.snapshot).subtypes(name))
        )

    @cached_property
    def _starts(self) -> list[Site]:
        def starts(callee: Symbol) -> bool:
            is_context = callee.owner.startswith("org.springframework.") and callee.owner.endswith(
                "ApplicationContext"
            )
            return callee.owner in _STARTERS or is_context

        sites = call_sites(self.snapshot)
        found = sites.at(sites.named(("<init>", "run", "sources", "register", "scan"), starts))
        return list(
            {
                one.method: one for one in found if not one.method.owner.startswith("org.springframework.")
            }.values()
        )

    def _starting(self, site: Site) -> Iterator[Effect]:
        snapshot, at = self.snapshot, (site.offset, site.line)
        sources = [name for name, _, _ in classes_in_code(snapshot, site.method, kinds.USE_LITERAL)]
        texts = [text for text, _, _ in strings_in_code(snapshot, site.method) if text]
        yield from self._making([*sources, *components(snapshot, texts)], "bean", *at)
        for path in (text.rpartition(":")[2].lstrip("/") for text in texts):
            yield from (
                one for name in resources(snapshot).classes(path) for one in configured(snapshot, name, *at)
            )

    def _making(self, classes: Iterable[str], via: str, offset: int = -1, line: int = -1) -> Iterator[Effect]:
        for name in classes:
            # A condition is made and asked even where its answer keeps the class out.
            conditions = self._index.on(Symbol(name), of=spring("context.annotation.Conditional"))
            made = [one for condition in conditions for one in condition.classes]
            for one in [*made, name] if is_admitted(self.snapshot, Symbol(name)) else made:
                yield from (
                    Call(constructor, via, offset, line) for constructor in constructors(self.snapshot, one)
                )

    @remembered
    def _injected(self, name: str) -> list[tuple[str, Bean]]:
        return list(self._injector.injected(name))

    @remembered
    def _on_creation(self, name: str) -> list[Effect]:
        return list(self._managing(name))

    def _managing(self, name: str) -> Iterator[Effect]:
        snapshot, index, facts = self.snapshot, self._index, self.snapshot.facts
        for owner in lineage(snapshot, name):
            for method in index.members(owner, CALLED):
                found = index.on(method, of=CALLED)
                if method.kind == "method" and method.name != "<init>":
                    yield from self._imported(method)
                    if found and is_admitted(snapshot, method):
                        yield Call(method._replace(owner=name), CALLED[found[0].type])
            yield from self._imported(Symbol(owner))
            yield from self._making(components(snapshot, scanned_packages(snapshot, owner)), "bean")
            if index.on(Symbol(owner), of=(COMPONENT, *_IMPORTS)):
                inner = self._nested.get(owner, ())
                yield from self._making(
                    (one for one in inner if one in self._managed and one in facts.class_rows), "bean"
                )
        if index.on(Symbol(name), of=(_PROPERTIES,)):
            yield from bound(snapshot, [name])
        if index.on(Symbol(name), of=(AUTO_CONFIGURATION,)):
            lists = resources(snapshot).factories
            keys = (AUTO_CONFIGURATION, *spring("boot.autoconfigure.AutoConfiguration"))
            yield from self._making((one for key in keys for one in lists.get(key, ())), "autoconfiguration")
            yield from self._spring_data()
        for _, bean in self._injected(name) if name in application(snapshot) else ():
            yield from self._providing(bean)

    @cached_property
    def _nested(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for one in self._index.bearing((COMPONENT, *PRODUCERS, *_IMPORTS)):
            found.setdefault(one.owner.rpartition("$")[0], []).append(one.owner)
        return found

    def _imported(self, target: Symbol) -> Iterator[Effect]:
        yield from self._making(
            (name for one in self._index.on(target, of=_IMPORTS) for name in _made_by(one)), "bean"
        )
        for one in self._index.on(target, of=spring("context.annotation.ImportResource")):
            paths = (path.rpartition(":")[2].lstrip("/") for path in one.texts("value", "locations"))
            for name in (name for path in paths for name in resources(self.snapshot).classes(path)):
                yield from configured(self.snapshot, name)

    def _spring_data(self) -> Iterator[Effect]:
        """Repositories are proxies, and entities are filled in by reflection."""
        snapshot, app = self.snapshot, application(self.snapshot)
        yield from (
            Create(one) for base in _REPOSITORIES for one in hierarchy(snapshot).subtypes(base) if one in app
        )
        entities = self._index.bearing(jakarta("persistence.Entity"))
        yield from bound(snapshot, [one.owner for one in entities if one.owner in app])

    def _providing(self, bean: Bean) -> Iterator[Effect]:
        if bean.source.kind == "method":
            yield Call(bean.source, "injection")
        makers = constructors(self.snapshot, bean.source.owner)
        yield from (Call(one, "injection" if bean.source.kind == "class" else "bean") for one in makers)

    def _through_injected(self, method: Symbol) -> Iterator[Effect]:
        """A call on an injected type leads to the bean that was chosen, whatever else implements it."""
        given = self._injected(method.owner)
        for callee, offset, line in calls_in_code(self.snapshot, method) if given else ():
            classes = (one for wanted, bean in given if wanted == callee.owner for one in bean.classes)
            for name in classes if callee.name != "<init>" else ():
                if name != callee.owner:
                    yield Call(callee._replace(owner=name), "injection", offset, line, if_created=True)

    def _around_annotated(self, method: Symbol) -> Iterator[Effect]:
        snapshot = self.snapshot
        declarations = (method._replace(owner=owner) for owner in lineage(snapshot, method.owner))
        found = next(filter(None, (self._index.on(one, of=CALLED) for one in declarations)), [])
        if any(CALLED[one.type] in ("route", "message") for one in found):
            yield from bound(snapshot, classes_in(generic_signature(snapshot, method)))
        for annotation in (one for one in found if one.type in PRODUCERS):
            declared = classes_in(method.descriptor.partition(")")[2])
            if self._index.on(method, of=(_PROPERTIES,)):
                yield from bound(snapshot, declared)
            # Spring calls `close` or `shutdown` unless the annotation names another.
            names = {
                *annotation.texts("initMethod"),
                *(annotation.texts("destroyMethod") or ("close", "shutdown")),
            }
            made = [
                name
                for name, _, _ in classes_in_code(snapshot, method, kinds.USE_NEW)
                if is_a(snapshot, name, *declared)
            ]
            for owner in (one for name in (*declared, *made) for one in lineage(snapshot, name)):
                for one, _ in declared_methods(snapshot, owner):
                    if one.name in names and one.descriptor.startswith("()"):
                        yield Call(one, "lifecycle", virtual=True, if_created=True)


def _made_by(annotation: Annotation) -> list[str]:
    """A scan's filters are made. The classes that only mark its packages are not."""
    return [name for name in annotation.classes if name not in annotation.texts("basePackageClasses")]
