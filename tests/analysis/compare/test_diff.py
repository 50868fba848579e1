import json
import random
import zipfile

import pandas as pd
import pytest

import jarlab
from jarlab.cli import main
from tests.support.programs import java, make_jar
from tests.support.tools import call, pages

OLD = {
    "lib.Base": "public class Base { public void kept() {} }",
    "lib.Shop": """public class Shop extends Base {
        public static final int LIMIT = 1;
        public int price() { return 1; }
        public void movedUp() {}
        public void gone() {}
        public void hook() {}
        private void secret() {}
    }""",
    "lib.Hidden": "class Hidden { public void gone() {} }",
    "lib.Listener": "public interface Listener { void opened(); }",
    "lib.Dropped": "public class Dropped {}",
}
NEW = {
    "lib.Base": "public class Base { public void kept() {} public void movedUp() {} }",
    "lib.Shop": """public class Shop extends Base {
        public static final int LIMIT = 2;
        @Deprecated public int price() { return 2; }
        public final void hook() {}
    }""",
    "lib.Hidden": "class Hidden {}",
    "lib.Listener": "public interface Listener { void opened(); void closed(); }",
}
CLIENT = {
    "app.Main": """public class Main {
        static void fine() { new lib.Shop().movedUp(); }
        static void broken() {
            new lib.Shop().gone(); }
        public static void main(String[] arguments) {
            fine();
            Runnable[] uses = {Main::broken, () -> new Mine()};
            for (Runnable use : uses) {
                try { use.run(); }
                catch (LinkageError e) { System.out.println(e.getClass().getSimpleName()); }
            }
        }
    }""",
    "app.Mine": "public class Mine extends lib.Shop { public void hook() {} }",
    "app.Ear": "public class Ear implements lib.Listener { public void opened() {} }",
}


@pytest.fixture(scope="module")
def jars(built):
    old = built("old", OLD)
    return old, built("new", NEW), built("client", CLIENT, class_path=[old])


def entries(jar):
    with zipfile.ZipFile(jar) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def verdicts(changes):
    return {
        (row.symbol, row.change): (row.binary_breaking, row.source_breaking) for row in changes.itertuples()
    }


def test_every_change_is_listed_with_the_breaking_ones_first(jars):
    changes = jarlab.diff(*jars[:2]).changes

    assert verdicts(changes) == {
        ("lib.Dropped", "removed"): (True, True),
        ("lib.Shop.gone()V", "removed"): (True, True),
        ("lib.Shop.hook()V", "modifiers_changed"): (True, True),
        ("lib.Listener.closed()V", "added"): (False, True),
        ("lib.Base.movedUp()V", "added"): (False, False),
        ("lib.Shop.movedUp()V", "removed"): (False, False),
        ("lib.Shop.LIMIT:I", "value_changed"): (False, False),
        ("lib.Shop.price()I", "annotations_changed"): (False, False),
        ("lib.Shop.price()I", "body_changed"): (False, False),
        ("lib.Shop.secret()V", "removed"): (False, False),
        ("lib.Hidden.gone()V", "removed"): (False, False),
    }
    assert changes.binary_breaking.tolist()[:4] == [True, True, True, False]
    assert set(changes[~changes.public].symbol) == {"lib.Shop.secret()V", "lib.Hidden.gone()V"}
    assert "lib.Base" in changes[changes.symbol == "lib.Shop.movedUp()V"].detail.item()
    assert jarlab.workspaces() == []


def test_each_class_that_gains_an_interface_demands_its_methods(built):
    old, new = (
        built(name, {f"lib.{one}": f"public interface {one} {parent} {{}}" for one in "AB"})
        for name, parent in (("plain", ""), ("runnable", "extends Runnable"))
    )
    changes = jarlab.diff(old, new).changes

    assert changes[changes.source_breaking].symbol.tolist() == ["lib.A.run()V", "lib.B.run()V"]


def test_a_build_equals_itself(jars):
    same = jarlab.diff(jars[0], jars[0])

    assert same.changes.empty and same.impact(jars[2]).empty
    assert same.changes.dtypes.equals(jarlab.diff(*jars[:2]).changes.dtypes)
    assert "no changes" in repr(same)


def test_impact_lists_what_the_jvm_throws(jars):
    old, new, client = jars
    impact = jarlab.diff(old, new).impact(client)

    assert impact[["member", "symbol", "change", "error"]].values.tolist() == [
        ["app.Ear", "lib.Listener.closed()V", "added", "AbstractMethodError"],
        ["app.Main.broken()V", "lib.Shop.gone()V", "removed", "NoSuchMethodError"],
        ["app.Mine", "lib.Shop.hook()V", "modifiers_changed", "IncompatibleClassChangeError"],
    ]
    assert impact.line[1] == 4
    assert java("-cp", f"{client}:{new}", "app.Main").split() == impact.error.tolist()[1:]


def test_impact_finds_classes_that_meet_the_library_only_indirectly(built):
    old, new = (
        built(
            name,
            {
                "lib.Base": f"public class Base {parent} {{ {method} }}",
                "lib.Task": f"public interface Task {{ void {verb}(); }}",
            },
        )
        for name, parent, method, verb in (
            ("wide", "extends Exception", "public void gone() {}", "run"),
            ("narrow", "", "", "go"),
        )
    )
    sources = {
        "app.Heir": "public class Heir extends lib.Base {}",
        "app.Caller": "class Caller { void call(Heir heir) { heir.gone(); } }",
        "app.Passer": "class Passer { Exception pass(Heir heir) { return heir; } }",
        "app.Maker": "class Maker { Object make() { lib.Task task = () -> {}; return task; } }",
        "app.Apart": "class Apart { int size(String text) { return text.length(); } }",
    }
    impact = jarlab.diff(old, new).impact(built("indirect", sources, class_path=[old]))

    assert impact[["owner", "error"]].values.tolist() == [
        ["app.Caller", "NoSuchMethodError"],
        ["app.Maker", "AbstractMethodError"],
        ["app.Passer", "VerifyError"],
    ]


def test_a_copy_of_the_library_inside_the_client_gives_way(jars, tmp_path):
    old, new, client = jars
    fat = make_jar(tmp_path / "fat.jar", entries(client) | entries(old))
    found = jarlab.diff(old, new)

    assert found.impact(fat).symbol.tolist() == found.impact(client).symbol.tolist()


def test_a_missing_supertype_makes_a_change_unknown(jars, tmp_path):
    old, new = (entries(jar) for jar in jars[:2])
    base = make_jar(tmp_path / "base.jar", {"lib/Base.class": new.pop("lib/Base.class")})
    del old["lib/Base.class"]
    parts = make_jar(tmp_path / "old.jar", old), make_jar(tmp_path / "new.jar", new)

    found = jarlab.diff(*parts)
    row = found.changes.set_index("symbol").loc["lib.Shop.gone()V"]
    assert (row.binary_breaking, row.source_breaking, row.missing) == (pd.NA, pd.NA, "lib.Base")
    assert "lib.Base" in found._repr_html_()
    assert pd.isna(found.impact(jars[2]).set_index("symbol").error["lib.Shop.gone()V"])
    known = verdicts(jarlab.diff(*parts, libs=base).changes)
    assert known["lib.Shop.gone()V", "removed"] == (True, True)
    assert known["lib.Shop.movedUp()V", "removed"] == (False, False)
    assert main(["diff", *map(str, parts), "--fail-on", "unknown"]) == 3


def test_a_corrupt_class_is_one_unknown_row(jars, tmp_path):
    files = entries(jars[0])
    files["lib/Dropped.class"] = files["lib/Dropped.class"][:40]
    changes = jarlab.diff(jars[0], make_jar(tmp_path / "cut.jar", files)).changes

    assert changes[["symbol", "change", "missing"]].values.tolist() == [
        ["lib.Dropped", "unreadable", "lib.Dropped"]
    ]


def test_mutated_classes_never_fail_a_comparison(jars, tmp_path):
    draw, files = random.Random(3), entries(jars[0]) | entries(jars[2])
    whole, rows = make_jar(tmp_path / "whole.jar", files), 0
    for _ in range(60):
        mutated = {name: bytearray(data) for name, data in files.items()}
        for data in mutated.values():
            data[draw.randrange(8, len(data))] = draw.randrange(256)
        broken = make_jar(tmp_path / "broken.jar", {name: bytes(data) for name, data in mutated.items()})
        for found in (jarlab.diff(whole, broken), jarlab.diff(broken, whole)):
            rows += found._repr_html_().count("<tr")

    assert rows > 400


def test_workspaces_are_compared_with_their_edits(jars):
    with jarlab.open(jars[0]) as edited:
        edited.rename("lib.Shop#gone", "left")
        found = jarlab.diff(jars[0], edited)
        edited.undo()
    assert verdicts(found.changes) == {
        ("lib.Shop.gone()V", "removed"): (True, True),
        ("lib.Shop.left()V", "added"): (False, False),
    }
    with pytest.raises(jarlab.JarlabError, match="closed"):
        found.impact(jars[2])


def test_source_shows_what_changed(jars):
    found = jarlab.diff(*jars[:2])

    assert [
        line.replace(" ", "") for line in found.source("Shop#price").splitlines() if "return" in line
    ] == [
        "-return1;",
        "+return2;",
    ]
    assert "+" in found.source("Listener#closed").splitlines()[-1]


def test_names_stay_text_in_html(jars, tmp_path):
    files = {name: data.replace(b"gone", b"<br>") for name, data in entries(jars[0]).items()}
    html = jarlab.diff(make_jar(tmp_path / "<i>.jar", files), jars[1])._repr_html_()

    assert "&lt;br&gt;" in html and "<br>" not in html and "<i>" not in html


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((5, "x.jar"), {}, "int"),
        (("no.jar", "no.jar"), {}, "no file"),
        (("a", "b"), {"match": "yes"}, "match"),
    ],
)
def test_bad_arguments(arguments, options, message):
    with pytest.raises(jarlab.JarlabError, match=message):
        jarlab.diff(*arguments, **options)


def test_the_command_fails_only_when_asked_and_broken(jars, capsys):
    old, new, client = map(str, jars)

    assert main(["diff", old, new]) == 0
    assert "lib.Shop.gone()  removed" in capsys.readouterr().out
    assert main(["diff", old, new, "--fail-on", "binary"]) == 3
    assert main(["diff", old, old, "--fail-on", "any"]) == 0
    assert main(["diff", old, new, "--client", old, "--fail-on", "binary"]) == 0
    assert main(["diff", old, "missing.jar", "--fail-on", "binary"]) == 1
    capsys.readouterr()
    assert main(["diff", old, new, "--client", client, "--fail-on", "binary", "--json"]) == 3
    assert len(json.loads(capsys.readouterr().out)["impact"]) == 3


def test_the_tool_takes_paths_and_workspaces(jars):
    old, new, client = map(str, jars)
    with jarlab.open(old) as workspace:
        hits = call("compare_versions", old=workspace.id, new=new, client=client)
    paged = pages("compare_versions", old=old, new=new, show="all", limit=4)

    assert hits["counts"]["binaryBreaking"] == 3
    assert {one["symbol"] for one in hits["changes"]} == {one["symbol"] for one in hits["impact"]}
    assert [one["symbol"] for page in paged for one in page["changes"]] == jarlab.diff(
        old, new
    ).changes.symbol.tolist()


def test_the_tool_shows_the_source_of_a_change(jars):
    text = call("compare_versions", old=str(jars[0]), new=str(jars[1]), symbol="Shop#price")

    assert "-return1;\n+return2;" in text.replace(" ", "")


def test_the_tool_follows_edits_between_calls(jars):
    with jarlab.open(jars[0]) as old, jarlab.open(jars[1]) as new:

        def symbols():
            return {one["symbol"] for one in call("compare_versions", old=old.id, new=new.id)["changes"]}

        assert "lib.Shop.gone()V" in symbols()
        old.rename("lib.Shop#gone", "left")
        assert {"lib.Shop.gone()V", "lib.Shop.left()V"} & symbols() == {"lib.Shop.left()V"}
