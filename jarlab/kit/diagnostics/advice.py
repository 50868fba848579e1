"""A diagnosis's changes as text for the build files. Nothing is written."""

from __future__ import annotations

from typing import Any

from jarlab.formats.diffs import patch
from jarlab.formats.markup import Document, leaf, nested
from jarlab.kit.builds.model import Module
from jarlab.kit.diagnostics.diagnosis import Change
from jarlab.maven.model import Dependency


def distinct(changes: list[Change]) -> list[Change]:
    """Many imports ask for one dependency. Main code comes first, so its wider scope stays."""
    found: dict[object, Change] = {}
    for each in changes:
        found.setdefault((each.module, each.action, each.dependency.key, each.dependency.element), each)
    return list(found.values())


def row(change: Change) -> dict[str, Any]:
    cause = change.finding.row()
    return {
        "action": change.action,
        "buildFile": change.module.file or None,
        "dependency": str(change.dependency.coordinates).strip(":")
        if change.dependency.coordinates.group
        else change.dependency.coordinates.artifact,
        "snippet": None if change.action == "remove" else _snippet(change.module, change.dependency),
        **{key: cause[key] for key in ("file", "line", "evidence", "message")},
    }


def diffs(changes: list[Change]) -> list[dict[str, str]]:
    """One for each POM, which `patch -p0` applies."""
    rows = []
    for old in dict.fromkeys(each.module.pom for each in changes if each.module.pom):
        own = [each for each in changes if each.module.pom is old]
        new = old
        # From the end, so that the elements before keep their offsets.
        for change in sorted(
            own, key=lambda each: -each.dependency.element.start if each.dependency.element else 0
        ):
            new = _changed(new, old, change)
        rows.append({"file": old.name, "diff": patch(old.text, new.text, old.name, old.name)})
    return rows


def dependency_lines(dependency: Dependency, version: str) -> list[str]:
    group, artifact, classifier = dependency.key
    fields = {"groupId": group, "artifactId": artifact, "version": version, "classifier": classifier}
    fields["scope"] = "" if dependency.scope == "compile" else dependency.scope
    return nested("dependency", [leaf(tag, value) for tag, value in fields.items() if value])


def _changed(pom: Document, original: Document, change: Change) -> Document:
    dependency = change.dependency
    # An inherited dependency is changed by declaring it again.
    if dependency.element is None or dependency.place.file != original.name:
        return pom.with_child(
            pom.root, "dependencies", dependency_lines(dependency, _version(change.module, dependency))
        )
    element = next(each for each in pom.root.walk() if each.start == dependency.element.start)
    if change.action == "remove":
        return pom.without(element)
    if change.action == "set-scope":
        return pom.with_value(element, "scope", dependency.scope)
    return pom.with_value(element, "version", dependency.coordinates.version)


def _version(module: Module, dependency: Dependency) -> str:
    coordinates = dependency.coordinates
    if dependency.key in module.managed:
        return ""
    is_sibling = (coordinates.group, coordinates.version) == (
        module.coordinates.group,
        module.coordinates.version,
    )
    return "${project.version}" if is_sibling else coordinates.version


def _snippet(module: Module, dependency: Dependency) -> str:
    version = _version(module, dependency)
    if module.tool != "gradle":
        return "\n".join(dependency_lines(dependency, version)).replace("\t", "    ")
    group, artifact, _ = dependency.key
    notation = (
        f'"{":".join(filter(None, (group, artifact, version)))}"' if group else f'project("{artifact}")'
    )
    return f"{'implementation' if dependency.scope == 'compile' else 'testImplementation'}({notation})"
