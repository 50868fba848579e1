"""Spring's settings, written as properties or as YAML."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from jarlab.errors import InvalidParams
from jarlab.kit.generating.escaping import properties_text, yaml_scalar


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested objects and lists under Spring's dotted and indexed keys."""
    for key, value in settings.items():
        if not str(key).strip():
            raise InvalidParams("A property's key is empty.")
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            yield from flattened({f"{key}[{index}]": item for index, item in enumerate(value)}, prefix)
        else:
            yield f"{prefix}{key}", "" if value is None else value


def properties_document(settings: Mapping[str, Any]) -> str:
    return "".join(
        f"{properties_text(key, key=True)}={properties_text(v if isinstance(v, str) else json.dumps(v))}\n"
        for key, v in settings.items()
    )


def yaml_document(settings: Mapping[str, Any], indent: str = "") -> str:
    """Dotted keys as nested YAML. One stays dotted where its first part has a value of its own."""
    groups: dict[str, dict[str, Any]] = {}
    for key, value in settings.items():
        first, _, rest = key.partition(".")
        if first and rest and first not in settings and "[" not in first and not rest.startswith("["):
            groups.setdefault(first, {})[rest] = value
        else:
            groups[key] = {}
    return "".join(
        f"{indent}{yaml_scalar(key)}:\n{yaml_document(inner, indent + '  ')}"
        if inner
        else f"{indent}{yaml_scalar(key)}: {yaml_scalar(settings[key])}\n"
        for key, inner in groups.items()
    )
