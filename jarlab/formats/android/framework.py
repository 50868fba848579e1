"""What Android itself defines: public resource ids and permissions, from the lists that androguard keeps."""

from __future__ import annotations

import functools
import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

# androguard's list ends with Android 8.1. These are the later attributes that a manifest may have.
_LATER_ATTRIBUTES = {
    0x0101056E: "cantSaveState",
    0x01010572: "compileSdkVersion",
    0x01010573: "compileSdkVersionCodename",
    0x01010576: "versionCodeMajor",
    0x0101057A: "appComponentFactory",
    0x0101058E: "usesNonSdkApi",
    0x01010591: "isSplitRequired",
    0x01010594: "shell",
    0x01010597: "useAppZygote",
    0x01010599: "foregroundServiceType",
    0x0101059A: "hasFragileUserData",
    0x0101059D: "zygotePreloadName",
    0x0101059E: "useEmbeddedDex",
    0x0101059F: "forceUriPermissions",
    0x01010601: "allowAudioPlaybackCapture",
    0x01010603: "requestLegacyExternalStorage",
}


@functools.cache
def resource_names() -> dict[int, tuple[str, str]]:
    """The type and the name of each public resource."""
    listed = _read(_folder() / "resources" / "public.json")
    known = {number: (kind, name) for kind, names in listed.items() for name, number in names.items()}
    return known | {number: ("attr", name) for number, name in _LATER_ATTRIBUTES.items()}


@functools.cache
def attribute_ids() -> dict[str, int]:
    return {name: number for number, (kind, name) in resource_names().items() if kind == "attr"}


@functools.cache
def protection_levels() -> dict[str, str]:
    """Of the permissions that the newest Android defines, such as `dangerous|instant`."""
    lists = (_folder() / "api_specific_resources" / "aosp_permissions").glob("permissions_*.json")
    newest = max(lists, key=lambda path: int(path.stem.rpartition("_")[2]))
    return {name: about["protectionLevel"] for name, about in _read(newest)["permissions"].items()}


def _folder() -> Path:
    # Importing androguard's modules would bring loguru, which logs to stderr by default.
    spec = find_spec("androguard")
    assert spec and spec.origin
    return Path(spec.origin).parent / "core"


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())
