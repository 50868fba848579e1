"""Serving one client over stdin and stdout."""

from __future__ import annotations

import json
import os
import sys
import threading
import time
from contextlib import ExitStack
from typing import IO, Any

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from jarlab import settings
from jarlab.errors import WriteFailed

_WIND_DOWN_SECONDS = 1.0


def serve(server: Server[Any]) -> None:
    with ExitStack() as stack:
        path = settings.text("JARLAB_LOG_FILE")
        anyio.run(_serve, server, stack.enter_context(_open_log(path)) if path else None)
    # Calls under way have been told to stop, and need a moment to pass that on to their kernel.
    deadline = time.monotonic() + _WIND_DOWN_SECONDS
    for thread in threading.enumerate():
        if thread is not threading.current_thread():
            thread.join(max(0, deadline - time.monotonic()))


async def _serve(server: Server[Any], log: IO[str] | None) -> None:
    options = server.create_initialization_options()
    async with stdio_server() as (incoming, outgoing):
        # The SDK has pointed file descriptor 1 at stderr until it ends. Text that print() left in its
        # buffer until then would reach the client.
        sys.stdout = sys.stderr
        if log is None:
            await server.run(incoming, outgoing, options)
            return
        to_server, from_client = anyio.create_memory_object_stream[SessionMessage | Exception]()
        to_client, from_server = anyio.create_memory_object_stream[SessionMessage]()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_relay, incoming, to_server, log, "in")
            tasks.start_soon(_relay, from_server, outgoing, log, "out")
            await server.run(from_client, to_client, options)


async def _relay(source: Any, sink: Any, log: IO[str], direction: str) -> None:
    async with source, sink:
        async for item in source:
            entry: dict[str, Any] = {
                "time": round(time.time(), 3),
                "pid": os.getpid(),
                "direction": direction,
            }
            if isinstance(item, Exception):
                entry["malformed"] = str(item)
            else:
                entry["message"] = item.message.model_dump(mode="json", by_alias=True, exclude_unset=True)
            print(json.dumps(entry), file=log, flush=True)
            await sink.send(item)


def _open_log(path: str) -> IO[str]:
    try:
        return open(
            os.path.expanduser(path),
            "a",
            encoding="utf-8",
            opener=lambda name, flags: os.open(name, flags, 0o600),
        )
    except OSError as error:
        raise WriteFailed(f"Could not open JARLAB_LOG_FILE {path}: {error.strerror}.") from error
