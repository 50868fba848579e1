"""What an agent puts before the analyst: a place in their viewers, or a cell in their notebook."""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Literal, NamedTuple

from jarlab import progress
from jarlab.errors import InvalidParams, JarlabError
from jarlab.ops import Caller, Data, Effect, operation
from jarlab.paging import plain

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

_COMM_TARGET = "jarlab.cells"
_COMM_VERSION = 1
_ANSWER_SECONDS = 8
_SQL_SECONDS = 30
# A fenced block, a code span, or what would open an HTML tag or an image outside both.
_MARKUP = re.compile(r"(?ms)^```\w*\n.*?^```|(?<![`\\])`[^`\n|]+`(?!`)|(?P<opener><(?=\S)|!(?=\[))")


class NoNotebook(JarlabError):
    code = "NO_NOTEBOOK"


class _Offer(NamedTuple):
    cell: Data
    taker: SimpleQueue[str]


_offers: dict[str, _Offer] = {}


@operation(group="notebook", title="Show the analyst", effect=Effect.NAVIGATES)
def show(
    workspace: Workspace, caller: Caller, symbol: str | None = None, sql: str | None = None, note: str = ""
) -> Data:
    """Move the analyst's viewers to a symbol, or to the result of a query.

    Args:
        symbol: A class, method or field.
        sql: A statement as for query.
        note: A sentence of plain text on what to look at.
    """
    from jarlab.analysis.sql import run_sql
    from jarlab.workspace import showing

    if (symbol is None) == (sql is None):
        raise InvalidParams("show takes either symbol or sql.")
    if sql is not None:
        run_sql(workspace.snapshot, sql, limit=1, timeout=_SQL_SECONDS, more_tables=workspace._own_tables())
    target = None if symbol is None else workspace.resolve(symbol)
    shown = showing.Showing(symbol=target, sql=sql, note=plain(note), author=plain(caller.name))
    viewers = showing.show(workspace, shown)
    result: Data = {"viewers": viewers} | ({"selection": target} if target else {})
    if not viewers:
        result["note"] = "The analyst has no viewer open on this workspace. jarlab.view(ws) opens one."
    return result


@operation(group="notebook", title="Add a cell", effect=Effect.PROPOSES)
def add_cell(caller: Caller, source: str, kind: Literal["code", "markdown"] = "code") -> Data:
    """Add a cell to the analyst's notebook, marked as yours. It is not run: that is their choice.

    Args:
        source: Python, or Markdown. HTML and images in Markdown show as text.
    """
    if not source.strip():
        raise InvalidParams("source is empty.")
    advice = "Put the text in your reply instead, for the analyst to paste."
    if not progress.in_kernel():
        raise NoNotebook("No notebook is attached, so there is nowhere to add a cell.", advice)
    text = plain(source if kind == "code" else _without_embeds(source))
    notebook = _offer({"source": text, "kind": kind, "agent": plain(caller.name)})
    if notebook is None:
        raise NoNotebook(
            "No cell was added. That takes a notebook which is open in JupyterLab or Notebook 7, with "
            "jarlab's extension, and none answered for this kernel.",
            advice,
        )
    return {"notebook": notebook, "run": False}


def _without_embeds(markdown: str) -> str:
    """Jupyter removes scripts but loads images, and an image's address can carry data away."""
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};" if found["opener"] else found[0], markdown)


def claim(offer_id: str, notebook: str) -> Data | None:
    """The cell, for the first page that asks while it is on offer."""
    offer = _offers.pop(offer_id, None)
    if offer is None:
        return None
    offer.taker.put(notebook)
    return offer.cell


def _offer(cell: Data) -> str | None:
    """The notebook that took the cell. None can take it after this has given up.

    A comm only tells the page. It claims the cell over the link, since a comm's reply would wait for the
    running cell.
    """
    import comm

    offer_id, offer = os.urandom(16).hex(), _Offer(cell, SimpleQueue())
    _offers[offer_id] = offer
    notice = comm.create_comm(target_name=_COMM_TARGET, data={"version": _COMM_VERSION, "offer": offer_id})
    try:
        deadline = time.monotonic() + _ANSWER_SECONDS
        while time.monotonic() < deadline:
            progress.check_cancelled()
            with suppress(Empty):
                return offer.taker.get(timeout=0.05)
    finally:
        is_unclaimed = _offers.pop(offer_id, None) is not None
        notice.close()
    return None if is_unclaimed else offer.taker.get()
