"""How Android packages are laid out: which entries hold code, and which APKs of a set belong together."""

from __future__ import annotations

import json
import re
from typing import Literal

from jarlab.errors import BadArchive, LimitExceeded
from jarlab.formats.containers import Container

Packaging = Literal["apk", "aab", "aar"]

_MANIFEST = "AndroidManifest.xml"
_MODULE_MANIFEST = f"/manifest/{_MANIFEST}"
_DEX_NAME = re.compile(r"classes\d*\.dex")
# Not the 64 of x86_64.
_NUMBERED = re.compile(r"(.*)_(?!64)\d+\.apk")


def packaging(container: Container) -> Packaging | None:
    def has(name: str) -> bool:
        return container.find(name) is not None

    if has("base" + _MODULE_MANIFEST):
        return "aab"
    if not has(_MANIFEST):
        return None
    if has("classes.dex"):
        return "apk"
    if has("classes.jar") or has("R.txt"):
        return "aar"
    # The SDK's android.jar has a manifest too.
    return None if any(name.endswith(".class") for name in container.names) else "apk"


def bundle_modules(container: Container) -> list[str]:
    """The folders of an app bundle's modules, `base` first."""
    found = {
        name.removesuffix(_MODULE_MANIFEST) for name in container.names if name.endswith(_MODULE_MANIFEST)
    }
    return sorted((name for name in found if "/" not in name), key=lambda name: (name != "base", name))


def multidex_entries(container: Container, folders: list[str]) -> list[int]:
    """Each folder's `classes.dex`, `classes2.dex` and so on. Android stops at the first that is missing."""
    loaded: dict[str, int] = {}
    for folder in folders:
        name, number = f"{folder}classes.dex", 1
        while (index := container.find(name)) is not None:
            loaded[name] = index
            number += 1
            name = f"{folder}classes{number}.dex"
    searched = set(folders)
    for name in container.names if loaded else ():
        if name.endswith(".dex") and name not in loaded:
            folder, slash, file = name.rpartition("/")
            if folder + slash in searched and _DEX_NAME.fullmatch(file):
                message = "Android would not load it: it counts up from classes.dex, and stops at a gap."
                container.report(name, "SKIPPED", message)
    return list(loaded.values())


def installed_together(container: Container, apks: list[str]) -> list[str]:
    """Of the APKs in an XAPK, APKM or APKS, the base and then its splits."""
    chosen = apks
    if container.find("toc.pb") is not None:
        # bundletool writes the app once for each range of devices, and numbers the names that repeat.
        numbered = filter(None, map(_NUMBERED.fullmatch, apks))
        repeated = {match[0] for match in numbered if container.find(f"{match[1]}.apk") is not None}
        splits = [name for name in apks if name.startswith("splits/") and name not in repeated]
        whole = [name for name in apks if name == "universal.apk" or name.startswith("standalones/")]
        assets = [name for name in apks if name.startswith("asset-slices/")]
        chosen = splits + assets if splits else whole[:1] or apks
        for name in set(apks) - set(chosen):
            message = "Another variant of the app. Open it by itself, as set.apks!" + name
            container.report(name, "SKIPPED", message)
    stated = _stated_base(container)

    def rank(name: str) -> tuple[bool, bool, bool, int]:
        file = name.rpartition("/")[2]
        is_split = file.startswith(("config.", "split_"))
        size = container.sizes[container.find(name) or 0]
        return name != stated, file not in ("base.apk", "base-master.apk"), is_split, -size

    base = min(chosen, key=rank)
    return [base, *sorted(name for name in chosen if name != base)]


def _stated_base(container: Container) -> object:
    """An XAPK lists its parts in manifest.json."""
    index = container.find("manifest.json")
    try:
        parts = [] if index is None else json.loads(container.read(index))["split_apks"]
        return next((part["file"] for part in parts if part["id"] == "base"), None)
    except (BadArchive, LimitExceeded, ValueError, LookupError, TypeError, RecursionError):
        return None
