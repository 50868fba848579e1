"""Asking the client for its roots, in the way of the protocol version that it speaks."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import mcp_types as types
from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

_ANSWER_SECONDS = 10
_QUESTION = "roots"


class _Root(types.Result):
    uri: str


class _Roots(types.Result):
    """The SDK's own type refuses the whole list over one root that is not a file."""

    roots: list[_Root]


class ClientRoots:
    def __init__(self) -> None:
        self._known: list[Path] | None = None
        self._changes = 0

    def forget(self) -> None:
        self._known = None
        self._changes += 1

    async def get(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> list[Path] | types.InputRequiredResult:
        """The client's folders, or the result that asks it to repeat this call with them."""
        capabilities = context.session.client_capabilities
        if capabilities is None or capabilities.roots is None:
            return []
        if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            # Here a server sends no requests and hears of no changes, so each call brings its own roots.
            if params.input_responses is None:
                return types.InputRequiredResult(input_requests={_QUESTION: types.ListRootsRequest()})
            answer = params.input_responses.get(_QUESTION)
            roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
            return _folders(str(root.uri) for root in roots)
        while self._known is None:
            changes = self._changes
            folders = await _ask(context)
            if changes == self._changes:
                self._known = folders
        return self._known


async def _ask(context: ServerRequestContext[Any]) -> list[Path]:
    try:
        answer = await context.session.send_request(types.ListRootsRequest(), _Roots, _ANSWER_SECONDS)
    except (MCPError, ValidationError):
        return []
    return _folders(root.uri for root in answer.roots)


def _folders(uris: Iterable[str]) -> list[Path]:
    local = (url for url in map(urlsplit, uris) if url.scheme == "file" and url.netloc in ("", "localhost"))
    return [path for url in local if (path := Path(url2pathname(url.path))).is_absolute()]
