"""The workspace, search, SQL, graph and context tools, on a program whose source is the oracle."""

import networkx as nx
import pandas as pd
import pytest

import jarlab
from jarlab.errors import JarlabError
from jarlab.ops.shell import namespace
from tests.support.programs import javac, javap, make_jar
from tests.support.shop import SHOP_CLASSES, make_shop
from tests.support.tools import call, pages

MAIN = "shop.Shop.main([Ljava/lang/String;)V"
TOTAL_OF_LIST, TOTAL_OF_ONE = "shop.Shop.total(Ljava/util/List;)I", "shop.Shop.total(Lshop/Priced;)I"


@pytest.fixture
def ws(tmp_path):
    before = jarlab.workspaces()
    yield jarlab.open(make_shop(tmp_path / "shop.jar"))
    for workspace in jarlab.workspaces():
        if workspace not in before:
            workspace.close()


def code_of(tool, **arguments):
    with pytest.raises(JarlabError) as raised:
        call(tool, **arguments)
    return raised.value.code


def joined(found, name):
    return [row for each in found for row in each[name]]


def test_open_switch_and_close(ws, tmp_path):
    empty = make_jar(tmp_path / "empty.jar", {"Bad.class": b"\xca\xfe\xba\xbe"})
    opened = call("open_jar", path=[str(empty)], libs=str(tmp_path / "shop.jar"), name="second")
    assert (opened["name"], opened["classes"], opened["problems"]) == ("second", 0, 1)
    assert call("get_class_info", className="shop.Book")["archive"] == "shop.jar"
    call("switch_workspace", workspaceId=ws.id)
    assert jarlab.current() is ws
    assert call("close_workspace") == {
        "workspaceId": ws.id,
        "closed": "shop.jar",
        "current": opened["workspaceId"],
    }
    assert code_of("list_classes", workspaceId=ws.id) == "NO_WORKSPACE"


def test_what_cannot_be_opened_leaves_the_workspaces_alone(ws, tmp_path):
    (tmp_path / "page.jar").write_text("<html>404</html>")
    assert code_of("open_jar", path=str(tmp_path / "page.jar")) == "BAD_ARCHIVE"
    assert code_of("open_jar", path=str(tmp_path / "none.jar")) == "FILE_NOT_FOUND"
    assert code_of("open_jar", path=[]) == "INVALID_PARAMS"
    assert jarlab.current() is ws


def test_list_classes(ws):
    first = call("list_classes", limit=2)
    assert (first["totalMatched"], first["hasMore"], first["nextOffset"]) == (5, True, 2)
    assert joined(pages("list_classes", limit=2), "classes") == SHOP_CLASSES
    assert call("list_classes", filter="BOOK")["classes"] == ["shop.Book", "shop.Ebook"]
    assert call("list_classes", filter="shop/B*")["classes"] == ["shop.Book"]


def test_class_info_agrees_with_javap_across_pages(ws):
    found = pages("get_class_info", className="java.util.ArrayList", maxChars=1500)
    members = joined(found, "fields") + joined(found, "methods")
    listing = javap("-p", "-s", "java.util.ArrayList").splitlines()
    assert len(found) > 2
    assert [member["descriptor"] for member in members] == [
        line.split()[1] for line in listing if "descriptor:" in line
    ]
    item = call("get_class_info", class_name="Item")
    assert (item["superclass"], item["interfaces"], item["access"]) == (
        "java.lang.Object",
        ["shop.Priced"],
        "abstract",
    )


@pytest.mark.parametrize(
    ("query", "kind", "symbols"),
    [
        ("SECRET", "string", {MAIN}),
        (4200, "number", {"shop.Book.net()I"}),
        ("Priced.price", "method", {TOTAL_OF_LIST}),
        ("title", "field", {"shop.Book.<init>(Ljava/lang/String;)V"}),
        ("java/io/PrintStream", "class", {MAIN}),
        ("total", "declaration", {TOTAL_OF_LIST, TOTAL_OF_ONE}),
        ("total", None, {TOTAL_OF_LIST, TOTAL_OF_ONE, MAIN}),
    ],
)
def test_search(ws, query, kind, symbols):
    found = pages("search_code", query=query, type=kind, maxResults=1)
    assert {hit["symbol"] for hit in joined(found, "hits")} == symbols
    assert len(joined(found, "hits")) == found[0]["totalMatched"]


def test_query(ws):
    found = pages("query", sql="select id from methods", limit=5)
    assert [row[0] for row in joined(found, "rows")] == ws.methods.id.tolist()
    values = (
        "select sum(size) a, 1.5 a, 'nan'::double, date '2020-01-02', 'ab'::blob, [{'k': null}] from classes"
    )
    assert call("query", sql=values)["rows"] == [
        [ws.classes["size"].sum(), 1.5, "NaN", "2020-01-02", "6162", [{"k": None}]]
    ]
    assert len(call("query", sql="select 1 from range(5000)", limit=9999, maxChars=20000)["rows"]) == 1000
    assert ["calls"] in call("query", sql="SHOW TABLES")["rows"]
    assert code_of("query", sql="drop table classes") == "NOT_ALLOWED"
    assert code_of("query", sql="select sum(hash(i)) from range(1e12::bigint) t(i)", timeout=0.1) == "TIMEOUT"


def edges_in(found):
    for row in joined(found, "graph"):
        yield from ((other, row["method"]) for other in row.get("callers", ()))
        yield from ((row["method"], other) for other in row.get("callees", ()))


def test_call_graph(ws):
    def edges(**arguments):
        return sorted(edges_in(pages("get_call_graph", maxChars=700, **arguments)))

    chain = [(MAIN, TOTAL_OF_ONE), (TOTAL_OF_ONE, TOTAL_OF_LIST), (TOTAL_OF_LIST, "shop.Item.price()I")]
    assert edges(className="Item", methodName="price", direction="callers") == sorted(chain)
    assert edges(className="Item", methodName="price", direction="callers", depth=1) == chain[2:]
    graph = ws.call_graph()
    reached = graph.subgraph({MAIN, *nx.descendants(graph, MAIN)})
    assert edges(className="Shop", methodName="main", depth=99) == sorted(reached.edges)
    assert set(chain) < set(edges(className="Shop", depth=1))
    assert edges(className="java.io.PrintStream", depth=1) == [(MAIN, "java.io.PrintStream.println(I)V")]
    assert code_of("get_call_graph", className="Item", methodName="VAT") == "MEMBER_NOT_FOUND"


def test_inheritance(ws, tmp_path):
    found = call("get_inheritance", className="Book")
    assert found["children"] == [{"name": "shop.Ebook", "kind": "extends"}]
    assert found["parents"] == [
        {"name": "shop.Item", "kind": "extends"},
        {"name": "java.lang.Object", "kind": "extends", "via": "shop.Item"},
        {"name": "shop.Priced", "kind": "implements", "via": "shop.Item"},
    ]
    classes = javac({"A.java": "class A extends Lost {} class Lost {}"}, tmp_path / "classes")
    call("open_jar", path=str(classes / "A.class"))
    found = call("get_inheritance", className="A", direction="parents")
    assert (found["parents"], "children" in found) == (
        [{"name": "Lost", "kind": "extends", "missing": True}],
        False,
    )


def test_context_offers_frames_and_graphs_and_nothing_else(ws, monkeypatch):
    graph = nx.DiGraph([("a", "b", {"via": ("direct",)})])
    graph.add_node("alone")
    frame = pd.DataFrame({"n": range(300), "text": ["x" * 50, None] * 150, "list": [[1]] * 300})
    values = {"frame": frame, "counts": frame.groupby("text").size(), "graph": graph, "password": "hunter2"}
    for name, value in values.items():
        monkeypatch.setitem(namespace(), name, value)

    context = call("get_context")
    assert (context["workspaceId"], [each["name"] for each in context["variables"]]) == (
        ws.id,
        ["frame", "counts", "graph"],
    )
    rows = joined(pages("get_context", variable="frame"), "rows")
    assert rows == [[n, None if n % 2 else "x" * 50, [1]] for n in range(300)]
    assert call("get_context", variable="counts")["rows"] == [["x" * 50, 150]]
    assert call("get_context", variable="graph")["rows"] == [
        ["a", "b", {"via": ["direct"]}],
        ["alone", None, {}],
    ]
    assert code_of("get_context", variable="password") == "INVALID_PARAMS"
