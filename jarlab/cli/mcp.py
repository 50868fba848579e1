"""`jarlab mcp`."""

from __future__ import annotations

import argparse

from jarlab.live.router import Router
from jarlab.ops.groups import Selection


def mcp(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("jarlab mcp", description="Serve the tools to an agent over stdio.")
    for flag, state in (("--enable", "on"), ("--disable", "off")):
        about = f"tools or groups to turn {state}, with commas between"
        parser.add_argument(flag, action="append", default=[], metavar="NAMES", help=about)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--kernel", help="join only this kernel: its id, its process id or its notebook")
    where.add_argument("--headless", action="store_true", help="join no kernel")
    options = parser.parse_args(arguments)
    selection = Selection.read(options.enable, options.disable)

    from jarlab.server.app import build_server
    from jarlab.server.clients import Client
    from jarlab.server.stdio import serve

    client = Client(Router(kernel=options.kernel, headless=options.headless))
    serve(build_server(selection, lambda _context: client))
    return 0
