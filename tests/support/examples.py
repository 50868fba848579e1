"""Running the fenced blocks of a page of the manual, in order. A block's first line says what it is:

python        Runs in the page's namespace, which has `jarlab`. No expression may give an empty result.
sh            Each command runs in bash and must succeed, or end with a comment `# exits with N`.
sql           Runs in the page's `ws`, and must give rows.
json call     An MCP tool call, with `name` and `arguments`.
json, toml    Parsed. After a file's name, as in `toml team.toml`, also written for the blocks that follow.
ANY output    What the block before it gave. `…` stands for any text.
"""

import ast
import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

import jarlab
from tests.support.programs import require
from tests.support.tools import call

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


class Block(NamedTuple):
    place: str
    language: str
    role: str
    text: str


def tokens(page):
    """The page's blocks, each followed by what is inline in it."""
    for token in MarkdownIt().enable("table").parse(PAGES[page].read_text("utf-8")):
        yield token
        yield from token.children or ()


def blocks(page):
    """Each command is a block of its own, and so is one in running text that names an archive."""
    for token in tokens(page):
        if token.type == "code_inline" and re.match(r"(uv run )?jarlab \S+ \w+\.(jar|apk)\b", token.content):
            yield Block(page, "sh", "", token.content.removeprefix("uv run "))
        elif token.type in ("fence", "code_block"):
            language, _, role = token.info.partition(" ")
            is_commands = language == "sh" and not role
            texts = re.split(r"(?<![\\|])\n", token.content) if is_commands else [token.content]
            yield from (Block(f"{page}:{token.map[0] + 1}", language, role, text) for text in texts if text)


class Reader:
    """Tries one page's examples in the working directory."""

    def __init__(self):
        self.names, self.result = {"jarlab": jarlab}, None

    def run(self, block):
        try:
            if block.role == "output":
                self._compare(block)
            else:
                self.result = getattr(self, f"_{block.language}", self._unknown)(block)
        except BaseException as error:
            error.add_note(f"In the example at {block.place}:\n{block.text}")
            raise

    def _unknown(self, block):
        raise AssertionError("Nothing runs this block. tests/support/examples.py has the kinds.")

    def _python(self, block):
        result = None
        for statement in ast.parse(block.text).body:
            if isinstance(statement, ast.Expr):
                result = eval(compile(ast.Expression(statement.value), block.place, "eval"), self.names)
                assert not hasattr(result, "__len__") or len(result), f"{ast.unparse(statement)} is empty"
            else:
                future = getattr(self.names.get("annotations"), "compiler_flag", 0)
                exec(compile(ast.Module([statement], []), block.place, "exec", future), self.names)
        return result

    def _sh(self, block):
        if "| jq " in " ".join(block.text.split()):
            require("jq", "jq")
        path = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
        done = subprocess.run(
            [require("bash", "bash"), "-o", "pipefail", "-c", block.text],
            env=os.environ | {"PATH": path},
            input="",
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        stated = re.search(r"# exits with (\d+)", block.text)
        assert done.returncode == int(stated[1] if stated else 0), done.stdout + done.stderr
        return done.stdout

    def _sql(self, block):
        rows = self.names["ws"].sql(block.text)
        assert len(rows)
        return rows

    def _json(self, block):
        value = json.loads(block.text)
        return call(value["name"], **value["arguments"]) if block.role == "call" else self._file(block)

    def _toml(self, block):
        tomllib.loads(block.text)
        return self._file(block)

    def _file(self, block):
        if block.role:
            Path(block.role).write_text(block.text, encoding="utf-8")

    def _compare(self, block):
        """Only the words count, so that a page may lay them out."""
        if block.language == "json":
            shown = json.dumps(self.result)
        else:
            shown = self.result.to_string() if hasattr(self.result, "to_string") else str(self.result)
        pattern = ".*".join(map(re.escape, " ".join(block.text.split()).split("…")))
        assert re.fullmatch(pattern, " ".join(shown.split())), f"It gives:\n{shown}"
