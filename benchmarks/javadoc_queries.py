"""A library's sources without their comments, and the first sentence of each method's Javadoc."""

import html
import re
import zipfile
from typing import NamedTuple

from jarlab.formats.java_syntax import parse
from jarlab.formats.text import decode, unix_lines
from jarlab.sources.search.declarations import parse_file
from tests.support.downloads import artifact


class Query(NamedTuple):
    sentence: str
    path: str
    line: int
    """Of the method's name. Taking the comments out moves no line."""


def stripped_library(coordinates):
    """The text of each file by its path, and the queries."""
    files, queries = {}, []
    with zipfile.ZipFile(artifact(coordinates, "sources")) as jar:
        for path in sorted(name for name in jar.namelist() if name.endswith(".java")):
            data = unix_lines(decode(jar.read(path))).encode()
            files[path] = _without_comments(data).decode()
            for method in parse_file(path, data).declarations:
                if method.kind == "method" and (
                    sentence := _first_sentence(data[slice(*method.extent)].decode())
                ):
                    queries.append(Query(sentence, path, data.count(b"\n", 0, method.name_at) + 1))
    return files, queries


def _without_comments(data):
    pieces, position, pending = [], 0, [parse(data)]
    while pending:
        node = pending.pop()
        if node.type.endswith("comment"):
            pieces += data[position : node.start_byte], b"\n" * node.text.count(b"\n") or b" "
            position = node.end_byte
        pending += reversed(node.children)
    return b"".join([*pieces, data[position:]])


def _first_sentence(method):
    """Empty where there is none, as under `{@inheritDoc}`."""
    if not method.startswith("/**"):
        return ""
    text = re.sub(r"(?m)^\s*\*+", "", method[3:].partition("*/")[0])
    text = re.split(r"(?m)^\s*@\w", text)[0]
    if text.lstrip().startswith("{@inheritDoc}"):
        return ""
    text = re.sub(r"\{@\w+\s*([^}]*)\}", r"\1", re.sub(r"(?<!\w)</?[a-z]\w*[^>]*>|</\w+>", " ", text))
    return re.split(r"(?<=\.)\s", " ".join(html.unescape(text).split()))[0]
