"""From a double click on an archive to a notebook, in real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.browser import command, in_kernel
from tests.support.remote import agent_of
from tests.support.shop import make_shop


@pytest.fixture(scope="module")
def page(server, browser):
    (server.folder / "in <b>it's").mkdir()
    (server.folder / "shop.jar").rename(server.folder / "in <b>it's" / "sh'op $1.jar")
    (server.folder / "in <b>it's" / "broken.apk").write_text("Not found")
    opened = server.open(browser, "lab")
    open_item(opened, "in <b>it's")
    return opened


def open_item(page, name):
    page.locator(".jp-DirListing-item", has_text=name).dblclick()


def test_a_file_that_is_no_archive_says_so(page):
    open_item(page, "broken.apk")
    expect(page.locator(".jarlab-Explorer").get_by_role("alert")).to_contain_text("broken.apk")
    command(page, "application:close")


def test_from_the_file_browser_through_edits_to_a_notebook(server, page):
    folder = server.folder / "in <b>it's"
    jar = folder / "sh'op $1.jar"
    before = jar.read_bytes()
    open_item(page, jar.name)
    explorer = page.locator(".jarlab-Explorer")
    expect(explorer).to_contain_text("shop")

    expect(explorer.get_by_role("searchbox").first).to_be_focused()
    page.keyboard.type("Book")
    expect(explorer.locator(".explorer")).not_to_contain_text("Priced")
    page.keyboard.press("Enter")
    expect(explorer).to_contain_text("class Book")
    page.keyboard.press("n")
    explorer.locator(".prompt input").fill("Novel")
    page.keyboard.press("Enter")
    expect(explorer).to_contain_text("class Novel")

    with agent_of(server, name="helper") as agent:
        assert agent.call("get_context")["selection"] == "shop.Novel"
        agent.call("rename_symbol", oldName="shop.Novel", newName="Tome")
        expect(explorer).to_contain_text("class Tome")
        page.keyboard.press("u")
        expect(explorer).to_contain_text("class Novel")
        agent.call("show", symbol="Novel.net")

    page.reload()
    expect(explorer).to_contain_text("class Novel")

    # Whatever asks a document to save itself, the archive stays, and no copy of it is made.
    assert (
        page.evaluate("jupyterapp.shell.currentWidget.context.save().then(() => 'saved', () => 'no')") == "no"
    )
    assert jar.read_bytes() == before
    assert sorted(path.name for path in folder.iterdir()) == ["broken.apk", jar.name]

    page.get_by_role("button", name="Continue in a notebook").press("Enter")
    expect(explorer).to_have_count(0)
    expect(page.locator(".jp-Notebook .jarlab-viewer")).to_contain_text("class Novel")
    expect(page.locator(".jp-Notebook .feed")).to_be_attached()
    expect(page.locator(".jp-Notebook")).not_to_contain_text("unsaved edit")
    assert in_kernel(page, "print(ws.selection)") == "shop.Novel.net()I"
    nbformat.validate(nbformat.read(jar.with_suffix(".ipynb"), as_version=4))
    with agent_of(server, name="next") as agent:
        (workspace,) = agent.call("list_workspaces")["workspaces"]
        assert workspace["notebook"].endswith(".ipynb")


def test_a_second_notebook_replaces_none(server, page):
    notebook = server.folder / "in <b>it's" / "sh'op $1.ipynb"
    notebook.write_text(nbformat.writes(nbformat.v4.new_notebook()))
    before = notebook.read_bytes()
    open_item(page, "sh'op $1.jar")
    expect(page.locator(".jarlab-Explorer")).to_contain_text("shop")

    page.get_by_role("button", name="Continue in a notebook").click()
    expect(page.get_by_role("tab", name="Untitled.ipynb")).to_be_visible()
    assert notebook.read_bytes() == before


def test_a_tab_that_is_opened_again_has_its_edits(server, page):
    make_shop(server.folder / "again.jar")
    explorer = page.locator(".jarlab-Explorer")
    command(page, "docmanager:open", path="again.jar")
    explorer.get_by_role("treeitem", name="Ebook").click()
    page.keyboard.press("n")
    explorer.locator(".prompt input").fill("Scroll")
    page.keyboard.press("Enter")
    expect(explorer.get_by_role("treeitem", name="Scroll")).to_be_visible()
    # The journal is free once its kernel has ended, which closing a tab does not wait for.
    page.evaluate("jupyterapp.shell.currentWidget.context.sessionContext.shutdown()")
    command(page, "application:close")

    command(page, "docmanager:open", path="again.jar")
    expect(explorer.locator(".note")).to_contain_text("Recovered 1 unsaved edit")
    expect(explorer.get_by_role("treeitem", name="Scroll")).to_be_visible()


def test_the_panel_says_where_no_agent_is(server, page):
    make_shop(server.folder / "alone.jar")
    command(page, "docmanager:open", path="alone.jar")
    command(page, "jarlab:show-panel")
    card = page.locator("#jarlab-panel section", has_text="alone.jar")
    expect(card).to_contain_text("No agent is connected")
