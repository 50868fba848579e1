"""An operation's parameters as a command's arguments."""

from __future__ import annotations

import argparse
import re
from typing import Any

from jarlab.ops import Effect
from jarlab.ops.declaration import Operation
from jarlab.ops.parameters import Parameter

_OPTIONAL_POSITIONALS = {("apply_mappings", "path")}
LIVE = "@"
_SESSION_GROUP = "notebook"
_PAGING_HELP = {
    "limit": "The most to show. Default: all.",
    "max_results": "The most to show. Default: all.",
    "max_chars": "The most characters to show. Default: all.",
    "start_line": "The first line to show, counting from 1.",
}


def parser_for(operation: Operation) -> argparse.ArgumentParser:
    """The archive comes first, then what is required. The rest are options."""
    parser = argparse.ArgumentParser(
        f"jarlab {operation.name.replace('_', '-')}", description=operation.description, allow_abbrev=False
    )
    subject = subject_of(operation)
    if subject:
        what = "a saved workspace, which is updated" if operation.effect is Effect.EDITS else "what to open"
        about = f"{what}; {LIVE} for the notebook's current workspace, {LIVE}ID for another"
        parser.add_argument(
            subject, metavar="ARCHIVE", help=about, nargs="?" if operation.needs_workspace else None
        )
    for name, parameter in operation.parameters.items():
        if name == subject or (subject and name == "workspace"):
            continue
        spelled = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", parameter.public).lower()
        if parameter.required or (operation.name, name) in _OPTIONAL_POSITIONALS:
            count = None if parameter.required else "?"
            parser.add_argument(name, metavar=spelled.upper(), help=_help(parameter), nargs=count)
            continue
        # A second workspace is given by its path here, and not by an id.
        if subject and name in operation.supplied:
            parser.add_argument(f"--{name.replace('_', '-')}", metavar="ARCHIVE", help="a second archive")
        else:
            flag = f"--{spelled.replace('_', '-')}"
            parser.add_argument(flag, dest=name, help=_help(parameter), **_manner(parameter))
    if subject:
        add_opening_options(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser


def add_opening_options(parser: argparse.ArgumentParser) -> None:
    about = "an archive that helps to resolve names, or maven for the declared dependencies; repeatable"
    parser.add_argument("--libs", action="append", metavar="ARCHIVE", help=about)
    about = "the Java release to read a multi-release jar for"
    parser.add_argument("--release", type=int, metavar="N", help=about)


def subject_of(operation: Operation) -> str | None:
    """The parameter that a command fills by opening an archive."""
    if is_live(operation):
        return None
    return next(
        (name for name, kind in operation.supplied.items() if kind in ("Workspace", "Snapshot")), None
    )


def is_live(operation: Operation) -> bool:
    """Whether it is about a running notebook, and means nothing in a process that is about to end."""
    about_sessions = operation.effect in (Effect.OPENS, Effect.NAVIGATES, Effect.CLOSES)
    return about_sessions or operation.group == _SESSION_GROUP or operation.name == "list_workspaces"


def _help(parameter: Parameter) -> str:
    if parameter.name in _PAGING_HELP and not parameter.description:
        return _PAGING_HELP[parameter.name]
    schema = parameter.schema
    notes = [parameter.description]
    if "enum" in schema:
        notes.append(f"One of {', '.join(map(str, schema['enum']))}.")
    if "default" in schema:
        notes.append(f"Default: {schema['default']}.")
    return " ".join(notes).strip().replace("%", "%%")


def _manner(parameter: Parameter) -> dict[str, Any]:
    kind = parameter.schema.get("type")
    if kind == "boolean":
        return {"action": argparse.BooleanOptionalAction}
    return {
        "action": "append" if kind == "array" else "store",
        "metavar": "N" if kind == "integer" else "VALUE",
    }
