"""Gradle's version catalogs, by the accessors that scripts use."""

from __future__ import annotations

import re
import tomllib
from typing import Any

from jarlab.formats.markup import Malformed, Place


def read_catalog(text: str, file: str, prefix: str) -> dict[str, list[str]]:
    """`libs.guava` and `libs.bundles.x` give coordinates, `libs.plugins.x` gives `id:version`."""
    try:
        tables = tomllib.loads(text)
        versions = {name: _version(value, {}) for name, value in tables.get("versions", {}).items()}
        found = {f"versions.{_dotted(name)}": [version] for name, version in versions.items()}
        for table, start in (("libraries", ""), ("plugins", "plugins.")):
            for name, entry in tables.get(table, {}).items():
                found[start + _dotted(name)] = [_notation(entry, versions)]
        for name, members in tables.get("bundles", {}).items():
            found[f"bundles.{_dotted(name)}"] = [found[_dotted(member)][0] for member in members]
    except (tomllib.TOMLDecodeError, AttributeError, KeyError, TypeError, RecursionError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        line = re.search(r"line (\d+)", reason)
        raise Malformed(Place(file, int(line[1]) if line else 1, reason), reason) from None
    return {f"{prefix}.{name}": value for name, value in found.items()}


def _dotted(alias: str) -> str:
    return re.sub("[-_]", ".", alias)


def _notation(entry: Any, versions: dict[str, str]) -> str:
    if isinstance(entry, str):
        return entry
    name = entry.get("id") or entry.get("module") or f"{entry['group']}:{entry['name']}"
    return f"{name}:{_version(entry.get('version', ''), versions)}"


def _version(value: Any, versions: dict[str, str]) -> str:
    if isinstance(value, str):
        return value
    if "ref" in value:
        return versions[value["ref"]]
    return str(value.get("prefer") or value.get("strictly") or value.get("require") or "")
