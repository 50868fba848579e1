"""Making viewers, and what a saved notebook keeps of them."""

from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

import jarlab
from jarlab.analysis.packages import package_graph
from jarlab.viewers import CodeViewer, DiffViewer, GraphViewer, TableViewer, TreemapViewer, TreeViewer
from tests.support.downloads import ASM, artifact
from tests.support.programs import files_of, javac, make_jar

HTML = "<img src=x onerror=alert(1)>"


def still(viewer):
    data = viewer._repr_mimebundle_()[0]
    if "image/svg+xml" in data:
        return " ".join(ElementTree.fromstring(data["image/svg+xml"]).itertext())
    return data["text/html"]


@pytest.mark.parametrize(
    "make",
    [
        jarlab.view,
        TreeViewer,
        CodeViewer,
        GraphViewer,
        TreemapViewer,
        TableViewer,
        lambda ws: GraphViewer(ws, "inheritance"),
        lambda ws: TableViewer(ws, "select name from classes"),
        lambda ws: jarlab.view(ws.call_graph()),
        lambda ws: jarlab.view(ws.classes.groupby("name")["size"].sum()),
        lambda ws: DiffViewer("class Book", "class Tome"),
    ],
)
def test_each_has_a_still(ws, make):
    ws.selection = "shop.Book"
    assert "Book" in still(make(ws))


def test_markup_stays_text_in_stills(ws):
    ws.comment("shop.Book", HTML)
    for viewer in (jarlab.view(ws, "Book"), jarlab.view(pd.DataFrame({HTML: [HTML]})), DiffViewer(HTML, "")):
        assert "&lt;img" in still(viewer)
        assert "<img" not in still(viewer)
    assert HTML in still(jarlab.view(nx.Graph([(HTML, "\0")])))


def test_a_large_graph_says_so():
    text = still(jarlab.view(nx.star_graph(5000)))
    assert "5,001 nodes and 5,000 edges, too many to draw whole" in text


def test_a_given_graph_follows_renames(ws):
    viewer = jarlab.view(ws.inheritance_graph())
    ws.rename("shop.Book", "Tome")
    assert "Tome" in still(viewer)


def test_two_versions_are_compared(tmp_path):
    def version(number):
        classes = javac({"A.java": f"class A {{ int f() {{ return {number}; }} }}"}, tmp_path / str(number))
        return jarlab.open(make_jar(tmp_path / f"{number}.jar", files_of(classes)))

    old, new = version(1), version(2)
    new.selection = "A"
    assert "1 removed, 1 added" in still(DiffViewer(old, new))


def test_package_uses_agree_with_sql():

    both = jarlab.open([artifact(ASM), artifact(ASM.replace(":asm:", ":asm-tree:"))])
    counted = both.sql(
        """select a.package, b.package, count(*) from (
            select caller_class u, callee_class v from calls
            union all select owner, field_class from field_refs union all select owner, type from type_refs
        ) join classes a on a.name = u join classes b on b.name = v
        where a.package <> b.package group by all"""
    )
    assert len(counted)
    assert set(package_graph(both.snapshot).edges(data="weight")) == set(counted.itertuples(index=False))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda ws: jarlab.view("shop.jar"), "A str cannot be viewed"),
        (lambda ws: jarlab.view(ws, "Bok"), "Did you mean shop.Book"),
        (lambda ws: jarlab.view(ws, height=-1), "The height is -1"),
        (lambda ws: TableViewer(ws, "clases"), "Did you mean classes"),
        (lambda ws: GraphViewer(ws, "cals"), "no graph 'cals'"),
        (lambda ws: CodeViewer(ws, "java"), "no form 'java'"),
        (lambda ws: DiffViewer(ws, "text"), "only with another text"),
        (lambda ws: ws.close() or jarlab.view(ws), "is closed"),
    ],
)
def test_bad_arguments(ws, make, message):
    with pytest.raises(jarlab.JarlabError, match=message):
        make(ws)
