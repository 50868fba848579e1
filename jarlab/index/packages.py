"""The manifests and resources of a snapshot's Android packages, grouped into apps. Nothing here scans."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from weakref import WeakKeyDictionary

from jarlab.errors import BadArchive, LimitExceeded
from jarlab.formats.android.arsc import read_arsc
from jarlab.formats.android.model import BadResource, Element, Resource, Type, Value
from jarlab.formats.android.proto import read_proto_table
from jarlab.formats.android.resources import Resources
from jarlab.formats.android.text_xml import read_values
from jarlab.formats.android.xml import read_xml
from jarlab.index.archive import Archive
from jarlab.index.snapshot import Snapshot

_TABLE_READERS = {"resources.arsc": read_arsc, "resources.pb": read_proto_table}
_SOURCE_FILE = re.compile(r"res/([a-z]+)(?:-([^/]+))?/([^/.]+)\.?[^/]*")

# By archive, not by snapshot, so that an edit does not have the tables read again.
_resources: WeakKeyDictionary[Archive, dict[str, list[Resource]]] = WeakKeyDictionary()


@contextmanager
def reporting(archive: Archive, entry: str) -> Iterator[None]:
    """A fault in the block becomes a row in `problems`."""
    try:
        yield
    except BadResource as error:
        archive.container.report(entry, error.code, error.message)
    except (BadArchive, LimitExceeded) as error:
        archive.container.report(entry, error.code, str(error))


class Part:
    """What has a manifest of its own: an APK, a split, an aar, or a module of an aab."""

    def __init__(self, archive: Archive, module: str = "") -> None:
        self.archive = archive
        self.folder = module and f"{module}/"
        self.manifest_entry = f"{module and f'{module}/manifest/'}AndroidManifest.xml"
        self.manifest: Element | None = None
        """None where it is broken."""
        with reporting(archive, self.manifest_entry):
            self.manifest = self.read_manifest()

    def read_manifest(self) -> Element:
        root = read_xml(self._read(self.manifest_entry))
        if root.name != "manifest":
            raise BadResource(f"Its root is <{root.name[:100]}>, not <manifest>.")
        return root

    def stated(self, name: str) -> str:
        """`package` or `split`. These have no id: Android finds them by name, and takes their raw text."""
        attributes = self.manifest.attributes if self.manifest else []
        return next((one.raw or one.value.text for one in attributes if one[:2] == ("", name)), "")

    @cached_property
    def table_entry(self) -> str | None:
        names = (self.folder + name for name in _TABLE_READERS)
        return next((name for name in names if self.archive.container.find(name) is not None), None)

    @property
    def resources(self) -> list[Resource]:
        """In the order of their ids."""
        known = _resources.setdefault(self.archive, {})
        if self.folder not in known:
            found = self._compiled(self.table_entry) if self.table_entry else self._sources()
            known[self.folder] = sorted(found, key=lambda one: (one.id or 0, one.type, one.name, one.config))
        return known[self.folder]

    def _compiled(self, entry: str) -> list[Resource]:
        found: list[Resource] = []
        with reporting(self.archive, entry):
            found, faults = _TABLE_READERS[entry.removeprefix(self.folder)](self._read(entry))
            if faults:
                more = f" There are {len(faults) - 1:,} more faults." if len(faults) > 1 else ""
                raise BadResource(f"{faults[0]}{more} {len(found):,} values were read.")
        return found

    def _sources(self) -> list[Resource]:
        found: list[Resource] = []
        names = dict.fromkeys(self.archive.container.names)
        # apktool's output is source too.
        if self.archive.packaging != "aar" and not any(name.startswith("res/values/") for name in names):
            return found
        for match in filter(None, map(_SOURCE_FILE.fullmatch, names)):
            entry, (kind, config, name) = match[0], match.groups("")
            if kind != "values":
                found.append(Resource(None, kind, name, config, Value(Type.STRING, 0, entry)))
            elif entry.endswith(".xml"):
                with reporting(self.archive, entry):
                    found += read_values(self._read(entry), config)
        return found

    def _read(self, entry: str) -> bytes:
        index = self.archive.container.find(entry)
        assert index is not None
        return self.archive.container.read(index)


class App:
    """A base and its splits, which share their resource ids."""

    def __init__(self, base: Part) -> None:
        self.base = base
        self.parts = [base]

    @cached_property
    def resources(self) -> Resources:
        return Resources(resource for part in self.parts for resource in part.resources)


def apps(snapshot: Snapshot) -> list[App]:
    return snapshot.cached("android apps", lambda: _group(snapshot.android_packages))


def _group(archives: list[Archive]) -> list[App]:
    parts = [Part(archive, module) for archive in archives for module in archive.modules or [""]]
    found: list[App] = []
    for part in sorted(parts, key=lambda part: bool(part.stated("split"))):
        app = next((app for app in found if _belongs(part, app.base)), None)
        if app:
            app.parts.append(part)
        else:
            found.append(App(part))
    return found


def _belongs(part: Part, base: Part) -> bool:
    if part.archive is base.archive:
        return True
    if part.manifest is None or base.manifest is None:
        return part.archive.parent is not None and part.archive.parent is base.archive.parent
    is_beside = part.archive.parent is base.archive.parent
    return is_beside and bool(part.stated("split")) and part.stated("package") == base.stated("package")
