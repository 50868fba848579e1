"""One rename in guava, and a mapping of 100,000 names. Each includes the journal and a rebuilt `ws.calls`."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import jarlab
from benchmarks.harness import cold, python, report
from tests.support.downloads import GROOVY, GUAVA, JACKSON, SCALA, artifact

NAMES = 100_000
ROUNDS = 5
SYMBOLS = {
    "a class": "com.google.common.collect.ImmutableList",
    "a method with its overrides": "com.google.common.collect.Multimap#put",
    "a field": "com.google.common.collect.RegularImmutableList#array",
}

FIRST_RENAME = """
import json, sys, time, jarlab
ws = jarlab.open(sys.argv[1])
ws.calls
started = time.perf_counter()
ws.rename(sys.argv[2], "Renamed")
ws.calls
print(json.dumps(time.perf_counter() - started))
ws.undo()
ws.close()
"""

APPLY = """
import json, sys, time, jarlab
ws = jarlab.open(sys.argv[2:])
ws.calls
started = time.perf_counter()
result = ws.apply_mappings(sys.argv[1])
ws.calls
print(json.dumps([time.perf_counter() - started, len(result.renamed)]))
ws.undo()
ws.close()
"""


def one_rename():
    guava = artifact(GUAVA)
    with jarlab.open(guava) as ws:
        for what, symbol in SYMBOLS.items():
            times = []
            for number in range(21):
                started = time.perf_counter()
                ws.rename(symbol, f"renamed{number}")
                len(ws.calls)
                times.append(time.perf_counter() - started)
            seconds = statistics.median(times)
            report(f"Rename {what} in guava", f"{seconds * 1000:.0f} ms", "under 100 ms", seconds < 0.1)
        ws.undo(len(ws.history))
    runs = [cold(*python(FIRST_RENAME, guava, SYMBOLS["a class"])).figures for _ in range(ROUNDS)]
    seconds = statistics.median(runs)
    report(
        "The first rename of a process, imports included",
        f"{seconds * 1000:.0f} ms",
        "under 100 ms",
        seconds < 0.1,
    )


def write_mapping(jars, path):
    """Tiny v1: a new name for every class, and for as many members as make up the number."""
    with jarlab.open(jars) as ws:
        classes = [name.replace(".", "/") for name in ws.classes.name if not name.endswith("package-info")]
        members = [
            (row.owner.replace(".", "/"), kind, row.descriptor, row.name)
            for kind, table in (("METHOD", ws.methods), ("FIELD", ws.fields))
            for row in table.itertuples()
            if not row.name.startswith("<")
        ]
    lines = [f"CLASS\t{name}\t{name.rpartition('/')[0]}/Class{at}" for at, name in enumerate(classes)]
    lines += [f"{kind}\t{owner}\t{form}\t{name}\t{name}Mapped" for owner, kind, form, name in sorted(members)]
    assert len(lines) >= NAMES
    path.write_text("\n".join(["v1\told\tnew", *lines[:NAMES]]), encoding="utf-8")
    return path


def mapping(folder):
    jars = [artifact(coordinates) for coordinates in (GUAVA, JACKSON, GROOVY, SCALA)]
    path = write_mapping(jars, Path(folder, "names.tiny"))
    seconds, renamed = sorted(cold(*python(APPLY, path, *jars)).figures for _ in range(ROUNDS))[ROUNDS // 2]
    work = f"Apply a mapping of {NAMES:,} names to four libraries ({renamed:,} renamed with their families)"
    report(work, f"{seconds:.2f} s", "under 3 s", seconds < 3)


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JARLAB_HOME"] = folder
        one_rename()
        mapping(folder)


if __name__ == "__main__":
    main()
