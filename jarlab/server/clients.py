"""What a server keeps for each of its clients."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext

from jarlab.live.router import Router
from jarlab.sandbox import Sandbox
from jarlab.server.roots import ClientRoots

Context = ServerRequestContext[Any]

_MOST_REMOTE_CLIENTS = 64


class Client:
    """One on this machine, whose roots are folders here."""

    def __init__(self, router: Router) -> None:
        self.router = router
        self.session = os.urandom(4).hex()
        self.roots = ClientRoots()

    async def sandbox(
        self, context: Context, params: types.CallToolRequestParams | None
    ) -> Sandbox | types.InputRequiredResult:
        """`params` is None for a request that has no use for the roots."""
        roots = await self.roots.get(context, params) if params else []
        return roots if isinstance(roots, types.InputRequiredResult) else Sandbox.for_agent(roots)


class RemoteClient(Client):
    """Its roots name folders on another machine, so the folder that Jupyter serves stands in for them."""

    def __init__(self, router: Router, root: Path) -> None:
        super().__init__(router)
        self._root = root
        self.last_heard = time.monotonic()

    async def sandbox(self, context: Context, params: types.CallToolRequestParams | None) -> Sandbox:
        return Sandbox.for_agent([self._root])._replace(cwd=self._root)


class RemoteClients:
    """Told apart by their HTTP session. From protocol 2026-07-28 on there is none, so the name decides."""

    def __init__(self, new: Callable[[], RemoteClient]) -> None:
        self._new = new
        self._known: dict[tuple[str, str], RemoteClient] = {}

    def __call__(self, context: Context) -> Client:
        session = context.request.headers.get("mcp-session-id") if context.request else None
        key = ("session", session) if session else ("name", client_name(context))
        client = self._known[key] = self._known.pop(key) if key in self._known else self._new()
        client.last_heard = time.monotonic()
        if len(self._known) > _MOST_REMOTE_CLIENTS:
            self._known.pop(next(iter(self._known))).router.close()
        return client

    def hang_up_on_quiet(self, seconds: float) -> None:
        """A kernel lists an agent while its link is open. The next call opens it again, as the same agent."""
        for client in self._known.copy().values():
            if time.monotonic() - client.last_heard > seconds:
                client.router.close()

    def forget(self, session: str) -> None:
        if client := self._known.pop(("session", session), None):
            client.router.close()


def client_name(context: Context) -> str:
    client = context.session.client_params
    return client.client_info.name if client else "agent"
