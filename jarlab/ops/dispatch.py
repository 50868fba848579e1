"""The one path of every tool call, from a command line, a server or a kernel's listener."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from jarlab import paging
from jarlab.errors import InvalidParams
from jarlab.ops import subjects
from jarlab.ops.caller import Caller
from jarlab.ops.declaration import Effect, Operation
from jarlab.ops.misnamed import meant
from jarlab.ops.parameters import spelling_key
from jarlab.ops.registry import find
from jarlab.paging import Data, Items, Lines, Result, Rows, Window
from jarlab.sandbox import confined

_LIMITS = ("limit", "max_results", "line_count")

# Asking for the next page must not repeat an effect, so the latest such results are kept.
_kept: deque[tuple[str, str, Result, Mapping[str, str]]] = deque(maxlen=16)


def call(name: str, arguments: Mapping[str, Any], caller: Caller, *, whole: bool = False) -> Data | str:
    """Run a tool and return one page of its data or text. A failure is a `JarlabError`.

    `whole` is for a shell: no limit that the arguments do not ask for, and no word on the workspace.
    """
    operation = find(name)
    given = by_parameter(operation, arguments)
    values = {key: operation.parameters[key].read(value, caller.sandbox) for key, value in given.items()}
    max_chars = values.get("max_chars", paging.UNLIMITED if whole else paging.DEFAULT_CHARS)
    window = Window(char_offset=values.get("char_offset", 0), max_chars=max_chars)
    with confined(caller.sandbox):
        if "result_id" in values:
            result, window = _recall(name, values["result_id"], window)
        else:
            result, window = _run(operation, values, caller, window)
        if isinstance(result, Lines):
            public = operation.parameters["start_line"].public
            window = window._replace(start=values.get("start_line", 1) - 1, start_name=public)
        elif isinstance(result, Rows | Items):
            window = window._replace(start=values.get("offset", 0))
        if whole:
            carry = {key: value for key, value in window.carry.items() if key not in window.labels}
            window = window._replace(labels={}, carry=carry)
            if isinstance(result, Rows | Lines | Items) and values.keys().isdisjoint(_LIMITS):
                result = result._replace(limit=None)
        return paging.page(result, window)


def by_parameter(operation: Operation, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments under their parameters' names, however they were spelled. A null is left out."""
    known = {spelling_key(parameter.public): parameter for parameter in operation.parameters.values()}
    given: dict[str, Any] = {}
    for spelled, value in arguments.items():
        parameter = known.get(spelling_key(spelled))
        if parameter is None:
            taken = set(map(spelling_key, arguments))
            guess = meant(spelled, [each for key, each in known.items() if key not in taken])
            advice = f"Did you mean {guess.public}? " if guess else ""
            advice += f"It takes {', '.join(each.public for each in known.values())}."
            raise InvalidParams(f"{operation.name} has no argument {spelled}.", advice)
        if value is not None and given.setdefault(parameter.name, value) != value:
            raise InvalidParams(f"{parameter.public} is given twice, with different values.")
    return given


def _run(operation: Operation, values: Data, caller: Caller, window: Window) -> tuple[Result, Window]:
    missing = [each for each in operation.parameters.values() if each.required and each.name not in values]
    if missing:
        raise InvalidParams(
            f"{operation.name} needs {' and '.join(parameter.public for parameter in missing)}.",
            " ".join(f"{each.public}: {each.description}" for each in missing if each.description) or None,
        )
    found, labels = subjects.look_up(operation, values)
    window = window._replace(labels=labels, carry=labels)
    context = {"Caller": caller, "Budget": paging.room(window)}
    keywords = {name: value for name, value in values.items() if operation.declares(name)} | found
    keywords |= {name: context[kind] for name, kind in operation.supplied.items() if kind in context}
    with _as_author(caller) if operation.effect is Effect.EDITS else nullcontext():
        result = operation.function(**keywords)
    if operation.effect is Effect.READS:
        return result, window
    if isinstance(result, Rows):
        result = result._replace(lists={name: list(rows) for name, rows in result.lists.items()})
    elif isinstance(result, Items):
        result = result._replace(items=list(result.items))
    result_id = os.urandom(4).hex()
    _kept.append((operation.name, result_id, result, labels))
    return result, window._replace(carry={**labels, "resultId": result_id})


def _as_author(caller: Caller) -> AbstractContextManager[None]:
    from jarlab.editing.record import acting_as

    return acting_as(caller.name, caller.session)


def _recall(name: str, wanted: str, window: Window) -> tuple[Result, Window]:
    for tool, result_id, result, labels in tuple(_kept):
        if (tool, result_id) == (name, wanted):
            return result, window._replace(labels=labels, carry={**labels, "resultId": result_id})
    raise InvalidParams(
        f"No result {wanted} of {name} is kept.", "Only the latest are. Without resultId the tool runs again."
    )
