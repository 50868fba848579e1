import gc
import re
import weakref
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import jarlab
from jarlab.editing.record import acting_as
from tests.support.editing import assert_runs_as_before, refused, rows


def test_the_history_says_when_who_and_what(ws):
    assert list(ws.history.columns) == ["id", "time", "author", "kind", "summary", "reverted"]
    started = datetime.now(UTC)
    ws.rename("Slab", "Stone")
    with acting_as("claude", "1"):
        ws.comment("Stone", "heavy")
    with acting_as("analyst", "2"):
        ws.revert(1)
    assert ws.rename("Slab", "Slab").id is None
    history = ws.history
    assert history[["id", "author", "kind", "reverted"]].to_numpy().tolist() == [
        [1, "analyst", "rename", True],
        [2, "claude", "comment", False],
        [3, "analyst (agent)", "revert", False],
    ]
    assert history.summary[0] == "Renamed app.Slab to app.Stone"
    assert history.time.between(started, datetime.now(UTC)).all()
    assert ws.sql("select * from history").summary.equals(history.summary)
    assert ws.arrow("history").num_rows == 3


def test_undo_and_redo_walk_through_every_state(ws):
    states = [rows(ws)]
    for edit in ({"Square": "Box"}, {"Shape#area": "size"}, {"lib": "core", "Box": "Crate"}):
        ws.rename(edit)
        states.append(rows(ws))
    refused(ws, ws.redo, "no edit to redo")
    refused(ws, lambda: ws.undo(4), "the most is 3")
    refused(ws, lambda: ws.undo(0), "steps is 0")
    for state in states[2::-1]:
        ws.undo()
        assert rows(ws) == state
    ws.redo(2)
    assert rows(ws) == states[2]
    assert ws.comment("Box", "new").id == 4
    refused(ws, ws.redo, "no edit to redo")


def test_revert_keeps_the_later_edits(ws):
    first = ws.rename({"Square": "Box", "Shape#area": "size"})
    ws.rename("Box#perimeter", "rim")
    ws.comment("Box#size", "in cells")
    reversal = ws.revert(ws.history.id[0])
    assert ws.resolve("Box#rim") == "app.Square.rim()I"
    assert ws.snapshot.comments == {"app.Square.area()I": "in cells"}
    refused(ws, lambda: ws.revert(first.id), "already reverted")
    refused(ws, lambda: ws.revert(99), "no edit 99")
    ws.revert(reversal.id)
    assert ws.resolve("Square#area") == "app.Box.size()I"
    ws.revert(first.id)
    assert_runs_as_before(ws)


def test_revert_names_the_later_edit_in_its_way(ws):
    pairs = [
        (("Slab", "Stone"), ("Stone", "Rock")),
        (("Words", "Text"), ("Source", "Words")),
        (("Square#perimeter", "rim"), ("Shape#area", "perimeter")),
    ]
    for earlier, later in pairs:
        first, second = ws.rename(*earlier), ws.rename(*later)
        error = refused(ws, lambda: ws.revert(first.id), f"edit {second.id} by analyst")  # noqa: B023
        assert error.code == "EDIT_IN_THE_WAY"
        ws.revert(second.id)
        ws.revert(first.id)
    with jarlab.open(ws.snapshot.archives[0].path) as fresh:
        assert rows(ws) == rows(fresh)


def test_the_script_replays_the_history(ws, tmp_path):
    (tmp_path / "names.tiny").write_text("v1\told\tnew\nCLASS\tapp/Tile\tapp/Brick\n")
    ws.rename("Slab", "Gone")
    ws.undo()
    ws.rename({"lib": "core", "Slab": "Stone", ("Main#sum", 0): "start", "Corner": "Edge"})
    taken_back = ws.rename("Main#main", "launch", force=True)
    ws.rename("Main#sum", "running", variable="total")
    ws.comment("Stone", "'''\")\nraise SystemExit # \ud800")
    ws.apply_mappings(tmp_path / "names.tiny")
    ws.rename("app", "", force=True)
    ws.revert(taken_back.id)
    for source in (ws, jarlab.load(ws.save(tmp_path / "work.jarlab"))):
        scope = {}
        exec(source.history_script(), scope)
        assert scope["ws"].snapshot.state == ws.snapshot.state
        scope["ws"].undo(len(ws.history))


def test_edits_from_many_threads_are_all_kept(ws, tmp_path):
    fields = [one for one in ws.fields.id if "serialVersionUID" not in one]

    def rename(number):
        with acting_as(f"agent{number % 4}", "session"):
            result = ws.rename(fields[number], f"field{number}")
        assert f"field{number}" in set(ws.fields.name)
        return result.id

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(rename, range(len(fields)))) == list(range(1, len(fields) + 1))
    assert ws.fields.name.str.startswith("field").sum() == len(fields)
    assert rows(jarlab.load(ws.save(tmp_path / "work.jarlab"))) == rows(ws)


def test_observers_hear_after_the_change_and_the_selection_follows(ws):
    ws.selection = "Square#compareTo(Square)"
    heard = []
    ws._observe(lambda event: heard.append((event, ws.selection)))
    ws.rename("Square", "Box")
    followed = "app.Box.compareTo(Lapp/Box;)I"
    assert heard == [("snapshot", followed), ("selection", followed)]
    ws.undo()
    assert ws.selection == "app.Square.compareTo(Lapp/Square;)I"


def test_old_snapshots_go_without_waiting_for_the_collector(ws):
    old = []
    gc.disable()
    try:
        for number in range(5):
            ws.rename({"Slab": f"Slab{number}", "Shape#area": f"area{number}"})
            assert len(ws.edges)
            assert ws.outline("Slab")
            old.append(weakref.ref(ws.snapshot))
        assert [one() is None for one in old] == [True] * 4 + [False]
    finally:
        gc.enable()


def test_names_that_were_given_up_do_not_pile_up(ws):
    def sizes():
        for number in range(40):
            ws.rename("app.*" if number == 0 else f"app{number - 1}.*", f"app{number}", force=True)
            yield len(ws.snapshot.facts.texts)

    methods = set(ws.methods.id)
    first, *later = sizes()
    assert max(later) < 3 * first
    assert {re.sub(r"app39\b", "app", method) for method in ws.methods.id} == methods
