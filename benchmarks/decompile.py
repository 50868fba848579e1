"""Decompiling one class with a warm worker, and exporting guava against Vineflower's command line.

    python -m benchmarks.decompile [ROUNDS]

Both sides of the export are cold processes on the same Java runtime. The command line also runs with the
worker's JVM options, which shows how much of the ratio is owed to those.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import jarlab
from benchmarks.harness import cold, python, report
from jarlab.jvm import worker
from jarlab.jvm.decompilers import CFR, VINEFLOWER
from jarlab.jvm.engine import ECJ
from jarlab.jvm.pool import POOL
from jarlab.jvm.process import launch_of
from jarlab.jvm.runtime import find_runtime
from tests.support.downloads import COMMONS_LANG, GUAVA, artifact

WARM_TARGET_SECONDS, EXPORT_TARGET_RATIO = 0.3, 1.1
EXPORT = "import sys, jarlab; assert not jarlab.open(sys.argv[1]).export_source(sys.argv[2]).failures"


def seconds_each(jar, count):
    """To decompile a sample of the top-level classes, each for the first time."""
    times = []
    with jarlab.open(jar) as ws:
        names = [name for name in ws.classes.name if "$" not in name and "-" not in name]
        for name in random.Random(1).sample(names, count):
            started = time.perf_counter()
            ws.source(name, engine="vineflower")
            times.append(time.perf_counter() - started)
    return times


def warm_class():
    # Another library warms the worker, so that none of guava's classes is cached on either side.
    seconds_each(artifact(COMMONS_LANG), 5)
    times = seconds_each(artifact(GUAVA), 100)
    median, slow = statistics.median(times), statistics.quantiles(times, n=10)[-1]
    report(
        "Decompiling a class of guava with its nested classes, worker warm",
        f"median {median:.3f} s, 90th percentile {slow:.3f} s",
        f"typically under {WARM_TARGET_SECONDS} s",
        median < WARM_TARGET_SECONDS,
    )


def export(rounds):
    runtime, jar = find_runtime(), artifact(GUAVA)
    vineflower = ["-jar", VINEFLOWER.jars[0].fetch(), "--silent", "--folder", jar]
    commands = [
        python(EXPORT, jar),
        [runtime.java, *vineflower],
        [runtime.java, *launch_of(runtime)[1:], *vineflower],
    ]
    times, files = [[] for _ in commands], set()
    for _ in range(rounds):
        for command, own in zip(commands, times, strict=True):
            with tempfile.TemporaryDirectory() as folder:
                own.append(cold(*command, folder).seconds)
                files.add(frozenset(path.relative_to(folder) for path in Path(folder).rglob("*.java")))
    if len(files) != 1:
        raise SystemExit("The exports do not hold the same files.")
    ours, plain, tuned = map(statistics.median, times)
    report(
        "`export_source` of guava",
        f"{ours:.1f} s: {ours / plain:.2f}× Vineflower's command line ({plain:.1f} s), "
        f"and {ours / tuned:.2f}× that with the worker's JVM options ({tuned:.1f} s)",
        f"within {EXPORT_TARGET_RATIO}×",
        ours / plain <= EXPORT_TARGET_RATIO,
    )


def main():
    for pin in (ECJ, *VINEFLOWER.jars, *CFR.jars):
        artifact(pin.coordinates)
    with tempfile.TemporaryDirectory() as home:
        os.environ["JARLAB_HOME"] = home
        worker.prepare(VINEFLOWER)
        warm_class()
        POOL.stop_idle()
        export(int(sys.argv[1]) if sys.argv[1:] else 3)


if __name__ == "__main__":
    main()
