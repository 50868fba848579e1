"""Forms, tables, dialogs and cards from a list of fields."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from jarlab.errors import InvalidParams
from jarlab.kit.generating import names
from jarlab.kit.generating.files import Generated, java_path
from jarlab.kit.generating.members import OF_OBJECT
from jarlab.kit.ui.stylesheets import TEMPLATES


class Kind(NamedTuple):
    java: str
    control: str
    """JavaFX's class."""
    read: str
    """The method that gives the control's value."""
    input: str
    """HTML's type."""


_TEXT = Kind("String", "TextField", "getText", "text")
_KINDS = {
    "text": _TEXT,
    "email": _TEXT._replace(input="email"),
    "password": Kind("String", "PasswordField", "getText", "password"),
    "multiline": Kind("String", "TextArea", "getText", "textarea"),
    "int": Kind("Integer", "Spinner<Integer>", "getValue", "number"),
    "double": Kind("Double", "Spinner<Double>", "getValue", "number"),
    "boolean": Kind("Boolean", "CheckBox", "isSelected", "checkbox"),
    "date": Kind("LocalDate", "DatePicker", "getValue", "date"),
    "choice": Kind("String", "ComboBox<String>", "getValue", "select"),
}
_SPELLINGS = {
    "string": "text",
    "integer": "int",
    "number": "double",
    "bool": "boolean",
    "checkbox": "boolean",
    "select": "choice",
    "localdate": "date",
    "textarea": "multiline",
}


class Field(NamedTuple):
    name: str
    kind: Kind
    label: str
    required: bool
    options: list[str]


def fields_of(given: Sequence[str | dict[str, Any]]) -> list[Field]:
    if not 1 <= len(given) <= 200:
        raise InvalidParams(
            "fields must have from 1 to 200 items.", 'Each is like "name:text" or "born:date".'
        )
    fields = [*map(_field, given)]
    names.distinct((each.name for each in fields), "field")
    return fields


def _spelled(text: str) -> dict[str, Any]:
    plain = text.removesuffix(":required")
    return dict(zip(("name", "type"), plain.split(":", 1), strict=False)) | {"required": plain != text}


def _field(given: str | dict[str, Any]) -> Field:
    about = given if isinstance(given, dict) else _spelled(given)
    if unknown := about.keys() - {"name", "type", "label", "required", "options"}:
        raise InvalidParams(
            f"A field has no {min(unknown)}.", "It has name, type, label, required and options."
        )
    name, options = (
        names.identifier(str(about.get("name", "")).strip(), "field name"),
        about.get("options", []),
    )
    if name in OF_OBJECT:  # JLS 8.10.1: no component of a record may have such a name.
        raise InvalidParams(
            f"The field name {name!r} is that of a method of every object.", "Choose another."
        )
    written = str(about.get("type", "choice" if options else "text")).strip().lower()
    if (kind := _KINDS.get(_SPELLINGS.get(written, written))) is None:
        raise InvalidParams(f"The field {name} has the type {written}.", f"Use {', '.join(_KINDS)}.")
    if not isinstance(options, list) or bool(options) != (kind.input == "select"):
        raise InvalidParams(
            f"A list of options goes with the type choice, and {name} has only one of the two."
        )
    label = str(about.get("label") or names.upper_first(names.in_words(name)))
    return Field(name, kind, label, about.get("required") is True, [*map(str, options)])


def screen(
    template: str, kind: str, name: str, package: str, fields: list[Field], title: str | None
) -> list[Generated]:
    """`template` is `html`, `fxml` or `component`."""
    title = title or names.upper_first(names.in_words(name))
    if names.type_name(name) == "Values" or name in {each.kind.control.partition("<")[0] for each in fields}:
        raise InvalidParams(f"The generated code needs the name {name} for itself.", "Choose another.")
    values = {
        "kind": kind,
        "name": name,
        "package": names.package_name(package),
        "fields": fields,
        "title": title,
    }
    if template == "html":
        return [Generated(f"{names.kebab(name)}.html", TEMPLATES.render("screen.html", **values))]
    if template == "component":
        return [Generated(java_path(f"{package}.{name}"), TEMPLATES.render("Component.java", **values))]
    markup = java_path(f"{package}.{name}", "src/main/resources").removesuffix("java") + "fxml"
    controller = java_path(f"{package}.{name}Controller", "src/main/java")
    return [
        Generated(markup, TEMPLATES.render("screen.fxml", **values)),
        Generated(controller, TEMPLATES.render("Controller.java", **values)),
    ]
