"""CSS declarations as JavaFX's. One that has no equivalent raises `NoEquivalent` with the reason."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from jarlab.kit.styling import colors
from jarlab.kit.styling.sheets import pixels, split, tokens, written

SIDES = ("top", "right", "bottom", "left")
LOOKUP = "-app"
"""Before the name of a looked-up colour, which keeps it apart from JavaFX's own properties."""

Properties = dict[str, str]

_BORDER_STYLES = {"none": "none", "hidden": "none", "solid": "solid", "dashed": "dashed", "dotted": "dotted"}
_BORDER_WIDTHS = {"thin": "1px", "medium": "3px", "thick": "5px"}
_FAMILIES = dict.fromkeys(("system-ui", "-apple-system", "ui-sans-serif"), "System") | {
    "ui-monospace": "monospace"
}
_KEYWORDS = {
    "font-style": ("-fx-font-style", {word: word for word in ("normal", "italic", "oblique")}),
    "font-weight": ("-fx-font-weight", {w: w for w in ("normal", "bold", *(f"{n}00" for n in range(1, 10)))}),
    "text-align": (
        "-fx-text-alignment",
        {w: w for w in ("left", "center", "right", "justify")} | {"start": "left", "end": "right"},
    ),
    "text-decoration": ("-fx-underline", {"underline": "true", "none": "false"}),
    "text-decoration-line": ("-fx-underline", {"underline": "true", "none": "false"}),
    "text-overflow": ("-fx-text-overrun", {"ellipsis": "ellipsis", "clip": "clip"}),
    "white-space": (
        "-fx-wrap-text",
        {"nowrap": "false", "pre": "false", "normal": "true", "pre-wrap": "true"},
    ),
    "visibility": ("visibility", {word: word for word in ("visible", "hidden", "collapse")}),
    "cursor": (
        "-fx-cursor",
        {"pointer": "hand", "grab": "open-hand", "grabbing": "closed-hand", "auto": "default"}
        | {word: word for word in ("default", "text", "wait", "move", "crosshair", "none")},
    ),
}
_PAINTS = {
    "color": "-fx-text-fill",
    "fill": "-fx-fill",
    "stroke": "-fx-stroke",
    "background-color": "-fx-background-color",
}
_LENGTHS = {
    **{name: [f"-fx-pref-{name}"] for name in ("width", "height")},
    **{
        f"{bound}-{name}": [f"-fx-{bound}-{name}"] for bound in ("min", "max") for name in ("width", "height")
    },
    "row-gap": ["-fx-vgap"],
    "column-gap": ["-fx-hgap"],
    "stroke-width": ["-fx-stroke-width"],
}
_ADVICE = {
    r"margin.*": "Use the parent's padding or spacing, or VBox.setMargin.",
    r"display|position|float|clear|top|right|bottom|left|inset|z-index|order"
    r"|(flex|grid|align|justify|place).*": (
        "Layout is the job of a pane: HBox, VBox, GridPane or StackPane."
    ),
    r"(transition|animation).*": "Use a Transition or a Timeline in code.",
    r"overflow.*": "Use a ScrollPane, or set a clip.",
    r"line-height": "Use -fx-line-spacing, the room between two lines.",
    r"outline.*": "Use a border on :focused.",
}


class NoEquivalent(Exception):
    pass


def convert(name: str, value: str) -> Properties:
    """The sides of padding and borders come as `padding top`, `border-width left` and so on."""
    parts = tokens(value)
    if not parts or value.lower() in ("inherit", "initial", "unset", "revert"):
        raise NoEquivalent("Give the value itself.")
    if name in _KEYWORDS:
        target, words = _KEYWORDS[name]
        if value.lower() not in words:
            raise NoEquivalent(f"{target} has only the counterparts of {', '.join(words)}.")
        return {target: words[value.lower()]}
    if name in _PAINTS:
        return {_PAINTS[name]: color(_single(parts))}
    if name in _LENGTHS:
        return dict.fromkeys(_LENGTHS[name], _length(_single(parts)))
    if edge := re.fullmatch(r"(padding|border)(?:-(top|right|bottom|left))?(?:-(width|style|color))?", name):
        return _edges(edge[1], edge[2], edge[3], parts)
    if name in _OTHERS:
        return _OTHERS[name](parts)
    advice = next((text for pattern, text in _ADVICE.items() if re.fullmatch(pattern, name)), None)
    raise NoEquivalent(advice or "JavaFX has no such property.")


def looked_up(variable: str) -> str:
    """JavaFX's name for a colour variable."""
    return LOOKUP + variable[1:]


def color(token: Any) -> str:
    text = written([token])
    if re.fullmatch(rf"{LOOKUP}-[\w-]+", text, re.ASCII):
        return text
    if (found := colors.parse(text)) is None:
        raise NoEquivalent(f"{text[:40]} is no colour that can be worked out.")
    return colors.as_hex(found)


def _is_color(token: Any) -> bool:
    return written([token]).startswith(f"{LOOKUP}-") or colors.parse(written([token])) is not None


def _single(parts: list[Any]) -> Any:
    if len(parts) != 1:
        raise NoEquivalent("JavaFX takes one value here.")
    return parts[0]


def _number(value: float) -> str:
    """JavaFX reads no exponents."""
    return f"{value:.4f}".rstrip("0").rstrip(".")


def _length(token: Any, *, percent: bool = False) -> str:
    if (size := pixels(token)) is not None:
        return f"{_number(size)}px"
    if token.type == "dimension" and token.lower_unit == "em":
        return f"{_number(token.value)}em"
    if token.type == "percentage" and percent:
        return f"{_number(token.value)}%"
    raise NoEquivalent(f"JavaFX has no length {written([token])[:40]} here. Bind the property in code.")


def _four(values: list[str]) -> list[str]:
    if not 1 <= len(values) <= 4:
        raise NoEquivalent("JavaFX takes one to four values here.")
    return [values[at] for at in ((0, 0, 0, 0), (0, 1, 0, 1), (0, 1, 2, 1), (0, 1, 2, 3))[len(values) - 1]]


def _border_part(token: Any) -> tuple[str, str]:
    word = written([token]).lower()
    if word in _BORDER_STYLES:
        return "style", _BORDER_STYLES[word]
    return (
        ("color", color(token)) if _is_color(token) else ("width", _BORDER_WIDTHS.get(word) or _length(token))
    )


def _edges(box: str, side: str | None, aspect: str | None, parts: list[Any]) -> Properties:
    sides = [side] if side else list(SIDES)
    if box == "border" and aspect is None:
        given = {"width": "3px", "style": "none", "color": "-fx-text-base-color"} | dict(
            map(_border_part, parts)
        )
        # JavaFX keeps the room of a border that it does not draw.
        given |= {"width": "0px"} if given["style"] == "none" else {}
        return {f"border-{kind} {each}": value for kind, value in given.items() for each in sides}
    if box == "border" and any(_border_part(each)[0] != aspect for each in parts):
        raise NoEquivalent(f"JavaFX has no such border {aspect}.")
    values = [_length(each) if box == "padding" else _border_part(each)[1] for each in parts]
    name = box if box == "padding" else f"border-{aspect}"
    return {f"{name} {each}": value for each, value in zip(sides, _four(values), strict=False)}


def _background(parts: list[Any]) -> Properties:
    if len(parts) == 1 and parts[0].type == "function" and parts[0].lower_name == "linear-gradient":
        return {"-fx-background-color": _gradient(split(tokens(written(parts[0].arguments)), ","))}
    if len(parts) != 1 or not (_is_color(parts[0]) or written(parts) == "none"):
        raise NoEquivalent("Only a colour or one linear gradient is converted. See -fx-background-image.")
    return {"-fx-background-color": "transparent" if written(parts) == "none" else color(parts[0])}


def _gradient(stops: list[list[Any]]) -> str:
    direction = " ".join(written([each]).lower() for each in stops[0])
    corners = ("top", "top right", "right", "bottom right", "bottom", "bottom left", "left", "top left")
    direction = {f"{45 * at}deg": f"to {corner}" for at, corner in enumerate(corners)}.get(
        direction, direction
    )
    is_direction = bool(re.fullmatch(r"to( (top|bottom|left|right)){1,2}", direction))
    stops = stops[is_direction:]
    if len(stops) < 2 or not all(each and _is_color(each[0]) and len(each) <= 2 for each in stops):
        raise NoEquivalent(
            "Only a gradient to a side or a corner is converted, with one position for a stop."
        )
    listed = [" ".join([color(each[0]), *(_length(at, percent=True) for at in each[1:])]) for each in stops]
    return f"linear-gradient({direction if is_direction else 'to bottom'}, {', '.join(listed)})"


def _shadow(parts: list[Any]) -> Properties:
    if written(parts) == "none":
        return {"-fx-effect": "null"}
    if len(split(parts, ",")) > 1:
        raise NoEquivalent("A node has one effect. Choose one shadow, or chain effects in code.")
    rest = [each for each in parts if written([each]) != "inset"]
    sizes = [pixels(each) for each in rest if not _is_color(each)]
    if None in sizes or not 2 <= len(sizes) <= 4 or any(sizes[3:]):
        raise NoEquivalent("A shadow has offsets and a blur in pixels, and no spread.")
    x, y, blur = (_number(each or 0) for each in [*sizes, 0][:3])
    paint = next((color(each) for each in rest if _is_color(each)), "black")
    return {
        "-fx-effect": f"{'drop' if rest == parts else 'inner'}shadow(gaussian, {paint}, {blur}, 0, {x}, {y})"
    }


def _radius(parts: list[Any]) -> Properties:
    corners = (
        " ".join(_four([_length(each, percent=True) for each in parts]))
        if len(parts) > 1
        else _length(parts[0], percent=True)
    )
    return dict.fromkeys(("-fx-background-radius", "-fx-border-radius"), corners)


def _gap(parts: list[Any]) -> Properties:
    rows, columns = _length(parts[0]), _length(parts[-1])
    return {"-fx-vgap": rows, "-fx-hgap": columns} | ({"-fx-spacing": rows} if rows == columns else {})


def _family(parts: list[Any]) -> Properties:
    first = " ".join(str(getattr(each, "value", "")) for each in split(parts, ",")[0])
    if not re.fullmatch(r"[\w .-]+", first):
        raise NoEquivalent("That is no name of a font.")
    return {"-fx-font-family": f'"{_FAMILIES.get(first.lower(), first)}"'}


def _font(parts: list[Any]) -> Properties:
    at = next((at for at, each in enumerate(parts) if each.type in ("dimension", "percentage")), len(parts))
    family = parts[at + 3 :] if written(parts[at + 1 : at + 2]) == "/" else parts[at + 1 :]
    if not family:
        raise NoEquivalent("Only a font with a size in units and a family is converted.")
    found = {"-fx-font-style": "normal", "-fx-font-weight": "normal"}
    for word in (written([each]).lower() for each in parts[:at]):
        found |= convert("font-style" if word in ("italic", "oblique") else "font-weight", word)
    return found | convert("font-size", written([parts[at]])) | _family(family)


def _opacity(parts: list[Any]) -> Properties:
    token = _single(parts)
    if token.type not in ("number", "percentage"):
        raise NoEquivalent("The opacity must be a number.")
    return {"-fx-opacity": _number(token.value / (100 if token.type == "percentage" else 1))}


def _transform(parts: list[Any]) -> Properties:
    found: Properties = {}
    for token in parts:
        named = re.fullmatch(r"(translate|scale|rotate)([xy]?)", getattr(token, "lower_name", ""))
        given = [each for each in tokens(written(token.arguments)) if each != ","] if named else []
        if named and named[1] == "translate" and given:
            found |= {
                f"-fx-translate-{axis}": _length(each)
                for axis, each in zip(named[2] or "xy", given, strict=False)
            }
        elif named and named[1] == "scale" and given and all(each.type == "number" for each in given):
            pairs = zip(named[2] or "xy", given * 2, strict=False)
            found |= {f"-fx-scale-{axis}": _number(each.value) for axis, each in pairs}
        elif (
            named and named[0] == "rotate" and [getattr(each, "lower_unit", "") for each in given] == ["deg"]
        ):
            found["-fx-rotate"] = _number(given[0].value)
        else:
            raise NoEquivalent("Only translate, scale and rotate in degrees are converted.")
    return found


_OTHERS: dict[str, Callable[[list[Any]], Properties]] = {
    "background": _background,
    "background-image": _background,
    "border-radius": _radius,
    "box-shadow": _shadow,
    "font": _font,
    "font-family": _family,
    "font-size": lambda parts: {"-fx-font-size": _length(_single(parts), percent=True)},
    "gap": _gap,
    "opacity": _opacity,
    "transform": _transform,
}
