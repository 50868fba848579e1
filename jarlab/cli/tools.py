"""Every operation as a command."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from jarlab.cli import output
from jarlab.cli.arguments import LIVE, is_live, parser_for, subject_of
from jarlab.errors import InvalidParams, NoWorkspace
from jarlab.ops import Caller, Effect, dispatch, subjects
from jarlab.ops.declaration import Operation
from jarlab.paging import Data
from jarlab.sandbox import Sandbox, confined

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


def run_tool(operation: Operation, words: list[str]) -> int:
    run_tool_with(operation, vars(parser_for(operation).parse_intermixed_args(words)))
    return 0


def run_tool_with(
    operation: Operation, options: Data, check: Callable[[Snapshot], None] | None = None
) -> Data | str:
    """Print the result, and give it. `check` first sees each archive that the command opens."""
    as_json = options.pop("json")
    result = _run(operation, {name: value for name, value in options.items() if value is not None}, check)
    output.show(result, as_json=as_json)
    return result


def _run(operation: Operation, values: Data, check: Callable[[Snapshot], None] | None) -> Data | str:
    caller = Caller("cli", Sandbox(Path.cwd()))
    # Repeating an option cannot spell the empty list.
    values = {name: [] if value == ["[]"] else value for name, value in values.items()}
    subject = subject_of(operation)
    live = subject is None and is_live(operation)
    if subject and operation.needs_workspace and subject not in values:
        if operation.needs_workspace(values):
            raise InvalidParams("Name the archive first, and then what to look for.")
        subject = None
    if subject and values[subject].startswith(LIVE) and not Path(values[subject]).exists():
        live, values["workspace"] = True, values.pop(subject).removeprefix(LIVE) or None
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
                        if check:
                            check(opened[name].snapshot)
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
