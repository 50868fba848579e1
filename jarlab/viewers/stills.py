"""What a saved notebook keeps of a viewer. GitHub and nbviewer run no scripts and drop most styles."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

from jarlab.code import printable


def text(value: str) -> str:
    """Safe in HTML and in XML, which allows no control characters."""
    return escape(printable(value, keep="\n\t"))


def html(body: str, caption: str) -> dict[str, str]:
    # The classes keep MathJax from reading `Outer$Inner$1` as a formula.
    body += f"<p><small>{text(caption)}</small></p>"
    return {
        "text/html": f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>',
        "text/plain": printable(caption),
    }


def preformatted(value: str) -> str:
    return f'<pre style="text-align:left">{text(value)}</pre>'


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML already."""
    head = "".join(f'<th style="text-align:left">{text(heading)}</th>' for heading in headings)
    cell = '<td style="text-align:left;vertical-align:top">{}</td>'.format
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def svg(width: float, height: float, shapes: Iterable[str], caption: str) -> dict[str, str]:
    height += 24
    picture = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="sans-serif" font-size="12">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(shapes)}'
        f'<text x="8" y="{height - 8:.0f}" font-size="11" fill="#666">{text(caption)}</text></svg>'
    )
    return {"image/svg+xml": picture, "text/plain": html("", caption)["text/plain"]}
