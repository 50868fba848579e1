"""Whether FXML files and their controllers fit together, by the rules of `FXMLLoader`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from jarlab.errors import did_you_mean
from jarlab.formats.markup import Document, Element
from jarlab.kit.analysis.layouts.fxml import PANES, class_of
from jarlab.kit.javasyntax.declarations import Declaration, types
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.javasyntax.values import erased
from jarlab.kit.projects.findings import Finding
from jarlab.kit.projects.tree import place_of

# None of these extends another.
_UNRELATED = {
    *(PANES - {"Pane"}),
    *(
        "Button",
        "CheckBox",
        "ChoiceBox",
        "ComboBox",
        "DatePicker",
        "Hyperlink",
        "ImageView",
        "Label",
        "ListView",
    ),
    *("ProgressBar", "RadioButton", "ScrollPane", "Slider", "Spinner", "SplitPane", "TabPane", "TableColumn"),
    *("TableView", "Text", "TextArea", "TextField", "TreeView"),
}
_SET_BY_THE_LOADER = {"location", "resources"}

_Member = tuple[JavaSource, Declaration]


class Controllers:
    def __init__(self, sources: Iterable[JavaSource], files: list[str]) -> None:
        self._classes = {
            source.qualified(name): (source, declared)
            for source in sources
            for name, declared in types(source).items()
        }
        self._has_other_languages = any(file.endswith((".kt", ".groovy", ".scala")) for file in files)

    def faults(self, documents: list[Document]) -> Iterator[Finding]:
        views = defaultdict(list)
        for document in documents:
            views[document.root.attributes.get("fx:controller", "").replace("$", ".")].append(document)
        for name, own in views.items():
            if name in self._classes:
                yield from self._compare(name, own)
            elif name and self._is_ours(name):
                message = f"The project has no class {name}. {did_you_mean(name, self._classes, 1) or ''}"
                for document in own:
                    yield Finding(
                        "missing-controller", "high", document.place(document.root), message.strip()
                    )

    def _is_ours(self, name: str) -> bool:
        """A library may bring a controller too."""
        package, _, simple = name.rpartition(".")
        domain = ".".join(package.split(".")[:2])
        near = any(each.startswith(f"{domain}.") or each.endswith(f".{simple}") for each in self._classes)
        return near and not self._has_other_languages

    def _members(self, name: str) -> tuple[list[_Member], bool]:
        """With those that it inherits, and whether that is all of them."""
        found: list[_Member] = []
        for _ in range(20):
            source, declared = self._classes[name]
            found += [(source, member) for member in declared.members("field", "method")]
            if (parent := erased(declared.superclass)) in ("", "Application", *PANES):
                return found, True
            named = [each for each in self._classes if f".{each}".endswith(f".{parent}")]
            if len(named) != 1:
                break
            (name,) = named
        return found, False

    def _compare(self, name: str, documents: list[Document]) -> Iterator[Finding]:
        members, is_whole = self._members(name)
        ids = set(_SET_BY_THE_LOADER)
        for document in documents:
            for element in document.root.walk():
                yield from _handlers(document, element, members, is_whole)
                if given := element.attributes.get("fx:id"):
                    ids |= {given, f"{given}Controller"}
                    yield from _injection(document, element, members)
        source, controller = self._classes[name]
        for field in controller.members("field"):
            if "FXML" in field.annotations and field.name not in ids and field.value is None:
                files = " or ".join(document.name for document in documents)
                message = f'No element in {files} has fx:id="{field.name}", so the field stays null.'
                yield Finding("field-without-id", "medium", place_of(source, field.node), message)


def _is_reachable(member: Declaration) -> bool:
    return "static" not in member.modifiers and ("FXML" in member.annotations or "public" in member.modifiers)


def _handlers(
    document: Document, element: Element, members: list[_Member], is_whole: bool
) -> Iterator[Finding]:
    for attribute, value in element.attributes.items():
        if attribute.startswith("on") and value.startswith("#"):
            named = [member for _, member in members if member.name == value[1:]]
            if not any(map(_is_reachable, named)) and (named or is_whole):
                why = (
                    "must be public or marked @FXML, and not static" if named else "is not in the controller"
                )
                message = f"{value[1:]} {why}, so loading fails."
                yield Finding("missing-handler", "high", document.place(element), message)


def _injection(document: Document, element: Element, members: list[_Member]) -> Iterator[Finding]:
    made, where = class_of(element), f"{document.name}:{element.line}"
    for source, field in members:
        if field.kind != "field" or field.name != element.attributes["fx:id"]:
            continue
        held, place = erased(field.type).rpartition(".")[2], place_of(source, field.node)
        if not _is_reachable(field):
            if held == made and field.value is None:
                message = (
                    f"The {made} of {where} is not injected: the field needs @FXML, and may not be static."
                )
                yield Finding("field-not-injected", "medium", place, message)
        elif held != made and {held, made} <= _UNRELATED:
            yield Finding(
                "field-type", "high", place, f"{where} makes a {made}, which this field cannot hold."
            )
