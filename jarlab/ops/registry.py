"""Registering operations, and finding one without importing the others."""

from __future__ import annotations

import importlib
import os
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple, TypeVar

from jarlab.errors import InvalidParams, did_you_mean
from jarlab.ops.declaration import Effect, Operation
from jarlab.paging import Data, Result

Function = TypeVar("Function", bound=Callable[..., Result])

_operations: dict[str, Operation] = {}


def operation(
    *,
    group: str,
    title: str,
    effect: Effect,
    names: Mapping[str, str] | None = None,
    snake_case: bool = False,
    open_world: bool = False,
    repeatable: bool = True,
    shared_docs: str = "",
    needs_workspace: Callable[[Data], bool] | None = None,
) -> Callable[[Function], Function]:
    """Register a tool under its function's name.

    `names` gives parameters other public names; a trailing underscore is dropped without it.
    `snake_case` is for a tool whose arguments are listed that way outside the groups where all are.
    `open_world` marks a tool that may use the network. `repeatable=False` marks one that writes something
    more each time it is called. `shared_docs` describes arguments that several tools have, as `Args:` does.
    `needs_workspace` tells from the arguments whether this call is about a workspace at all.
    """

    def register(function: Function) -> Function:
        entry = Operation(
            function,
            group,
            title,
            effect,
            names or {},
            snake_case,
            open_world,
            repeatable,
            shared_docs,
            needs_workspace,
        )
        _operations[entry.name] = entry
        return function

    return register


class KitTool(NamedTuple):
    """What is known of an opt-in tool before its module is imported."""

    name: str
    group: str
    module: str


@cache
def kit_tools() -> dict[str, KitTool]:
    """Read from the text of `kit/<group>/*tools.py`, since nothing may import the kit until it is wanted."""
    kit = os.path.join(os.path.dirname(os.path.dirname(__file__)), "kit")
    found = {}
    for group in sorted(entry.name for entry in os.scandir(kit) if entry.is_dir()):
        for file in sorted(
            name for name in os.listdir(os.path.join(kit, group)) if name.endswith("tools.py")
        ):
            with open(os.path.join(kit, group, file), encoding="utf-8") as source:
                for name in re.findall(r"(?ms)^@operation\(.*?^def (\w+)\(", source.read()):
                    found[name] = KitTool(name, group, f"jarlab.kit.{group}.{file.removesuffix('.py')}")
    return found


def operations(from_kit: Callable[[KitTool], bool] = lambda _: True) -> dict[str, Operation]:
    """The tools of this package, and those of the kit that `from_kit` accepts."""
    for module in _modules():
        importlib.import_module(f"{__package__}.{module}")
    unwanted = {name for name, tool in kit_tools().items() if not from_kit(tool)}
    for name in kit_tools().keys() - unwanted:
        importlib.import_module(kit_tools()[name].module)
    return {name: _operations[name] for name in sorted(_operations.keys() - unwanted)}


def names() -> list[str]:
    """Of every tool, without importing the kit."""
    return sorted([*operations(lambda _: False), *kit_tools()])


def find(name: str) -> Operation:
    """The operation of that name. It imports no more modules than it takes to find it."""
    if name not in _operations:
        if module := next((module for module in _modules() if _defines(module, name)), None):
            importlib.import_module(f"{__package__}.{module}")
        if name not in _operations and name in kit_tools():
            importlib.import_module(kit_tools()[name].module)
        if name not in _operations and name not in (known := names()):
            raise InvalidParams(f"There is no tool {name}.", did_you_mean(name, known))
    return _operations[name]


def _modules() -> list[str]:
    files = sorted(os.listdir(os.path.dirname(__file__)))
    return [file.removesuffix(".py") for file in files if re.fullmatch(r"[a-z]\w*\.py", file)]


def _defines(module: str, name: str) -> bool:
    with open(os.path.join(os.path.dirname(__file__), f"{module}.py"), encoding="utf-8") as source:
        return f"\ndef {name}(" in source.read()
