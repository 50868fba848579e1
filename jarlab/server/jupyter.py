"""The Jupyter server extension: MCP at `jarlab/mcp`, and the JupyterLab extension's way to the kernels."""

from __future__ import annotations

import asyncio
import importlib
import json
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.extension.application import ExtensionApp
from tornado import web

from jarlab import settings
from jarlab.errors import JarlabError, Timeout
from jarlab.paging import Data

if TYPE_CHECKING:
    from jarlab.live.router import Router
    from jarlab.server.http import Endpoint

_ANSWER_SECONDS = 2


class _Handler(APIHandler):
    # Whoever may run code in a kernel can do all that a tool can, and nobody else should.
    auth_resource = "kernels"

    def initialize(self, extension: Extension) -> None:
        self.extension = extension

    def _texts(self, *names: str) -> list[str]:
        body = self.get_json_body()
        if not isinstance(body, dict) or not all(isinstance(body.get(name), str) for name in names):
            raise web.HTTPError(400, f"The body must be a JSON object with {', '.join(names)}.")
        return [body[name] for name in names]

    async def _relay(self, kernel: str, request: Data) -> None:
        answers = await asyncio.to_thread(self._ask_kernels, request, kernel)
        if not answers:
            raise web.HTTPError(404, "No such kernel is sharing its workspaces.")
        if answers[0].keys() == {"id"}:
            raise web.HTTPError(503, "The kernel is too busy to answer.")
        await self.finish(json.dumps(answers[0]))

    def _ask_kernels(self, request: Data, only: str | None = None) -> list[Data]:
        rows = []
        with closing(self.extension.router()) as router:
            for kernel in router.announced():
                if only not in (None, kernel.record.kernel):
                    continue
                try:
                    rows.append({"id": kernel.record.kernel, **kernel.ask(request, seconds=_ANSWER_SECONDS)})
                except Timeout:
                    rows.append({"id": kernel.record.kernel})
                except JarlabError:
                    continue
        return sorted(rows, key=lambda row: row["id"])


class McpHandler(_Handler):
    def initialize(self, extension: Extension) -> None:
        super().initialize(extension)
        self._hung_up = asyncio.Event()

    def on_connection_close(self) -> None:
        self._hung_up.set()

    @web.authenticated
    @authorized(action="execute")
    async def post(self) -> None:
        try:
            endpoint = await self.extension.endpoint()
        except JarlabError as error:
            raise web.HTTPError(500, "%s", error) from error
        await endpoint.serve(self, self._hung_up)

    get = delete = post


class KernelsHandler(_Handler):
    _track_activity = False  # An open side panel must not keep an idle server from being culled.

    @web.authenticated
    @authorized(action="read")
    async def get(self) -> None:
        home = settings.text("JARLAB_HOME") and str(settings.runtime_dir().parent)
        server = {
            "command": sys.executable,
            "args": ["-P", "-m", "jarlab", "mcp"],
            "env": {"JARLAB_HOME": home} if home else {},
        }
        kernels = await asyncio.to_thread(self._ask_kernels, {"status": True})
        await self.finish(json.dumps({"kernels": kernels, "stdio": server}))

    @web.authenticated
    @authorized(action="execute")
    async def post(self) -> None:
        """Restrict one kernel's agents, also while it runs a cell. Only code in the kernel lifts that."""
        kernel, mode = self._texts("kernel", "mode")
        if mode not in ("read-only", "paused"):
            raise web.HTTPError(400, "mode must be read-only or paused.")
        await self._relay(kernel, {"status": True, "restrict": mode})


class CellsHandler(_Handler):
    @web.authenticated
    @authorized(action="execute")
    async def post(self) -> None:
        """Claim the cell that a kernel has offered to a notebook."""
        kernel, offer, notebook = self._texts("kernel", "offer", "notebook")
        await self._relay(kernel, {"claim": offer, "notebook": notebook})


class Extension(ExtensionApp):
    name = "jarlab"
    _endpoint: Endpoint | None = None

    def initialize_handlers(self) -> None:
        options: dict[str, Any] = {"extension": self}
        routes = {"mcp/?": McpHandler, "kernels": KernelsHandler, "cells": CellsHandler}
        self.handlers = [(f"/jarlab/{path}", handler, options) for path, handler in routes.items()]

    def router(self) -> Router:
        """Jupyter's authentication is for this server's kernels, so no others are offered."""
        from jarlab.live.router import Router

        assert self.serverapp is not None
        return Router(among=self.serverapp.kernel_manager.__contains__)

    async def endpoint(self) -> Endpoint:
        """The SDK takes a second to import, which a server that no agent calls is spared."""
        if self._endpoint is None:
            http = await asyncio.to_thread(importlib.import_module, "jarlab.server.http")
            assert self.serverapp is not None
            self._endpoint = self._endpoint or http.Endpoint(self.router, Path(self.serverapp.root_dir))
        return self._endpoint

    async def stop_extension(self) -> None:
        if self._endpoint:
            await self._endpoint.close()


def _jupyter_server_extension_points() -> list[dict[str, Any]]:
    return [{"module": __name__, "app": Extension}]
