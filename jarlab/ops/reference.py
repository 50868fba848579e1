"""The tool reference. `python -m jarlab.ops.reference docs/tools.md` writes it."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

from jarlab import atomic
from jarlab.ops.declaration import Operation
from jarlab.ops.groups import GROUPS, Selection
from jarlab.ops.parameters import Parameter
from jarlab.ops.registry import operations
from jarlab.paging import Data, compact

_OPENING = """\
# Tools

Each tool is an MCP tool and a [command](cli.md). [Agents](agents.md) has the rules that they share, with
the paging arguments, which are left out below.

<!-- Written by `python -m jarlab.ops.reference docs/tools.md`. Edit the operations, not this page. -->
"""


def reference() -> str:
    lines = [_OPENING]
    for group in GROUPS:
        members = [each for each in operations().values() if each.group == group]
        if members:
            lines += [f"## {group}", "", *(line for each in members for line in _section(each))]
    return "\n".join(lines)


def _section(operation: Operation) -> Iterator[str]:
    off = "" if Selection().allows(operation) else " Off by default."
    yield from (f"### `{operation.name}`", "", operation.description, "")
    yield from (f"It {operation.effect.value}.{off}", "")
    own = [each for each in operation.parameters.values() if operation.declares(each.name)]
    if own:
        yield from ("| Argument | Type | Default | Meaning |", "|---|---|---|---|", *map(_row, own), "")


def _row(parameter: Parameter) -> str:
    schema = parameter.schema
    default = f"`{compact(schema['default'])}`" if "default" in schema else ""
    cells = (
        f"`{parameter.public}`",
        _type(schema),
        "required" if parameter.required else default,
        parameter.description,
    )
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _type(schema: Data) -> str:
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    kind = str(schema.get("type", "any"))
    return f"{kind}, at most {schema['maximum']}" if "maximum" in schema else kind


if __name__ == "__main__":
    atomic.write_bytes(Path(sys.argv[1]), reference().encode())
