"""Faults of a design that can be shown from its CSS and HTML."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from coloraide import Color

from jarlab.kit.design import contrast
from jarlab.kit.styling.sheets import Declaration, Rule, Sheets, pixels, tokens
from jarlab.kit.ui.extraction import SPACING, literals
from jarlab.paging import Data

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

_SMALLEST_TEXT = 12
_MOST_SIZES = 10
# By CIEDE2000, a difference of 1 is the least that is noticed.
_ALIKE = 1.0
_MOST_COLORS_COMPARED = 200
_FILLER = re.compile(r"lorem ipsum|your (text|title|content) here", re.IGNORECASE)
_RING = re.compile(r"outline(-style)?|box-shadow|border(-(top|right|bottom|left))?(-color)?")
_NAMED_BY_THEMSELVES = ("hidden", "submit", "reset", "button", "image")

Fault = tuple[str, str, str]


def review(sheets: Sheets, unit: int) -> list[Data]:
    findings = [*contrast.faults(sheets), *_across(sheets)]
    findings += [
        _row({"file": each["file"], "line": each["line"]}, ("syntax", each["problem"], "Correct it."))
        for each in sheets.problems
    ]
    everything = [(rule, each) for rule in sheets.rules for each in rule.declarations]
    defined = {each.name for _, each in everything}
    shows_focus = any(":focus" in " ".join(rule.selectors) and _is_ring(each) for rule, each in everything)
    for rule, each in everything:
        faults = [*_of_sizes(sheets, rule, each, unit), *_of_declaration(each, defined, shows_focus)]
        findings += [_row(rule.place(each.line), fault) for fault in faults]
    for name, page in sheets.pages.items():
        for tag in page.find_all(True):
            findings += [
                _row({"file": name, "line": tag.sourceline}, fault) for fault in _of_element(page, tag)
            ]
    return sorted(findings, key=lambda row: (row["file"], row["line"], row["rule"]))


def _row(place: Data, fault: Fault) -> Data:
    return place | dict(zip(("rule", "evidence", "fix"), fault, strict=True))


def _is_ring(declaration: Declaration) -> bool:
    return bool(_RING.fullmatch(declaration.name)) and declaration.value not in ("none", "0")


def _of_sizes(sheets: Sheets, rule: Rule, declaration: Declaration, unit: int) -> Iterator[Fault]:
    code = f"{declaration.name}: {declaration.value}"
    sizes = [
        abs(size) for each in tokens(sheets.resolved(declaration.value, rule) or "") if (size := pixels(each))
    ]
    # One or two pixels align an edge, and are no step of a scale.
    if SPACING.fullmatch(declaration.name) and (off := [size for size in sizes if size > 2 and size % unit]):
        below = off[0] // unit * unit
        yield (
            "off-scale-spacing",
            f"{code}: {off[0]:g}px is no multiple of {unit}.",
            f"Use {below:g}px or {below + unit:g}px.",
        )
    if declaration.name == "font-size" and sizes and sizes[0] < _SMALLEST_TEXT and not rule.is_root:
        yield "tiny-text", f"{code} is {sizes[0]:g}px.", f"Use {_SMALLEST_TEXT}px or more."


def _of_declaration(declaration: Declaration, defined: set[str], shows_focus: bool) -> Iterator[Fault]:
    code = f"{declaration.name}: {declaration.value}"[:120]
    if declaration.name in ("outline", "outline-style") and not _is_ring(declaration) and not shows_focus:
        yield "hidden-focus", f"{code}, and no :focus rule draws another ring.", "Style :focus-visible."
    if declaration.name in ("transition", "transition-property") and "all" in re.split(
        r"[ ,]", declaration.value
    ):
        yield "transition-all", f"{code} animates layout too.", "Name the properties."
    for name in dict.fromkeys(re.findall(r"var\(\s*(--[\w-]+)\s*\)", declaration.value)):
        if name not in defined:
            yield "undefined-variable", f"No rule defines {name}.", "Define it, or give var() a fallback."


def _across(sheets: Sheets) -> Iterator[Data]:
    uses: Counter[tuple[str, str]] = Counter()
    places: dict[tuple[str, str], Data] = {}
    for rule in sheets.rules:
        for each in rule.declarations:
            for literal in literals(each):
                uses[literal] += 1
                places.setdefault(literal, rule.place(each.line))
    sizes = [value for group, value in uses if group == "font-size"]
    if len(sizes) > _MOST_SIZES:
        listed = ", ".join(sorted(sizes, key=lambda size: float(size[:-2])))
        fault = "too-many-font-sizes", f"{len(sizes)} sizes: {listed}.", "Choose a scale of about six."
        yield _row(places["font-size", sizes[_MOST_SIZES]], fault)
    opaque = [
        value for (group, value), _ in uses.most_common() if group == "color" and len(value) == len("#rrggbb")
    ]
    labs = {value: Color(value).convert("lab-d65") for value in opaque[:_MOST_COLORS_COMPARED]}
    for at, (value, lab) in enumerate(labs.items()):
        if twin := next(
            (other for other in opaque[:at] if lab.delta_e(labs[other], method="2000") < _ALIKE), None
        ):
            fault = "near-duplicate-color", f"{value} cannot be told from {twin}.", f"Use {twin}."
            yield _row(places["color", value], fault)


def _of_element(page: BeautifulSoup, tag: Tag) -> Iterator[Fault]:
    opening = (
        str(tag).partition(">")[0][:100] + ">"
        if tag.name in ("img", "input", "select", "textarea", "button")
        else ""
    )
    is_named = any(tag.get(name) for name in ("aria-label", "aria-labelledby", "title"))
    # A template engine's attributes, such as th:alt, give their value later.
    has_alt = any(name.rpartition(":")[2] == "alt" for name in tag.attrs)
    if tag.name == "img" and not has_alt and not is_named:
        yield "missing-alt", f"{opening} has no alt.", 'Describe it, or write alt="" for an ornament.'
    if tag.name in ("input", "select", "textarea") and tag.get("type") not in _NAMED_BY_THEMSELVES:
        label = tag.find_parent("label") or (
            tag.get("id") and page.find("label", attrs={"for": str(tag["id"])})
        )
        if not label and not is_named:
            yield "missing-label", f"{opening} has no label.", "Add a <label for>. A placeholder is none."
    is_filled = tag.name == "button" and (
        tag.get_text().strip() or tag.select("[alt], title") or any(":" in name for name in tag.attrs)
    )
    if tag.name == "button" and not is_filled and not is_named:
        yield "missing-label", f"{opening} has no text.", "Add text or aria-label."
    own_text = " ".join(map(str, tag.find_all(string=True, recursive=False)))
    if tag.name not in ("script", "style") and (filler := _FILLER.search(own_text)):
        yield "filler-text", f'The page says "{filler[0]}".', "Write the real text."
