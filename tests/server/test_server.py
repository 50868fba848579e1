"""`jarlab mcp` with no kernel, through the official client."""

import json
import subprocess

import pytest
from mcp import MCPError

from tests.support.mcp import JARLAB, LAST_WITH_HANDSHAKE, NEWEST, OLDEST, open_lab
from tests.support.programs import javac
from tests.support.shop import SHOP_CLASSES, make_shop
from tests.support.tools import body, pages


@pytest.fixture(scope="module", params=[OLDEST, NEWEST])
def agent(request, tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("lab")) as lab:
        agent = lab.agent("--enable", "run_python", protocol=request.param, JARLAB_DISABLE="get_inheritance")
        agent.call("open_jar", path=make_shop(lab.cwd / "shop.jar").name)
        yield agent


def test_tools_are_described(agent):
    tools = agent.request("list_tools").tools
    assert len(agent.client.instructions.encode()) < 2000
    assert {"open_jar", "query", "run_python"} <= {tool.name for tool in tools}
    for tool in tools:
        hints = tool.annotations
        assert tool.title and tool.description
        assert None not in (
            hints.read_only_hint,
            hints.destructive_hint,
            hints.idempotent_hint,
            hints.open_world_hint,
        )


def test_data_comes_twice_and_text_once(agent):
    data = agent.request("call_tool", "list_classes", {})
    assert data.structured_content["result"]["classes"] == SHOP_CLASSES
    assert [each.text for each in data.content] == [
        json.dumps(data.structured_content, separators=(",", ":"))
    ]
    text = agent.request("call_tool", "run_python", {"code": "'\\ud800' + 'é'"})
    assert (text.structured_content, [each.text for each in text.content]) == (None, ["\\ud800é\n"])


def test_an_error_has_a_code_and_a_suggestion(agent):
    error = agent.error("get_class_info", className="shop.Bok")
    assert error.code == "CLASS_NOT_FOUND"
    assert "shop.Book" in error.suggestion
    assert len(str(agent.error("get_class_info", className="x" * 50_000))) < 8000


def test_a_tool_that_is_off_is_unlisted_and_says_how_to_turn_it_on(agent):
    assert "get_inheritance" not in {tool.name for tool in agent.request("list_tools").tools}
    for name, advice in (
        ("get_inheritance", "--enable get_inheritance"),
        ("qeury", "Did you mean query?"),
        ("findings", "query with the sql SELECT * FROM findings"),
    ):
        with pytest.raises(MCPError) as raised:
            agent.call(name)
        assert raised.value.code == -32602
        assert advice in raised.value.message


def test_pages_hold_everything_and_repeat_no_effect(agent):
    found = pages("query", through=agent.call, sql="select i, repeat('x', 90) from range(450) t(i)")
    assert [row[0] for each in found for row in each["rows"]] == list(range(450))

    code = "runs = globals().get('runs', 0) + 1\nprint('y' * 30000)"
    assert "".join(map(body, pages("run_python", through=agent.call, code=code))) == "y" * 30000 + "\n"
    assert agent.call("run_python", code="runs") == "1\n"


def test_resources(agent):
    uris = [str(resource.uri) for resource in agent.request("list_resources").resources]
    assert uris == ["jarlab://workspace", "jarlab://classes"]
    assert agent.read(uris[0])["classes"] == 5
    assert agent.read(uris[1])["classes"] == SHOP_CLASSES
    with pytest.raises(MCPError):
        agent.read("jarlab://nothing")


def test_an_endless_query_holds_nothing_up_and_can_be_cancelled(agent):
    def queries():
        code = "import sys, traceback\nsum(any(f.name == 'query' for f in traceback.extract_stack(top))"
        return int(agent.call("run_python", code=f"{code} for top in sys._current_frames().values())"))

    call = agent.start("query", sql="select sum(hash(i)) from range(1000000000000) t(i)", timeout=600)
    assert any(queries() for _ in range(500))
    call.cancel()
    assert any(not queries() for _ in range(500))


@pytest.mark.parametrize("protocol", [LAST_WITH_HANDSHAKE, NEWEST])
def test_the_clients_roots_decide_and_may_change(lab, protocol):
    classes = javac({"A.java": "class A {}"}, lab.folder / "my project" / "classes")
    roots = [lab.cwd]
    agent = lab.agent(protocol=protocol, roots=roots)
    assert agent.error("open_jar", path=str(classes)).code == "NOT_ALLOWED"
    roots[:] = [classes.parent]
    if protocol != NEWEST:
        with pytest.warns(Warning, match="deprecated"):
            agent.request("send_roots_list_changed")
    assert agent.call("open_jar", path=str(classes))["classes"] == 1


def test_stdout_carries_only_json_rpc_and_the_trace_has_it_all(lab):
    log, inside = lab.folder / "trace.jsonl", lab.folder / "inside"
    inside.mkdir()
    hello = {
        "protocolVersion": OLDEST,
        "capabilities": {"roots": {}},
        "clientInfo": {"name": "raw", "version": "1"},
    }
    noise = "import os, sys; os.write(1, b'noise'); print('noise', file=sys.__stdout__, flush=True)"
    sent, received = [], []
    with subprocess.Popen(
        [*JARLAB, "mcp", "--enable", "run_python"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=lab.env | {"JARLAB_LOG_FILE": str(log)},
        text=True,
    ) as server:

        def send(**message):
            sent.append({"jsonrpc": "2.0", **message})
            print(json.dumps(sent[-1]), file=server.stdin, flush=True)

        def exchange(**message):
            send(**message)
            received.append(json.loads(server.stdout.readline()))
            return received[-1]

        exchange(id=1, method="initialize", params=hello)
        send(method="notifications/initialized")
        exchange(id=2, method="tools/call", params={"name": "run_python", "arguments": {"code": noise}})
        question = exchange(
            id=3, method="tools/call", params={"name": "open_jar", "arguments": {"path": str(lab.cwd)}}
        )
        roots = [{"uri": "git://example/repository"}, {"uri": inside.as_uri()}]
        refusal = exchange(id=question["id"], result={"roots": roots})
        assert (
            json.loads(refusal["result"]["content"][0]["text"])["suggestion"] == f"Use a path under {inside}."
        )
        server.stdin.close()
        assert server.stdout.read() == ""
    assert server.returncode == 0
    trace = [json.loads(line) for line in log.read_text().splitlines()]
    assert [entry["message"] for entry in trace if entry["direction"] == "in"] == sent
    assert [entry["message"] for entry in trace if entry["direction"] == "out"] == received


def test_roots_bound_what_a_tool_finds_by_itself(lab):
    project = lab.folder / "project"
    (project / "libs").mkdir(parents=True)
    make_shop(project / "libs" / "shop-in-a-root.jar")
    (lab.folder / "private.txt").write_text("not for agents")
    (project / "leak.txt").symlink_to(lab.folder / "private.txt")
    agent = lab.agent(roots=[project], HOME=str(lab.folder), USERPROFILE=str(lab.folder))
    assert "shop-in-a-root.jar" in agent.call("jar_find", query="shop-in-a")
    assert agent.error("jar_read_entry", jar=str(project), entry="leak.txt").code == "ENTRY_NOT_FOUND"
