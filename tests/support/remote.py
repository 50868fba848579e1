"""The official MCP client, over streamable HTTP to a Jupyter server."""

from contextlib import asynccontextmanager, contextmanager

import httpx2
import mcp_types as types
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.browser import PATIENCE
from tests.support.mcp import NEWEST, Agent


@contextmanager
def remote_agent(url, headers, name="remote-agent", protocol=NEWEST, **options):
    @asynccontextmanager
    async def connected():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=PATIENCE, trust_env=False) as http,
            Client(
                streamable_http_client(url, http_client=http),
                mode="auto" if protocol == NEWEST else "legacy",
                client_info=types.Implementation(name=name, version="1"),
                **options,
            ) as client,
        ):
            yield client

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connected()) as client:
        assert client.protocol_version == protocol
        yield Agent(portal, client)


def agent_of(server, **options):
    return remote_agent(f"{server.url}jarlab/mcp", {"Authorization": f"Bearer {server.token}"}, **options)
