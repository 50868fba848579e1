"""Each test makes the other thread's step fall at the worst moment, so that none has to win a race."""

import gc
import threading
from contextlib import ExitStack

import pytest

from jarlab.formats import collector
from jarlab.index import resolver
from tests.support.editing import make_traps, own_home, traps, ws  # noqa: F401
from tests.support.tools import call

# ruff: noqa: F811

EDITS = {
    "rename_symbol": {"className": "app.Square", "oldName": "area", "newName": "size"},
    "edit_bytecode": {"className": "app.Square", "operation": "edit_method", "methodName": "area"}
    | {"accessFlags": "public final"},
}


@pytest.mark.parametrize("tool", EDITS)
def test_an_undo_does_not_come_between_a_tools_lookup_and_its_edit(ws, monkeypatch, tool):
    ws.rename("app.Square", "Box")
    analyst, look_up, heard = threading.Thread(target=ws.undo), resolver.resolve_class, []

    def look_up_slowly(*arguments):
        found = look_up(*arguments)
        if analyst.ident is None:
            analyst.start()
            analyst.join(0.2)
        return found

    def listen(event):
        other = threading.Thread(target=ws.comment, args=("app.Main", None), daemon=True)
        other.start()
        other.join(30)
        heard.append((event, other.is_alive()))

    stop = ws._observe(listen)
    monkeypatch.setattr(resolver, "resolve_class", look_up_slowly)
    assert call(tool, **EDITS[tool])["editId"] == 2
    analyst.join()
    stop()
    assert list(ws.history.id) == [1]
    assert heard == [("snapshot", False)] * 2


def test_overlapping_pauses_leave_the_collector_on(monkeypatch):
    first, is_enabled = ExitStack(), gc.isenabled
    first.enter_context(collector.collector_paused())
    monkeypatch.setattr(gc, "isenabled", lambda: (is_enabled(), first.close())[0])
    with collector.collector_paused():
        pass
    left_on = is_enabled()
    gc.enable()
    assert left_on
