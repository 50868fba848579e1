"""What runs in the kernel's cells."""

import json
from pathlib import Path

import jarlab
from benchmarks import footprint
from benchmarks.soak.script import QUESTIONS, Analyst, ask

_kept = []


def open_workspace(jar, fault):
    analyst = Analyst(jarlab.open(jar))
    analyst.set_up()
    # As when a browser shows the feed.
    jarlab.feed()._receive(None, {"view": "soak", "before": None}, [])
    if fault:
        FAULTS[fault](analyst.ws)
    return analyst


def work(analyst, steps, log):
    """Between its steps the cell holds the interpreter, as one that computes does."""
    calls = []
    for _ in range(steps):
        calls += analyst.step()
        sum(number * number for number in range(100_000))
    # IPython keeps all that a cell prints, which would count as growth.
    Path(log).write_text(json.dumps(calls), "utf-8")


def measure(analyst):
    size, blocks = footprint.size_of(analyst.ws._history)
    print(json.dumps(footprint.from_inside() | {"history bytes": size, "history blocks": blocks}))


def answers(analyst):
    numbered = ((kind, number) for kind, questions in QUESTIONS.items() for number in range(len(questions)))
    return {(kind, number): ask(analyst.call, kind, number) for kind, number in numbered}


def _stale(ws):
    """Now and then a snapshot inherits the tables from before a rename."""
    last = [ws.snapshot]

    def spoil(_event):
        if ws._history.last_id % 10 == 0:
            ws.snapshot._cache.update(last[0].tables)
        ws.snapshot.tables = {("table", name): ws.snapshot.table(name) for name in ("methods", "classes")}
        last[0] = ws.snapshot

    last[0].tables = {}
    ws._observe(spoil)


def _lost(ws):
    """One edit is acknowledged and never made."""
    commit = ws._commit
    ws._commit = lambda snapshot, history: _kept.append(1) or len(_kept) == 30 or commit(snapshot, history)


def _leak(ws):
    """Every snapshot is kept."""
    ws._observe(lambda _event: _kept.append(ws.snapshot))


FAULTS = {"stale": _stale, "lost": _lost, "leak": _leak}
"""To see that each check can fail."""
