"""An agent's call as Python that the analyst can run."""

from __future__ import annotations

import keyword
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jarlab.code import Code
from jarlab.corpora import registry as corpora
from jarlab.errors import JarlabError
from jarlab.ops import Caller, dispatch
from jarlab.ops.registry import find
from jarlab.ops.resources import RESOURCES, read_resource
from jarlab.ops.shell import namespace
from jarlab.paging import Data, plain
from jarlab.sandbox import Sandbox
from jarlab.workspace import registry

_WIDTH = 88
_INDENT = "    "


def call(tool: str, /, **arguments: Any) -> Data | str:
    """Run an agent's tool as yourself, and get what the agent would: data, or text.

    Args:
        tool: A name from the tool reference, or a resource's URI.
        arguments: The tool's own, in camelCase or snake_case.
    """
    if tool in RESOURCES:
        return read_resource(tool)
    result = dispatch.call(tool, arguments, Caller("analyst", Sandbox(Path.cwd()), "analyst"))
    return Code(result, "text", tool) if isinstance(result, str) else result


def pinned(tool: str, arguments: Mapping[str, Any], caller: Caller) -> Data:
    """The arguments with what they leave to the moment spelled out: the workspace, and whole paths."""
    operation = find(tool)
    try:
        given = dispatch.by_parameter(operation, arguments)
    except JarlabError:
        return dict(arguments)
    anywhere = Sandbox(caller.sandbox.cwd)
    for name, value in given.items():
        if operation.parameters[name].is_path:
            try:
                given[name] = plain(operation.parameters[name].read(value, anywhere))
            except JarlabError:
                continue
    has_path = any(kind == "Snapshot" and name in given for name, kind in operation.supplied.items())
    current = (corpora.find(None) if operation.takes_corpus("workspace") else None) or registry.current()
    if "workspace" in operation.parameters and not has_path and current:
        given.setdefault("workspace", current.id)
    return {operation.parameters[name].public: value for name, value in given.items()}


def cell(tool: str, arguments: Mapping[str, Any], *, refused: bool = False) -> str:
    """Whatever the agent wrote stands in a literal, and never as code."""
    variables = _workspace_variables()
    written = [repr(tool)]
    for name, value in arguments.items():
        names_workspace = isinstance(value, str) and value in variables
        text = f"{variables[value]}.id" if names_workspace else _literal(value)
        is_name = re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and not keyword.iskeyword(name)
        written.append(f"{name}={text}" if is_name else f"**{{{name!r}: {text}}}")
    source = f"jarlab.call({', '.join(written)})"
    if len(source) > _WIDTH or "\n" in source:
        source = "".join(["jarlab.call(\n", *(f"{_INDENT}{each},\n" for each in written), ")"])
    warning = "# The agent was refused this call. Here it runs with your rights.\n" if refused else ""
    imported = getattr(namespace().get("jarlab"), "__name__", None) == "jarlab"
    return warning + ("" if imported else "import jarlab\n\n") + source


def _workspace_variables() -> dict[str, str]:
    """A cell that names a workspace by its variable still runs after a restart, when ids are new."""
    ids = {id(workspace): workspace.id for workspace in registry.workspaces()}
    ids |= {id(corpus): corpus.id for corpus in corpora.corpora()}
    variables = reversed(namespace().copy().items())
    return {
        ids[id(value)]: name
        for name, value in variables
        if id(value) in ids and name.isidentifier() and not name.startswith("_")
    }


def _literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float({str(value)!r})"
    if isinstance(value, str) and len(lines := value.splitlines(keepends=True)) > 1:
        return "".join(["(\n", *(f"{_INDENT * 2}{line!r}\n" for line in lines), f"{_INDENT})"])
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {_literal(item)}' for key, item in value.items())}}}"
    return repr(value)
