"""A workspace's apps, for the questions that only an app can answer."""

from __future__ import annotations

from jarlab.errors import BadArchive, LimitExceeded, Unsupported
from jarlab.formats.android.model import BadResource
from jarlab.formats.android.xml import xml_text
from jarlab.index.packages import App, apps
from jarlab.index.snapshot import Snapshot


def android_apps(snapshot: Snapshot) -> list[App]:
    """Having none is an error."""
    found = apps(snapshot)
    if not found:
        raise Unsupported(
            f"{snapshot.name} has no Android manifest.",
            "A jar's own is the entry META-INF/MANIFEST.MF. A DEX file has none: open its APK.",
        )
    return found


def readable_apps(snapshot: Snapshot) -> list[App]:
    """Those whose base has a sound manifest. Never empty."""
    found = android_apps(snapshot)
    readable = [app for app in found if app.base.manifest]
    if not readable:
        base = found[0].base
        try:
            base.read_manifest()
        except (BadResource, BadArchive, LimitExceeded) as error:
            raise type(error)(
                f"The manifest of {base.archive.label} cannot be read. {error.message}",
                error.suggestion or "The app's code and resources can be read all the same.",
            ) from None
    return readable


def manifest_text(snapshot: Snapshot) -> str:
    """That of the first app's base."""
    app = readable_apps(snapshot)[0]
    assert app.base.manifest
    return xml_text(app.base.manifest, app.resources)
