import json
import re
import shlex
import shutil
from typing import get_args

import pytest

import jarlab
from jarlab.cli import main
from jarlab.errors import JarlabError
from jarlab.formats.mappings import FORMATS
from jarlab.ops import Caller, dispatch
from jarlab.ops.edit import Format
from jarlab.ops.groups import Selection
from jarlab.ops.registry import find
from jarlab.sandbox import Sandbox
from tests.support.editing import make_traps, own_home, refused, traps, ws  # noqa: F401
from tests.support.mcp import lab  # noqa: F401
from tests.support.tools import call

# ruff: noqa: F811


def as_agent(name, session, tool, /, **arguments):
    return dispatch.call(tool, arguments, Caller(name, Sandbox.for_agent(), session))


def test_rename_takes_the_arguments_of_other_servers(ws):
    result = call("rename_symbol", type="class", oldName="app/Square", newName="app/Box")
    assert (result["editId"], result["renamed"]["app.Square"]) == (1, "app.Box")
    assert result["mentions"] == [{"text": "app.Square", "where": "app.Main.BY_NAME:Ljava/lang/String;"}]
    call("rename_symbol", type="field", className="Point", oldName="x", newName="across")
    call(
        "rename_symbol",
        renames=[
            {"type": "package", "oldName": "lib", "newName": "core"},
            {"class_name": "Box", "old_name": "area", "descriptor": "()I", "new_name": "size"},
            {"type": "method", "oldName": "Main#sum", "variable": 0, "newName": "start"},
        ],
    )
    assert {"core.Shape.size()I", "app.Point.across()I"} < set(ws.methods.id)
    assert "sum(int start" in call("jar_class_outline", class_name="Main", visibility="private")
    assert call("query", sql="select author, count(*) from history group by 1")["rows"] == [["test", 3]]
    assert [edit["editId"] for edit in call("get_context")["recentEdits"]] == [1, 2, 3]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({}, "needs oldName and newName"),
        ({"className": "Square", "oldName": "area", "descriptor": "(I", "newName": "x"}, "not a descriptor"),
        ({"type": "field", "className": "Square", "oldName": "area", "newName": "x"}, "is no field"),
        ({"className": "Point", "oldName": "x", "newName": "z"}, "fits 2 symbols"),
        ({"renames": [{"oldName": "Slab", "newNmae": "x"}]}, "Did you mean newName"),
        ({"renames": [{"oldName": "Slab", "newName": "A", "type": "enum"}]}, "cannot be enum"),
        ({"renames": [], "oldName": "Slab"}, "beside renames"),
        ({"renames": []}, "empty"),
    ],
)
def test_bad_arguments_change_nothing(ws, arguments, reason):
    refused(ws, lambda: call("rename_symbol", **arguments), reason)


def test_a_stack_trace_is_retraced_by_a_tool_that_is_off_until_named(ws):
    ws.rename("app.Square", "app.Box")
    assert "at app.Box.area(" in call("retrace", text="\tat app.Square.area(Square.java:3)")
    assert not Selection(frozenset({"edit"})).allows(find("retrace"))


def test_one_error_tells_of_every_bad_entry_in_a_list(ws):
    olds = ("Slab", "Point#x", "lib", "app.Sqare")
    with pytest.raises(JarlabError) as caught:
        call("rename_symbol", renames=[{"oldName": old, "newName": "other"} for old in olds])
    assert re.findall(r"renames\[(\d)\]: (\w+)", caught.value.message) == [("1", "Point"), ("3", "No")]
    assert "app.Square" in caught.value.suggestion
    assert ws.history.empty


def test_an_agent_undoes_only_its_own_edits(ws):
    as_agent("claude", "1", "rename_symbol", oldName="Slab", newName="Stone")
    as_agent("claude", "1", "rename_symbol", oldName="Tile", newName="Brick")
    ws.rename("Stone", "Rock")
    as_agent("claude", "1", "comment", symbol="Words", text="mine")
    refused(ws, lambda: as_agent("claude", "2", "undo"), r"no edit by claude.*ws\.undo\(\)")
    refused(ws, lambda: as_agent("claude", "1", "undo", steps=3), "edit 3 by analyst")
    assert [edit["editId"] for edit in as_agent("claude", "1", "undo", steps=2)["undone"]] == [4, 2]
    assert ({"app.Rock", "app.Tile"} < set(ws.classes.name), ws.snapshot.comments) == (True, {})
    ws.revert(3)
    as_agent("claude", "1", "undo")
    assert ws.resolve("Rock") == "app.Slab"
    refused(ws, lambda: as_agent("claude", "1", "undo"), "no edit by claude")


def test_a_saved_file_does_not_lead_a_tool_out_of_its_roots(traps, tmp_path, monkeypatch):
    inside = tmp_path / "inside"
    shutil.unpack_archive(traps, tmp_path / "classes", "zip")
    of_jar = jarlab.open(traps).save(inside / "jar.jarlab")
    of_folder = jarlab.open(tmp_path / "classes").save(inside / "folder.jarlab")
    caller = Caller("test", Sandbox(inside, (inside,)))
    assert dispatch.call("open_jar", {"path": str(of_jar)}, caller)["classes"]
    for tool, argument in (("open_jar", "path"), ("jar_list", "jar")):
        with pytest.raises(JarlabError, match="outside the roots"):
            dispatch.call(tool, {argument: str(of_folder)}, caller)
    monkeypatch.setenv("JARLAB_ALLOW", str(inside))
    with pytest.raises(JarlabError, match="outside JARLAB_ALLOW"):
        dispatch.call("open_jar", {"path": str(of_jar)}, caller)


def test_commands_edit_a_saved_workspace(traps, tmp_path, monkeypatch, capsys):
    def command(line, status=0):
        assert main(shlex.split(line)) == status
        return "".join(capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    assert "save-workspace" in command("comment traps.jar Slab heavy", 2)
    command("save-workspace traps.jar work.jarlab")
    command("rename-symbol work.jarlab --old-name Slab --new-name Stone")
    command("comment work.jarlab Stone heavy")
    assert "heavy" in command("jar-class-outline work.jarlab Stone")
    command("export-mappings work.jarlab TinyV2 names.tiny")
    command("undo work.jarlab --steps 2")
    command("apply-mappings work.jarlab names.tiny")
    listed = json.loads(command("query work.jarlab 'select author, kind from history' --json"))
    assert listed["rows"] == [["cli", "apply_mappings"]]
    renames = [{"oldName": "Stone", "newName": "Rock"}, {"oldName": "Square", "newName": "Box"}]
    assert "app.Rock" in command(f"rename-symbol work.jarlab --renames '{json.dumps(renames)}'")
    assert "must be a list" in command("rename-symbol work.jarlab --renames '[{'", 2)
    assert get_args(Format) == tuple(FORMATS)


def test_the_edits_of_analyst_and_agent_outlive_their_kernel(lab):
    jar = make_traps(lab.cwd / "traps.jar")
    kernel, agent = lab.kernel(), lab.agent(name="claude")
    kernel.open(jar)
    kernel.run("ws.rename('Slab', 'Stone')")
    agent.call("rename_symbol", oldName="Stone#weight", newName="mass")
    assert kernel.run("print(*ws.history.author)") == "analyst claude"
    kernel.kill()
    agent = lab.agent("--headless")
    assert "2 unsaved edits" in agent.call("open_jar", path=str(jar))["unsavedEdits"]
    assert "unsavedEdits" not in agent.call("open_jar", path=str(jar), recover=True)
    saved = agent.call("save_workspace", outputPath="work.jarlab")["path"]
    agent.call("open_jar", path=saved)
    assert "mass" in agent.call("jar_class_outline", class_name="Stone", visibility="private")


@pytest.mark.filterwarnings("ignore:.*unsaved edit")
def test_open_jar_tells_that_each_earlier_session_opens_apart(traps):
    for name in ("Stone", "Rock"):
        with jarlab.open(traps) as earlier:
            earlier.rename("Slab", name)
    latest = jarlab.call("open_jar", path=str(traps), recover=True)
    assert "of its own" in latest["unsavedEdits"] and "notices" not in latest["recovered"]
    assert "unsavedEdits" not in jarlab.call("open_jar", path=str(traps), recover=True)
