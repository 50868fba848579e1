import warnings

import pytest

import jarlab
from jarlab.formats.mappings import FORMATS
from tests.support.editing import assert_runs_as_before, export, refused, rows

PROGUARD = """\
app.Stone -> app.Slab:
    int mass() -> weight
app.Main -> app.Main:
    long add(int,long) -> sum
    void start(java.lang.String[]) -> main
app.Box -> app.Square:
    java.lang.String show() -> toString
app.Gone -> app.z:
"""


def write(folder, text):
    (folder / "names.txt").write_text(text)
    return folder / "names.txt"


@pytest.mark.parametrize("format", FORMATS)
def test_exported_names_apply_to_the_original_and_in_reverse_to_the_export(ws, traps, tmp_path, format):
    before = rows(ws)
    ws.rename(
        {"lib": "core", "Square": "Box", "Shape#area": "size", "Base.count": "n", "Base#create": "make"}
    )
    path = ws.export_mappings(tmp_path / "names", format)
    fresh = jarlab.open(traps)
    assert fresh.apply_mappings(path).id == 1
    assert rows(fresh) == rows(ws)
    back = jarlab.open(export(ws))
    back.apply_mappings(path, reverse=True)
    assert rows(back) == before


def test_comments_and_variables_travel_or_their_loss_is_told(ws, traps, tmp_path):
    ws.rename({("Main#sum", 1): "limit", ("Main#sum", "total"): "running"})
    ws.comment("Main#sum", "adds\nup")
    ws.comment("Slab", "heavy")
    with warnings.catch_warnings(action="error"):
        path = ws.export_mappings(tmp_path / "names", "tinyv2")
    fresh = jarlab.open(traps)
    fresh.apply_mappings(path)
    assert fresh.snapshot.state == ws.snapshot.state
    with pytest.warns(UserWarning, match="2 comments"):
        ws.export_mappings(path, "SRG")
    refused(fresh, lambda: fresh.export_mappings(path), "was applied")
    refused(ws, lambda: ws.export_mappings(traps, overwrite=True), "is an input")
    refused(ws, lambda: ws.export_mappings(ws.save(tmp_path / "work")), "no mapping")


def test_a_mapping_is_one_step_and_says_what_it_left_out(ws, tmp_path):
    path = write(tmp_path, PROGUARD)
    assert "reverse=True" in refused(ws, lambda: ws.apply_mappings(path), "Nothing that").suggestion
    result = ws.apply_mappings(path, reverse=True)
    assert {name.partition("(")[0] for name in result.skipped} == {"app.Main.main", "app.Square.toString"}
    assert result.renamed["app.Square$Corner"] == "app.Box$Corner"
    assert "1 of the mapping's names" in result.notices[0]
    assert len(ws.history) == 1
    assert_runs_as_before(ws)
    assert ws.apply_mappings(path, reverse=True).id is None
    assert list(ws.apply_mappings(path, reverse=True, force=True).renamed.values()) == [
        "app.Main.start([Ljava/lang/String;)V"
    ]


def test_a_mapping_starts_from_the_original_names_or_from_the_current_ones(ws, tmp_path):
    ws.rename("Slab", "Mine")
    three = "tiny\t2\t0\tobf\tmiddle\tnamed\nc\tapp/Slab\tapp/C1\tapp/Stone\n\tm\t()I\tweight\tm1\tmass\n"
    path = write(tmp_path, three)
    assert (
        "source='obf'" in refused(ws, lambda: ws.apply_mappings(path, source="middle"), "Nothing").suggestion
    )
    ws.apply_mappings(path, target="middle")
    assert ws.resolve("Slab#weight") == "app.C1.m1()I"
    ws.apply_mappings(path, source="middle")
    assert ws.resolve("Slab#weight") == "app.Stone.mass()I"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("CLASS\tapp/Tile\tapp/Words", "a class has that name"),
        ("METHOD\tapp/Square\t()I\tperimeter\tarea", "collide"),
        ("METHOD\tapp/Square\t()I\tperimeter\ta.b", r"a\.b"),
        ("METHOD\tapp/Square", "line 3"),
        ("CLASS\tlib/Friend\tfar/Friend", "not public"),
    ],
)
def test_a_bad_line_refuses_the_whole_mapping(ws, tmp_path, line, reason):
    path = write(tmp_path, f"v1\told\tnew\nCLASS\tapp/Slab\tapp/Stone\n{line}\n")
    refused(ws, lambda: ws.apply_mappings(path), reason)


def test_the_wrong_direction_is_told_where_it_fits_only_what_was_renamed_by_hand(ws, tmp_path):
    ws.rename("Square", "Box")
    path = write(tmp_path, PROGUARD)
    assert "give reverse=True" in ws.apply_mappings(path).notices[-1]
    ws.undo()
    assert "reverse" not in " ".join(ws.apply_mappings(path, reverse=True).notices)
