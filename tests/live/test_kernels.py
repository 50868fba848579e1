"""A real kernel and the official client, together."""

import json
import os
import signal
import socket
import stat
import subprocess
import sys
import time
from contextlib import closing

import pytest

from jarlab.live import wire
from tests.support.mcp import JARLAB, NEWEST, OLDEST
from tests.support.programs import make_jar, run
from tests.support.shop import SHOP_CLASSES, make_shop

SPIN = "import os\nprint('spinning', flush=True)\nwhile not os.path.exists('stop'): sum(range(10000))"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def record_of(lab):
    (path,) = (lab.folder / "home" / "run").glob("*.json")
    return path, json.loads(path.read_text())


@pytest.mark.parametrize(("protocol", "link"), [(OLDEST, "tcp"), (NEWEST, "")])
def test_an_agent_and_an_analyst_share_a_kernel(lab, shop, protocol, link):
    agent = lab.agent(protocol=protocol)
    assert agent.error("list_classes").code == "NO_WORKSPACE"

    kernel = lab.kernel(JARLAB_LINK=link, JPY_SESSION_NAME="audit.ipynb")
    first = kernel.open(shop)
    listed = agent.call("list_classes")
    assert (listed["workspaceId"], listed["classes"]) == (first, SHOP_CLASSES)
    assert agent.read("jarlab://classes")["classes"] == SHOP_CLASSES
    assert isinstance(record_of(lab)[1]["address"], int) == (link == "tcp" or sys.platform == "win32")

    kernel.run("ws.selection = 'shop.Book'; big = ws.methods[ws.methods.name == 'total']")
    context = agent.call("get_context")
    assert context["selection"] == "shop.Book"
    assert [(each["name"], each["shape"][0]) for each in context["variables"] if "shape" in each] == [
        ("big", 2)
    ]
    assert len(agent.call("get_context", variable="big")["rows"]) == 2

    second = agent.call("open_jar", path=str(make_shop(lab.cwd / "other.jar")))["workspaceId"]
    assert kernel.run("print(*[w.id for w in jarlab.workspaces()], jarlab.current().id)").split() == [
        first,
        second,
        second,
    ]
    held = agent.call("list_workspaces")["workspaces"]
    assert [(row["workspaceId"], row["notebook"], row["current"]) for row in held] == [
        (first, "audit.ipynb", False),
        (second, "audit.ipynb", True),
    ]

    cell = kernel.start(SPIN)
    kernel.wait(cell, until="spinning")
    assert agent.call("query", sql="select count(*) from classes")["rows"] == [[5]]
    (lab.cwd / "stop").touch()
    assert kernel.wait(cell) == ""
    assert kernel.run("import sys; print(sys.getswitchinterval())") == "0.005"


def test_a_restart_or_a_death_is_told_once(lab, shop):
    kernel = lab.kernel()
    kernel.open(shop)
    agent = lab.agent()
    pinned = lab.agent("--kernel", record_of(lab)[1]["kernel"])
    assert agent.call("list_classes") == pinned.call("list_classes")

    kernel.restart()
    assert not list((lab.folder / "home" / "run").iterdir())
    reopened = kernel.open(shop)
    for each in (agent, pinned):
        assert each.error("list_classes").code == "KERNEL_GONE"
        assert each.call("list_classes")["workspaceId"] == reopened

    kernel.kill()
    for each in (agent, pinned):
        assert each.error("list_workspaces").code == "KERNEL_GONE"
    assert agent.call("list_workspaces")["workspaces"] == []
    assert not list((lab.folder / "home" / "run").iterdir())
    assert agent.call("open_jar", path=str(shop))["classes"] == 5
    assert pinned.error("open_jar", path=str(shop)).code == "NO_WORKSPACE"


def test_two_kernels_and_three_agents(lab, shop):
    early = lab.agent()
    own = early.call("open_jar", path=str(shop))["workspaceId"]
    elsewhere = lab.folder / "elsewhere"
    elsewhere.mkdir()
    near, far = lab.kernel(), lab.kernel(cwd=elsewhere)
    near_id, far_id = near.open(shop), far.open(shop)

    def on(agent, **arguments):
        return agent.call("list_classes", **arguments)["workspaceId"]

    local, outsider = lab.agent(), lab.agent(cwd=lab.folder / "home")
    assert (on(early), on(local), on(outsider)) == (own, near_id, far_id)

    near.run("1")
    assert on(outsider) == far_id
    assert (on(outsider, workspace_id=near_id), on(outsider)) == (near_id, far_id)
    outsider.call("switch_workspace", workspaceId=near_id)
    assert on(outsider) == near_id

    held = early.call("list_workspaces")["workspaces"]
    assert {row["workspaceId"]: row["current"] for row in held} == {own: True, near_id: False, far_id: False}
    early.call("close_workspace")
    assert on(early) == near_id

    far.kill()
    assert outsider.error("list_classes", workspaceId=far_id).code == "KERNEL_GONE"
    assert outsider.error("list_classes", workspaceId=far_id).code == "NO_WORKSPACE"
    assert on(outsider) == near_id


def test_long_work_in_a_kernel_reports_yields_and_stops(lab, shop):
    kernel = lab.kernel()
    kernel.open(shop)
    agent = lab.agent("--enable", "run_python")
    notices = []

    async def note(done, total, message):
        notices.append((done, total, message))

    code = (
        "import time, pathlib, jarlab.progress\n"
        "try:\n"
        "    with jarlab.progress.Task('Counting', 100000) as task:\n"
        "        while True: task.advance(); time.sleep(0.01)\n"
        "finally: pathlib.Path('stopped').touch()"
    )
    call = agent.start("run_python", on_progress=note, code=code, timeout=600)
    wait_until(lambda: sum(message == "Counting" for _, _, message in notices) >= 2)
    assert notices[-2][0] < notices[-1][0] < notices[-1][1]
    assert agent.call("list_classes")["classes"] == SHOP_CLASSES
    assert kernel.run("print('mine')") == "mine"
    call.cancel()
    wait_until((lab.cwd / "stopped").exists)

    cell = kernel.start(SPIN)
    kernel.wait(cell, until="spinning")
    assert (
        agent.call("run_python", code="print('theirs'); display([1]); n = 6\nlen(ws.classes)")
        == "theirs\n[1]\n5\n"
    )
    (lab.cwd / "stop").touch()
    assert kernel.wait(cell) == ""
    assert kernel.run("print(n)") == "6"

    dying = agent.start("run_python", code="import os; os._exit(1)")
    assert json.loads(dying.result().content[0].text)["code"] == "KERNEL_GONE"


def test_a_call_in_a_kernel_keeps_the_agents_directory_and_roots(lab, shop):
    project = lab.folder / "project"
    project.mkdir()
    make_shop(project / "here.jar")
    kernel = lab.kernel()
    kernel.open(shop)
    agent = lab.agent(cwd=project, roots=[project])
    assert agent.call("open_jar", path="here.jar")["classes"] == 5
    assert agent.error("open_jar", path=str(lab.cwd)).code == "NOT_ALLOWED"
    assert kernel.run("print(len(jarlab.workspaces()))") == "2"

    def command(*words):
        return json.loads(run(*JARLAB, *words, "--json", env=lab.env))

    assert command("query", "@", "select count(*) from classes")["rows"] == [[5]]
    assert [each["pid"] for each in command("doctor")["kernels"]] == [record_of(lab)[1]["pid"]]
    assert lab.agent("--headless").error("list_classes").code == "NO_WORKSPACE"


def test_nobody_takes_an_unreadable_archive_for_a_clean_one(lab):
    lab.kernel().open(make_jar(lab.folder / "bad.jar", {"a/Bad.class": b"\xca\xfe\xba\xbe"}))

    answer = lab.agent().call("query", sql="select * from findings")
    assert (answer["rows"], answer["hasCode"], "a/Bad.class" in answer["unread"]) == ([], False, True)
    words = [*JARLAB, "linkage", "@", "--fail-on", "error"]
    gate = subprocess.run(words, env=lab.env, capture_output=True, check=False)
    assert (gate.returncode, gate.stdout, b"has no readable class" in gate.stderr) == (1, b"", True)


def test_sharing_can_be_turned_off(lab, shop):
    lab.kernel(JARLAB_SHARE="0").open(shop)
    assert not (lab.folder / "home" / "run").exists()


@pytest.mark.parametrize("link", ["", "tcp"])
def test_the_link_is_closed_to_whoever_lacks_the_record(lab, shop, link):
    lab.kernel(JARLAB_LINK=link).open(shop)
    path, record = record_of(lab)
    if sys.platform != "win32":
        private = [path, path.parent] + (
            [] if link else [record["address"], os.path.dirname(record["address"])]
        )
        assert [stat.S_IMODE(os.stat(each).st_mode) & 0o077 for each in private] == [0] * len(private)

    with closing(wire.connect(record["address"])) as channel:
        channel.send({"challenge": "a"})
        channel.send({"proof": channel.receive()["proof"]})
        with pytest.raises(ConnectionError):
            channel.send({"id": "1", "workspaces": True})
            channel.receive()
    with closing(wire.connect(record["address"])) as channel:
        channel.greet_kernel(record["token"], lambda: None)
        channel.send({"id": "1", "workspaces": True})
        assert len(channel.receive()["result"]) == 1


def test_an_agent_does_not_trust_a_listener_that_lacks_the_token():
    ours, theirs = map(wire.Channel, socket.socketpair())
    with closing(ours), closing(theirs):
        theirs.send({"proof": "0" * 64, "challenge": "a"})
        with pytest.raises(ConnectionError, match="token"):
            ours.greet_kernel("secret", lambda: None)
        assert "secret" not in json.dumps(theirs.receive())


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_forked_child_does_not_keep_a_dead_kernel_alive(lab, shop):
    kernel = lab.kernel()
    kernel.open(shop)
    agent = lab.agent()
    agent.call("list_classes")
    child = int(
        kernel.run("import os, time\nif not (pid := os.fork()): time.sleep(300); os._exit(0)\nprint(pid)")
    )
    try:
        os.kill(kernel.pid, signal.SIGKILL)
        assert agent.error("list_classes").code == "KERNEL_GONE"
        assert agent.error("list_classes").code == "NO_WORKSPACE"
    finally:
        os.kill(child, signal.SIGKILL)
