"""Opening the JDK's classes, beside a Java program that collects the same with ASM."""

import os
import re
import tempfile
import zipfile
from pathlib import Path

from benchmarks.harness import jdk_jar, python, report, side_by_side
from tests.support.downloads import ASM, GUAVA, artifact
from tests.support.programs import javac, jdk_tool

OPEN = """
import json, sys, time
import jarlab
ws = jarlab.open(sys.argv[1])
figures = {name: len(ws.arrow(name)) for name in ("classes", "methods", "calls", "field_refs", "strings")}
"""
TABLES = OPEN + "print(json.dumps(figures))"
FRAME = OPEN + "started = time.perf_counter(); ws.calls; print(time.perf_counter() - started)"
GRAPH = """
import sys, time
import jarlab, networkx, pyarrow
started = time.perf_counter()
graph = jarlab.open(sys.argv[1]).call_graph()
print([time.perf_counter() - started, graph.number_of_edges()])
"""
INFLATE = """
import sys, time
from jarlab.index.scanning import jobs_of
from jarlab.workspace.opening import open_snapshot
archives = open_snapshot(sys.argv[1]).archives
started = time.perf_counter()
for job in jobs_of(archives):
    assert not job.read().failures
print(time.perf_counter() - started)
"""
SCAN = """
import sys, time
import jarlab, jarlab.index.scanning
snapshot = jarlab.open(sys.argv[1]).snapshot
started = time.perf_counter()
snapshot.facts
print(time.perf_counter() - started)
"""
IMPORT = "import time; started = time.perf_counter(); import jarlab; print(time.perf_counter() - started)"


def tenfold(jar):
    """Ten copies, each in packages of its own, so that class names and member ids are ten times as many."""
    path = jar.with_suffix(".tenfold.jar")
    if not path.exists():
        # Each replacement keeps the length, so the constant pool stays well-formed.
        with zipfile.ZipFile(jar) as source, zipfile.ZipFile(path.with_suffix(".part"), "w") as target:
            for copy in (b"%d" % digit for digit in range(10)):
                for name in source.namelist():
                    moved = [
                        re.sub(rb"(jav|su|co|jd|or|netscap)[anmkge](?=x?/)", rb"\g<1>" + copy, data)
                        for data in (name.encode(), source.read(name))
                    ]
                    target.writestr(moved[0].decode(), moved[1], zipfile.ZIP_DEFLATED)
        path.with_suffix(".part").replace(path)
    return path


def main():
    jar = jdk_jar()
    with tempfile.TemporaryDirectory() as folder:
        source = {"Collect.java": Path(__file__).with_name("java").joinpath("Collect.java").read_text()}
        classes = javac(source, Path(folder, "classes"), class_path=[artifact(ASM)])
        peer = [jdk_tool("java"), "-cp", f"{classes}{os.pathsep}{artifact(ASM)}", "Collect", jar]
        ours, asm = side_by_side(python(TABLES, jar), peer)
    for table in ("classes", "methods", "calls", "field_refs"):
        assert ours.figures[table] == asm.figures[table], (ours.figures, asm.figures)
    ratio = asm.seconds / ours.seconds
    work = f"Five tables of {ours.figures['classes']:,} classes, as Arrow"
    report(work, f"{ours.seconds:.2f} s; ASM {asm.seconds:.2f} s: {ratio:.1f}×", "5× faster", ratio >= 5)
    report(
        "Its memory",
        f"{ours.megabytes:.0f} MB; ASM {asm.megabytes:.0f} MB",
        "under 500 MB",
        ours.megabytes < 500,
    )

    inflate, scan = side_by_side(python(INFLATE, jar), python(SCAN, jar), key=lambda run: run.figures)
    alone = f"{inflate.figures:.2f} s, in a process of {inflate.seconds:.2f} s"
    scanned = f"{scan.figures:.2f} s: {scan.figures / inflate.figures:.1f}×"
    print(f"| Inflating alone, on one thread; inflating and scanning | {alone}; {scanned} | | |")

    frame, graph, imported = side_by_side(python(FRAME, jar), python(GRAPH, artifact(GUAVA)), python(IMPORT))
    report(
        "Then `ws.calls`, with the import of pandas", f"{frame.figures:.2f} s", "under 1 s", frame.figures < 1
    )
    seconds, edges = graph.figures
    report(
        f"Opening guava, and its `call_graph()` of {edges:,} edges",
        f"{seconds:.2f} s",
        "under 1 s",
        seconds < 1,
    )
    report("`import jarlab`", f"{imported.figures * 1000:.1f} ms", "under 0.1 s", imported.figures < 0.1)

    once, tenfold_run = side_by_side(python(TABLES, jar), python(TABLES, tenfold(jar)), rounds=3)
    assert tenfold_run.figures["classes"] == 10 * once.figures["classes"]
    growth = tenfold_run.seconds / once.seconds, tenfold_run.megabytes / once.megabytes
    report(
        "Ten times the classes",
        f"{growth[0]:.1f}× the time, {growth[1]:.1f}× the memory",
        "at most 12×",
        max(growth) <= 12,
    )


if __name__ == "__main__":
    main()
