"""Saved workspaces and journals, from their JSON to the edited program. The jar is always the same one."""

import functools
import io
import json
import random
from contextlib import suppress
from pathlib import Path

import jarlab
from fuzz.choosing import choose
from fuzz.files import written
from jarlab.editing.storage.edits import _packed
from jarlab.editing.storage.inputs import Inputs
from jarlab.editing.storage.recovery import read_journal
from jarlab.editing.storage.replay import replayed
from jarlab.index.classpath import ClassPath
from jarlab.index.snapshot import Snapshot
from jarlab.stored import JOURNAL
from tests.support.programs import make_jar
from tests.support.zoo import saying

_ODD_VALUES = [None, True, -1, 0, 2**63, 0.5, "", "\0", "\ud800", "a.B", "<init>", "()V", "I", [], {}, [[]]]
_MAPPING = 'p.Real -> a.A:\n# {"id":"sourceFile","fileName":"R.kt"}\n    1:3:void p.X.in():7:9 -> main\n'


@functools.cache
def _jar():
    entries = {f"{name}.class": saying("text", name) for name in ("a/A", "a/A$B", "a/C")}
    return written("in.jar", make_jar(io.BytesIO(), entries, 0).getvalue())


def seeds():
    with jarlab.open(_jar()) as ws:
        ws.rename("a.C.main", "start", force=True)
        ws.rename({("a.C.start", 0): "words"})
        ws.comment("a.C", "A comment")
        ws.comment("a.A", "Becomes a patch")
        ws.rename("a.C", "b.D")
        ws.revert(3)
        ws.apply_mappings(written("mapping.txt", _MAPPING.encode()), reverse=True)
        saved = json.loads(Path(ws.save(written("seed.jarlab", b""))).read_bytes())
    history = saved.pop("history")
    # A real patch would need the JVM.
    patch = _packed(saying("other", "a/A"), Snapshot(ClassPath(_jar())), "a.A")
    history[3] |= {"method": "replace_string", "patches": [["a.A", patch]]}
    header = saved | {**JOURNAL.stamp, "saved": []}
    journal = [header, {"keep": 0, "add": history[:3]}, {"keep": 2, "add": history[3:5]}]
    parts = [history, *([edit] for edit in history if edit["method"] != "revert")]
    return [_lines(journal), *(_lines([saved | {"history": part}]) for part in parts)]


def run(data):
    base = Snapshot(ClassPath(_jar()))
    if JOURNAL.name.encode() in data[:40]:
        unsaved = read_journal(written("in.jsonl", data), Inputs(base.classpath))
        assert unsaved.size >= 0
        replayed(base, unsaved.edits(base)).class_names()
        return
    # With both given, no path and no coordinates in the file are followed.
    with jarlab.load(written("in.jarlab", data), source=_jar(), libs=[]) as ws:
        choose(_USES, data)(ws)


def _saved_again(ws):
    path = ws.save(written("out.jarlab", b""))
    try:
        again = jarlab.load(path)
    except jarlab.JarlabError as error:
        raise AssertionError("jarlab saved what it cannot load") from error
    with again:
        assert again.arrow("methods") == ws.arrow("methods")


_USES = (
    _saved_again,
    lambda ws: ws.history,
    lambda ws: compile(ws.history_script(), "script", "exec"),
    lambda ws: [(ws.outline(name), ws.disassemble(name)) for name in ws.snapshot.class_names()],
    lambda ws: ws.export_jar(written("out.jar", b""), overwrite=True),
    lambda ws: ws.export_mappings(written("out.tiny", b""), overwrite=True),
    lambda ws: ws.retrace("at a.A.main(SourceFile:2)"),
)


def mutate(data, longest, seed):
    """Mostly a change to one value, which leaves the JSON whole."""
    from atheris import Mutate

    chance = random.Random(seed)
    with suppress(ValueError, RecursionError, IndexError):
        if chance.random() < 0.9:
            lines = [json.loads(line) for line in data.splitlines()]
            places = list(_places(lines))
            (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
            value, way = holder[key], chance.randrange(8)
            if way == 0:
                del holder[key]
            elif way < 4 and isinstance(value, str):
                holder[key] = Mutate(value.encode(errors="replace"), len(value) + 20).decode(errors="replace")
            else:
                holder[key] = chance.choice(_ODD_VALUES) if way % 2 else other[other_key]
            return _lines(lines)[:longest]
    return Mutate(data, longest)


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def _lines(values):
    return "".join(json.dumps(value) + "\n" for value in values).encode()
