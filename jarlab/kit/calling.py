"""A tool as a plain Python function."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jarlab.ops import Caller, dispatch
from jarlab.ops.declaration import Operation
from jarlab.sandbox import Sandbox

_PAGING = ("hasMore", "nextOffset")


def as_function(operation: Operation) -> Callable[..., Any]:
    """It checks its arguments as for an agent, but has the user's own rights and no limit on size."""
    declared = inspect.signature(operation.function).parameters.values()
    signature = inspect.Signature([each for each in declared if each.name not in operation.supplied])

    def function(*arguments: Any, **keywords: Any) -> Any:
        names = [operation.parameters[name].public for name in signature.parameters]
        if len(arguments) > len(names) or not keywords.keys().isdisjoint(names[: len(arguments)]):
            signature.bind(*arguments, **keywords)  # Raises Python's usual complaint.
        given = dict(zip(names, arguments, strict=False)) | keywords
        caller = Caller("analyst", Sandbox(Path.cwd()))
        result = dispatch.call(operation.name, _as_json(given), caller, whole=True)
        if isinstance(result, dict) and result.get("hasMore") is False:
            return {key: value for key, value in result.items() if key not in _PAGING}
        return result

    function.__name__ = function.__qualname__ = operation.name
    function.__module__, function.__doc__ = "jarlab.kit", operation.function.__doc__
    vars(function)["__signature__"] = signature
    return function


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
