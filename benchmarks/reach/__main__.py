"""Name the parts to run: `recall`, `planted`, `control`, `scale`, `soot` and `soot-whole`.

By default all but the last run. `soot` leaves the JDK's code out, as jarlab does. `soot-whole` is Soot's
default, and takes far longer. With `--kept`, Soot's last results are used and it is not run again.
"""

import json
import random
import sys
import time
from collections import Counter

import jarlab
from benchmarks.harness import cold, python, report
from benchmarks.reach.programs import CONTROL, LARGE, PROGRAMS, class_path, executed, kept, soot, tool
from tests.support.downloads import ASM
from tests.support.programs import java

REACH = """
import json, sys, time
import jarlab
ws = jarlab.open(sys.argv[2:])
found = ws.reachable(algorithm=sys.argv[1])
print(json.dumps({"cpu": time.process_time(), "methods": list(found)}))
"""
SCALE = """
import json, sys, time
import jarlab
ws = jarlab.open(sys.argv[1:])
figures = {"reached": len(ws.reachable()), "cpu": time.process_time(), "queries": []}
figures["done"] = time.time()
for source, target in [
    (None, "javax.naming.InitialContext.lookup"),
    ("shop.Shop$Counter.place", "java.io.ObjectInputStream.readObject"),
    ("shop.Shop.main", "java.lang.ProcessBuilder.start"),
    ("shop.Shop$Counter.one", "shop.Shop.main"),
]:
    started = time.perf_counter(), time.process_time()
    ws.paths(source, target)
    figures["queries"].append((time.perf_counter() - started[0], time.process_time() - started[1]))
figures |= {"classes": len(ws.snapshot.class_names()), "networkx": "networkx" in sys.modules}
print(json.dumps(figures))
"""


def share(program, methods):
    """The share of the executed methods, and how many are marked, not counting the JDK's."""
    own = kept(program.folder / "methods.json", lambda: list(jarlab.open(class_path(program)).methods.id))
    marked = len(set(own) & set(methods))
    found = len(executed(program) & set(methods)) / len(executed(program))
    return (
        found,
        f"{found:.2%} of {len(executed(program)):,}; marks {marked:,} of {len(own):,}",
    )


def ours(program, algorithm):
    return cold(*python(REACH, algorithm, *class_path(program)))


def recall():
    for program in PROGRAMS:
        for algorithm in ("rta", "cha"):
            run = ours(program, algorithm)
            found, words = share(program, run.figures["methods"])
            figure = f"{words}; {run.seconds:.1f} s ({run.figures['cpu']:.1f} s of CPU)"
            report(f"{program.title}, {algorithm}", figure, "98% found", found >= 0.98)


def beside_soot(scope):
    for program in PROGRAMS:
        for algorithm in ("cha", "rta"):
            if "--kept" not in sys.argv:
                (program.folder / f"soot-{algorithm}-{scope}.json").unlink(missing_ok=True)
            peer, run = soot(program, algorithm, scope), ours(program, algorithm)
            words = share(program, peer["methods"])[1] if peer["methods"] else "failed or ran out of time"
            ratio, cpu = peer["seconds"] / run.seconds, peer["cpu"] / run.figures["cpu"]
            figure = (
                f"{words}; {peer['seconds']:.0f} s: jarlab is {ratio:.0f}× faster ({cpu:.0f}× by CPU time)"
            )
            met = ratio >= 10 and bool(peer["methods"])
            report(f"{program.title}, Soot's {algorithm} ({scope})", figure, "10× faster", met)


def plant(program):
    """Around 150 of the methods that run, picked at random."""
    chosen = program.folder / "chosen.txt"
    picks = random.Random(7).sample(sorted(executed(program)), 150)
    chosen.write_text("\n".join(picks))
    with jarlab.open(class_path(program)) as ws:
        hosts = set(ws.methods.archive[ws.methods.id.isin(picks)])
    jars, plants = [], {}
    for jar in class_path(program):
        name = jar.rpartition("/")[2]
        jars.append(str(program.folder / f"planted-{name}") if name in hosts else jar)
        if name in hosts:
            lines = java(
                *tool("Plant", ASM.replace(":asm:", ":asm-tree:")), jar, jars[-1], chosen
            ).splitlines()
            plants |= {method: kind for kind, method in (line.split("\t") for line in lines)}
    return jars, plants


def planted():
    for program in PROGRAMS:
        jars, plants = plant(program)
        with jarlab.open(jars) as ws:
            # A multi-release jar may load another copy of a host.
            plants = {method: plants[method] for method in set(plants) & set(ws.methods.id)}
            wrong = Counter(plants[method] for method in ws.reachable() & set(plants))
        dead = 1 - wrong.total() / len(plants)
        figure = f"{dead:.1%} of {len(plants):,} stay unreachable; marked: {json.dumps(wrong)}"
        report(f"{program.title}, planted dead methods", figure, "95%", dead >= 0.95)


def control():
    for program, expected in ((CONTROL, False), (PROGRAMS[0], True)):
        with jarlab.open(class_path(program)) as ws:
            paths = ws.paths(None, "JndiManager.lookup", limit=1)
            touches = any(method.startswith("javax.naming.") for method in ws.reachable())
        figure = f"a path of {len(paths[0])} methods" if paths else "no path"
        met = bool(paths) == touches == expected
        report(f"{program.title}, to JNDI", figure, "a path" if expected else "no path", met)


def scale():
    jars = list(dict.fromkeys([*class_path(PROGRAMS[1]), *class_path(LARGE)]))
    started = time.time()
    run = cold(*python(SCALE, *jars))
    figures = run.figures
    assert figures["classes"] >= 25_000 and not figures["networkx"]
    seconds = figures["done"] - started
    work = f"`reachable()` in a new process: {figures['reached']:,} methods in {figures['classes']:,} classes"
    report(work, f"{seconds:.1f} s ({figures['cpu']:.1f} s of CPU)", "under 5 s", seconds < 5)
    report("Its memory", f"{run.megabytes:.0f} MB", "under 1.5 GB", run.megabytes < 1500)
    slowest, cpu = (max(column) * 1000 for column in zip(*figures["queries"], strict=True))
    report(
        "The slowest of four `paths`",
        f"{slowest:.0f} ms ({cpu:.0f} ms of CPU)",
        "under 100 ms",
        slowest < 100,
    )


PARTS = {"recall": recall, "planted": planted, "control": control, "scale": scale}
PARTS |= {"soot": lambda: beside_soot("lean"), "soot-whole": lambda: beside_soot("whole")}

if __name__ == "__main__":
    for part in [word for word in sys.argv[1:] if word != "--kept"] or list(PARTS)[:-1]:
        PARTS[part]()
