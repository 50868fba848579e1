"""Patches and renames, in either order."""

import jarlab
from tests.support.editing import export, original_output, refused, rows
from tests.support.programs import java


def first_line(ws):
    return java("-cp", export(ws), ws.resolve("app.Main")).splitlines()[0]


def test_a_patch_holds_through_renames_before_and_after_it(ws, tmp_path):
    before = rows(ws)
    earlier = ws.rename({"Square": "Box", "Shape#area": "size", "Square#perimeter": "rim"})
    patch = ws.edit_method("Box#size", body="return new Box(rim()).rim();")
    ws.rename({"Square.side": "edge", "lib": "core"})
    assert first_line(ws) == "48 7 11 square"
    ws.revert(earlier.id)
    assert "app.Square.perimeter()I" in set(ws.calls.callee)
    loaded = jarlab.load(ws.save(tmp_path / "work.jarlab"))
    assert rows(loaded) == rows(ws)
    assert first_line(loaded) == "48 7 11 square"
    ws.revert(patch.id)
    assert first_line(ws) == original_output().splitlines()[0]
    ws.undo(5)
    assert rows(ws) == before


def test_a_new_member_may_take_a_name_that_a_rename_gave_up(ws, tmp_path):
    rename = ws.rename("Slab#weight", "mass")
    added = ws.add_method("Slab", "weight", "()I", body="return mass() * 100;")
    used = ws.edit_method("Slab#area", body="return weight() + mass();")
    ws.selection = "Slab#weight"
    assert first_line(ws) == "9 7 202 square"
    refused(ws, lambda: ws.revert(rename.id), f"edit {added.id} by|edit {used.id} by")
    refused(ws, lambda: ws.revert(added.id), f"edit {used.id} by")
    ws.rename("Slab#weight", "grams")
    ws.revert(rename.id)
    assert set(ws.calls[ws.calls.caller == "app.Slab.area()I"].callee_name) == {"grams", "weight"}
    scope = {}
    exec(ws.history_script(), scope)
    assert rows(scope["ws"]) == rows(jarlab.load(ws.save(tmp_path / "work.jarlab"))) == rows(ws)
    ws.undo(4)
    assert ws.selection == "app.Slab"
    assert list(ws.methods[ws.methods.owner == "app.Slab"].name) == ["<init>", "area", "mass"]


def test_what_builds_on_a_patch_is_in_the_way_of_its_revert(ws):
    added = ws.add_method("Slab", "price", "()I")
    used = ws.edit_method("Tile#colour", body="return price();")
    refused(ws, lambda: ws.revert(added.id), f"edit {used.id} by")
    ws.undo()
    named = ws.rename("Slab#price", "cost")
    refused(ws, lambda: ws.revert(added.id), f"edit {named.id} by")
    removed = ws.remove_member("Square#perimeter")
    taken = ws.rename("Shape#area", "perimeter")
    refused(ws, lambda: ws.revert(removed.id), f"edit {taken.id} by")


def test_a_later_patch_of_the_same_class_is_named_as_that(ws):
    first = ws.add_method("Slab", "price", "()I")
    ws.add_method("Slab", "cost", "()I")
    refused(ws, lambda: ws.revert(first.id), "patched the same class")


def test_namesakes_in_another_class_are_not_guessed(ws):
    ws.add_field("Slab", "size", "I")
    ws.add_field("Slab", "size", "Ljava/lang/String;")
    for body in (
        'return ("" + new Slab().size).length();',
        "return new Slab().size.length() + new Slab().size;",
    ):
        error = refused(ws, lambda body=body: ws.edit_method("Square#perimeter", body=body), "Line 1")
        assert "app.Slab has several members called size" in error.suggestion
    ws.rename("app.Slab.size:Ljava/lang/String;", "label")
    assert ws.edit_method("Square#perimeter", body="return new Slab().size;").id
