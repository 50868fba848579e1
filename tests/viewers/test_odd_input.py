"""Archives and frames that are empty, broken or strangely named."""

import pandas as pd
import pytest

import jarlab
from jarlab.viewers.filters import Order, chosen_rows
from jarlab.viewers.rowsets import of_frame
from tests.support.front import Front
from tests.support.handmade import Handmade, u2
from tests.support.programs import make_jar

NAMES = ["<b>x<\\b>", "a/it's", "a/\ud800", "a/$", "a/$$1", "a/f(", "Ünï/😀"]


def draw_everything(front):
    front["tree"]
    for tab in ("table", "treemap", "graph"):
        front.tab(tab)
    for kind in ("calls", "inheritance", "packages"):
        front.act("graph", "switch", kind=kind)
        front["graph"]
    return front.tab("code")


def test_an_archive_without_classes(tmp_path):
    front = Front(jarlab.open(make_jar(tmp_path / "none.jar", {"a.txt": ""})))
    assert draw_everything(front)["title"] is None
    front.act("frame", "go", entry="a.txt")
    assert front["code"]["title"] == "a.txt"
    for query in ("zz", '"zz'):
        front.act("tree", "search", query=query)
        assert front["tree"]["summary"] == "Nothing found"


def test_every_strange_name_can_be_opened(tmp_path):
    entries = {f"{number}.class": bytes(Handmade(name)) for number, name in enumerate(NAMES)}
    ws = jarlab.open(make_jar(tmp_path / "odd.jar", entries | {"Broken.class": b"\xca\xfe\xba\xbe"}))
    front = Front(ws)
    front.act("code", "switch", form="bytecode")
    assert len(ws.classes) == len(NAMES)
    for name in ws.classes["name"]:
        front.act("frame", "go", symbol=name)
        assert draw_everything(front)["total"], name
        assert [row["name"] for row in front["tree"]["rows"] if row["selected"]] == [name]
        front.act("usages", "list_usages", symbol=name)
        assert front["usages"]["cells"] == []


def test_a_class_that_is_only_referred_to(tmp_path):
    odd = Handmade("A")
    load_class, finish = b"\x13", b"\xb1"
    odd.method("m", "()V", odd.code(load_class + u2(odd.cls("gone/Missing")) + finish))
    ws = jarlab.open(make_jar(tmp_path / "a.jar", {"A.class": bytes(odd)}))
    front = Front(ws)
    front.act("frame", "go", symbol="A")
    front.act("frame", "go", symbol="gone.Missing")
    code = draw_everything(front)
    assert "gone.Missing" in code["notices"][0]
    assert code["back"]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(),
        pd.DataFrame({"a": []}),
        pd.DataFrame({"a": [None, None]}),
        pd.DataFrame({"a": [1, "x", b"\xff", 2**80, {"k": 1}]}),
        pd.DataFrame({"a": pd.Categorical(["x", None, "y"]), "b": pd.Categorical([2, 1, None])}),
        pd.DataFrame([[1, 2]], columns=["a", "a"]),
        pd.DataFrame({"a": [1, 1], "b": ["x", "y"], "c": [float("inf"), 2.5]})
        .groupby(["a", "b"])
        .agg(["sum"]),
    ],
)
def test_any_frame_can_be_shown_sorted_and_filtered(frame):
    assert f"{len(frame)} row" in jarlab.view(frame)._repr_mimebundle_()[0]["text/plain"]
    table = of_frame(frame, None)().table
    for column in range(table.num_columns):
        assert sorted(chosen_rows(table, {}, Order(column, True))) == list(range(len(frame)))
        assert len(chosen_rows(table, {column: "=12345"}, None)) == 0
