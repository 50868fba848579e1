"""The kernel's half of the explorer."""

import json
import threading
import zipfile

import pytest

import jarlab
from jarlab.symbols import parse_id
from jarlab.viewers import texts
from jarlab.viewers.document import Document
from jarlab.workspace.showing import Showing, show
from tests.support.dex import assemble
from tests.support.front import Front, focused_line, text_of
from tests.support.programs import JAVA_SOURCES, make_jar
from tests.support.shop import make_shop

PRICE, NET = "shop.Item.price()I", "shop.Item.net()I"


def labels(drawing):
    return [row["label"] for row in drawing["rows"]]


def test_tree_opens_the_way_to_the_selection(ws, front):
    assert labels(front["tree"]) == ["Code", "shop", "Book", "Ebook", "Item", "Priced", "Shop"]
    ws.selection = PRICE
    tree = front["tree"]
    assert tree["rows"][tree["focus"]]["name"] == PRICE
    front.act("tree", "toggle", kind="symbol", name="shop.Item")
    assert "price()" not in labels(front["tree"])


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("BOOK", ["shop.Book", "shop.Ebook"]),
        ("item#pri", [PRICE]),
        ("shop/Eb", ["shop.Ebook"]),
        ("vat", ["shop.Item.VAT:I"]),
        (".*(\\", []),
        ('"RET rec', ["shop.Shop.main([Ljava/lang/String;)V"]),
        ('"secret recipes"', ["shop.Shop.main([Ljava/lang/String;)V"]),
        ('"Ebook', []),
    ],
)
def test_search(front, query, found):
    front.act("tree", "search", query=query)
    assert [row["name"] for row in front["tree"]["rows"]] == found


def test_only_rows_in_sight_are_sent(tmp_path):
    jar = make_jar(tmp_path / "many.jar", {f"data/{number:05}.txt": "" for number in range(20_000)})
    front = Front(jarlab.open(jar))
    front.act("frame", "go", entry="data/12345.txt")
    tree = front["tree"]
    assert tree["total"] > 20_000
    assert "12345.txt" in labels(tree)
    assert labels(front.act("tree", "rows", start=tree["total"]))[-1] == "19999.txt"
    assert max(len(json.dumps(message)) for message in front.messages) < 50_000


def test_resources_show_as_text_or_bytes(tmp_path):
    front = Front(
        jarlab.open(make_jar(tmp_path / "r.jar", {"a/b.xml": "<b>hi</b>\n", "c.png": b"\x89PNG\0\0"}))
    )
    front.act("frame", "go", entry="a/b.xml")
    assert focused_line(front["code"]) == "<b>hi</b>"
    front.act("frame", "go", entry="c.png")
    assert "89 50 4e 47" in focused_line(front["code"])
    front.act("code", "back")
    assert front["code"]["title"] == "b.xml"


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("Main-Class: shop.Book\nshop.Books my.shop.Book .Book", ["shop.Book"]),
        ('<manifest\n package="shop">\n<activity name=".Book"/><x.Book/>', [".Book"]),
    ],
)
def test_a_class_that_a_resource_names_is_a_link_even_after_a_rename(tmp_path, text, links):
    jar = make_shop(tmp_path / "shop.jar")
    with zipfile.ZipFile(jar, "a") as archive:
        archive.writestr("named.xml", text)
    ws = jarlab.open(jar)
    front = Front(ws)
    ws.rename("shop.Book", "Novel")
    front.act("frame", "go", entry="named.xml")
    linked = [token for row in front["code"]["rows"] for token in row if token[1] == "symbol"]
    assert [(token[0], token[2]) for token in linked] == [(link, "shop.Novel") for link in links]
    front.act("code", "follow", symbol=linked[0][2], line=0)
    assert "class Novel" in focused_line(front["code"])
    front.act("code", "back")
    assert front["code"]["title"] == "named.xml"


def test_the_way_back_survives_a_rename(ws, front):
    ws.selection = PRICE
    line = front["code"]["focus"] + 1
    front.act("code", "follow", symbol=NET, line=line)
    assert "abstract int net()" in focused_line(front["code"])
    ws.rename({"shop.Item": "Ware", PRICE: "cost"})
    front.act("code", "back")
    assert ws.selection == "shop.Ware.cost()I"
    assert "this.net()" in focused_line(front["code"])
    front.act("code", "forward")
    assert ws.selection == "shop.Ware.net()I"


@pytest.mark.parametrize("form", ["source", "bytecode"])
def test_a_click_in_a_body_selects_its_method(ws, front, form):
    front.act("code", "switch", form=form)
    ws.selection = "shop.Shop"
    before = front["code"]
    front.act("code", "point", line=front.act("code", "find", text="SECRET rec", after=0))
    assert ws.selection == "shop.Shop.main([Ljava/lang/String;)V"
    assert front["code"]["jump"] == before["jump"]


def test_a_slow_class_neither_blocks_nor_overwrites_the_next(ws, front, monkeypatch):
    started, release, decompile = threading.Event(), threading.Event(), texts.decompile

    def slowly(snapshot, symbol, *more):
        if symbol.owner == "shop.Book":
            started.set()
            release.wait(120)
        return decompile(snapshot, symbol, *more)

    monkeypatch.setattr(texts, "decompile", slowly)
    ws.selection = "shop.Book"
    assert started.wait(120)
    ws.selection = "shop.Shop"
    assert front["code"]["title"] == "Shop"
    release.set()
    for thread in threading.enumerate():
        if thread.name == "jarlab-drawing":
            thread.join(120)
    assert front["code"]["title"] == "Shop"


def test_attached_source_is_offered_beside_the_decompiled(tmp_path):
    jar = make_shop(tmp_path / "shop.jar")
    with zipfile.ZipFile(jar, "a") as archive:
        archive.write(JAVA_SOURCES / "link/shop/Shop.java", "shop/Shop.java")
    front = Front(jarlab.open(jar))
    front.act("frame", "go", symbol="shop.Shop.main")
    assert front["code"]["origin"].startswith("Decompiled by")
    front.act("code", "switch", form="attached")
    assert front["code"]["origin"].startswith("Source from")
    assert "void main(String[] arguments)" in focused_line(front["code"])


@pytest.mark.parametrize(
    ("symbol", "users"),
    [
        (PRICE, ["shop.Shop.total(Ljava/util/List;)I"]),  # Through the interface.
        ("shop.Item.title", ["shop.Book.<init>(Ljava/lang/String;)V"]),  # Named as Book.title.
        ("shop.Ebook", []),
    ],
)
def test_usages(front, symbol, users):
    front.act("usages", "list_usages", symbol=symbol)
    assert [row[0][0] for row in front["usages"]["cells"]] == users


def test_an_app_is_read_as_smali_and_renamed(tmp_path):
    smali = """.class public La/a;
        .super Ljava/lang/Object;
        .method static b()V
            .registers 0
            invoke-static {}, La/a;->b()V
            return-void
        .end method"""
    front = Front(jarlab.open(make_jar(tmp_path / "app.apk", {"classes.dex": assemble([smali])})))
    front.act("code", "switch", form="bytecode")
    front.act("frame", "go", symbol="a.a.b()V", use_of="a.a.b()V")
    front.act("frame", "rename", symbol="a.a.b()V", name="again")
    assert front["code"]["forms"]["bytecode"] == "Smali"
    assert "La/a;->again()V" in focused_line(front["code"])
    assert [node["label"] for node in front.tab("graph")["nodes"]] == ["again()"]
    assert [tile["name"] for tile in front.tab("treemap")["tiles"]] == ["a.a"]


def test_a_grown_graph_stays_grown_through_a_rename(ws, front):
    ws.selection = NET
    assert {node["id"] for node in front.tab("graph")["nodes"]} == {NET, PRICE}
    front.act("graph", "grow", node=PRICE, select=True)
    assert ws.selection == PRICE
    ws.rename(NET, "base")
    graph, calls = front["graph"], ws.call_graph()
    ids = [node["id"] for node in graph["nodes"]]
    assert {(ids[a], ids[b]) for a, b, *_ in graph["edges"]} == {
        *calls.in_edges(PRICE),
        *calls.out_edges(PRICE),
    }
    front.act("graph", "switch", kind="inheritance")
    assert {node["label"] for node in front["graph"]["nodes"]} == {"Item", "Book", "Priced", "Object"}


def test_treemap_areas_are_the_sizes(ws, front):
    sizes = ws.classes.set_index("name")["size"]
    areas = {tile["name"]: tile["box"][2] * tile["box"][3] for tile in front.tab("treemap")["tiles"]}
    assert areas == pytest.approx((sizes / sizes.sum() * 800 * 400).to_dict(), rel=0.01)


def test_changes_are_side_by_side(ws, front):
    ws.selection = "shop.Book"
    assert front.tab("diff")["summary"] == "No differences"
    ws.rename(NET, "base")
    (changed,) = [row["halves"] for row in front["diff"]["rows"] if row["changed"]]
    assert [text_of(tokens).strip() for _, tokens in changed] == ["int net() {", "int base() {"]


@pytest.mark.parametrize("pane", ["code", "diff"])
def test_an_unknown_form_is_refused(front, pane):
    assert "There is no form 'pdf'" in str(front.ask(pane, "switch", form="pdf")["error"])


def test_show_brings_a_query_and_a_note_that_follow_edits(ws, front):
    assert show(ws, Showing(sql="select owner from strings order by 1", note="Look", author="agent")) == 1
    assert (front["frame"]["tab"], front["frame"]["note"]["text"]) == ("table", "Look")
    ws.rename("shop.Ebook", "Download")
    assert front["table"]["cells"] == [[["shop.Download", ""]], [["shop.Shop", ""]]]
    front.close()
    assert show(ws, Showing(symbol=PRICE)) == 0


def test_refusals_are_explained(ws, front):
    assert "net" in front.ask("frame", "rename", symbol=PRICE, name="net")["error"]
    assert "identifier" in front.act("frame", "rename", symbol=PRICE, name="a b")["objection"]
    assert ws.history.empty
    assert "cannot draw" in front.ask("code", "draw")["error"]
    show(ws, Showing(sql="select * from clases"))
    assert "classes" in front.last("table")["error"]
    ws.close()
    assert "shop.jar is closed" in front.wait(lambda: front.messages[-1].get("gone"))


def test_tokens_spell_the_text_and_keep_every_span(zoo):
    for name in zoo.classes["name"]:
        code = zoo.disassemble(name)
        document = Document(code)
        lines = [document.tokens(at) for at in range(len(document))]
        assert "".join(f"{text_of(tokens)}\n" for tokens in lines) == code
        assert [token[2] for tokens in lines for token in tokens if token[2:]] == [
            one.symbol for one in code.spans
        ]


def test_ids_are_taken_apart(zoo):
    for table in (zoo.methods, zoo.fields):
        assert list(map(parse_id, table["id"])) == list(
            table[["owner", "name", "descriptor"]].itertuples(index=False)
        )
