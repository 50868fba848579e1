"""The server extension in a real Jupyter server, under a base URL as on JupyterHub."""

import json
import sys
import time

import mcp_types as types
import pytest
import requests
from jupyter_client import BlockingKernelClient

from tests.support.browser import PATIENCE, jupyter
from tests.support.mcp import LAST_WITH_HANDSHAKE, NEWEST
from tests.support.remote import agent_of
from tests.support.shop import make_shop

HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": LAST_WITH_HANDSHAKE,
        "capabilities": {},
        "clientInfo": {"name": "by hand", "version": "1"},
    },
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    make_shop(folder / "shop.jar")
    env = {"JARLAB_HOME": str(tmp_path_factory.mktemp("home")), "JARLAB_ENABLE": "run_python"}
    with jupyter(folder, "--ServerApp.base_url=/user/ada/", env=env) as running:
        running.home = env["JARLAB_HOME"]
        yield running


def request(server, method, path, token=None, **options):
    token = server.token if token is None else token
    headers = {"Accept": "application/json, text/event-stream"} | options.pop("headers", {})
    with requests.Session() as http:
        http.trust_env = False
        headers |= {"Authorization": f"token {token}"} if token else {}
        return http.request(method, server.url + path, headers=headers, allow_redirects=False, **options)


@pytest.fixture(scope="module")
def kernel(server):
    return start_kernel(server)


def start_kernel(server):
    """Its id. It has shop.jar open."""
    kernel_id = request(server, "POST", "api/kernels").json()["id"]
    client = BlockingKernelClient()
    client.load_connection_file(server.folder / ".jupyter" / "runtime" / f"kernel-{kernel_id}.json")
    client.start_channels()
    reply = client.execute("import jarlab; ws = jarlab.open('shop.jar')", reply=True, timeout=PATIENCE)
    client.stop_channels()
    assert reply["content"]["status"] == "ok"
    return kernel_id


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def connected(server):
    return request(server, "GET", "jarlab/kernels").json()["kernels"][0]["agents"]


@pytest.mark.parametrize("token", ["", "wrong"])
@pytest.mark.parametrize("path", ["jarlab/mcp", "jarlab/kernels"])
def test_a_request_without_the_token_is_refused(server, path, token):
    # With a matching pair, it is not the check against forged requests that refuses.
    forged = {"headers": {"X-XSRFToken": "ab"}, "cookies": {"_xsrf": "ab"}}
    for method in ("GET", "POST"):
        assert request(server, method, path, token, json=HELLO).status_code == 403
        assert request(server, method, path, token, json=HELLO, **forged).status_code == 403
    assert request(server, "POST", "jarlab/cells", token, json={}, **forged).status_code == 403
    assert request(server, "DELETE", "jarlab/mcp", token, **forged).status_code == 403
    assert "serverInfo" in request(server, "POST", "jarlab/mcp", json=HELLO).text


def test_malformed_requests_get_errors(server):
    as_json = {"Content-Type": "application/json"}
    assert request(server, "POST", "jarlab/mcp", data="{", headers=as_json).json()["error"]["code"] == -32700
    lost = {"Mcp-Session-Id": "0"}
    assert request(server, "POST", "jarlab/mcp", json=HELLO, headers=lost).status_code == 404
    assert (
        request(server, "POST", "jarlab/kernels", json={"kernel": "0", "mode": "paused"}).status_code == 404
    )
    assert request(server, "POST", "jarlab/kernels", json=["paused"]).status_code == 400


@pytest.mark.parametrize("protocol", [LAST_WITH_HANDSHAKE, NEWEST])
def test_a_remote_agent_works_in_the_kernel(server, kernel, protocol):
    with agent_of(server, protocol=protocol, name=protocol) as agent:
        assert [row["kernel"] for row in agent.call("list_workspaces")["workspaces"]] == [kernel]
        agent.call("comment", symbol="Book", text=protocol)
        assert agent.call("query", sql="select author from history")["rows"] == [[protocol]]
        assert len(agent.call("undo")["undone"]) == 1
        assert "shop.Book" in agent.read("jarlab://classes")["classes"]
        assert agent.error("get_class_info", className="Bok").code == "CLASS_NOT_FOUND"
        assert agent.request("list_prompts").prompts
        assert protocol in connected(server)


def test_two_sessions_of_one_client_are_two_agents(server, kernel):
    twin = {"protocol": LAST_WITH_HANDSHAKE, "name": "twin"}
    with agent_of(server, **twin) as one, agent_of(server, **twin) as other:
        one.call("comment", symbol="Shop", text="mine")
        assert "no edit" in other.error("undo").message
        assert connected(server).count("twin") == 2
    eventually(lambda: "twin" not in connected(server))


def test_an_agent_without_a_session_is_listed_until_it_goes_quiet_and_comes_back_as_itself(tmp_path):
    make_shop(tmp_path / "shop.jar")
    impatient = "import jarlab.server.http as h, jupyterlab.labapp as lab; h._QUIET_SECONDS = 0.2; lab.main()"
    options = {"env": {"JARLAB_HOME": str(tmp_path / "home")}, "launcher": (sys.executable, "-c", impatient)}
    with jupyter(tmp_path, **options) as server:
        start_kernel(server)
        with agent_of(server) as agent:
            edit = agent.call("comment", symbol="Shop", text="mine")
            eventually(lambda: connected(server) == [])
            assert agent.call("undo")["workspaceId"] == edit["workspaceId"]


def test_paths_are_those_of_the_served_folder_whatever_the_clients_roots(server, kernel, tmp_path):
    async def roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=tmp_path.as_uri())])

    with agent_of(server, list_roots_callback=roots) as agent:
        assert agent.error("export_jar", outputPath=str(tmp_path / "out.jar")).code == "NOT_ALLOWED"
        agent.call("export_jar", outputPath="out.jar")
    assert (server.folder / "out.jar").exists()


@pytest.mark.parametrize("protocol", [LAST_WITH_HANDSHAKE, NEWEST])
def test_long_work_reports_progress_and_can_be_cancelled(server, kernel, protocol):
    reports = []

    async def note(*report):
        reports.append(report)

    with agent_of(server, protocol=protocol) as agent:
        call = agent.start("run_python", note, code="import time\nwhile True: time.sleep(0.01)", timeout=500)
        eventually(lambda: reports)
        call.cancel()
        statuses = "print(list(jarlab.agents.calls.status).count('running'))"
        eventually(lambda: agent.call("run_python", code=statuses).strip() == "1")


def test_a_kernel_of_another_server_is_not_offered(server, kernel, lab):
    lab.kernel(JARLAB_HOME=server.home).open(server.folder / "shop.jar")
    assert len(lab.agent(JARLAB_HOME=server.home).call("list_workspaces")["workspaces"]) == 2

    with agent_of(server) as agent:
        assert [row["kernel"] for row in agent.call("list_workspaces")["workspaces"]] == [kernel]


def test_the_endpoint_can_pause_agents_but_not_resume_them(server, kernel):
    def set_mode(mode):
        return request(server, "POST", "jarlab/kernels", data=json.dumps({"kernel": kernel, "mode": mode}))

    assert set_mode("paused").json()["mode"] == "paused"
    assert set_mode("read-only").json()["mode"] == "paused"
    assert set_mode("edit").status_code == 400
    with agent_of(server) as agent:
        assert agent.error("get_context").code == "AGENT_PAUSED"
