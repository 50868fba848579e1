"""What the actors do. Every edit writes a mark that no other has, so an answer tells which edits it saw.

A mark such as `Z07v200031` stands in one place (7: a class's name, say) and has a version. All are equally
long, so any answer is the same in every state once the versions are blanked.
"""

import json
import random
import re
import time
from collections import deque
from typing import NamedTuple

from jarlab.errors import JarlabError

JAR = "commons-cli:commons-cli:1.9.0"
PACKAGE = "org.apache.commons.cli"
MARK = re.compile(r"Z(\d\d)v(\d{6})")
LAST_EDIT = 99
"""The place that holds the id of the history's last edit."""

_CLASSES = "OptionGroup Options OptionValidator Util GnuParser MissingOptionException DeprecatedAttributes"
_METHODS = (
    "Options#getOption Options#hasShortOption OptionGroup#setSelected OptionGroup#getNames Option#getKey "
    "OptionValidator#validate Util#stripLeadingHyphens Parser#flatten Option#getLongOpt Option#getArgs"
)
_FIELDS = "Options#shortOpts Options#longOpts OptionGroup#optionMap OptionGroup#selected Option#argName"
_PATCHED = "OptionGroup#toString Options#toString DeprecatedAttributes#getSince"
PLACES = [
    (kind, f"{PACKAGE}.{symbol}")
    for kind, symbols in [
        ("rename", f"{_CLASSES} {_METHODS} {_FIELDS}"),
        ("comment", f"{_CLASSES} {_METHODS}"),
        ("patch", _PATCHED),
    ]
    for symbol in symbols.split()
]
"""Actors always use the archive's names, which go on resolving."""


def _questions():
    classes, methods = ([f"{PACKAGE}.{each}" for each in names.split()] for names in (_CLASSES, _METHODS))
    members = [dict(zip(("className", "methodName"), each.split("#"), strict=True)) for each in methods]
    queries = [
        "select id from methods where contains(name, '_Z') order by id",
        "select value, member from strings where value like 'Z%' order by 1",
        "select callee, count(*) from calls where contains(callee_name, '_Z') group by 1 order by 1",
        "select distinct field from field_refs where contains(field_name, '_Z') order by 1",
        f"select name from classes union select printf('Z{LAST_EDIT}v%06d', max(id)) from history order by 1",
    ]
    searches = [("_Z", "declaration"), ("flatten", "method"), ("Opts_Z", "field"), (r"^Z\d+v", "string")]
    return {
        "read": [
            ("list_classes", {}),
            *(("get_class_info", {"className": name}) for name in classes),
            *(("get_inheritance", {"className": name}) for name in classes),
            *(("jar_class_outline", {"class_name": name, "visibility": "private"}) for name in classes),
            *(("jar_disassemble", {"class_name": name}) for name in classes),
        ],
        "search": [
            ("search_code", {"query": text, "type": kind, "regex": True, "maxChars": 20_000})
            for text, kind in searches
        ],
        "query": [("query", {"sql": sql}) for sql in queries],
        "graph": [("get_call_graph", member) for member in members],
        "decompile": [("decompile_class", {"className": name}) for name in classes],
        "frame": [
            ("frame", {"table": "methods", "column": "id"}),
            ("frame", {"table": "strings", "column": "value"}),
        ],
    }


QUESTIONS = _questions()
_EDITS = {"rename": 8, "comment": 8, "patch": 0.6, "undo": 3}
_AGENT = {"read": 58, "search": 11, "query": 5, "graph": 3, "decompile": 3, **_EDITS}
_ANALYST = _AGENT | {"frame": 8, "revert": 3}
USES_JVM = ("decompile", "patch")


class Call(NamedTuple):
    actor: str
    kind: str
    request: object
    """A question's number, or the versions that an edit writes, as pairs with their places."""
    started: float
    ended: float
    """By the monotonic clock, which processes share."""
    answer: object
    error: str | None


def mark(place, version):
    return f"Z{place:02}v{version:06}"


def new_text(place, version):
    kind, symbol = PLACES[place]
    stem = re.split(r"[.#]", symbol)[-1] + "_" if kind == "rename" else ""
    return stem + mark(place, version)


def ask(call, kind, number):
    """The answer as text, without the workspace's id."""
    tool, arguments = QUESTIONS[kind][number]
    answer = call(tool, **arguments)
    if tool == "search_code":  # It finds former names too, which belong to no one state.
        answer = [hit for hit in answer["hits"] if hit.get("kind") != "renamed"]
    return re.sub(r"ws-\w{8}", "", answer if isinstance(answer, str) else json.dumps(answer))


class Agent:
    """Uses tools only. `call` runs one."""

    mix = _AGENT

    def __init__(self, name, number, call):
        self.name, self.call = name, call
        self._random, self._version = random.Random(number), (number + 1) * 100_000

    def step(self, before=lambda _kind: None):
        """The calls of one step, picked at random."""
        (kind,) = self._random.choices(list(self.mix), list(self.mix.values()))
        before(kind)
        if kind in QUESTIONS:
            number = self._random.randrange(len(QUESTIONS[kind]))
            return [self._timed(kind, number, lambda: ask(self.call, kind, number))]
        if kind in ("undo", "revert"):
            return getattr(self, kind)()
        return [self._edit(kind)]

    def undo(self):
        return [self._timed("undo", None, lambda: self.call("undo")["undone"][0]["editId"])]

    def write(self, kind, texts):
        """Gives the id of the edit."""
        symbol, text = next(iter(texts.items()))
        if kind == "rename":
            renames = [{"oldName": old, "newName": new} for old, new in texts.items()]
            if "#" in symbol and not renames[1:]:
                owner, name = symbol.split("#")
                return self.call("rename_symbol", className=owner, oldName=name, newName=text)["editId"]
            return self.call("rename_symbol", renames=renames)["editId"]
        if kind == "comment":
            return self.call("comment", symbol=symbol, text=text)["editId"]
        owner, name = symbol.split("#")
        patch = {"className": owner, "methodName": name, "operation": "return_constant", "value": text}
        return self.call("edit_bytecode", **patch)["editId"]

    def _edit(self, kind):
        fitting = [place for place, (its_kind, _) in enumerate(PLACES) if its_kind == kind]
        places = self._random.sample(fitting, self._random.choice((1, 1, 3)) if kind == "rename" else 1)
        self._version += 1
        texts = {PLACES[place][1]: new_text(place, self._version) for place in places}
        return self._timed(
            kind, [(place, self._version) for place in places], lambda: self.write(kind, texts)
        )

    def _timed(self, kind, request, work):
        started, answer, error = time.monotonic(), None, None
        try:
            answer = work()
        except JarlabError as raised:
            error = f"{raised.code}: {raised.message}"
        return Call(self.name, kind, request, started, time.monotonic(), answer, error)


class Analyst(Agent):
    """Uses the workspace's own methods, in the process that holds it."""

    mix = _ANALYST

    def __init__(self, ws):
        super().__init__("analyst", 0, self._call)
        self.ws, self._own = ws, deque(maxlen=4)

    def set_up(self):
        """Give every place its version 0, in an edit each."""
        for place, (kind, symbol) in enumerate(PLACES):
            self.write(kind, {symbol: new_text(place, 0)})
        self._own.clear()

    def write(self, kind, texts):
        if kind == "rename":
            result = self.ws.rename(texts)
        else:
            result = (self.ws.comment if kind == "comment" else self.ws.return_constant)(*texts.popitem())
        self._own.append(result.id)
        return result.id

    def undo(self):
        """The last edit, whoever made it. A new one comes first, so the set-up is never reached."""

        def stepped(result):
            return int(re.match(r"\w+ edit (\d+)", result.summary)[1])

        calls = [self._edit("comment"), self._timed("step back", None, lambda: stepped(self.ws.undo()))]
        if self._random.random() < 0.5:
            calls.append(self._timed("redo", None, lambda: stepped(self.ws.redo())))
        return calls

    def revert(self):
        if not self._own:
            return []
        edit = self._own.pop()
        return [self._timed("revert", edit, lambda: self.ws.revert(edit).id)]

    def _call(self, tool, /, **arguments):
        import jarlab

        if tool == "frame":
            return "\n".join(getattr(self.ws, arguments["table"])[arguments["column"]])
        return jarlab.call(tool, workspaceId=self.ws.id, **arguments)
