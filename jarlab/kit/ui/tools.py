"""The tools of the group `ui`."""

from __future__ import annotations

from typing import Any, Literal, get_args

from jarlab.ops import Count, Data, Effect, ReadPath, Rows, WritePath, operation

_Component = Literal["button", "form", "card", "table", "navbar", "dialog", "alert"]


@operation(group="ui", title="Generate a stylesheet", effect=Effect.WRITES)
def generate_css(
    components: list[_Component] | None = None,
    primary: str = "#2563eb",
    theme: Literal["light", "dark"] = "light",
    tokens: dict[str, Any] | None = None,
    format: Literal["css", "javafx"] = "css",
    path: WritePath | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate styles.css for common components around one colour. Its text meets WCAG's contrast.

    Args:
        components: Default: all.
        primary: Any CSS colour.
        theme: Of the background.
        tokens: Values in place of the defaults, which design_tokens lists.
        format: Whose dialect of CSS.
        path: The folder to write under. Omit it to get the text.
        overwrite: Allow an existing file to change.
    """
    from jarlab.kit.generating.files import Generated, deliver
    from jarlab.kit.ui.stylesheets import of_components, themed

    variables, unused = themed(tokens, primary, dark=theme == "dark")
    css = of_components(variables, components or get_args(_Component), javafx=format == "javafx")
    result = deliver([Generated("styles.css", css)], path, overwrite)
    return result._replace(lists={**result.lists, "unusedTokens": unused}) if unused else result


@operation(group="ui", title="Generate a screen", effect=Effect.WRITES)
def generate_ui_code(
    class_name: str,
    fields: list[str | dict[str, Any]],
    kind: Literal["form", "table", "card"] = "form",
    format: Literal["html", "fxml"] = "html",
    title: str | None = None,
    package_name: str = "",
    path: WritePath | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate a screen from its fields: an HTML page, or FXML with its controller. generate_css styles both.

    Args:
        class_name: The screen's name, such as SignUp.
        fields: Each is "name:type", or an object with name, type, label, required and options. The types are
            text, email, password, multiline, int, double, boolean, date and choice.
        kind: A card shows one record.
        format: The markup.
        title: Default: from className.
        package_name: Of the controller.
        path: The folder to write under; for FXML, the project's. Omit it to get the text.
        overwrite: Allow an existing file to change.
    """
    from jarlab.kit.generating.files import deliver
    from jarlab.kit.ui.screens import fields_of, screen

    return deliver(screen(format, kind, class_name, package_name, fields_of(fields), title), path, overwrite)


@operation(group="ui", title="Generate a JavaFX component", effect=Effect.WRITES)
def generate_javafx_component(
    class_name: str,
    fields: list[str | dict[str, Any]],
    kind: Literal["form", "table", "dialog", "card"] = "form",
    title: str | None = None,
    package_name: str = "",
    path: WritePath | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate a JavaFX component as one Java class, with a record for its values.

    Args:
        class_name: Such as SignUpForm.
        fields: Each is "name:type", or an object with name, type, label, required and options.
        kind: A form and a dialog check required fields. A card shows one record.
        title: Default: from className.
        package_name: Default: none.
        path: The source root to write under, such as src/main/java. Omit it to get the text.
        overwrite: Allow an existing file to change.
    """
    from jarlab.kit.generating.files import deliver
    from jarlab.kit.ui.screens import fields_of, screen

    return deliver(
        screen("component", kind, class_name, package_name, fields_of(fields), title), path, overwrite
    )


@operation(group="ui", title="Extract design tokens", effect=Effect.READS)
def extract_design_system(path: ReadPath | None = None, code: str | None = None, min_uses: Count = 2) -> Data:
    """Collect design tokens from stylesheets: the root's variables, and the colours, spacings, radii, fonts
    and shadows that repeat, each with its number of uses. design_tokens turns them into CSS.

    Args:
        path: A CSS or HTML file, or a folder of them.
        code: CSS or HTML, in place of path.
        min_uses: How often a value with no name must occur.
    """
    from jarlab.kit.styling.sheets import Sheets
    from jarlab.kit.ui.extraction import extract

    return extract(Sheets(path, code), min_uses)


@operation(group="ui", title="Convert CSS for JavaFX", effect=Effect.WRITES)
def html_css_to_javafx_css(
    path: ReadPath | None = None,
    code: str | None = None,
    output_dir: WritePath | None = None,
    overwrite: bool = False,
) -> Rows:
    """Convert web CSS to JavaFX's, as javafx.css, and list each rule and declaration that has no equivalent.

    Args:
        path: A CSS or HTML file, or a folder of them.
        code: CSS or HTML, in place of path.
        output_dir: Where to write. Omit it to get the text.
        overwrite: Allow an existing file to change.
    """
    from jarlab.kit.generating.files import Generated, deliver
    from jarlab.kit.styling.sheets import Sheets
    from jarlab.kit.ui.fx_sheets import Conversion

    done = Conversion(Sheets(path, code))
    facts = {"totalUnsupported": len(done.unsupported), "styleClassesToAdd": sorted(done.style_classes)}
    result = deliver([Generated("javafx.css", done.css)], output_dir, overwrite, facts)
    return result._replace(lists={**result.lists, "unsupported": done.unsupported, "notes": done.notes})
