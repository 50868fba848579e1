"""Notes such as TODO, in comments only."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath

from jarlab.errors import InvalidParams
from jarlab.formats.syntax_trees import line_of, text_of, walk
from jarlab.formats.text import unix_lines
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.projects.findings import shortened
from jarlab.kit.projects.tree import Tree
from jarlab.paging import Rows

_LEXERS = {
    ".kt": "kotlin",
    ".kts": "kotlin",
    ".groovy": "groovy",
    ".gradle": "groovy",
    ".scala": "scala",
    ".js": "javascript",
    ".mjs": "javascript",
    ".cjs": "javascript",
    ".ts": "typescript",
    ".xml": "xml",
    ".fxml": "xml",
    ".html": "html",
    ".css": "css",
    ".scss": "scss",
    ".sql": "sql",
    ".properties": "properties",
    ".yml": "yaml",
    ".yaml": "yaml",
    ".toml": "toml",
    ".py": "python",
    ".sh": "bash",
}
# Others are also ordinary words and placeholders, and count only where a note begins.
_ANYWHERE = ("TODO", "FIXME")
_COMMENT = re.compile(r"Token\.Comment(?!\.Preproc)")
_DECORATION = " \t/*#!<-@["


def todos(tree: Tree, tags: list[str]) -> Rows:
    if not all(re.fullmatch(r"\w+", tag) for tag in tags):
        raise InvalidParams("Each tag must be one word, such as TODO.")
    marker = re.compile(rf"(?<![\w.-])({'|'.join(tags)})(?![\w]|\.\w)(?:\(([^()]*)\))?(\s*:)?", re.IGNORECASE)
    rows = []
    for name, text in tree.texts(".java", *_LEXERS):
        for first, comment in _comments(name, unix_lines(text)) if marker.search(text) else ():
            for number, line in enumerate(comment.split("\n"), first):
                if found := next((each for each in marker.finditer(line) if _is_note(each)), None):
                    note = shortened(re.sub(r"(\*/|-->)\s*$", "", line[found.end() :]).lstrip(" -"))
                    row = {"tag": found[1].upper(), "file": name, "line": number, "text": note}
                    rows.append(row | {"owner": found[2], "evidence": shortened(line)})
    tree.require("source file")
    facts = {"tags": dict(Counter(row["tag"] for row in rows)), "filesRead": tree.files_read}
    return Rows({"todos": rows, "skipped": [each.row() for each in tree.skipped]}, facts)


def _is_note(found: re.Match[str]) -> bool:
    before = found.string[: found.start()]
    opens = not before.strip(_DECORATION)
    if found[1].isupper():
        return opens or bool(found[3]) or found[1] in _ANYWHERE
    return opens and (bool(found[3]) or before.endswith("@") or found[1] in map(str.lower, _ANYWHERE))


def _comments(name: str, text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its first line."""
    if (language := _LEXERS.get(PurePath(name).suffix.lower())) is None:
        nodes = walk(JavaSource(text).root)
        yield from ((line_of(node), text_of(node)) for node in nodes if node.type.endswith("_comment"))
        return

    from pygments.lexers import get_lexer_by_name

    line, tokens = 1, get_lexer_by_name(language, stripnl=False).get_tokens(text)
    for is_comment, run in groupby(tokens, lambda token: _COMMENT.match(str(token[0])) is not None):
        written = "".join(value for _, value in run)
        if is_comment:
            yield line, written
        line += written.count("\n")
