"""Where Android calls an app: its components, its listeners, and the targets of explicit intents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from jarlab.analysis.android.manifest import Component, Manifest
from jarlab.analysis.frameworks.annotated import annotation_index
from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.reach.rules import Call, Effect, EntryPoint, Rules
from jarlab.analysis.reflection.mirrors import Mirrors, class_of
from jarlab.analysis.values.domain import Instance
from jarlab.analysis.values.sites import Site, call_sites
from jarlab.analysis.values.steps import signature
from jarlab.analysis.values.tracing import Trace
from jarlab.formats.access import ABSTRACT, PRIVATE, STATIC
from jarlab.formats.descriptors import is_method_descriptor
from jarlab.index.packages import apps, reporting
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

# From the reference of each base class. Its other overrides are reached too, as callbacks of the instance.
_LIFE_CYCLES = {
    "activity": "onCreate onStart onRestart onResume onPause onStop onDestroy onNewIntent onActivityResult",
    "service": "onCreate onStart onStartCommand onBind onUnbind onRebind onDestroy onHandleIntent",
    "receiver": "onReceive",
    "provider": "onCreate query insert bulkInsert update delete getType call openFile openAssetFile",
    "application": "attachBaseContext onCreate",
    "backup": "onCreate onBackup onRestore onFullBackup",
    "instrumentation": "onCreate onStart",
}
_KINDS = {"name": "application", "backupAgent": "backup", "instrumentation": "instrumentation"}
_WITH_LIFE_CYCLES = (
    *(f"android.app.{name}" for name in ("Activity", "Service", "Application", "Fragment", "Dialog")),
    *(f"android.content.{name}" for name in ("BroadcastReceiver", "ContentProvider", "ContextWrapper")),
)
_LISTENERS = ("Listener", "Callback", "Callbacks", "Watcher", "Observer", "ServiceConnection")
_NAMING_A_COMPONENT = {
    "android.content.Intent": ("<init>", "setClass", "setClassName"),
    "android.content.ComponentName": ("<init>", "createRelative"),
}
_CLASS, _STRING = "Ljava/lang/Class;", "Ljava/lang/String;"
_JUNIT = [f"org.junit.{name}" for name in ("Test", "Before", "After", "BeforeClass", "AfterClass")]
_JAVASCRIPT = "Landroid/webkit/JavascriptInterface;"


def components(snapshot: Snapshot) -> dict[str, Component]:
    """By class. An activity counts as exported if one of its aliases is."""

    def build() -> dict[str, Component]:
        listed = [one for app in apps(snapshot) for one in Manifest(snapshot, app).components()]
        aliased = {one.target for one in listed if one.exported}
        return {
            one.name: one._replace(exported=one.exported or one.name in aliased)
            for one in listed
            if one.kind != "activity-alias"
        }

    return snapshot.cached("component classes", build)


def life_cycle(snapshot: Snapshot, class_name: str, kind: str) -> list[Symbol]:
    """The constructor, and the listed methods that run in an instance, each with the class that has it."""
    classes, names = hierarchy(snapshot), _LIFE_CYCLES.get(kind, "").split()
    chain = [one for one in classes.chain(class_name) if classes.is_own(one.name)]
    found = {("<init>", "()V"): class_name} if chain and ("<init>", "()V") in chain[0].methods else {}
    known = [one for one in classes.chain(class_name) if not classes.is_own(one.name)]
    for declared in chain:
        for key, flags in declared.methods.items():
            # Where Android's classes cannot be had, the name alone decides.
            is_override = not known or any(key in one.methods for one in known)
            if key[0] in names and is_override and not flags & (ABSTRACT | PRIVATE | STATIC):
                found.setdefault(key, declared.name)
    return [Symbol(owner, *key) for key, owner in found.items()]


class LifeCycles(Rules):
    def entry_points(self) -> Iterator[EntryPoint]:
        declared = list(self._declared())
        for name, kind, reason in declared:
            for method in life_cycle(self.snapshot, name, kind):
                yield EntryPoint(method, kind, reason, receiver=name)
        if any(kind == "instrumentation" for _, kind, _ in declared):
            for method in annotation_index(self.snapshot).bearing(_JUNIT):
                if method.kind == "method":
                    yield EntryPoint(method, "instrumentation", "A test that the instrumentation runs.")

    def triggers(self) -> Iterable[Symbol]:
        return self._sites

    def effects(self, method: Symbol) -> Iterator[Effect]:
        for site in self._sites.get(method, ()):
            is_bridge = site.target.name == "addJavascriptInterface"
            via = (
                "javascript" if is_bridge else "reflection" if site.target.name == "instantiate" else "intent"
            )
            for callee in self._exposed(site) if is_bridge else self._started(site):
                yield Call(callee, via, site.offset, site.line)

    def callback_via(self, overridden: Symbol) -> str | None:
        if not overridden.owner.startswith("android."):
            return None
        if overridden.owner.endswith(_LISTENERS):
            return "listener"
        sites = call_sites(self.snapshot)
        return "lifecycle" if any(sites.is_a(overridden.owner, one) for one in _WITH_LIFE_CYCLES) else None

    def _declared(self) -> Iterator[tuple[str, str, str]]:
        for name, one in components(self.snapshot).items():
            words = ["exported" if one.exported else "private", *["disabled"] * (not one.enabled)]
            guard = f", behind {one.permission}" if one.permission else ""
            yield name, one.kind, f"The manifest declares {name} as {one.kind} ({', '.join(words)}{guard})."
        for app in apps(self.snapshot):
            with reporting(app.base.archive, app.base.manifest_entry):
                for place, name in dict.fromkeys(Manifest(self.snapshot, app).other_classes()):
                    where = "the application" if place == "name" else place
                    yield name, _KINDS.get(place, "manifest"), f"The manifest names {name} as {where}."

    @cached_property
    def _sites(self) -> dict[Symbol, list[Site]]:
        if not self.snapshot.is_android:
            return {}
        sites, found = call_sites(self.snapshot), defaultdict(list)
        naming = [
            site for owner, names in _NAMING_A_COMPONENT.items() for site in sites.calling(owner, *names)
        ]
        naming += sites.calling("android.app.Fragment", "instantiate")
        for site in filter(_position_of_class, naming):
            found[site.method].append(site)
        for site in sites.calling("android.webkit.WebView", "addJavascriptInterface"):
            found[site.method].append(site)
        return found

    def _started(self, site: Site) -> Iterator[Symbol]:
        values = Mirrors(self.snapshot).argument(site, _position_of_class(site))
        declared = components(self.snapshot)
        for name in sorted({one if isinstance(one, str) else class_of(one) or "" for one in values} - {""}):
            if site.target.name == "instantiate":
                yield from life_cycle(self.snapshot, name, "fragment")
            elif site.target.name == "createRelative" and name.startswith("."):
                whole = (one for one in declared.values() if one.name.endswith(name))
                yield from (
                    method for one in whole for method in life_cycle(self.snapshot, one.name, one.kind)
                )
            elif name in declared:
                # Android starts no component that the manifest leaves out.
                yield from life_cycle(self.snapshot, name, declared[name].kind)

    def _exposed(self, site: Site) -> list[Symbol]:
        """The methods that a page's scripts can call: of the object's class, or of any if that is unknown."""
        facts, sites = self.snapshot.facts, call_sites(self.snapshot)
        rows = facts.tables["annotations"]
        members = rows["member"][
            (rows["descriptor"] == facts.texts.find(_JAVASCRIPT)) & (rows["member"] >= 0)
        ]
        objects = Trace(self.snapshot).argument(site, 0) - {0}
        return [
            method
            for method in facts.symbols(members)
            if any(
                not isinstance(one, Instance) or sites.is_a(one.class_name, method.owner) for one in objects
            )
        ]


def _position_of_class(site: Site) -> int:
    """Of the parameter that names the class. That is never the first, so 0 stands for none."""
    descriptor = site.target.descriptor
    types = signature(descriptor)[0] if is_method_descriptor(descriptor) else ()
    if types[-1:] == (_CLASS,):
        return len(types) - 1
    return int(types[1:2] == (_STRING,))
