"""What is wrong within one FXML file."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from jarlab.formats.markup import Document, Element
from jarlab.kit.analysis.layouts.resources import Resources
from jarlab.kit.projects.findings import Finding

PANES = {"AnchorPane", "BorderPane", "FlowPane", "GridPane", "HBox", "Pane", "StackPane", "TilePane", "VBox"}
_CONTROLS = {"Button", "CheckBox", "ComboBox", "Label", "ListView", "TableView", "TextArea", "TextField"}
_SLOTS = ("top", "bottom", "left", "right", "center")
_DEEPEST = 10
_MOST_PLACED_BY_HAND = 3


def class_of(element: Element) -> str:
    """The simple name of the class that it makes. Empty for a property, or an element of FXML itself."""
    written = element.attributes.get("type", "") if element.tag == "fx:root" else element.tag
    simple = written.rpartition(".")[2]
    return simple if simple[:1].isupper() else ""


def summary(document: Document) -> dict[str, Any]:
    objects = [each for each in document.root.walk() if class_of(each)]
    return {
        "file": document.name,
        "root": class_of(document.root),
        "controller": document.root.attributes.get("fx:controller"),
        "objects": len(objects),
        "depth": max(map(_depth, objects), default=0),
    }


def faults(document: Document, resources: Resources | None) -> Iterator[Finding]:
    imports = [name.strip() for target, name in document.instructions if target == "import"]
    ids: dict[str, Element] = {}
    for element in document.root.walk():
        place = document.place(element)
        name = element.attributes.get("fx:id")
        if name and (first := ids.setdefault(name, element)) is not element:
            message = f"Line {first.line} has the id {name} too, and the controller gets only the last."
            yield Finding("duplicate-id", "medium", place, message)
        for needed in _unimported(element, imports):
            imports.append(f".{needed}")
            yield Finding("missing-import", "high", place, f"No <?import?> names {needed}, so loading fails.")
        for location in _locations(element):
            if resources and not resources.has(location, document.name):
                yield Finding("missing-resource", "medium", place, f"The project has no file {location}.")
        if class_of(element):
            yield from _placement(document, element)
            yield from _contents(document, element)


def _unimported(element: Element, imports: list[str]) -> Iterator[str]:
    # What a wildcard brings is known only for the layout panes and the common controls.
    wildcards = [each for each in imports if each.endswith("*")]
    may_hold_controls = "javafx.scene.control.*" in wildcards or any(
        not each.startswith("javafx.") for each in wildcards
    )
    for written in (element.tag, *(name for name in element.attributes if "." in name)):
        name = written.partition(".")[0]
        covered = may_hold_controls if name in _CONTROLS else bool(wildcards)
        covered = "javafx.scene.layout.*" in wildcards if name in PANES else covered
        if name[:1].isupper() and not covered and not any(each.endswith(f".{name}") for each in imports):
            yield name


def _locations(element: Element) -> Iterator[str]:
    if element.tag == "fx:include" and "source" in element.attributes:
        yield element.attributes["source"]
    for value in element.attributes.values():
        yield from (each.strip()[1:] for each in value.split(",") if value[:1] == each.strip()[:1] == "@")


def _placement(document: Document, element: Element) -> Iterator[Finding]:
    place, parent = document.place(element), _container(element)
    holder = class_of(parent) if parent else ""
    # A root may be included anywhere, and a class of the project's own may extend any pane.
    for name in element.attributes if holder in PANES else ():
        pane, _, constraint = name.partition(".")
        if constraint and pane in PANES and pane != holder:
            yield Finding("ignored-constraint", "low", place, f"{name} has no effect in a {holder}.")
    for side in ("Width", "Height"):
        least, most = _number(element, f"min{side}", -1), _number(element, f"max{side}", -1)
        if 0 <= most < least:
            yield Finding("impossible-size", "medium", place, f"min{side} is above max{side}.")
    if class_of(element) in PANES and _depth(element) == _DEEPEST + 1:
        yield Finding("deep-layout", "low", place, f"Panes nest over {_DEEPEST} deep. A GridPane may do.")
    named = {*element.attributes, *(child.tag for child in element.children)}
    has_words = element.attributes.get("text") or named & {"accessibleText", "tooltip", "fx:id"}
    if class_of(element).endswith("Button") and element.find("graphic/ImageView") and not has_words:
        yield Finding(
            "unlabelled-button", "low", place, "A screen reader has no text for it. Set accessibleText."
        )


def _contents(document: Document, pane: Element) -> Iterator[Finding]:
    kind, nodes = class_of(pane), _nodes_in(pane)
    if kind == "GridPane":
        shown = [(node, _cells(node)) for node in nodes if _is_always_shown(node)]
        for (first, area), (second, other) in combinations(shown, 2):
            overlaps = all(a[0] < b[1] and b[0] < a[1] for a, b in zip(area, other, strict=True))
            aligned = {node.attributes.get("GridPane.halignment") for node in (first, second)}
            if overlaps and len(aligned) == 1:
                message = f"It covers the {class_of(first)} of line {first.line}, in the same cell."
                yield Finding("shared-cell", "medium", document.place(second), message)
    for slot in (each for each in pane.children if kind == "BorderPane" and each.tag in _SLOTS):
        if len(_nodes_in(slot)) > 1:
            message = f"The {slot.tag} of a BorderPane keeps only its last node. Wrap them in a pane."
            yield Finding("crowded-slot", "medium", document.place(slot), message)
    by_hand = [
        node
        for node in nodes
        if {"layoutX", "layoutY"} & set(node.attributes)
        and not any("Anchor" in name for name in node.attributes)
    ]
    if kind in ("Pane", "AnchorPane") and len(by_hand) > _MOST_PLACED_BY_HAND:
        message = f"{len(by_hand)} nodes stand at fixed coordinates, and follow neither window nor font size."
        yield Finding("fixed-positions", "low", document.place(pane), message)


def _nodes_in(pane: Element) -> list[Element]:
    return [
        each
        for each in (*pane.children, *pane.all("children/*"))
        if class_of(each) or each.tag == "fx:include"
    ]


def _is_always_shown(node: Element) -> bool:
    """Panes and shapes serve as backgrounds."""
    is_backdrop = class_of(node) in (*PANES, "Region", "Rectangle", "ImageView", "Separator")
    by_element = any(child.tag.startswith("GridPane.") and "Index" in child.tag for child in node.children)
    return not (
        is_backdrop or by_element or {"visible", "managed", "translateX", "translateY"} & set(node.attributes)
    )


def _cells(node: Element) -> list[tuple[float, float]]:
    starts = {axis: _number(node, f"GridPane.{axis}Index", 0) for axis in ("column", "row")}
    return [(start, start + _number(node, f"GridPane.{axis}Span", 1)) for axis, start in starts.items()]


def _number(element: Element, name: str, default: float) -> float:
    """Not a number, which compares with nothing, for an expression."""
    try:
        return float(element.attributes.get(name, default))
    except ValueError:
        return float("nan")


def _container(element: Element) -> Element | None:
    parent = element.parent
    return parent.parent if parent and parent.tag in ("children", *_SLOTS) else parent


def _depth(element: Element) -> int:
    return (class_of(element) in PANES) + (_depth(element.parent) if element.parent else 0)
