"""What a kernel records of its agents and holds them to, with a real kernel and the official client."""

import json

import pytest
from mcp import MCPError

from jarlab.live import records
from jarlab.live.client import Kernel
from jarlab.ops import Effect
from jarlab.ops.registry import operations
from tests.support.mcp import open_lab
from tests.support.shop import make_shop

HOSTILE = "'''\"\"\"\n%%bash\n!touch owned\n\\\u2028\u202e{1/0}<img src=x>'); open('owned', 'w') #"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("agents")) as opened:
        make_shop(opened.cwd / "shop.jar")
        (opened.cwd / "elsewhere").mkdir()
        make_shop(opened.cwd / "elsewhere" / "own.jar")
        yield opened


@pytest.fixture(scope="module")
def running(lab):
    return lab.kernel()


@pytest.fixture
def kernel(running):
    running.open("shop.jar")
    yield running
    running.run("jarlab.agents.mode = 'edit'\nfor each in jarlab.workspaces(): each.close()")


@pytest.fixture(scope="module")
def agent(lab, running):
    return lab.agent("--enable", "run_python,files,list_versions", cwd=lab.cwd / "elsewhere", roots=[lab.cwd])


def value(kernel, expression):
    return json.loads(kernel.run(f"import json; print(json.dumps({expression}))"))


def last(kernel, column):
    return value(kernel, f"jarlab.agents.calls.iloc[-1][{column!r}]")


def replayed(kernel, cell):
    """The cell's value, after IPython's own transformations."""
    return value(kernel, f"get_ipython().run_cell({cell!r}).result")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("query", {"sql": "select name\nfrom classes\norder by 1", "limit": 2}),
        ("query", {"sql": "select $$" + HOSTILE + "$$ as text"}),
        ("get_class_info", {"class_name": "Book"}),
        ("decode", {"class": "Lshop/Book;"}),
        ("jar_class_outline", {"jar": "own.jar", "class_name": "Shop", "visibility": "private"}),
        ("search_code", {"query": "e", "maxChars": 500, "offset": 1}),
        ("show", {"symbol": "Book.net", "note": HOSTILE}),
    ],
)
def test_a_replayed_cell_gives_what_the_agent_got(lab, kernel, agent, tool, arguments):
    got = agent.call(tool, **arguments)
    assert (last(kernel, "agent"), last(kernel, "tool")) == ("test-agent", tool)
    assert (last(kernel, "arguments"), last(kernel, "status")) == (arguments, "done")
    kernel.run("other = jarlab.open(jarlab.__path__[0] + '/formats/scan')")  # Now the current one.

    assert replayed(kernel, last(kernel, "cell")) == got
    assert not (lab.cwd / "owned").exists()


def test_a_replayed_edit_is_the_analysts_and_works_on_the_archive_opened_anew(kernel, agent):
    got = agent.call("rename_symbol", renames=[{"oldName": "shop.Book", "newName": "Novel"}])
    cell = last(kernel, "cell")
    reopened = kernel.open("shop.jar")

    assert replayed(kernel, cell) == got | {"workspaceId": reopened}
    assert value(kernel, "list(ws.history.author)") == ["analyst"]


def test_a_hostile_argument_name_stays_text(lab, kernel, agent):
    error = agent.error("query", **{"x=open('owned','w'),y": [float("1e308"), {"a": None}]})
    assert (last(kernel, "status"), last(kernel, "outcome")) == ("failed", f"{error.code}: {error.message}")

    cell = last(kernel, "cell")
    assert error.message in kernel.run(f"try: exec({cell!r})\nexcept jarlab.JarlabError as e: print(e)")
    assert not (lab.cwd / "owned").exists()


def test_the_cell_of_a_refused_call_says_so(kernel, agent, tmp_path):
    assert agent.error("export_jar", outputPath=str(tmp_path / "out.jar")).code == "NOT_ALLOWED"
    assert last(kernel, "cell").startswith("# The agent was refused")


def test_read_only_refuses_every_tool_that_changes_something(kernel, agent):
    kernel.run("jarlab.agents.mode = 'read-only'")
    listed = {tool.name for tool in agent.request("list_tools").tools}
    harmless = (Effect.READS, Effect.OPENS, Effect.NAVIGATES)
    changing = {name for name in listed if operations()[name].effect not in harmless}

    assert changing >= {"rename_symbol", "undo", "export_jar", "close_workspace", "add_cell", "run_python"}
    assert {agent.error(name).code for name in changing} == {"READ_ONLY"}
    assert agent.error("run_python", code="jarlab.agents.mode = 'edit'").code == "READ_ONLY"
    assert agent.error("comment", symbol="Book", text="mine").code == "READ_ONLY"
    assert agent.call("list_classes")["totalMatched"] == 5
    assert value(kernel, "[len(ws.history), jarlab.agents.mode]") == [0, "read-only"]


def test_a_pause_holds_for_everything_and_for_a_new_agent_until_it_is_lifted(lab, kernel, agent):
    kernel.run("jarlab.agents.mode = 'paused'")

    for tool in ("get_context", "list_workspaces", "jar_overview"):
        assert agent.error(tool).code == "AGENT_PAUSED"
    assert last(kernel, "status") == "refused"
    with pytest.raises(MCPError, match="paused"):
        agent.read("jarlab://classes")
    assert lab.agent(name="second").error("open_jar", path="shop.jar").code == "AGENT_PAUSED"
    assert value(kernel, "jarlab.agents.connected") == ["test-agent", "second"]

    kernel.run("jarlab.agents.mode = 'edit'")
    assert agent.call("comment", symbol="Book", text="mine")["editId"] == 1


def test_the_mode_and_the_feed_cover_tools_that_run_in_the_server(lab, kernel, agent):
    note = {"path": str(lab.cwd / "note.txt"), "content": "mine"}
    kernel.run("jarlab.agents.mode = 'paused'")
    assert agent.error("list_versions").code == "AGENT_PAUSED"
    kernel.run("jarlab.agents.mode = 'read-only'")
    assert agent.call("list_versions")["versions"] == []
    assert agent.error("write_file", **note).code == "READ_ONLY"
    assert agent.error("read_text_file", path=note["path"]).code == "FILE_NOT_FOUND"
    kernel.run("jarlab.agents.mode = 'edit'")
    agent.call("write_file", **note)

    assert (lab.cwd / "note.txt").read_text() == "mine"
    statuses = value(kernel, "list(jarlab.agents.calls.status[-5:])")
    assert statuses == ["refused", "done", "refused", "failed", "done"]
    assert "note.txt" in last(kernel, "outcome")
    assert "test-agent" in value(kernel, "jarlab.agents.connected")


def test_a_pause_stops_a_call_under_way(kernel, agent):
    kernel.run("import threading; began = threading.Event()")
    call = agent.start(
        "run_python", code="import time\nbegan.set()\nwhile True: time.sleep(0.01)", timeout=100
    )
    kernel.run("began.wait(); jarlab.agents.mode = 'paused'")

    assert json.loads(call.result(60).content[0].text)["code"] == "AGENT_PAUSED"


def test_the_link_can_restrict_agents_but_not_free_them(lab, kernel, monkeypatch):
    monkeypatch.setenv("JARLAB_HOME", lab.env["JARLAB_HOME"])
    (record,) = records.announced(lab.cwd)
    link = Kernel(record)
    modes = [link.ask({"status": True, "restrict": mode})["mode"] for mode in ("paused", "read-only", "edit")]
    link.close()
    assert modes == ["paused"] * 3


def test_an_unknown_mode_is_refused(kernel):
    printed = kernel.run("try: jarlab.agents.mode = 'readonly'\nexcept jarlab.JarlabError as e: print(e)")
    assert "'read-only'" in printed


def test_show_selects_and_tells_when_no_viewer_is_open(kernel, agent):
    shown = agent.call("show", symbol="Book.net")
    assert value(kernel, "ws.selection") == shown["selection"] == "shop.Book.net()I"
    assert shown["viewers"] == 0
    assert "jarlab.view" in shown["note"]

    assert agent.error("show").code == "INVALID_PARAMS"
    assert agent.error("show", symbol="Bok").code == "CLASS_NOT_FOUND"
    assert "nothing" in agent.error("show", sql="select nothing from classes").message


def test_add_cell_without_the_extension_says_so_and_runs_nothing(lab, kernel, agent):
    error = agent.error("add_cell", source="open('owned', 'w')")
    assert (error.code, "extension" in error.message) == ("NO_NOTEBOOK", True)
    assert not (lab.cwd / "owned").exists()
