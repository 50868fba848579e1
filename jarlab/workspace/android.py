"""What a workspace knows of an Android app beside its code. On a jar the tables are empty."""

from __future__ import annotations

from jarlab.code import Code
from jarlab.workspace.base import WorkspaceBase
from jarlab.workspace.tables import Frame


class Android(WorkspaceBase):
    components = Frame("One row for each activity, alias, service, receiver and provider in the manifest.")
    permissions = Frame("One row for each permission that the manifest requests or declares.")
    resources = Frame("One row for each value of a resource: one for each configuration that it has.")
    resource_refs = Frame("One row for each instruction that names one of the app's resources.")
    signers = Frame("One row for each signer in each signature scheme. Signatures are read, not verified.")
    native_libraries = Frame("One row for each native library of each ABI.")
    native_methods = Frame("One row for each native method, ABI, and library that may serve it.")

    @property
    def manifest(self) -> Code:
        """The Android manifest as XML. Of an app with splits or modules, it is the base's."""
        from jarlab.analysis.android.opened import manifest_text

        return Code(manifest_text(self.snapshot), "xml", "AndroidManifest.xml")
