"""Design tokens: groups in nested objects, in the Design Tokens Community Group's format or plain."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from jarlab.errors import InvalidParams, did_you_mean
from jarlab.kit.generating.names import kebab
from jarlab.kit.json.querying import document
from jarlab.kit.styling import colors
from jarlab.kit.styling.sheets import split, substituted
from jarlab.kit.styling.sheets import tokens as parsed
from jarlab.paging import Data

_ALIAS = re.compile(r"\{([^{}]+)\}")
_PARTS = {
    "offsetX": ("inset", "offsetX", "offsetY", "blur", "spread", "color"),
    "style": ("width", "style", "color"),
    "duration": ("duration", "timingFunction", "delay"),
}
_SPACES = {"hsl": "hsl({} {}% {}% / {})", "hwb": "hwb({} {}% {}% / {})"} | {
    name: name + "({} {} {} / {})" for name in ("lab", "lch", "oklab", "oklch")
}


class Token(NamedTuple):
    path: str
    value: Any
    kind: str | None


def theme(primary: str, dark: bool) -> Data:
    """Tokens around one colour, in which all text has WCAG's contrast."""
    brand = colors.required(primary, "primary")
    paper, ink = (
        colors.required(each, "") for each in (("#14161a", "#f3f4f6") if dark else ("#fff", "#1b1e24"))
    )
    surface = colors.required(colors.as_hex(paper.mix(ink, 0.05, space="oklab")), "")
    on_brand = max(colors.WHITE, colors.BLACK, key=lambda each: colors.contrast(each, brand))
    palette = {
        "primary": brand,
        "primary-hover": brand.mix(
            colors.BLACK if on_brand is colors.WHITE else colors.WHITE, 0.15, space="oklab"
        ),
        "on-primary": on_brand,
        "link": colors.readable(brand, surface),
        "background": paper,
        "surface": surface,
        "text": ink,
        "muted": colors.readable(paper.mix(ink, 0.5, space="oklab"), surface),
        "border": colors.readable(paper.mix(ink, 0.2, space="oklab"), paper, 3),
        "danger": colors.readable(colors.required("#d92d20", ""), surface),
    }
    return {
        "color": {name: colors.as_hex(color) for name, color in palette.items()},
        "space": {"xs": "4px", "sm": "8px", "md": "16px", "lg": "24px", "xl": "32px"},
        "radius": {"sm": "4px", "md": "8px"},
        "font": {"family": "system-ui, sans-serif", "size": {"sm": "14px", "md": "16px", "lg": "20px"}},
    }


def given(path: Path | None, inline: Data | None) -> Data | None:
    if path is None and inline is None:
        return None
    if path and inline is not None:
        raise InvalidParams("Give the tokens either inline or as a file.")
    found = document(path, inline)
    if not isinstance(found, dict):
        raise InvalidParams(f"{path} must hold an object of tokens.")
    # The whole result of extract_design_system will do.
    return found["tokens"] if {"tokens", "uses"} <= found.keys() else found


def variables(tree: Data) -> dict[str, str]:
    """Each token as a custom property. An alias becomes `var()`."""
    try:
        found = list(_flattened(tree, "", None))
        names = {token.path: _name(token.path) for token in found}
        values = {names[token.path]: _checked(token, names) for token in found}
    except RecursionError:
        raise InvalidParams("The tokens are nested too deeply.") from None
    if not found:
        raise InvalidParams("There are no tokens.", 'They look like {"color": {"primary": "#2563eb"}}.')
    if len(values) < len(found):
        twice = Counter(_name(token.path) for token in found).most_common(1)[0][0]
        raise InvalidParams(f"Two tokens would have one name in CSS, such as {twice}.")
    for name, value in values.items():
        if substituted(value, values, (name,)) is None:
            raise InvalidParams(f"The token {name} refers to itself, or to a variable that is no token.")
    return values


def _flattened(group: Mapping[str, Any], prefix: str, kind: str | None) -> Iterator[Token]:
    kind = group.get("$type", kind)
    for key, item in group.items():
        if key.startswith("$") and key != "$root":
            continue
        if not isinstance(item, dict):
            yield Token(prefix + key, item, kind)
        elif "$value" in item or (
            "value" in item and not isinstance(item["value"], dict) and "unit" not in item
        ):
            value, own = item.get("$value", item.get("value")), item.get("$type", item.get("type", kind))
            if isinstance(value, dict) and "fontSize" in value:  # A typography token is several properties.
                yield from _flattened(value, f"{prefix}{key}.", None)
            else:
                yield Token(prefix + key, value, own)
        elif "unit" in item:
            yield Token(prefix + key, item, kind)
        else:
            yield from _flattened(item, f"{prefix}{key}.", kind)


def _name(path: str) -> str:
    return "--" + re.sub(r"[^\w-]+", "-", kebab(path.removesuffix(".$root")))


def _css(value: Any, kind: str | None, names: dict[str, str]) -> str:
    def variable(alias: re.Match[str]) -> str:
        if (path := alias[1].removesuffix(".value")) not in names:
            raise InvalidParams(f"There is no token {path} to refer to.", did_you_mean(path, names))
        return f"var({names[path]})"

    alpha = value.get("alpha", 1) if isinstance(value, dict) else 1
    match value:
        case str():
            return _ALIAS.sub(variable, value)
        case int() | float() if not isinstance(value, bool):
            return f"{value:.15g}{'px' if kind == 'dimension' else ''}"
        case [int() | float(), _, _, _]:
            return f"cubic-bezier({', '.join(_css(each, None, names) for each in value)})"
        case list():
            items = [_css(each, kind, names) for each in value]
            return ", ".join(
                f'"{each}"' if re.fullmatch(r"[\w-]+( [\w-]+)+", each) and kind != "shadow" else each
                for each in items
            )
        case {"value": number, "unit": unit}:
            return f"{_css(number, None, names)}{unit}"
        case {"colorSpace": str(space), "components": [_, _, _] as components}:
            color = _SPACES.get(space, f"color({space} {{}} {{}} {{}} / {{}})").format(*components, alpha)
            return colors.as_hex(found) if space == "srgb" and (found := colors.parse(color)) else color
        case dict() if parts := next((parts for mark, parts in _PARTS.items() if mark in value), None):
            present = [name for name in parts if value.get(name) not in (None, False)]
            return " ".join(
                "inset" if name == "inset" else _css(value[name], None, names) for name in present
            )
    raise InvalidParams(f"The value {json.dumps(value)[:80]} has no form in CSS.")


def _checked(token: Token, names: dict[str, str]) -> str:
    """A value must end where its declaration does."""
    try:
        value = _css(token.value, token.kind, names)
    except InvalidParams as error:
        raise InvalidParams(f"In the token {token.path}: {error.message}", error.suggestion) from None
    nodes = parsed(f"{value};end")
    is_closed = len(split(nodes, ";")) == 2 and nodes[-1].type == "ident" and nodes[-1].value == "end"
    if (
        not is_closed
        or len(nodes) < 3
        or re.search(r"[{}<\x00-\x1f]|/\*", value)
        or any(each.type == "error" for each in nodes)
    ):
        raise InvalidParams(f"The token {token.path} is {value[:60]!r}, which is not one CSS value.")
    return value
