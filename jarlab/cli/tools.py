"""Every operation as a command."""

from __future__ import annotations

from pathlib import Path

from jarlab.cli import output
from jarlab.cli.arguments import LIVE, is_live, parser_for, subject_of
from jarlab.errors import InvalidParams, NoWorkspace
from jarlab.ops import Caller, Effect, dispatch, subjects
from jarlab.ops.declaration import Operation
from jarlab.paging import Data
from jarlab.sandbox import Sandbox, confined


def run_tool(operation: Operation, words: list[str]) -> int:
    options = vars(parser_for(operation).parse_intermixed_args(words))
    as_json = options.pop("json")
    output.show(answer(operation, options), as_json=as_json)
    return 0


def answer(operation: Operation, options: Data) -> Data | str:
    caller = Caller("cli", Sandbox(Path.cwd()))
    # Repeating an option cannot spell the empty list.
    values: Data = {name: [] if one == ["[]"] else one for name, one in options.items() if one is not None}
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
