"""What an archive says it needs, what it brings along, and what its code uses that is nowhere."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from jarlab import maven
from jarlab.analysis.jars import identity
from jarlab.analysis.jars.poms import embedded_pom, local_pom
from jarlab.analysis.jars.wording import safe_lines, some
from jarlab.errors import BadArchive, LimitExceeded
from jarlab.formats.markup import Document
from jarlab.index.archive import Archive
from jarlab.index.jdk import jdk_image
from jarlab.index.platform import is_android_platform
from jarlab.index.pool import Pool
from jarlab.index.snapshot import Snapshot
from jarlab.maven.model import Poms
from jarlab.progress import check_cancelled
from jarlab.symbols import package_of, simple_name
from jarlab.wording import counted

# Each table in which code names a class: the column for that class, and the column for the user.
_USES = {
    "type_refs": ("type", "owner"),
    "calls": ("callee_class", "caller_class"),
    "field_refs": ("field_class", "owner"),
}


def dependency_report(snapshot: Snapshot) -> str:
    named = identity.named_archives(snapshot)
    declared = [line for archive in named for line in _declared(archive, labelled=len(named) > 1)]
    lines = [
        f"Dependencies of {snapshot.name}",
        *(declared or ["Declared: nothing. It has no POM, module descriptor or Class-Path."]),
        *_bundled(snapshot),
        *_used(snapshot),
    ]
    return "".join(f"{line}\n" for line in safe_lines(lines))


def _declared(archive: Archive, labelled: bool) -> Iterator[str]:
    whose = f" of {archive.label}" if labelled else ""
    try:
        yield from _declared_in_pom(archive, whose)
    except (BadArchive, LimitExceeded) as error:
        yield f"Declared in the POM{whose}: unknown. {error.message}"
    if module := identity.module(archive):
        required = [each for each in module.directives if each.keyword == "requires"]
        listed = ", ".join(" ".join([*each.modifiers, each.name]) for each in required)
        yield f"Declared in module-info{whose}: {listed or 'none'}"
    for attribute in ("Class-Path", "Require-Bundle"):
        if value := archive.manifest.get(attribute):
            yield f"Declared in the {attribute}{whose}: {value}"


def _declared_in_pom(archive: Archive, whose: str) -> Iterator[str]:
    own = identity.coordinates(archive)
    if own is None:
        return

    def look_up(wanted: maven.Coordinates) -> Document | None:
        # Only someone who asked for an artifact by its coordinates expects a download.
        if archive.coordinates:
            with suppress(maven.ArtifactNotFound, maven.DownloadFailed):
                maven.fetch(wanted.pom)
        return local_pom(wanted)

    def required(wanted: maven.Coordinates) -> Document:
        if found := look_up(wanted):
            return found
        raise maven.ArtifactNotFound(f"The POM of {wanted} is not on this machine.")

    # The published POM leaves out what was shaded in, so it is preferred to the one that the build packed.
    pom = look_up(own) or embedded_pom(archive, own)
    if pom is None:
        yield f"Declared in the POM{whose}: unknown, since the POM of {own} is not on this machine."
        return
    declared = Poms(required).model(pom).dependencies
    tests = [each.coordinates.artifact for each in declared if each.scope == "test"]
    yield f"Declared in the POM{whose}: {len(declared) - len(tests) or 'none'}"
    for each in declared:
        if each.scope != "test":
            wanted = each.coordinates._replace(packaging="")
            unknown = not wanted.version or "${" in wanted.version
            notes = [each.scope, each.is_optional and "optional", unknown and "version set by another POM"]
            yield f"  {str(wanted).rstrip(':')} ({', '.join(note for note in notes if note)})"
    if tests:
        yield f"  and for its tests only: {some(tests, 12)}"


def _bundled(snapshot: Snapshot) -> Iterator[str]:
    lines = []
    for path, archive in identity.nested(snapshot).items():
        note = identity.coordinates(archive) if archive else "not on the class path"
        lines.append(f"  {path} ({note})" if note else f"  {path}")
    for archive in identity.named_archives(snapshot):
        lines += [f"  {found} (shaded in)" for found in identity.shaded(archive)]
    yield f"Bundled: {len(lines) or 'none'}"
    yield from lines


def _used(snapshot: Snapshot) -> Iterator[str]:
    present, modules = set(snapshot.class_names()), set()
    missing: dict[str, dict[str, str]] = defaultdict(dict)
    # DEX has no class file version, and does not run on the JDK.
    runs_on_jdk = snapshot.table("classes")["version"].null_count < len(present)
    for name, user in sorted(_first_users(snapshot).items()):
        check_cancelled()
        if name in present:
            continue
        if runs_on_jdk and (module := jdk_image().module_of(name.replace(".", "/"))):
            modules.add(module)
        elif not (snapshot.is_android and is_android_platform(name)) and not snapshot.declaration(name):
            missing[package_of(name)][simple_name(name)] = user
    if modules:
        yield f"JDK modules used: {', '.join(sorted(modules))}"
    count = sum(map(len, missing.values()))
    if not count:
        yield "Used but missing: none"
        return
    yield f"Used but missing: {counted(count, 'class', 'classes')}, which the class path must supply"
    for package, users in sorted(missing.items()):
        yield f"  {package or '(default package)'}: {some(users, 3)} (used by {next(iter(users.values()))})"


def _first_users(snapshot: Snapshot) -> dict[str, str]:
    """Each class that the archive's own code names, with one class that does so."""
    own = identity.own_labels(snapshot)
    users: dict[str, str] = {}
    for table, (used, user) in _USES.items():
        rows = snapshot.table(table).select([used, user, "archive"])
        labels = Pool.of(sorted(own)).arrow
        rows = rows.filter(pc.is_in(rows["archive"], value_set=labels))
        names = rows[used].cast(pa.large_string())
        distinct = names.unique()
        first = rows[user].take(pc.index_in(distinct, value_set=names))
        users = dict(zip(distinct.to_pylist(), first.to_pylist(), strict=True)) | users
    return {name: user for name, user in users.items() if not name.startswith("[")}
