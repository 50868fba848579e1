import random
import re
from contextlib import suppress

import pytest

import jarlab
from tests.support import dex
from tests.support.editing import assert_runs_as_before, export, make_traps, refused, rows
from tests.support.programs import javac, javap


def names(result):
    return sorted(result.renamed)


def test_a_family_is_joined_through_a_class_that_inherits_one_and_implements_the_other(ws):
    result = ws.rename("Slab#area", "surface")
    assert names(result) == ["app.Slab.area()I", "app.Square.area()I", "lib.Shape.area()I"]
    assert_runs_as_before(ws)


def test_what_source_calls_one_thing_is_renamed_together(ws):
    generic, specific = "next()Ljava/lang/Object;", "next()Ljava/lang/String;"
    assert names(ws.rename("Words#next", "take")) == [
        f"app.Source.{generic}",
        f"app.Words.{generic}",
        f"app.Words.{specific}",
    ]
    assert names(ws.rename("app.Point.x:I", "across")) == ["app.Point.x()I", "app.Point.x:I"]
    assert [name.rpartition(".")[0] for name in names(ws.rename("Left#name", "title"))] == [
        "app.Left",
        "app.Right",
    ]
    assert ws.rename("app.Square", "Box").renamed == {
        "app.Square": "app.Box",
        "app.Square$Corner": "app.Box$Corner",
    }
    assert ws.rename("Corner", "Edge").renamed == {"app.Box$Corner": "app.Box$Edge"}
    ws.rename({"Tag#notes": "remarks", "Note#text": "words", "Level.HIGH": "TOP", "Base.count": "tally"})
    assert '"remarks": [{"@type": "app.Tag$Note", "words": "hello"}]' in "".join(ws.annotations["values"])
    assert "far.Remote.tally:I" in set(ws.field_refs.field)
    assert_runs_as_before(ws)


def test_a_package_private_method_has_its_family_only_in_its_package(ws):
    assert names(ws.rename("Base#step", "stride")) == ["lib.Base.step()I", "lib.Near.step()I"]
    assert_runs_as_before(ws)


@pytest.mark.parametrize(
    ("symbol", "new", "reason"),
    [
        ("Square#toString", "show", "overrides java.lang.Object.toString"),
        ("java.lang.String#length", "size", "belongs to a library"),
        ("app.Square.<init>(I)V", "make", "initializer"),
        ("Square#perimeter", "area", "collide with app.Square.area"),
        ("Tile#colour", "weight", "override, or be overridden by, app.Slab.weight"),
        ("Slab#weight", "hashCode", "override, or be overridden by, java.lang.Object.hashCode"),
        ("Remote.total", "count", "a use of far.Remote.count:I would be confused"),
        ("Base.secret", "count", "collide with lib.Base.count"),
        ("app.Slab", "Tile", "a class has that name"),
        ("app.Slab", "javax.net.SocketFactory", "shadow"),
        ("app.Slab", "java.util.Slab", "only the platform"),
        ("app.Slab", "a;b", "holds ';'"),
        ("app.Slab", "a..B", "empty"),
        ("app.Slab", "..\\Slab", "holds"),
        ("Slab#weight", "<init>", "holds '<'"),
        ("Slab#weight", "a.b", "holds '.'"),
        ("Slab#weight", "", "empty"),
        ("Slab#weight", "x" * 70_000, "too long"),
        ("lib.*", "a;b", "holds ';'"),
        ("nowhere.*", "b", "No class is in the package"),
    ],
    ids=lambda value: value[:30],
)
def test_not_even_force_allows(ws, symbol, new, reason):
    refused(ws, lambda: ws.rename(symbol, new, force=True), reason)


@pytest.mark.parametrize(
    ("symbol", "new", "reason"),
    [
        ("Main#main", "start", "launcher"),
        ("Native#call", "invoke", "native"),
        ("app.Native", "Bridge", "native method call"),
        ("Level#values", "all", "enum"),
        ("Square.serialVersionUID", "version", "serialization"),
        ("Square#compareTo(Square)", "order", "java.lang.Comparable.compareTo"),
        ("Slab#weight", "class", "keyword"),
        ("app.Slab", "1st", "not an identifier"),
        ("Square.label", "side", "in Java it would clash"),
        ("Remote.total", "guarded", "confused|hide"),
        ("lib.Friend", "far.Friend", "lib.Near uses lib.Friend.look"),
        ("lib.Nosy", "far.Nosy", "uses lib.Base.guarded:I, which is not public"),
        ("lib.Near", "other.Near", "no longer override"),
        ("far.Remote", "lib.Remote", "come to override"),
        ("app.Slab", "far.Slab", "app.Tile uses app.Slab"),
    ],
)
def test_only_force_allows(ws, symbol, new, reason):
    error = refused(ws, lambda: ws.rename(symbol, new), reason)
    if "confused" not in error.message:
        assert "set force" in error.suggestion.lower()
        assert ws.rename(symbol, new, force=True).renamed


def test_one_bad_name_refuses_the_whole_step(ws):
    refused(ws, lambda: ws.rename({"app.Slab": "Stone", "Square#perimeter": "area"}), "collide")
    refused(ws, lambda: ws.rename({"Slab#area": "one", "Shape#area": "two"}), "must share a name")
    refused(ws, lambda: ws.rename({"app.Slab": "Stone", "app.Tile": "Stone"}), "so would")
    refused(ws, lambda: ws.rename({"app.Slab": "Stone", "Slab": "Rock"}), "two names")
    for arguments in [("app.Slab",), ({},), (3,), (["app.Slab"],), ({"app.Slab": None},), ({3: "x"},)]:
        assert refused(ws, lambda: ws.rename(*arguments), ".").code == "INVALID_PARAMS"  # noqa: B023


def test_names_are_swapped_within_one_step(ws):
    ws.rename({"Slab": "Tile", "Tile": "Slab", "Square#area": "perimeter", "Square#perimeter": "area"})
    assert ws.classes.set_index("name").superclass["app.Slab"] == "app.Tile"
    assert ws.resolve("Square#area") == "app.Square.area()I"
    assert_runs_as_before(ws)


def test_a_package_moves_with_those_in_it(traps):
    ws = jarlab.open(make_traps(traps, without=["app/Native.class"]))
    ws.rename({"far.Remote": "lib.deep.Remote"})
    ws.rename({"lib": "org.acme", "Near": "Close", "app": ""})
    assert set(ws.classes.package) == {"", "org.acme", "org.acme.deep"}
    assert ws.resolve("lib.Near") == "org.acme.Close"
    assert_runs_as_before(ws)


def test_an_old_name_resolves_until_something_else_bears_it(ws):
    ws.rename({"app.Square": "Box", "Square#perimeter": "outline", "Base#create": "make"})
    ws.rename({"Box": "Crate", "Box#outline": "rim", "lib.Base": "Root"})
    for old in ("app.Square#perimeter", "Box.outline()", "Lapp/Square;->perimeter()I", "perimeter"):
        assert ws.resolve(old) == "app.Crate.rim()I"
    for old in ("lib.Base.create()Llib/Base;", "Near#create"):
        assert ws.resolve(old) == "lib.Root.make()Llib/Root;"
    assert ws.resolve("Square.compareTo(Square)") == "app.Crate.compareTo(Lapp/Crate;)I"
    ws.rename("app.Slab", "Square")
    assert ws.resolve("app.Square") == "app.Square"


def test_every_view_shows_the_new_name_and_the_comment(ws):
    ws.selection = "Square#perimeter"
    ws.comment("Square#perimeter", "all four sides")
    ws.rename({"Square": "Box", "Square#perimeter": "rim", "Shape#area": "surface"})
    assert ws.selection == "app.Box.rim()I"
    assert "app.Box.surface()I" in ws.call_graph()
    assert ("app.Box", "lib.Shape") in ws.inheritance_graph().edges
    assert len(ws.sql("select * from methods where name = 'rim'")) == 1
    for text in (ws.outline("Box"), ws.disassemble("Box"), ws.source("Box")):
        assert "rim(" in text
        assert "all four sides" in text
        assert "Square" not in text
    ws.comment("Box#rim", "")
    assert "all four sides" not in ws.outline("Box")


def test_strings_and_resources_that_spell_the_old_name_are_reported(ws):
    result = ws.rename({"Square": "Box", "Words": "Text", "Level.LOW": "LEAST"})
    assert set(result.mentions) == {
        ("app.Square", "app.Main.BY_NAME:Ljava/lang/String;"),
        ("LOW", "app.Level.<clinit>()V"),
        ("LOW", "app.Main.main([Ljava/lang/String;)V"),
        ("app.Words", "beans.xml"),
    }
    assert "beans.xml" in repr(result)


def test_mentions_are_placed_by_the_new_names_with_those_by_chance_last(tmp_path):
    source = 'package p; class A { int b; String c(A a) { return "b"; } String d = "p.A"; }'
    with jarlab.open(javac({"p/A.java": source}, tmp_path / "classes")) as ws:
        result = ws.rename({"p.A": "Box", "p.A#b": "size", "p.A#c": "label", "p.A#d": "kind"})
        assert result.mentions == [
            ("p.A", "p.Box.<init>()V"),
            ("b", "p.Box.label(Lp/Box;)Ljava/lang/String;"),
        ]


def test_search_finds_a_symbol_by_the_names_it_had(ws):
    def renamed(query, **options):
        hits = ws.search(query, **options).query("kind == 'renamed'")
        return dict(zip(hits.symbol, hits.match, strict=True))

    ws.rename({"Words": "Text", "Main#sum": "total"})
    ws.rename("Main#total", "add")
    method = ws.resolve("Main#add")
    assert renamed("app.words") == renamed("Lapp/Words;") == {"app.Text": "app.Words"}
    assert renamed("Main#sum") == renamed("^su", regex=True) == {method: method.replace(".add", ".sum")}
    assert renamed("total", type="declaration") == {method: method.replace(".add", ".total")}
    assert renamed("Words", type="string") == renamed("Lapp/Word;") == {}
    ws.undo(2)
    assert renamed("Words") == {}


def test_the_lists_of_classes_find_one_by_the_whole_name_it_had(ws):
    ws.rename("Words", "Text")
    for old in ("Words", "app.Words", "app/Words"):
        listed = jarlab.call("list_classes", workspaceId=ws.id, filter=old)
        assert (listed["classes"], listed["notices"]) == (["app.Text"], ["app.Words is now app.Text."])
        assert re.search(r"(?m)^app.Text .*was app.Words", jarlab.call("jar_find_class", name=old))
    # A pattern is how one lists what is still to be named.
    assert jarlab.call("list_classes", workspaceId=ws.id, filter="app.Word*")["classes"] == []


def test_a_missing_supertype_is_said_and_a_library_is_respected(traps, tmp_path):
    lacking = make_traps(tmp_path / "lacking.jar", without=["lib/Shape.class"])
    ws = jarlab.open(lacking)
    refused(ws, lambda: ws.rename("lib.Nosy", "Shape"), "missing class")
    assert "missing: lib.Shape" in ws.rename("Square#area", "surface").notices[0]
    assert not ws.rename("Base#run", "go").notices
    ws = jarlab.open(lacking, libs=[traps])
    refused(ws, lambda: ws.rename("Slab#area", "surface"), "its override family overrides lib.Shape.area")


@pytest.mark.parametrize("debug", [True, False])
def test_parameters_and_locals(tmp_path, own_home, debug):
    ws = jarlab.open(make_traps(tmp_path / "traps.jar", debug=debug))
    ws.rename({("Main#sum", 0): "start", ("Main#sum", "total" if debug else "var3"): "running"})
    ws.rename("Main#sum", "soFar", variable="running")
    ws.rename("Main#sum", "limit", variable="second" if debug else "arg1")
    ws.rename("Main#sum", "add")
    refused(ws, lambda: ws.rename("Main#add", "start", variable=1), "Another variable")
    refused(ws, lambda: ws.rename("Main#add", "x", variable=2), "no variable 2")
    refused(ws, lambda: ws.rename("Main", "x", variable=0), "not a method")
    assert "add(int start, long limit)" in ws.outline("Main")
    assert "return soFar;" in ws.source("Main#add")
    assert "soFar" in javap("-l", "-p", "-cp", export(ws), "app.Main")


def test_everything_that_can_be_renamed_is_in_one_step(ws):
    ids = {name: f"{name}X" for name in ws.classes.name if "$" not in name}
    ids |= {row.id: f"{row.name}_x" for table in (ws.methods, ws.fields) for row in table.itertuples()}
    result = ws.rename(ids, skip=True)
    kept = {symbol.rpartition(".")[2].partition("(")[0].partition(":")[0] for symbol in result.skipped}
    assert kept == {
        *("<init>", "<clinit>", "main", "call", "Native", "values", "valueOf", "serialVersionUID"),
        *("compareTo", "toString", "equals", "hashCode"),
    }
    assert_runs_as_before(ws)


def test_random_renames_are_refused_or_harmless_and_undo_restores_all(ws):
    choose, before = random.Random(5), rows(ws)
    for _ in range(400):
        symbol = choose.choice([*ws.classes.name, *ws.methods.id, *ws.fields.id])
        is_class = "(" not in symbol and ":" not in symbol
        new = choose.choice(["app.A", "lib.B", "far.C", "D", "E", "F"] if is_class else "abcd")
        with suppress(jarlab.JarlabError):
            ws.rename(symbol, new)
    assert len(ws.history) > 80
    assert_runs_as_before(ws)
    ws.undo(len(ws.history) - 1)
    ws.undo()
    assert rows(ws) == before


def test_dex_is_renamed_and_commented(tmp_path, own_home):
    caller = dex.simple_class("a.b", "invoke-static {}, La/c;->run()V")
    child = ".class public La/c;\n.super La/d;\n"
    (tmp_path / "classes.dex").write_bytes(dex.assemble([caller, child, dex.simple_class("a.d")]))
    ws = jarlab.open(tmp_path / "classes.dex")
    ws.rename({"a.d#run": "start", "a.c": "ui.Child"})
    ws.comment("a.d#start", "the way in")
    for one in (ws, jarlab.load(ws.save(tmp_path / "work.jarlab"))):
        assert list(one.calls.callee) == ["ui.Child.start()V"]
        assert "Lui/Child;->start()V" in one.disassemble("a.b")
        assert "the way in" in one.outline("a.d")


@pytest.mark.parametrize("new", ["Entry", "Square.Entry", "app.Square.Entry", "Square$Entry"])
def test_a_nested_class_stays_nested_when_its_new_name_is_spelled_as_in_source(ws, new):
    ws.rename("app.Square$Corner", new)
    assert "app.Square$Entry" in set(ws.classes.name)


def test_an_override_of_android_keeps_its_name_though_a_stub_hides_the_class(tmp_path, own_home):
    stub = ".class public synthetic Landroid/app/Factory;\n.super Ljava/lang/Object;\n"
    method = ".method public make()V\n.registers 1\nreturn-void\n.end method"
    child = f".class public La/b;\n.super Landroid/app/Factory;\n{method}"
    (tmp_path / "app.dex").write_bytes(dex.assemble([stub, child]))
    (tmp_path / "Factory.java").write_text(
        "package android.app; public class Factory { public void make() {} }"
    )
    ws = jarlab.open(tmp_path / "app.dex", libs=[javac(tmp_path, tmp_path / "android")])
    refused(ws, lambda: ws.rename("a.b#make", "build"), "overrides android.app.Factory.make")
