"""`jarlab doctor`: what this installation can do."""

from __future__ import annotations

import argparse
import platform

from jarlab import __version__, settings
from jarlab.cli import output
from jarlab.errors import JarlabError
from jarlab.formats.scan import COMPILED
from jarlab.jvm.runtime import find_runtime
from jarlab.live.router import Router
from jarlab.paging import Data, plain


def doctor(arguments: list[str]) -> int:
    about = "Report the scanner in use, Java and the kernels found."
    parser = argparse.ArgumentParser("jarlab doctor", description=about)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    options = parser.parse_args(arguments)

    report: Data = {"jarlab": __version__, "python": platform.python_version()}
    report["scanner"] = "compiled" if COMPILED else "interpreted"
    notices = [] if COMPILED else ["The scanner is slow. Install a C compiler, and then jarlab again."]
    try:
        runtime = find_runtime()
        report["java"] = {"version": runtime.version, "home": runtime.home, "from": runtime.origin}
    except JarlabError as error:
        report["java"] = None
        notices.append(str(error))
    report["folders"] = {
        "data": settings.data_dir(),
        "cache": settings.cache_dir(),
        "runtime": settings.runtime_dir(),
    }
    report["kernels"] = [
        {
            "id": kernel.record.kernel,
            "pid": kernel.record.pid,
            "notebook": kernel.record.notebook,
            "cwd": kernel.record.cwd,
            "workspaces": "too busy to answer" if held is None else [row["workspaceId"] for row in held],
        }
        for kernel, held in Router().survey()
    ]
    if not report["kernels"]:
        notices.append("No kernel is sharing. One does from its first jarlab.open.")
    output.show(plain(report | ({"notices": notices} if notices else {})), as_json=options.json)
    return 0
