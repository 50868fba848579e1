"""Every operation as a command."""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from typing import Any

from jarlab.cli import output
from jarlab.errors import InvalidParams, NoWorkspace
from jarlab.ops import Caller, Effect, dispatch, subjects
from jarlab.ops.declaration import Operation
from jarlab.ops.parameters import Parameter
from jarlab.paging import Data
from jarlab.sandbox import Sandbox, confined

_OPTIONAL_POSITIONALS = {("apply_mappings", "path")}
_LIVE = "@"
_SESSION_GROUP = "notebook"
_PAGING_HELP = {
    "limit": "The most to show. Default: all.",
    "max_results": "The most to show. Default: all.",
    "max_chars": "The most characters to show. Default: all.",
    "start_line": "The first line to show, counting from 1.",
}


def run_tool(operation: Operation, words: list[str]) -> int:
    run_tool_with(operation, vars(parser_for(operation).parse_intermixed_args(words)))
    return 0


def run_tool_with(operation: Operation, options: Data) -> Data | str:
    """Print the result, and give it."""
    as_json = options.pop("json")
    result = _run(operation, {name: value for name, value in options.items() if value is not None})
    output.show(result, as_json=as_json)
    return result


def parser_for(operation: Operation) -> argparse.ArgumentParser:
    """The archive comes first, then what is required. The rest are options."""
    parser = argparse.ArgumentParser(
        f"jarlab {operation.name.replace('_', '-')}", description=operation.description, allow_abbrev=False
    )
    subject = _subject(operation)
    if subject:
        what = "a saved workspace, which is updated" if operation.effect is Effect.EDITS else "what to open"
        about = f"{what}; {_LIVE} for the notebook's current workspace, {_LIVE}ID for another"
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


def _subject(operation: Operation) -> str | None:
    """The parameter that a command fills by opening an archive."""
    if _is_live(operation):
        return None
    return next(
        (name for name, kind in operation.supplied.items() if kind in ("Workspace", "Snapshot")), None
    )


def _is_live(operation: Operation) -> bool:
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


def _run(operation: Operation, values: Data) -> Data | str:
    caller = Caller("cli", Sandbox(Path.cwd()))
    # Repeating an option cannot spell the empty list.
    values = {name: [] if value == ["[]"] else value for name, value in values.items()}
    subject = _subject(operation)
    live = subject is None and _is_live(operation)
    if subject and operation.needs_workspace and subject not in values:
        if operation.needs_workspace(values):
            raise InvalidParams("Name the archive first, and then what to look for.")
        subject = None
    if subject and values[subject].startswith(_LIVE) and not Path(values[subject]).exists():
        live, values["workspace"] = True, values.pop(subject).removeprefix(_LIVE) or None
    libs, release = (values.pop("libs", []), values.pop("release", None)) if subject else ([], None)
    if libs or release is not None:
        if live:
            raise InvalidParams("--libs and --release are for an archive: that workspace is open already.")
        # The jar tools take neither, but answer for a workspace that was opened with them.
        if subject and operation.supplied[subject] == "Snapshot":
            values["workspace"] = values.pop(subject)
            subject = "workspace"
    opened = {}
    edited = values[subject] if subject and not live and operation.effect is Effect.EDITS else None
    if edited is not None:
        _require_saved(operation, edited)
    if not live:
        with confined(caller.sandbox):
            libs = [caller.sandbox.library(lib) for lib in libs]
            for name in values:
                if name == "workspace" or operation.supplied.get(name) == "Workspace":
                    source = caller.sandbox.source(values[name])
                    if corpus := subjects.open_if_corpus(source):
                        values[name] = corpus.id
                    else:
                        opened[name] = subjects.open_source(source, libs, release)
    values = values | {name: workspace.id for name, workspace in opened.items()}
    arguments = {operation.parameters[name].public: value for name, value in values.items()}
    if live:
        from jarlab.live.router import Router

        router = Router()
        if operation.name != "list_workspaces" and not router.survey():
            raise NoWorkspace("No notebook is sharing its workspaces.", "Call jarlab.open in one first.")
        return router.call(operation.name, arguments, caller, whole=True)
    result = dispatch.call(operation.name, arguments, caller, whole=True)
    if subject and edited is not None:
        opened[subject].save(edited)
    return result


def _require_saved(operation: Operation, path: str) -> None:
    from jarlab.editing.storage.detect import is_saved_file

    if not is_saved_file(path):
        raise InvalidParams(
            f"{path} is not a saved workspace, so there is nowhere to keep the edit.",
            "Make one with `jarlab save-workspace ARCHIVE work.jarlab`, "
            f"and give that to {operation.name.replace('_', '-')}.",
        )
