"""Calling tools in this process, as an agent would: limited, and confined to the default roots."""

import json
import re

from jarlab.ops import Caller, dispatch
from jarlab.sandbox import Sandbox


def call(tool, /, **arguments):
    return dispatch.call(tool, arguments, Caller("test", Sandbox.for_agent()))


def next_arguments(page):
    """What a page says to change in the arguments to get the next one; None on the last."""
    if isinstance(page, dict):
        return page.get("next")
    found = re.search(r"Next page: (\{[^\n]*\})\]\Z", page)
    return json.loads(found[1]) if found else None


def pages(tool, /, *, through=call, **arguments):
    found = [through(tool, **arguments)]
    while following := next_arguments(found[-1]):
        arguments |= following
        found.append(through(tool, **arguments))
    return found


def body(page):
    """A page of text without the note that ends it."""
    return re.sub(r"\n\[(?:workspaceId|Cut)[^\n]*\]\Z", "", page)
