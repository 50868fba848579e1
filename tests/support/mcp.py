"""A real ipykernel and the official MCP client over stdio, both behind blocking calls.

def test_something(lab):            # from tests.support.mcp import lab
    kernel = lab.kernel()
    kernel.run("import jarlab; ws = jarlab.open('app.jar')")
    assert lab.agent().call("list_classes")["totalMatched"] == 3
"""

import json
import os
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

import mcp_types as types
import pytest
from anyio.from_thread import start_blocking_portal
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from mcp import Client, StdioServerParameters

from jarlab.errors import JarlabError, error_from_json

OLDEST, LAST_WITH_HANDSHAKE, NEWEST = "2024-11-05", "2025-11-25", "2026-07-28"
JARLAB = [sys.executable, "-c", "import sys; from jarlab.cli import main; sys.exit(main())"]
_PATIENCE = 120


class Kernel:
    def __init__(self, cwd, env):
        # With no folders to search, "python3" is the interpreter that runs the tests.
        self._manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self._manager.start_kernel(cwd=str(cwd), env=env)
        self._connect()

    def _connect(self):
        self._client = self._manager.client()
        self._client.start_channels()
        self._client.wait_for_ready(_PATIENCE)

    @property
    def pid(self):
        return self._manager.provisioner.pid

    def run(self, code):
        """What the cell printed."""
        return self.wait(self.start(code))

    def start(self, code):
        return self._client.execute(code)

    def wait(self, cell, until=None):
        """What the cell printed, once it has ended or has printed `until`."""
        printed = ""
        while until is None or until not in printed:
            message = self._client.get_iopub_msg(timeout=_PATIENCE)
            kind, content = message["msg_type"], message["content"]
            if message["parent_header"].get("msg_id") != cell:
                continue
            assert kind != "error", "\n".join(content["traceback"])
            printed += content["text"] if kind == "stream" else ""
            if kind == "status" and content["execution_state"] == "idle":
                break
        return printed.strip()

    def open(self, path):
        """Open an archive as an analyst does. Returns the workspace's id."""
        return self.run(f"import jarlab; ws = jarlab.open({str(path)!r}); print(ws.id)").splitlines()[-1]

    def restart(self):
        self._client.stop_channels()
        self._manager.restart_kernel()
        self._connect()

    def kill(self):
        self._client.stop_channels()
        if self._manager.has_kernel:
            self._manager.shutdown_kernel(now=True)


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def request(self, method, *arguments, **options):
        """Any method of the SDK's client."""
        return self.portal.call(partial(getattr(self.client, method), *arguments, **options))

    def start(self, tool, /, on_progress=None, **arguments):
        """A future of the raw result. Cancelling it cancels the call."""
        call = partial(self.client.call_tool, tool, arguments, progress_callback=on_progress)
        return self.portal.start_task_soon(call)

    def call(self, tool, /, **arguments):
        """The tool's data or text. Its error is raised as a JarlabError."""
        result = self.request("call_tool", tool, arguments)
        (content,) = result.content
        if result.is_error:
            raise error_from_json(json.loads(content.text))
        return content.text if result.structured_content is None else result.structured_content["result"]

    def error(self, tool, /, **arguments):
        with pytest.raises(JarlabError) as raised:
            self.call(tool, **arguments)
        return raised.value

    def read(self, uri):
        return json.loads(self.request("read_resource", uri).contents[0].text)


class Lab:
    """Kernels and agents that see each other and nothing else. All end with the lab."""

    def __init__(self, folder, stack):
        self.folder, self._stack = Path(folder), stack
        self.env = {**os.environ, "JARLAB_HOME": str(self.folder / "home")}
        self.cwd = self.folder / "work"
        self.cwd.mkdir(parents=True, exist_ok=True)
        self._portal = stack.enter_context(start_blocking_portal())

    def kernel(self, cwd=None, **env):
        kernel = Kernel(cwd or self.cwd, self.env | env)
        self._stack.callback(kernel.kill)
        return kernel

    def agent(self, *flags, protocol=NEWEST, roots=None, name="test-agent", cwd=None, **env):
        """`roots` is a list of paths, read afresh whenever the server asks."""

        async def list_roots(_context):
            return types.ListRootsResult(roots=[types.Root(uri=Path(root).as_uri()) for root in roots])

        command, *arguments = [*JARLAB, "mcp", *flags]
        client = Client(
            StdioServerParameters(command=command, args=arguments, env=self.env | env, cwd=cwd or self.cwd),
            mode="auto" if protocol == NEWEST else "legacy",
            client_info=types.Implementation(name=name, version="1"),
            list_roots_callback=None if roots is None else list_roots,
            read_timeout_seconds=_PATIENCE,
        )
        # The SDK offers no other way to shake hands in an older version.
        offered = LAST_WITH_HANDSHAKE if protocol == NEWEST else protocol
        with patch("mcp.client.session.LATEST_HANDSHAKE_VERSION", offered):
            self._stack.enter_context(self._portal.wrap_async_context_manager(client))
        assert client.protocol_version == protocol
        return Agent(self._portal, client)


@contextmanager
def open_lab(folder):
    with ExitStack() as stack:
        yield Lab(folder, stack)


@pytest.fixture
def lab(tmp_path):
    with open_lab(tmp_path) as opened:
        yield opened
