"""The feed, the side panel and agents' cells, in real JupyterLab with an agent over HTTP."""

import json
from contextlib import contextmanager

import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from tests.support.browser import command, in_kernel, run_all
from tests.support.remote import agent_of, connected, remote_agent

HTML = "<img src=x onerror=\"document.title='owned'\">"
OPENING = ["import jarlab\nws = jarlab.open('shop.jar')", "jarlab.feed()"]


@pytest.fixture(scope="module")
def page(server, browser):
    opened = server.open_notebook(browser, OPENING, name="audit.ipynb")
    run_all(opened)
    expect(opened.locator(".feed")).to_contain_text("None connected")
    return opened


@pytest.fixture(scope="module")
def agent(server, page):
    with agent_of(server, name=f"helper {HTML}") as joined:
        yield joined


def cells(page):
    return page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")


def newest(page):
    return page.locator(".feed li").first


def test_the_feed_lists_a_call_as_text_and_inserts_it_as_a_cell_with_the_same_result(page, agent):
    got = agent.call("query", sql=f"select $${HTML}$$ as text, count(*) from classes")

    expect(newest(page).locator("summary")).to_contain_text(f"helper {HTML}queryselect $${HTML}$$")
    newest(page).locator("summary").press("Enter")
    expect(newest(page).locator("dd").last).to_have_text(json.dumps(got, separators=(",", ":")))
    assert page.locator(".feed img").count() == 0

    newest(page).get_by_role("button", name="Insert cell").press("Enter")
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("jarlab.call(")
    assert cells(page)[2]["execution_count"] is None
    command(page, "notebook:run-cell")
    assert json.loads(in_kernel(page, "import json; print(json.dumps(Out[max(Out)]))")) == got
    command(page, "notebook:delete-cell")


def test_an_edit_is_reverted_from_the_feed_unless_a_later_one_is_in_its_way(page, agent):
    agent.call("rename_symbol", oldName="shop.Book", newName="Novel")
    agent.call("rename_symbol", oldName="shop.Novel", newName="Tome")
    first, second = (
        page.locator(".feed li", has_text=text) for text in ("shop.Book, Novel", "shop.Novel, Tome")
    )

    first.get_by_role("button", name="Revert").click()
    expect(page.locator(".feed .notice")).to_contain_text("Tome")
    for row in (second, first):
        row.get_by_role("button", name="Revert").click()
        expect(row).to_contain_text("reverted")
    assert (
        in_kernel(page, "print('shop.Book' in set(ws.classes.name), ws.history.author.iloc[-1])")
        == "True analyst"
    )

    in_kernel(page, "ws.undo()")
    expect(first.get_by_role("button", name="Revert")).to_be_visible()
    in_kernel(page, "ws.redo()")


def test_the_feeds_switch_holds_the_agent_even_while_a_cell_runs(server, page, agent):
    with busy_cell(server, page):
        for label, code in (("Read-only", "READ_ONLY"), ("Paused", "AGENT_PAUSED")):
            page.locator(".feed").get_by_role("button", name=label).click()
            expect(page.locator(".feed").get_by_role("button", name=label, pressed=True)).to_be_visible()
            assert agent.error("comment", symbol="Shop", text=label).code == code
            expect(newest(page)).to_contain_text(f"{label}refused")

    page.locator(".feed").get_by_role("button", name="Can edit").click()
    expect(page.locator(".feed").get_by_role("button", name="Can edit", pressed=True)).to_be_visible()
    assert agent.call("comment", symbol="Shop", text="allowed")["editId"]


def test_an_agents_cell_is_marked_and_not_run_even_while_a_cell_runs(server, page, agent):
    with busy_cell(server, page):
        assert agent.call("add_cell", source="ran = True")["notebook"] == "audit.ipynb"
        expect(page.locator(".jp-Cell").last).to_have_attribute("data-jarlab-agent", f"helper {HTML}")

    assert in_kernel(page, "print('ran' in globals())") == "False"
    assert cells(page)[-1]["execution_count"] is None
    assert cells(page)[-1]["metadata"]["jarlab"]["agent"] == f"helper {HTML}"


def test_an_agents_markdown_embeds_nothing(page, agent):
    agent.call("add_cell", kind="markdown", source=f"**Note** on `List<T>`: {HTML} ![a](x.png)")
    text = page.locator(".jp-MarkdownCell .jp-RenderedMarkdown")

    expect(text).to_contain_text(f"Note on List<T>: {HTML} !a")
    assert text.locator("img").count() == 0


def test_the_panel_shows_who_is_where_and_pauses_while_a_cell_runs(server, page, agent):
    agent.call("get_context")
    command(page, "jarlab:show-panel")
    card = page.locator("#jarlab-panel section", has_text="audit.ipynb")
    expect(card.get_by_role("listitem")).to_have_text(["shop.jar", f"helper {HTML}agent"])

    with busy_cell(server, page):
        card.get_by_role("button", name="Paused").press("Space")
        expect(card.get_by_role("button", name="Paused", pressed=True)).to_be_focused()
        assert agent.error("get_context").code == "AGENT_PAUSED"

    card.get_by_role("button", name="Can edit").click()
    expect(page.locator(".feed").get_by_role("button", name="Can edit", pressed=True)).to_be_visible()
    assert agent.call("get_context")["name"] == "shop.jar"


def test_the_configurations_that_the_panel_copies_connect(server, page):
    command(page, "jarlab:show-panel")
    panel = page.locator("#jarlab-panel")

    def copied(where):
        panel.get_by_role("combobox", name="Client").select_option("Cursor")
        panel.get_by_role("combobox", name="Where it runs").select_option(where)
        panel.get_by_role("button", name="Copy").click()
        return json.loads(page.evaluate("navigator.clipboard.readText()"))["mcpServers"]["jarlab"]

    with remote_agent(**copied("On another machine")) as remote:
        assert remote.call("get_context")["name"] == "shop.jar"
    assert server.token not in panel.inner_text()
    with connected(Client(StdioServerParameters(**copied("On Jupyter's machine")))) as local:
        assert local.call("get_context")["name"] == "shop.jar"


def test_show_moves_the_explorer(page, agent):
    cell = {"cell_type": "code", "source": "jarlab.view(ws)"}
    page.evaluate("(cell) => { jupyterapp.shell.currentWidget.model.sharedModel.insertCell(0, cell) }", cell)
    page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")
    command(page, "notebook:run-cell")
    explorer = page.locator(".jp-OutputArea").first
    expect(explorer).to_contain_text("shop")

    assert agent.call("show", symbol="Item.price", note=f"Look: {HTML}")["viewers"] == 1
    expect(explorer).to_contain_text(f"Look: {HTML}")
    expect(explorer).to_contain_text("VAT")


def test_a_page_that_is_reloaded_gets_the_feed_and_the_marks_back_and_can_go_further_back(page, agent):
    for number in range(45):
        agent.call("list_classes", filter=f"number {number}")
    command(page, "docmanager:save")
    page.reload()

    expect(newest(page)).to_contain_text("number 44")
    expect(page.locator("[data-jarlab-agent]")).to_have_count(2)
    expect(page.locator(".feed li")).to_have_count(40)
    page.get_by_role("button", name="Show earlier calls").click()
    expect(page.locator(".feed li").last).to_contain_text("count(*) from classes")
    expect(page.get_by_role("button", name="Show earlier calls")).to_be_hidden()


def test_a_feed_says_when_its_kernel_is_gone(page):
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }")
    expect(page.locator(".feed")).to_contain_text("kernel is gone")


def test_notebook_7_takes_an_agents_cell(server, browser):
    server.end_kernels()
    page = server.open_notebook(browser, OPENING, app="notebook")
    run_all(page)
    with agent_of(server, name="seven") as agent:
        agent.call("add_cell", source="ws.classes")
    expect(page.locator("[data-jarlab-agent=seven]")).to_contain_text("ws.classes")
    expect(newest(page)).to_contain_text("add_cell")


@contextmanager
def busy_cell(server, page):
    flag = server.folder / "busy"
    flag.touch()
    page.evaluate(
        """(code) => new Promise((resolve) => {
            const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
            const future = kernel.requestExecute({code});
            future.onIOPub = (message) => message.content.text && resolve();
        })""",
        "import os, time\nprint('busy', flush=True)\nwhile os.path.exists('busy'): time.sleep(0.01)",
    )
    try:
        yield
    finally:
        flag.unlink()
