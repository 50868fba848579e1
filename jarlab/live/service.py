"""What a holder of workspaces answers, be it a kernel or the server itself."""

from __future__ import annotations

from contextlib import nullcontext
from typing import Any

from jarlab.errors import JarlabError
from jarlab.ops import Caller, dispatch
from jarlab.paging import Data


class InternalError(JarlabError):
    code = "INTERNAL_ERROR"


def answer(request: Data) -> Any:
    """Raises nothing but `JarlabError`."""
    from jarlab.ops import workspaces
    from jarlab.ops.resources import read_resource

    try:
        if "tool" in request:
            caller = Caller.from_json(request["caller"])
            with workspaces.surveyed(request["survey"]) if "survey" in request else nullcontext():
                return dispatch.call(request["tool"], request["arguments"], caller, whole=request["whole"])
        if "resource" in request:
            return read_resource(request["resource"])
        return workspaces.held_here()
    except JarlabError:
        raise
    except Exception as error:
        import traceback

        place = traceback.extract_tb(error.__traceback__)[-1]
        raise InternalError(
            f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno}).",
            "This is a bug in jarlab. The workspace is still open.",
        ) from error
