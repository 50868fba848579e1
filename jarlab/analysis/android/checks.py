"""Reading everything that an app holds beside its code, so that its faults reach `problems`."""

from __future__ import annotations

from jarlab.analysis.android.manifest import Manifest
from jarlab.analysis.android.natives import libraries
from jarlab.analysis.android.signers import signers
from jarlab.index.packages import apps
from jarlab.index.snapshot import Snapshot


def check(snapshot: Snapshot) -> None:
    for app in apps(snapshot):
        _ = app.resources, list(Manifest(snapshot, app).components())
    signers(snapshot)
    libraries(snapshot)
