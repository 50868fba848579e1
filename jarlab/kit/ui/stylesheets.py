"""Stylesheets from tokens."""

from __future__ import annotations

from collections.abc import Sequence

from jarlab.kit.generating.templates import Templates
from jarlab.kit.styling import colors, tokens
from jarlab.kit.styling.sheets import Sheets, substituted
from jarlab.kit.ui.fx_sheets import Conversion
from jarlab.kit.ui.fx_values import looked_up
from jarlab.paging import Data

TEMPLATES = Templates("jarlab.kit.ui")


def themed(tree: Data | None, primary: str, *, dark: bool) -> tuple[dict[str, str], list[str]]:
    """The default variables with the user's tokens in their place, and the tokens that have no place."""
    own = tokens.variables(tokens.given(None, tree) or {}) if tree else {}
    defaults = tokens.variables(tokens.theme(primary, dark))
    unused = []
    for name in [name for name in own if name not in defaults]:
        # A stylesheet's --primary stands for color.primary.
        full = f"--color{name[1:]}"
        if full in defaults and full not in own and colors.parse(substituted(own[name], own) or ""):
            own[full] = own[name]
        elif not any(f"var({name})" in value for value in own.values()):
            unused.append(name)
    brand = substituted(own.get("--color-primary", primary), own) or primary
    return tokens.variables(tokens.theme(brand, dark)) | own, unused


def of_components(variables: dict[str, str], components: Sequence[str], *, javafx: bool) -> str:
    # A browser draws its own parts, such as a date field's icon, by the page's colour scheme.
    paper = colors.parse(substituted("var(--color-background)", variables) or "") or colors.WHITE
    is_dark = colors.contrast(colors.WHITE, paper) > colors.contrast(colors.BLACK, paper)
    css = TEMPLATES.render(
        "components.css", variables=variables, components=components, web=not javafx, dark=is_dark
    )
    # One template serves both dialects, since JavaFX's is what the converter makes of the web's.
    return Conversion(Sheets(None, css)).css if javafx else css


def of_tokens(variables: dict[str, str], format: str) -> tuple[str, list[str]]:
    """The text, and the tokens that the format cannot hold."""
    values = {name: substituted(value, variables) or "" for name, value in variables.items()}
    if format == "scss":
        return TEMPLATES.render("tokens.scss", variables=values), []
    if format == "css":
        return TEMPLATES.render("tokens.css", variables=variables), []
    paints = {name: paint for name in values if name.isascii() and (paint := colors.parse(values[name]))}
    lookups = {looked_up(name): colors.as_hex(paint) for name, paint in paints.items()}
    left_out = [name for name in values if name not in paints]
    return TEMPLATES.render("tokens.css", selector=".root", variables=lookups), left_out
