"""The uses in a modular client that fail because of what the library's module no longer offers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from jarlab.analysis.compare.build import UNREADABLE, Build
from jarlab.analysis.compare.comparison import MODULE
from jarlab.analysis.compare.failures import Failure
from jarlab.analysis.compare.loading import Fault
from jarlab.analysis.compare.uses import Uses
from jarlab.formats.classfile import ClassFile
from jarlab.formats.declarations import Module
from jarlab.index.archive import Archive, Location
from jarlab.index.jdk import jdk_image
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import package_of


def module_failures(
    before: Build, after: Build, client: Snapshot, uses: Uses, all_uses: Uses
) -> Iterator[Failure]:
    """`uses` are those in the classes that meet the library."""
    if not (after.modules and uses.required):
        return

    def failing(
        classes: Iterable[str], problem: str, detail: str, among: Uses = all_uses
    ) -> Iterator[Failure]:
        for one in among.of_classes(set(classes)):
            yield one._replace(fault=Fault(problem, one.fault.symbol, detail, MODULE))

    hidden = (name for name in after.archives if not after.is_exported(name) and before.is_public(name))
    yield from failing(hidden, "illegal_access", "it is not exported", uses)
    old, new = _at_hand(before, client), _at_hand(after, client)
    for archive, module in before.modules.items():
        if module.name in uses.required - new.keys():
            classes = (name for name, at in before.archives.items() if at is archive)
            yield from failing(classes, "missing_module", f"no module {module.name}", uses)
    read = _readable(uses.required, new)
    # A module that is not at hand may pass the lost one on.
    doubts = sorted(name for name in read if _module(name, new) is None)
    for name in sorted(_readable(uses.required, old) - read):
        detail, lost = f"the client no longer reads the module {name}", _module(name, old)
        if lost is None:
            absent = (one for one in all_uses.classes if not (client.declaration(one) or before.find(one)))
            yield from failing(absent, "unknown", f"{detail}, which may hold it")
            continue
        packages = {one.name for one in lost.directives if one.keyword == "exports"}
        classes = (one for one in all_uses.classes if package_of(one) in packages)
        if doubts:
            yield from failing(classes, "unknown", f"{detail}, unless through {doubts[0]}")
        else:
            is_loaded = name in _readable(uses.required, new, through_all=True)
            yield from failing(classes, "illegal_access" if is_loaded else "missing_class", detail)


def _readable(required: set[str], modules: Mapping[str, Module], through_all: bool = False) -> set[str]:
    found, pending = set(required), list(required)
    while pending:
        module = _module(pending.pop(), modules)
        for one in module.directives if module else ():
            is_followed = "transitive" in one.modifiers or (through_all and "static" not in one.modifiers)
            if one.keyword == "requires" and is_followed and one.name not in found:
                found.add(one.name)
                pending.append(one.name)
    return found


def _module(name: str, modules: Mapping[str, Module]) -> Module | None:
    if name in modules:
        return modules[name]
    data = jdk_image().read_module_info(name)
    return ClassFile(data).module if data else None


def _at_hand(build: Build, client: Snapshot) -> dict[str, Module]:
    others: list[Archive] = [*client.archives, *client.classpath.libs, *build.snapshot.classpath.libs]
    found = []
    for archive in others:
        for position in archive.places("module-info")[:1]:
            with suppress(*UNREADABLE):
                found.append(ClassFile(Location(archive, position).read()).module)
    return {one.name: one for one in (*found, *build.modules.values()) if one}
