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
def connected(client):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)


@contextmanager
def remote_agent(url, headers, name="remote-agent", protocol=NEWEST, **options):
    @asynccontextmanager
    async def transport():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=PATIENCE, trust_env=False) as http,
            streamable_http_client(url, http_client=http) as streams,
        ):
            yield streams

    about, mode = types.Implementation(name=name, version="1"), "auto" if protocol == NEWEST else "legacy"
    with connected(Client(transport(), mode=mode, client_info=about, **options)) as agent:
        assert agent.client.protocol_version == protocol
        yield agent


def agent_of(server, **options):
    return remote_agent(f"{server.url}jarlab/mcp", {"Authorization": f"Bearer {server.token}"}, **options)
