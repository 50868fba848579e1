import json
import re
import sys
from pathlib import Path

import pandas as pd
import pytest

import jarlab
from jarlab.analysis.catalog import table_names
from tests.support.programs import make_jar, run

ODD = "nul\0 smile😀 lone\\ud800 é"


def test_kinds_and_access_are_as_declared(zoo):
    rows = zoo.classes.set_index("name")
    assert rows.loc[
        [f"zoo.Zoo${name}" for name in ("Ticket", "Diet", "Tag", "Sized", "Animal")], ["kind", "access"]
    ].values.tolist() == [
        ["record", "private static final"],
        ["enum", "public static final"],
        ["annotation", "abstract static"],
        ["interface", "public abstract static"],
        ["class", "public abstract static"],
    ]
    assert rows.interfaces["zoo.Zoo$Pen"] == ["zoo.Zoo$Sized", "zoo.Zoo$Boxed"]
    assert rows.loc["zoo.other.Strays$Fox", ["package", "source_file", "version"]].tolist() == [
        "zoo.other",
        "Strays.java",
        61,
    ]


def test_field_values(zoo):
    values = zoo.fields.dropna(subset="value").set_index("name").value.to_dict()
    assert values == {
        "ODD": ODD,
        "BIG": str(-(2**63)),
        "RATE": "0.1",
        "OPEN": "true",
        "MARK": "x",
        "MAGIC": "-889275714",
    }


def test_odd_text_survives_sql_search_and_json(zoo):
    assert zoo.sql("select value from strings where value like '%smile%'").value.tolist() == [ODD]
    assert zoo.search("lone\ud800").match.tolist() == [ODD]
    assert ODD in json.loads(zoo.strings.value.to_json(orient="values"))


def test_concatenation_literals(zoo):
    rows = zoo.strings[zoo.strings.kind == "concat"]
    assert sorted(rows.value) == ["! \1", "Hello, "]


def test_annotations(zoo):
    rows = zoo.annotations.set_index("type")
    assert json.loads(rows["values"]["zoo.Zoo$Tag"]) == {
        "name": "main",
        "sizes": [1, 2],
        "diet": "zoo.Zoo$Diet.MEAT",
        "kind": "java.lang.String[]",
        "inner": {"@type": "zoo.Zoo$Note", "value": "n"},
        "open": True,
        "mark": "x",
        "rate": 0.1,
    }
    assert rows.loc["zoo.Zoo$Note", ["target", "visible", "parameter"]].tolist() == [
        "zoo.Zoo.launch([Ljava/lang/String;)V",
        False,
        0,
    ]


def test_types_in_generics_and_annotations(zoo):
    rows = zoo.type_refs
    field = rows[rows.member == "zoo.Zoo.cats:Ljava/util/List;"]
    assert field[["type", "kind"]].values.tolist() == [
        ["java.util.List", "field"],
        ["zoo.Zoo$Cat", "generic"],
    ]
    on_class = rows[(rows.owner == "zoo.Zoo") & rows.member.isna() & (rows.kind == "annotation")]
    assert set(on_class.type) == {"zoo.Zoo$Tag", "zoo.Zoo$Diet", "java.lang.String", "zoo.Zoo$Note"}


def test_entry_kinds(tmp_path):
    entries = {
        "a/": "",
        "a/A.java": "",
        "LICENSE": "words",
        "blob": b"\0\1\2\3",
        "x/y.jar": "",
        "A.class": "",
    }
    kinds = jarlab.open(make_jar(tmp_path / "a.jar", entries)).entries.kind
    assert kinds.tolist() == ["source", "text", "binary", "archive", "class"]


@pytest.mark.parametrize("name", table_names())
def test_columns_are_documented_and_do_not_depend_on_the_input(zoo, tmp_path, name):
    empty = jarlab.open(make_jar(tmp_path / "empty.jar", {}))
    assert empty.arrow(name).schema == zoo.arrow(name).schema
    assert "archive" in zoo.arrow(name).column_names
    manual = "".join(path.read_text("utf-8") for path in Path(__file__).parents[2].glob("docs/*.md"))
    rows = re.findall(rf"^\| `{name}` \|.*", manual, re.MULTILINE)
    assert set(zoo.arrow(name).column_names) - set(re.findall(r"\w+", "".join(rows))) <= {"archive"}


def test_frames_behave_as_pandas_users_expect(zoo):
    assert zoo.calls.dtypes.astype(str).unique().tolist() == ["str", "int64", "Int64"]
    joined = zoo.calls.merge(zoo.methods, left_on="callee", right_on="id")
    assert joined.groupby("name").size()["sound"] == 4
    assert zoo.classes.explode("interfaces").interfaces.str.endswith("Boxed").sum() == 1


def test_changing_a_frame_never_changes_the_workspace(zoo):
    before, changed = zoo.classes, zoo.classes
    changed.loc[0, ["name", "size"]] = ["x", 0]
    changed.interfaces[1].append("y")
    changed["package"].array[2] = "z"
    pd.testing.assert_frame_equal(zoo.classes, before)
    assert "y" not in zoo.classes.interfaces[1]


def test_heavy_imports_wait_until_they_are_needed(zoo_jar):
    code = """
import sys, jarlab
HEAVY = {"numpy", "pyarrow", "pandas", "networkx", "duckdb", "jpype", "mcp"}
def heavy(): print(*sorted(HEAVY & set(sys.modules)), end=";")
ws = jarlab.open(sys.argv[1]); ws.resolve("Lion#sleep"); heavy()
[ws.arrow(name) for name in ("classes", "methods", "calls", "field_refs", "strings")]; heavy()
"""
    assert run(sys.executable, "-c", code, zoo_jar) == ";numpy pyarrow;"
