"""One screen that says what an archive is, and where to look next. Every part has a bounded length."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from jarlab.analysis.jars import identity
from jarlab.analysis.jars.package_trees import common_package, grouped
from jarlab.analysis.jars.wording import clipped, entry_path, safe_lines, some
from jarlab.formats.binary import size_in_words
from jarlab.formats.classfile import java_release
from jarlab.index.archive import Archive, Location
from jarlab.index.entries import entry_kind, listed_entries
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import simple_name
from jarlab.wording import counted

Row = dict[str, Any]

_MOST_PACKAGES = 24
_MOST_DESCRIBED_ARCHIVES = 3
_LANGUAGES = {"kt": "Kotlin", "scala": "Scala", "groovy": "Groovy", "clj": "Clojure", "cljc": "Clojure"}
_FROM_MANIFEST = {
    "Title": ("Implementation-Title", "Bundle-Name"),
    "Version": ("Implementation-Version", "Bundle-Version"),
    "Description": ("Bundle-Description",),
    "License": ("Bundle-License",),
    "Start class": ("Start-Class",),
    "Main class": ("Main-Class",),
    "Java agent": ("Premain-Class", "Agent-Class", "Launcher-Agent-Class"),
    "Spring Boot": ("Spring-Boot-Version",),
    "Class-Path": ("Class-Path",),
}
_SERVICE = re.compile(r"(?:^|/)META-INF/services/([^/]+)$")
_NATIVE = re.compile(r"\.(so|dll|dylib|jnilib|exe)$", re.IGNORECASE)
_SIGNATURE = re.compile(r"META-INF/[^/]+\.(RSA|DSA|EC)$", re.IGNORECASE)
# What says how a program is set up or launched: Spring, servlets, logging, plugins, mods and Android.
_CONFIGURATION = re.compile(
    r"(?:^|/)(?:application|bootstrap|config|log4j|logback|web\.|persistence|beans|spring\.|plugin|"
    r"reference\.conf|fabric\.mod|(?:neoforge\.)?mods\.toml|AndroidManifest)[^/]*$|\.imports$"
)


def overview(snapshot: Snapshot) -> str:
    return "".join(f"{line}\n" for line in safe_lines(_lines(snapshot)))


def _lines(snapshot: Snapshot) -> Iterator[str]:
    named = identity.named_archives(snapshot)
    entries = [location for archive in named for location in listed_entries(archive)]
    kinds = list(map(entry_kind, entries))
    tally = ", ".join(f"{count:,} {kind}" for kind, count in Counter(kinds).most_common())
    size = size_in_words(sum(location.size for location in entries))
    count = counted(len(entries), "entry", "entries")
    yield f"{snapshot.name}: {count}{tally and f' ({tally})'}, {size} unpacked"
    for archive in named[:_MOST_DESCRIBED_ARCHIVES]:
        if len(named) > 1:
            yield f"{archive.label}:"
        indent = "  " if len(named) > 1 else ""
        yield from (f"{indent}{label}: {value}" for label, value in _about(archive) if value)

    own = identity.own_labels(snapshot)
    every = snapshot.table("classes").select(
        ["name", "package", "kind", "access", "version", "source_file", "size", "archive"]
    )
    # Arrow turns dictionary columns into Python objects several times more slowly than plain ones.
    plain = (one.cast(getattr(one.type, "value_type", one.type)).to_pylist() for one in every.columns)
    names = every.column_names
    rows = (dict(zip(names, row, strict=True)) for row in zip(*plain, strict=True))
    classes = [row for row in rows if row["archive"] in own]
    facts = {
        **(_android(snapshot) if snapshot.android_packages else {}),
        "Java": _java_level(classes),
        "Languages": _languages(classes),
        "Sources": _sources(snapshot, classes),
        "Bundled": _bundled(snapshot, len(every) - len(classes)),
        "Problems": _problems(snapshot),
    }
    yield from (f"{label}: {value}" for label, value in facts.items() if value)
    yield from _classes(classes)
    others = [location for location, kind in zip(entries, kinds, strict=True) if kind in ("text", "binary")]
    yield from _resources(snapshot, others)


def _about(archive: Archive) -> Iterator[tuple[str, str]]:
    known = identity.coordinates(archive)
    yield "Coordinates", str(known or "")
    for label, attributes in _FROM_MANIFEST.items():
        value = next(filter(None, map(archive.manifest.get, attributes)), "")
        if not known or value not in known:
            yield label, clipped(value)
    if module := identity.module(archive):
        exports = counted(sum(each.keyword == "exports" for each in module.directives), "package")
        yield "Module", f"{clipped(module.name)} (exports {exports})"
        if "Main-Class" not in archive.manifest:
            yield "Main class", clipped(module.main_class or "")
    elif automatic := archive.manifest.get("Automatic-Module-Name"):
        yield "Module", f"{clipped(automatic)} (automatic)"
    releases = sorted({release for folder, release in archive.versions.values() if folder in archive.roots})
    yield "Multi-release", some(map(str, releases), 10)
    yield "Shaded in", some(identity.shaded(archive), 5)


def _android(snapshot: Snapshot) -> dict[str, str]:
    from jarlab.analysis.android.manifest import Manifest
    from jarlab.analysis.android.natives import library_entries
    from jarlab.analysis.android.signers import signers
    from jarlab.index.packages import apps

    app = apps(snapshot)[0]
    schemes = sorted({one.scheme for one in signers(snapshot) if one.archive == app.base.archive.label})
    contents = {
        "ABIs": some(sorted({abi for abi, _ in library_entries(app)}), 6),
        "Signature schemes (not verified)": ", ".join(schemes),
    }
    if app.base.manifest is None:
        return contents
    manifest = Manifest(snapshot, app)
    name = clipped(f"{manifest.package} {manifest.summary().get('versionName', '')}".strip())
    target = f", target SDK {manifest.target_sdk}" if manifest.target_sdk else ""
    components = list(manifest.components())
    exported = f"{len(components):,}, {sum(one.exported for one in components):,} exported; see get_manifest"
    return {"Android": f"{name}, min SDK {manifest.min_sdk}{target}", "Components": exported, **contents}


def _java_level(classes: list[Row]) -> str:
    versions = Counter(row["version"] for row in classes if row["version"])
    if len(versions) == 1:
        [version] = versions
        return f"{java_release(version)} (class file version {version})"
    newest_first = sorted(versions.items(), reverse=True)
    return some(
        (f"{java_release(one)} ({counted(count, 'class', 'classes')})" for one, count in newest_first), 5
    )


def _languages(classes: list[Row]) -> str:
    suffixes = (row["source_file"].rpartition(".")[2] for row in classes if row["source_file"])
    counts = Counter(_LANGUAGES[suffix] for suffix in suffixes if suffix in _LANGUAGES)
    return ", ".join(f"{name} ({counted(count, 'class', 'classes')})" for name, count in counts.most_common())


def _sources(snapshot: Snapshot, classes: list[Row]) -> str:
    from jarlab.sources.attached import has_source

    if not classes:
        return ""
    # Small classes are quick to parse. Generated ones have no source, so several are tried.
    samples = [row["name"] for row in _largest(classes) if not row["name"].endswith("package-info")][-5:]
    if any(has_source(snapshot, name) for name in samples):
        return "attached"
    fetched = any(archive.coordinates for archive in snapshot.archives)
    return f"not attached; jar_read_source {'fetches them, or ' if fetched else ''}decompiles"


def _bundled(snapshot: Snapshot, their_classes: int) -> str:
    names = [path.rpartition("/")[2] for path in identity.nested(snapshot)]
    loaded = f" with {counted(their_classes, 'class', 'classes')}" if their_classes else ""
    return f"{counted(len(names), 'archive')}{loaded}: {some(names, 6)}" if names else ""


def _problems(snapshot: Snapshot) -> str:
    """What the scan met. The `problems` table would also read every resource."""
    met = [problem for _, problem in snapshot.facts.faults]
    met += [each for archive in snapshot.archives for each in list(archive.container.problems)]
    return some(sorted({f"{problem.entry} ({problem.code})" for problem in met}), 3)


def _classes(classes: list[Row]) -> Iterator[str]:
    if not classes:
        return
    kinds = ", ".join(
        f"{count:,} {kind}" for kind, count in Counter(row["kind"] for row in classes).most_common()
    )
    public = [row for row in classes if "public" in row["access"]]
    yield f"Classes: {len(classes):,} ({kinds}), {len(public):,} public"
    if largest := _largest(public)[:8]:
        yield f"Largest public classes: {some((simple_name(row['name']) for row in largest), 8)}"
    packages = Counter(row["package"] or "" for row in classes)
    root = common_package(packages) if len(packages) > 1 else ""
    yield f"Packages: {len(packages):,}{root and f' under {clipped(root)}'}, with their numbers of classes"
    groups = grouped(packages, _MOST_PACKAGES)
    largest_groups = dict(groups.most_common(_MOST_PACKAGES))
    for name, count in sorted(largest_groups.items()):
        yield f"  {clipped(name.removeprefix(root), 100) or ('(itself)' if root else '(default)')} {count:,}"
    if len(groups) > len(largest_groups):
        yield f"  (others) {len(classes) - sum(largest_groups.values()):,}"


def _largest(classes: list[Row]) -> list[Row]:
    return sorted((row for row in classes if "$" not in row["name"]), key=lambda row: -(row["size"] or 0))


def _resources(snapshot: Snapshot, resources: list[Location]) -> Iterator[str]:
    paths = list(dict.fromkeys(entry_path(snapshot, location) for location in resources))
    services = {path: name[1] for path in paths if (name := _SERVICE.search(path))}
    groups = {
        "Services": services,
        "Native code": {path: path for path in paths if _NATIVE.search(path)},
        "Signature (not verified)": {path: path for path in paths if _SIGNATURE.search(path)},
        "Configuration": {path: path for path in paths if _CONFIGURATION.search(path)},
    }
    groups["Other resources"] = {
        path: path for path in paths if not any(path in one for one in groups.values())
    }
    for label, found in groups.items():
        if found:
            yield f"{label}: {some(sorted(found.values(), key=lambda path: (path.count('/'), path)), 8)}"
    if len(groups["Other resources"]) > 8:
        suffixes = Counter(
            os.path.splitext(path)[1] or "without suffix" for path in groups["Other resources"]
        )
        yield f"  by type: {some((f'{count:,} {suffix}' for suffix, count in suffixes.most_common()), 6)}"
