"""The viewers in real JupyterLab and Notebook 7."""

import json
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, in_kernel, jupyter, run_all
from tests.support.downloads import GUAVA, artifact
from tests.support.mcp import open_lab
from tests.support.programs import make_jar
from tests.support.shop import make_shop

OPEN = "import jarlab; from jarlab.viewers import *; ws = jarlab.open('shop.jar')"
PRICE, NET = "shop.Item.price()I", "shop.Item.net()I"
HTML = "<img src=x onerror=document.title=1>"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("browser")) as opened:
        make_shop(opened.cwd / "shop.jar")
        yield opened


@pytest.fixture(scope="module")
def running(lab):
    with jupyter(lab.cwd, env=lab.env) as server, chromium() as browser:
        yield server, browser


@pytest.fixture
def notebook(running):
    server, browser = running
    failures = []

    def run(*cells, **options):
        page = server.open_notebook(browser, [OPEN, *cells], **options)
        page.on("pageerror", lambda error: failures.append(error) if "blob:" in (error.stack or "") else None)
        run_all(page)
        return page, page.locator(".jarlab-viewer")

    yield run
    for context in browser.contexts:
        context.close()
    server.end_kernels()
    assert failures == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def cursor_on(viewer, symbol):
    expect(viewer.locator(".code[aria-busy=false] .current")).to_have_attribute("data-symbol", symbol)


def answer(page, text):
    expect(page.locator(".prompt input:focus")).to_be_visible()
    page.keyboard.type(text)
    press(page, "Enter")
    expect(page.locator(".prompt:visible")).to_have_count(0)


def test_analyst_and_agent_from_the_keyboard(notebook, lab):
    page, viewer = notebook("jarlab.view(ws)")
    code = viewer.get_by_role("listbox", name="Code")
    expect(viewer.get_by_role("treeitem", name="Ebook")).to_be_visible()
    viewer.get_by_role("tree").focus()
    press(page, "/")
    page.keyboard.type("item.pri")
    press(page, "Enter")
    cursor_on(viewer, PRICE)
    assert in_kernel(page, "print(ws.selection)") == PRICE

    press(page, "ArrowDown", "d")
    expect(viewer.locator(".code[aria-busy=false] .current.declared")).to_have_attribute("data-symbol", NET)
    press(page, "x")
    expect(viewer.locator(".usages tbody")).to_contain_text(PRICE)
    press(page, "Escape", "n")
    answer(page, "base")
    cursor_on(viewer, "shop.Item.base()I")
    press(page, ";")
    answer(page, HTML)
    expect(code).to_contain_text(HTML)
    press(page, "Escape")
    expect(viewer.locator(".code .cursor")).to_contain_text("return this.base()")
    # In the notebook itself, X cuts a cell and D, D deletes one.
    expect(page.locator(".jp-CodeCell")).to_have_count(2)

    agent = lab.agent()
    agent.call("rename_symbol", oldName=PRICE, newName="gross")
    expect(code).to_contain_text("int gross()")
    expect(viewer.locator(".status")).to_contain_text("test-agent: ")
    press(page, "u")
    expect(code).to_contain_text("int price()")
    assert in_kernel(page, "print(*ws.history.kind)") == "rename comment"
    undid = viewer.get_by_role("alert").filter(has_text="Undid")
    expect(undid).to_be_visible()
    agent.call("comment", symbol="Book", text="later")
    expect(undid).to_be_hidden()
    in_kernel(page, "ws.undo()")

    agent.call("show", sql="select member, value from strings order by value desc", note=HTML)
    expect(viewer.locator(".note")).to_contain_text(HTML)
    expect(viewer.locator(".table tbody")).to_contain_text("secret recipes")
    press(page, "Enter")
    cursor_on(viewer, "shop.Shop.main([Ljava/lang/String;)V")

    press(page, "f")
    answer(page, "int sum")
    press(page, "n")
    answer(page, "amount")
    expect(code).to_contain_text("return amount;")

    press(page, "2")
    expect(viewer.locator(".node.selected")).to_contain_text("main(String[])")
    press(page, "ArrowRight", "Enter")
    expect(viewer.locator(".node.selected")).not_to_contain_text("main(String[])")
    press(page, "4")
    expect(viewer.locator(".tile")).to_have_count(5)
    expect(viewer.locator("img")).to_have_count(0)

    in_kernel(page, "ws.close()")
    expect(viewer.get_by_role("alert").first).to_contain_text("shop.jar is closed")


def test_parts_share_the_selection_and_are_saved(notebook, lab):
    page, viewers = notebook(
        "import ipywidgets; ipywidgets.HBox([TreeViewer(), CodeViewer(form='outline')])",
        "GraphViewer(ws, 'inheritance')",
        "methods = ws.methods; jarlab.view(methods)",
        "TreemapViewer()",
        "DiffViewer(ws.outline('Book'), ws.outline('Ebook'))",
        name="parts.ipynb",
    )
    expect(viewers).to_have_count(6)
    tree, code, graph, table, treemap, diff = viewers.all()
    tree.get_by_role("treeitem", name="Book", exact=True).click()
    code.locator("[data-symbol='shop.Item']").click()
    expect(graph.locator(".node.selected")).to_contain_text("Item")
    graph.locator("[data-symbol='shop.Book']").click()
    expect(graph.locator("[data-symbol='shop.Ebook']")).to_be_visible()
    expect(treemap.locator(".selected")).to_contain_text("Book")
    treemap.locator("[data-symbol='shop.Shop']").click()
    expect(tree.get_by_role("treeitem", selected=True)).to_have_text("Shop")
    expect(diff.locator(".added").filter(has_text="class Ebook")).to_be_visible()

    table.get_by_label("Filter name").fill("=total")
    table.get_by_role("button", name="code_size").click()
    expect(table.locator("th[aria-sort=ascending]")).to_be_visible()
    expect(table.locator("tbody tr")).to_have_count(2)
    table.get_by_role("link").first.click()
    cursor_on(code, "shop.Shop.total(Lshop/Priced;)I")
    table.get_by_role("button", name="Copy as code").click()
    expect(table).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert in_kernel(page, f"print(*{copied}.descriptor)") == "(Lshop/Priced;)I (Ljava/util/List;)I"

    files = {}
    for format in ("SVG", "PNG"):
        with page.expect_download() as download:
            graph.get_by_role("button", name=format).click()
        files[format] = download.value.path().read_bytes()
    assert "Shop" in ElementTree.fromstring(files["SVG"]).itertext()
    assert files["PNG"].startswith(b"\x89PNG")

    graph.get_by_role("application").focus()
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "contents/parts" in response.url
    ):
        press(page, "ControlOrMeta+s")
    cells = json.loads((lab.cwd / "parts.ipynb").read_text(encoding="utf-8"))["cells"]
    assert all({"text/html", "image/svg+xml"} & set(cell["outputs"][-1]["data"]) for cell in cells[2:6])

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(tree.get_by_role("alert").first).to_contain_text("kernel behind this viewer is gone")


def test_notebook_7_at_a_narrow_width_with_a_long_tree(notebook, lab):
    entries = {f"data/{number:05}.txt": "" for number in range(20_000)} | {f"data/z{HTML}": HTML}
    make_jar(lab.cwd / "many.jar", entries)
    page, viewer = notebook("jarlab.view(jarlab.open(['shop.jar', 'many.jar']))", app="notebook", width=520)
    viewer.get_by_role("treeitem", name="Code").wait_for()
    viewer.get_by_role("tree").focus()
    for last in ("Resources", "data", "onerror"):
        press(page, "End")
        expect(viewer.locator(".tree .cursor")).to_contain_text(last)
        press(page, "Enter")
        expect(viewer.locator(".tree .cursor")).not_to_have_attribute("aria-expanded", "false")
    expect(viewer.get_by_role("listbox", name="Code")).to_have_text(HTML)
    expect(viewer.locator("img")).to_have_count(0)
    assert viewer.get_by_role("treeitem").count() < 50
    assert viewer.locator(".jarlab").evaluate("root => root.scrollWidth <= root.clientWidth")
    assert viewer.locator(".code").bounding_box()["width"] > 0.9 * viewer.bounding_box()["width"]


def test_the_package_map_opens_whole(notebook):
    _, viewer = notebook(f"GraphViewer(jarlab.open({str(artifact(GUAVA))!r}), 'packages', height=200)")
    expect(viewer.locator(".node")).to_have_count(16)
    area, drawn = (viewer.locator(part).bounding_box() for part in (".canvas", ".canvas > svg > g"))
    assert drawn["width"] <= area["width"] and drawn["height"] <= area["height"]
