"""Serving many clients over streamable HTTP, from a Tornado handler that has authenticated them."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message, Scope
from tornado.iostream import StreamClosedError
from tornado.web import RequestHandler

from jarlab.live.router import Router
from jarlab.ops.groups import Selection
from jarlab.server.app import build_server
from jarlab.server.clients import RemoteClient, RemoteClients

# An analyst may leave an agent idle over lunch, and few clients start a new session by themselves.
_IDLE_SECONDS = 24 * 3600
# Nothing tells that a client without a session has left, or that one with a session has crashed.
_QUIET_SECONDS = 120.0


class Endpoint:
    """The SDK's transport is an ASGI application, which this runs on Tornado's own event loop."""

    def __init__(self, new_router: Callable[[], Router], root: Path) -> None:
        self._clients = RemoteClients(lambda: RemoteClient(new_router(), root))
        server = build_server(Selection.read(), self._clients)
        self._sessions = StreamableHTTPSessionManager(server, session_idle_timeout=_IDLE_SECONDS)
        self._ready = asyncio.Event()
        self._running = asyncio.create_task(self._run())

    async def serve(self, handler: RequestHandler, hung_up: asyncio.Event) -> None:
        request = handler.request
        unread: list[Message] = [{"type": "http.request", "body": request.body, "more_body": False}]

        async def receive() -> Message:
            if unread:
                return unread.pop()
            await hung_up.wait()
            return {"type": "http.disconnect"}

        async def send(message: Message) -> None:
            if message["type"] == "http.response.start":
                handler.set_status(message["status"])
                for name, value in message.get("headers", ()):
                    handler.set_header(name.decode("latin-1"), value.decode("latin-1"))
            elif message.get("body"):
                handler.write(message["body"])
            with suppress(StreamClosedError):
                await handler.flush()

        await self._ready.wait()
        await self._sessions.handle_request(_scope(handler), receive, send)
        if request.method == "DELETE":
            self._clients.forget(request.headers.get("Mcp-Session-Id", ""))

    async def close(self) -> None:
        self._running.cancel()
        await asyncio.wait([self._running])

    async def _run(self) -> None:
        async with self._sessions.run():
            self._ready.set()
            while True:
                await asyncio.sleep(_QUIET_SECONDS / 8)
                self._clients.hang_up_on_quiet(_QUIET_SECONDS)


def _scope(handler: RequestHandler) -> Scope:
    request = handler.request
    headers = request.headers.get_all()
    return {
        "type": "http",
        "asgi": {"version": "3.0"},
        "http_version": request.version.removeprefix("HTTP/"),
        "method": request.method,
        "scheme": request.protocol,
        "path": request.path,
        "query_string": b"",
        "headers": [(name.lower().encode("latin-1"), value.encode("latin-1")) for name, value in headers],
    }
