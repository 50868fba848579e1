"""The methods that the world outside calls, and the rules for those of plain Java."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from jarlab.analysis.dispatch import Dispatch
from jarlab.analysis.reach.application import application
from jarlab.analysis.reach.members import declared_methods
from jarlab.analysis.reach.rules import Call, Effect, EntryPoint, Rules, rule_sets
from jarlab.editing.snapshot import edited
from jarlab.formats.access import PRIVATE, PUBLIC, STATIC
from jarlab.index import columns
from jarlab.index.packages import apps
from jarlab.index.snapshot import Snapshot
from jarlab.sources.dex_classes import current_name
from jarlab.symbols import Symbol

_MAIN_DESCRIPTORS = ("([Ljava/lang/String;)V", "()V")
# JEP 512: from Java 25 on, a main method need not be public or static, nor take arguments.
_FIRST_VERSION_WITH_INSTANCE_MAIN = 69
_AGENTS = {"Premain-Class": "premain", "Agent-Class": "agentmain", "Launcher-Agent-Class": "agentmain"}
_THREAD_START = Symbol("java.lang.Thread", "start", "()V")


def entry_points(snapshot: Snapshot) -> list[EntryPoint]:
    def build() -> list[EntryPoint]:
        rows = snapshot.facts.class_rows
        found = {
            one: None
            for rules in rule_sets(snapshot)
            for one in rules.entry_points()
            if one.method.owner in rows
        }
        # A stable sort, so that a class's entry points stay in the order in which it declares them.
        return sorted(found, key=lambda one: rows.get(one.receiver or "", rows[one.method.owner]))

    return snapshot.cached("entry points", build)


def table(snapshot: Snapshot) -> pa.Table:
    found, app = entry_points(snapshot), application(snapshot)
    archives = (app.archive_of(one.receiver or "") or app.archive_of(one.method.owner) for one in found)
    return columns.table(
        ("verb", "path"),
        method=columns.texts(one.method.id for one in found),
        kind=columns.texts(one.kind for one in found),
        reason=columns.texts(one.reason for one in found),
        verb=columns.texts(one.verb for one in found),
        path=columns.texts(one.path for one in found),
        owner=columns.texts(one.receiver or one.method.owner for one in found),
        archive=columns.texts(archive.label if archive else None for archive in archives),
    )


class PlainJava(Rules):
    def entry_points(self) -> Iterator[EntryPoint]:
        snapshot, app = self.snapshot, application(self.snapshot)
        named = set()
        for archive, started in app.started.items():
            found = (Dispatch(snapshot).resolve(Symbol(started, "main", one)) for one in _MAIN_DESCRIPTORS)
            if started and (main := next(filter(None, found), None)):
                named.add(main)
                attribute = "Start-Class" if "Start-Class" in archive.manifest else "Main-Class"
                yield EntryPoint(main, "main", f"{attribute} in the manifest", receiver=started)
        if snapshot.is_android and any(archive.packaging in ("apk", "aab") for archive in snapshot.archives):
            reason = "A main method, which app_process can run"
            yield from (EntryPoint(one, "main", reason) for one in self._mains() if self._is_the_makers(one))
        else:
            yield from (EntryPoint(one, "main", "A main method") for one in self._mains() if one not in named)
        for archive in snapshot.archives:
            for attribute, name in _AGENTS.items() if archive in app.archives else ():
                agent = current_name(snapshot, archive.manifest.get(attribute, "").strip())
                for method, flags in declared_methods(snapshot, agent):
                    if (
                        method.name == name
                        and flags & STATIC
                        and method.descriptor.startswith("(Ljava/lang/String;")
                    ):
                        yield EntryPoint(method, "agent", f"{attribute} in the manifest")

    def triggers(self) -> Iterable[Symbol]:
        """Where the JDK itself is listed, it is native code that runs a thread."""
        return [_THREAD_START] if _THREAD_START.owner in self.snapshot.facts.class_rows else []

    def effects(self, method: Symbol) -> Iterable[Effect]:
        return [Call(_THREAD_START._replace(name="run"), "thread", virtual=True)]

    def _is_the_makers(self, method: Symbol) -> bool:
        """An app keeps no record of what is a library's, so the start of its package name decides."""
        original = edited(self.snapshot).original(Symbol(method.owner)).owner
        packages = (app.base.stated("package") for app in apps(self.snapshot))
        return any(original.startswith(".".join(one.split(".")[:2]) + ".") for one in packages)

    def _mains(self) -> Iterator[Symbol]:
        facts, app = self.snapshot.facts, application(self.snapshot)
        methods = facts.tables["methods"]
        rows = np.flatnonzero(facts.members["name"][methods["member"]] == facts.texts.find("main"))
        for method, flags in zip(
            facts.symbols(methods["member"][rows]), methods["access"][rows].tolist(), strict=True
        ):
            is_classic = (
                flags & (PUBLIC | STATIC) == PUBLIC | STATIC and method.descriptor == _MAIN_DESCRIPTORS[0]
            )
            is_modern = (
                facts.classes["version"][facts.class_rows[method.owner]] >= _FIRST_VERSION_WITH_INSTANCE_MAIN
            )
            is_modern &= method.descriptor in _MAIN_DESCRIPTORS and not flags & PRIVATE
            if (is_classic or is_modern) and method.owner in app:
                yield method
