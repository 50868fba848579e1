"""Small apps built by Android's own tools, in each of the forms that an app comes in."""

import functools
import os
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.programs import require, run

NAMESPACE = 'xmlns:android="http://schemas.android.com/apk/res/android"'


def aapt2(*arguments):
    return run(require("aapt2", "Android's build tools (Debian: aapt)"), *arguments)


@functools.cache
def framework():
    """The platform's resources, which aapt2 links against."""
    sdk = Path(os.environ.get("ANDROID_HOME", "")).glob("platforms/*/android.jar")
    debian = Path("/usr/share/android-framework-res").glob("*.apk")
    found = [*debian, *sdk]
    return found[0] if found else pytest.skip("needs an Android SDK (Debian: android-framework-res)")


def manifest(components="", target=30, application="", outside="", root=""):
    sdk = f'<uses-sdk android:minSdkVersion="14" android:targetSdkVersion="{target}"/>' if target else ""
    return (
        f'<manifest {NAMESPACE} package="com.acme" {root}>{sdk}{outside}'
        f"<application {application}>{components}</application></manifest>"
    )


def link(folder, manifest_text, files=None, *options):
    """An APK with no code. `files` are by path, such as res/values/strings.xml."""
    for name, text in {"AndroidManifest.xml": manifest_text, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    if files:
        aapt2("compile", "--dir", folder / "res", "-o", folder / "compiled.zip")
    aapt2(
        *("link", "-I", framework(), "--manifest", folder / "AndroidManifest.xml", "-o", folder / "app.apk"),
        *("--no-auto-version", "--no-resource-deduping", *options),
        *([folder / "compiled.zip"] if files else []),
    )
    return folder / "app.apk"


def native_library(folder, source):
    if sys.platform != "linux":
        pytest.skip("needs a C compiler that writes ELF: run it on Linux")
    (folder / "lib.c").write_text(source)
    run(
        require("gcc", "gcc"),
        "-shared",
        "-fPIC",
        "-nostdlib",
        "-s",
        "-Wl,-z,noseparate-code,-z,norelro",
        "-o",
        folder / "lib.so",
        folder / "lib.c",
    )
    return (folder / "lib.so").read_bytes()


def entries_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def as_module(apk, folder, module="base"):
    """The entries that the APK would have as a module of an aab."""
    aapt2("convert", "--output-format", "proto", "-o", folder / f"{module}.zip", apk)

    def place(name):
        return "manifest/" if name == "AndroidManifest.xml" else "dex/" if name.endswith(".dex") else ""

    converted = entries_of(folder / f"{module}.zip")
    return {f"{module}/{place(name)}{name}": data for name, data in converted.items()}


def rows(workspace, table, *columns):
    """As tuples, with None for null."""
    return [tuple(row.values()) for row in workspace.arrow(table).select(columns).to_pylist()]


def all_but_archive(workspace, table):
    return workspace.arrow(table).drop_columns("archive").to_pylist()
