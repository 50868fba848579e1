"""Jinja templates, which are `*.j2` files in a `templates` folder beside the code that fills them."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import jinja2

from jarlab.kit.generating import escaping, names
from jarlab.kit.generating.imports import tidied

_FILTERS = (
    *(escaping.java_string, escaping.java_comment, escaping.javadoc, escaping.xml, escaping.yaml_scalar),
    *(names.upper_first, names.snake),
)


class Templates:
    """Nothing is escaped by itself: a user's text passes a filter, or was checked to be a name."""

    def __init__(self, package: str) -> None:
        self._package = package

    @cached_property
    def _environment(self) -> jinja2.Environment:
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(self._package),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        environment.filters.update({function.__name__: function for function in _FILTERS})
        return environment

    def render(self, template: str, /, **values: Any) -> str:
        """`template` is the file's name without `.j2`. Java comes back with its imports in order."""
        text = self._environment.get_template(f"{template}.j2").render(values)
        return tidied(text) if template.endswith(".java") else text
