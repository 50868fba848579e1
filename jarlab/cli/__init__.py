"""The command line. Each command imports only what it needs, since start-up is most of a short run."""

from __future__ import annotations

import errno
import importlib
import io
import os
import sys

from jarlab import __version__
from jarlab.errors import InvalidParams, JarlabError, did_you_mean

_OWN_COMMANDS = {
    "corpus": "Scan many archives into Parquet, and query them.",
    "demo": "Open JupyterLab on a tour of a real library.",
    "diff": "List what changed between two builds, and fail if that breaks clients.",
    "doctor": "Report the scanner in use, Java and the kernels found.",
    "entry-points": "List where execution starts: main methods, routes, components.",
    "findings": "List risky calls and embedded secrets, and whether they can be reached.",
    "linkage": "List what fails to link on a class path, and classes that it holds twice.",
    "mcp": "Serve the tools to an agent over stdio.",
    "setup": "Fetch the engines and the embedding model now, for use offline.",
}
_TABLE_COMMANDS = ("entry_points", "findings", "linkage")


def main(arguments: list[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    _write_exact_text()
    try:
        status = _run(words)
        sys.stdout.flush()
    except JarlabError as error:
        from jarlab.cli import output

        output.show_error(error, as_json="--json" in words)
        return 2 if isinstance(error, InvalidParams) else 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument, with no file's name.
        is_closed = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
        if not (is_closed or isinstance(error, BrokenPipeError)):
            raise
        # The reader, such as head, has had enough. Python would flush into the pipe again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _write_exact_text() -> None:
    """Into a file or a pipe, Windows would write its legacy code page, and double each CR of a source."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
        if not sys.stdout.isatty():
            encoding = sys.stdout.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")


def _run(words: list[str]) -> int:
    command, *rest = words or ["--help"]
    if command in ("-h", "--help", "help"):
        if rest:
            return _run([rest[0], "--help"])
        print(_overview())
        return 0
    if command == "--version":
        print("jarlab", __version__)
        return 0
    if (table := command.replace("-", "_")) in _TABLE_COMMANDS:
        from jarlab.cli.tables import show_table

        return show_table(table, _OWN_COMMANDS[table.replace("_", "-")], rest)
    if command in _OWN_COMMANDS:
        return int(getattr(importlib.import_module(f"jarlab.cli.{command}"), command)(rest))
    from jarlab.cli.tools import run_tool
    from jarlab.ops.registry import find, names

    try:
        operation = find(command.replace("-", "_"))
    except InvalidParams:
        commands = [*_OWN_COMMANDS, *(name.replace("_", "-") for name in names())]
        advice = did_you_mean(command, commands, limit=1) or "jarlab --help lists them."
        raise InvalidParams(f"There is no command {command}.", advice) from None
    return run_tool(operation, rest)


def _overview() -> str:
    import textwrap

    from jarlab.ops.groups import GROUPS
    from jarlab.ops.registry import kit_tools, operations

    sections = {"commands": _OWN_COMMANDS}
    for group in GROUPS:
        tools = (each for each in operations(lambda _: False).values() if each.group == group)
        sections[f"{group} tools"] = {each.name.replace("_", "-"): each.title for each in tools}
    lines = ["usage: jarlab COMMAND [ARCHIVE] [ARGUMENTS] [--json]", "", "Each command has --help."]
    for heading, commands in sections.items():
        if commands:
            lines += ["", f"{heading}:", *(f"  {name:<22}{about}" for name, about in commands.items())]
    lines += ["", "project kit:"]
    for group in GROUPS:
        if kit := " ".join(
            name.replace("_", "-") for name, each in kit_tools().items() if each.group == group
        ):
            lines += textwrap.wrap(
                kit, 100, initial_indent=f"  {group:<22}", subsequent_indent=" " * 24, break_on_hyphens=False
            )
    return "\n".join(lines)
