"""The tools of the group `design`."""

from __future__ import annotations

from typing import Any, Literal

from jarlab.ops import Count, Effect, ReadPath, Rows, WritePath, operation


@operation(group="design", title="Turn tokens into CSS", effect=Effect.WRITES)
def design_tokens(
    tokens: dict[str, Any] | None = None,
    path: ReadPath | None = None,
    format: Literal["css", "scss", "javafx"] = "css",
    primary: str = "#2563eb",
    theme: Literal["light", "dark"] = "light",
    output_dir: WritePath | None = None,
    overwrite: bool = False,
) -> Rows:
    """Turn design tokens into CSS variables, Sass variables or JavaFX's looked-up colours. With no tokens it
    makes a set around one colour.

    Args:
        tokens: Nested groups, plain or with $value as extract_design_system gives them. {a.b} is an alias.
        path: A JSON file, in place of tokens.
        format: JavaFX has variables only for colours. The other tokens are listed as left out.
        primary: With no tokens: any CSS colour.
        theme: With no tokens: the background.
        output_dir: Where to write. Omit it to get the text.
        overwrite: Allow an existing file to change.
    """
    from jarlab.kit.generating.files import Generated, deliver
    from jarlab.kit.styling import tokens as design
    from jarlab.kit.ui.stylesheets import of_tokens

    tree = design.given(path, tokens)
    text, left_out = of_tokens(
        design.variables(design.theme(primary, theme == "dark") if tree is None else tree), format
    )
    result = deliver(
        [Generated("_tokens.scss" if format == "scss" else "tokens.css", text)], output_dir, overwrite
    )
    return result._replace(lists={**result.lists, "leftOut": left_out})


@operation(group="design", title="Review a design", effect=Effect.READS)
def anti_slop_review(path: ReadPath | None = None, code: str | None = None, spacing_unit: Count = 4) -> Rows:
    """Report concrete faults in CSS and HTML, each with its line and a fix: poor contrast, off-scale spacing,
    tiny text, near-duplicate colours, hidden focus, undefined variables, missing labels and filler text.

    Args:
        path: A CSS or HTML file, or a folder of them.
        code: CSS or HTML, in place of path.
        spacing_unit: The pixels of which margins, paddings and gaps should be multiples.
    """
    from collections import Counter

    from jarlab.kit.design.review import review
    from jarlab.kit.styling.sheets import Sheets

    sheets = Sheets(path, code)
    findings = review(sheets, spacing_unit)
    notes = [
        f"{page} links to {missing[0]}, which was not read, so the page's contrast is not judged."
        for page in sheets.pages
        if (missing := sheets.missing_links(page))
    ]
    lists: dict[str, list[Any]] = {"findings": findings, **({"notes": notes} if notes else {})}
    return Rows(lists, {"rules": Counter(each["rule"] for each in findings)})
