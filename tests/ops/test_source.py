# ruff: noqa: F811
import pytest

import jarlab
from jarlab.errors import ClassNotFound, InvalidParams, MemberNotFound, NotAllowed
from tests.support.decompiling import CART_SOURCES, cart_classes, cart_jar  # noqa: F401
from tests.support.mcp import lab  # noqa: F401
from tests.support.programs import make_jar
from tests.support.tools import body, call, pages


def without_header(page):
    return body(page).partition("\n")[2]


def test_decompile_class_pages_the_text_and_marks_it(cart_jar, tmp_path):
    make_jar(tmp_path / "cart-1.0-sources.jar", CART_SOURCES)
    code = jarlab.open(cart_jar).source("Cart", engine="vineflower")
    found = pages("decompile_class", className="Cart", maxChars=900)

    assert len(found) > 2 and all(page.startswith("// Decompiled by Vineflower 1.12.0") for page in found)
    assert "".join(map(without_header, found)) == code
    part = call("decompile_class", className="Cart", startLine=3, lineCount=2)
    assert without_header(part).splitlines() == code.splitlines()[2:4]


def test_decompile_class_gives_every_overload_or_one(cart_jar):
    jarlab.open(cart_jar)

    assert call("decompile_class", className="Cart", methodName="add", engine="CFR").count("void add(") == 3
    assert (
        call("decompile_class", className="Cart", methodName="add(Comparable, int)").count("void add(") == 1
    )
    assert call("decompile_class", className="Cart", methodName="compareTo").count("int compareTo(") == 1
    with pytest.raises(MemberNotFound, match="add"):
        call("decompile_class", className="Cart", methodName="ad")


def test_jar_read_source_prefers_real_source_and_says_which_it_gives(cart_jar, tmp_path):
    sources = str(make_jar(tmp_path / "elsewhere.jar", CART_SOURCES))
    jar, text = str(cart_jar), CART_SOURCES["shop/Cart.java"].decode()

    for target in ("shop.Cart", "shop/Cart.java"):
        assert call("jar_read_source", jar=jar, target=target).startswith("// Decompiled by")
        real = call("jar_read_source", jar=jar, target=target, sources_jar=sources)
        assert real == f"// Source from elsewhere.jar!shop/Cart.java\n{text}"
    line = text.splitlines().index("    public class Line {") + 1
    assert f"Line is declared on line {line}." in call(
        "jar_read_source", jar=jar, target="Line", sources_jar=sources
    )
    method = call("jar_read_source", jar=jar, target="Helper#help", sources_jar=sources)
    assert without_header(method) == "static int help() {\n    return 99;\n}\n"


def test_sources_outside_the_allowed_folders_are_not_read(cart_classes, tmp_path, monkeypatch):
    (tmp_path / "allowed").mkdir()
    jar = str(make_jar(tmp_path / "allowed" / "cart.jar", cart_classes))
    (tmp_path / "allowed" / "cart-sources.jar").symlink_to(make_jar(tmp_path / "secret.jar", CART_SOURCES))
    assert call("jar_read_source", jar=jar, target="Cart").startswith("// Source from")

    monkeypatch.setenv("JARLAB_ALLOW", str(tmp_path / "allowed"))
    assert call("jar_read_source", jar=jar, target="Cart").startswith("// Decompiled by")
    jarlab.open(jar)
    with pytest.raises(NotAllowed):
        call("export_source", outputDir=str(tmp_path / "out"))


def changed_lines(diff):
    return [line[0] + line[1:].strip() for line in diff.splitlines() if line[:2] in ("- ", "+ ")]


def test_diff_classes_across_workspaces_within_one_and_against_text(cart_classes, cart_jar, tmp_path):
    cart_classes["shop/Helper.class"] = cart_classes["shop/Helper.class"].replace(
        b"\x10\x63\xac", b"\x10\x07\xac"
    )
    new = jarlab.open(make_jar(tmp_path / "cart-2.0.jar", cart_classes))
    old = jarlab.open(cart_jar)

    diff = call("diff_classes", className1="Helper", workspaceId2=new.id)
    assert diff.startswith("--- cart-1.0.jar/shop.Helper\n+++ cart-2.0.jar/shop.Helper\n@@")
    assert changed_lines(diff) == ["-return 99;", "+return 7;"]
    assert "identical" in call("diff_classes", className1="Cart", className2="Cart", workspaceId2=new.id)
    siblings = changed_lines(call("diff_classes", className1="shop.Cart$1", className2="shop.Cart$2"))
    assert {'-Cart.LOG.add("first runs");', '+Cart.LOG.add("second runs");'} <= set(siblings)
    edited = old.source("Helper").replace("99", "1").replace("\n", "\r\n")
    assert changed_lines(call("diff_classes", className1="Helper", source=edited)) == [
        "-return 99;",
        "+return 1;",
    ]
    for arguments in ({}, {"className2": "Cart", "source": "class X {}"}):
        with pytest.raises(InvalidParams, match="one thing"):
            call("diff_classes", className1="Helper", **arguments)


def test_an_agent_decompiles_and_exports_over_stdio(cart_jar, tmp_path, lab):
    agent = lab.agent("--headless")
    agent.call("open_jar", path=str(cart_jar))
    result = agent.call("export_source", outputDir=str(tmp_path / "out"))

    assert (result["exported"], result["failures"]) == (3, [])
    assert "return 99;" in (tmp_path / "out" / "shop" / "Helper.java").read_text()
    assert "return 99;" in agent.call("decompile_class", className="Helper")


@pytest.mark.parametrize(
    ("tool", "member"),
    [("decompile_class", "methodName"), ("jar_disassemble", "method"), ("get_call_graph", "methodName")],
)
def test_a_method_may_be_given_in_place_of_its_class(cart_jar, tool, member):
    ws = jarlab.open(cart_jar)
    one = ws.resolve("Cart#add(Comparable, int)")

    assert call(tool, className="Cart#add") == call(tool, className="Cart", **{member: "add"})
    assert call(tool, className=one) == call(tool, className="Cart", **{member: "add(Comparable, int)"})
    assert call(tool, className=one) != call(tool, className="Cart#add")
    with pytest.raises(MemberNotFound, match="add"):
        call(tool, className="Cart#ad")
    with pytest.raises(ClassNotFound):
        call(tool, className="add")
