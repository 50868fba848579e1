"""A web stylesheet as one for JavaFX, with a list of all that was left out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from jarlab.kit.styling import colors
from jarlab.kit.styling.sheets import Declaration, Rule, Sheets, substituted, tokens
from jarlab.kit.ui import fx_selectors, fx_values
from jarlab.kit.ui.fx_values import LOOKUP, SIDES, NoEquivalent
from jarlab.paging import Data

_UNSET = {"padding": "0px", "border-width": "0px", "border-style": "solid", "border-color": "transparent"}


class Conversion:
    def __init__(self, sheets: Sheets) -> None:
        self._sheets = sheets
        self.unsupported = [each | {"reason": "Only plain rules are converted."} for each in sheets.at_rules]
        self.unsupported += [{**each, "reason": each.pop("problem")} for each in map(dict, sheets.problems)]
        self.notes: list[Data] = []
        self.style_classes: set[str] = set()
        # A colour of the root stays a variable, as a looked-up colour. Any other is filled in.
        self._lookups = {
            name: fx_values.looked_up(name)
            for name in sheets.variables
            if re.fullmatch(r"--[\w-]+", name, re.ASCII)
            and colors.parse(sheets.resolved(f"var({name})") or "")
        }
        self.css = "\n".join(filter(None, map(self._rule, sheets.rules)))
        self.unsupported.sort(key=lambda row: (row["file"], row["line"]))

    def _rule(self, rule: Rule) -> str:
        selectors = dict.fromkeys(self._selectors(rule))
        values: dict[str, tuple[str, bool]] = {}
        for each in sorted(rule.declarations, key=lambda each: each.important) if selectors else ():
            try:
                values |= {
                    name: (value, each.important) for name, value in self._declaration(rule, each).items()
                }
            except NoEquivalent as error:
                self._leave(rule, f"{each.name}: {each.value}", str(error), each.line)
        if list(selectors) == [".root"] and "-fx-text-fill" in values:
            # A pane has no text of its own. This is the colour that the default theme's labels look up.
            values["-fx-text-background-color"] = values.pop("-fx-text-fill")
        lines = [
            f"    {name}: {value}{' !important' * important};\n"
            for name, value, important in self._joined(rule, values)
        ]
        return f"{', '.join(selectors)} {{\n{''.join(lines)}}}\n" if lines else ""

    def _selectors(self, rule: Rule) -> Iterator[str]:
        for selector in rule.selectors if rule.declarations else ():
            try:
                if rule.condition:
                    raise NoEquivalent(f"It holds only under {rule.condition}. Switch stylesheets in code.")
                if rule.element is not None and not rule.element.get("id"):
                    raise NoEquivalent("A style attribute is converted only where its element has an id.")
                own = selector if rule.element is None else f"#{rule.element['id']}"
                yield fx_selectors.convert(own, self.style_classes)
            except NoEquivalent as error:
                self._leave(rule, selector, str(error))

    def _declaration(self, rule: Rule, declaration: Declaration) -> dict[str, str]:
        name = declaration.name
        if name.startswith(("-fx-", f"{LOOKUP}-")):
            return {name: declaration.value}
        if name.startswith("--") and name not in self._lookups:
            if rule.is_root or name not in self._sheets.variables:
                return {}
            raise NoEquivalent("Only a colour can be a variable. The root's value was filled in elsewhere.")
        value = self._sheets.resolved(declaration.value, rule)
        if value is None:
            raise NoEquivalent("It uses a variable that neither this rule nor the root defines.")
        if name in self._lookups:
            return {self._lookups[name]: fx_values.convert("color", value)["-fx-text-fill"]}
        own = {each.name: each.value for each in rule.declarations if each.name.startswith("--")}
        with_lookups = substituted(declaration.value, self._sheets.variables | own | self._lookups)
        # Inside a function such as color-mix, only the value itself can be worked out.
        is_nested = any(
            each.type == "function" and LOOKUP in each.serialize() for each in tokens(with_lookups or "")
        )
        if name in ("font", "font-family") and "," in value:
            self.notes.append(rule.place(declaration.line) | {"note": "JavaFX takes only the first font."})
        if name == "font" and "/" in value:
            self.notes.append(rule.place(declaration.line) | {"note": "The font's line height is left out."})
        return fx_values.convert(name, value if is_nested else with_lookups or value)

    def _joined(self, rule: Rule, values: dict[str, tuple[str, bool]]) -> Iterator[tuple[str, str, bool]]:
        """JavaFX sets all four sides at once."""
        for name in dict.fromkeys(key.partition(" ")[0] for key in values):
            if name not in _UNSET:
                yield name, *values[name]
                continue
            given = [values.get(f"{name} {side}") for side in SIDES]
            sides = [each[0] if each else _UNSET[name] for each in given]
            if None in given and name in ("padding", "border-width"):
                self.notes.append(
                    rule.place() | {"note": f"The sides of {name} that the rule omits become 0."}
                )
            yield (
                f"-fx-{name}",
                " ".join(sides if len(set(sides)) > 1 else sides[:1]),
                any(each[1] for each in given if each),
            )

    def _leave(self, rule: Rule, code: str, reason: str, line: int | None = None) -> None:
        self.unsupported.append(rule.place(line) | {"code": code[:120], "reason": reason})
