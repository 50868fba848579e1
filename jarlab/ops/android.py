"""An Android app's manifest and resources."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

from jarlab.errors import InvalidParams, did_you_mean
from jarlab.ops import Count, Data, Effect, Lines, Rows, operation
from jarlab.ops.parameters import camel_case

if TYPE_CHECKING:
    from jarlab.index.packages import App
    from jarlab.index.snapshot import Snapshot
    from jarlab.workspace import Workspace

Kind = Literal[
    "all", "xml", "permissions", "signers", "components", "activity", "service", "receiver", "provider"
]


@operation(group="android", title="Read the Android manifest", effect=Effect.READS)
def get_manifest(workspace: Workspace, kind: Kind = "all", only_exported: bool = False) -> Rows | Lines:
    """Describe an Android app: package, SDK levels, signers (read, not verified), permissions and
    components. `exported` and `permission` are the values that Android would apply.

    Args:
        kind: One part, one kind of component, or xml for the manifest's text.
        only_exported: Only the components that other apps can reach.
    """
    from jarlab.analysis.android.manifest import Manifest
    from jarlab.analysis.android.opened import manifest_text, readable_apps

    snapshot = workspace.snapshot
    if kind == "xml":
        return Lines(manifest_text(snapshot))
    app, *others = readable_apps(snapshot)
    manifest, base = Manifest(snapshot, app), app.base.archive.label
    components = (
        _stated(one._asdict(), archive=base, enabled=True, manifest_name=one.name)
        for one in manifest.components()
        if (one.exported or not only_exported)
        and kind in ("all", "components", one.kind.removesuffix("-alias"))
    )
    lists = {
        "signers": _signers(snapshot, app),
        "permissions": (
            _stated(one._asdict(), archive=base) for one in dict.fromkeys(manifest.permissions())
        ),
        "components": components,
    }
    facts = manifest.summary()
    if others:
        facts["notice"] = f"This is {base}. The tables components and permissions cover the other apps too."
    return Rows(
        lists if kind == "all" else {(key := kind if kind in lists else "components"): lists[key]}, facts
    )


@operation(group="android", title="Find Android resources", effect=Effect.READS)
def query_resources(
    workspace: Workspace, query: str | None = None, type: str | None = None, limit: Count = 50
) -> Rows:
    """Find an Android app's resources, one row for each configuration. The table resource_refs has their
    uses in code, and jar_read_entry decodes the XML files that they name.

    Args:
        query: An id in hex or decimal, @string/app_name, R.string.app_name, or part of a name or value.
        type: Such as string, layout or drawable.
    """
    from jarlab.analysis.android.opened import android_apps
    from jarlab.analysis.android.search import find_resources, resource_types, table_faults

    snapshot = workspace.snapshot
    base = android_apps(snapshot)[0].base.archive.label
    types, faults = resource_types(snapshot), table_faults(snapshot)
    if type and type not in types and not faults:
        hint = did_you_mean(type, types, limit=1) or f"Its types are {', '.join(types) or 'none'}."
        raise InvalidParams(f"{snapshot.name} has no resources of type {type}.", hint)
    found = find_resources(snapshot, query or "", type)
    shown = found.drop_columns("id").rename_columns({"hex_id": "id"})
    shown = shown.select(["id", "type", "name", "config", "value", "archive"])
    rows = (_stated(row, archive=base) for batch in shown.to_batches(64) for row in batch.to_pylist())
    notice = {"notice": faults[0]} if faults else {}
    return Rows({"resources": rows}, {"totalMatched": len(found), **notice}, limit)


def _signers(snapshot: Snapshot, app: App) -> Iterator[Data]:
    """One row for each certificate, however many schemes and splits have it."""
    from jarlab.analysis.android.signers import signers

    labels = {part.archive.label for part in app.parts}
    found = [one for one in signers(snapshot) if one.archive in labels]
    for certificate in dict.fromkeys(one.certificate for one in found):
        schemes = sorted({one.scheme for one in found if one.certificate == certificate})
        yield _stated({"schemes": schemes, **certificate._asdict(), "verified": False})


def _stated(row: Mapping[str, Any], **usual: object) -> Data:
    """In camelCase, and without what is null, an empty list or as usual."""
    return {camel_case(key): value for key, value in row.items() if value not in (None, [], usual.get(key))}
