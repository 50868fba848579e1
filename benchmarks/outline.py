"""Outlines: one from a cold process against javap, many in a running server, and a whole repository's.

`--quick` leaves out the repository, which takes minutes.
"""

import random
import shutil
import statistics
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import jarlab
from benchmarks.harness import jdk_jar, report, side_by_side
from jarlab import maven
from tests.support import downloads
from tests.support.mcp import open_lab
from tests.support.programs import jdk_tool

SERVER_CALLS = 300
LEAST_CLASSES = 100_000

# What a local repository may lack, in number and in kind.
LIBRARIES = (
    # Class versions 45 and 46.
    *("junit:junit:3.8.1", "log4j:log4j:1.2.8", "xerces:xercesImpl:2.6.2"),
    # Java through javac and ecj, multi-release jars among them.
    *(downloads.GUAVA, downloads.JACKSON, "com.hazelcast:hazelcast:5.5.0", "org.aspectj:aspectjtools:1.9.24"),
    *("org.bouncycastle:bcprov-jdk18on:1.81", "org.hibernate.orm:hibernate-core:6.6.4.Final"),
    # Kotlin, Scala 2.11 to 3, Groovy, Clojure.
    *(downloads.KOTLIN, downloads.SCALA, "org.scala-lang:scala-compiler:2.11.12"),
    *("org.scala-lang:scala3-compiler_3:3.3.4", "org.apache.spark:spark-core_2.13:4.1.0"),
    *(downloads.GROOVY, "org.apache.groovy:groovy-console:5.0.7", "org.codehaus.groovy:groovy-all:2.4.21"),
    downloads.CLOJURE,
    # Shaded, shrunk or obfuscated.
    *("org.jetbrains.kotlin:kotlin-compiler-embeddable:2.2.0", "org.python:jython-standalone:2.7.4"),
    "com.ibm.db2:jcc:11.5.9.0",
)


def from_a_cold_process(what, jar, class_name):
    command = shutil.which("jarlab", path=sysconfig.get_path("scripts"))
    ours, peer = side_by_side(
        [command, "jar-class-outline", jar, class_name],
        [jdk_tool("javap"), "-protected", "-constants", "-cp", jar, class_name],
    )
    assert class_name in ours.output
    figure = f"{ours.seconds:.2f} s; javap {peer.seconds:.2f} s ({peer.seconds / ours.seconds:.1f}× faster)"
    report(
        f"One outline from a cold process, {what}", figure, "faster than javap", ours.seconds < peer.seconds
    )


def in_a_running_server(what, jar):
    """Through the official client. No class is asked for twice, and the first call opens the jar."""
    with jarlab.open(jar) as workspace:
        names = random.Random(0).sample(workspace.snapshot.class_names(), SERVER_CALLS)
    with tempfile.TemporaryDirectory() as folder, open_lab(folder) as lab:
        lab.env.pop("PYTHONDONTWRITEBYTECODE", None)
        agent = lab.agent("--headless")
        agent.request("list_tools")
        times = []
        for name in names:
            started = time.perf_counter()
            text = agent.call("jar_class_outline", jar=str(jar), class_name=name)
            times.append((time.perf_counter() - started) * 1000)
            assert text.startswith(f"// {name}:")
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    figure = f"median {median:.1f} ms, 95th percentile {slow:.1f} ms, first call {times[0]:.0f} ms"
    report(f"`jar_class_outline` in a running server, {what}", figure, "under 20 ms", slow < 20)


def outline_all(jar):
    counts = Counter()
    try:
        workspace = jarlab.open(jar)
    except jarlab.JarlabError as error:
        print(f"{jar}: {error}", file=sys.stderr)
        return Counter(failed=1)
    with workspace:
        # A class that the scan refused has no name to outline it by, and is a failure all the same.
        for problem in workspace.arrow("problems").to_pylist():
            if problem["entry"].endswith(".class") and problem["code"] != "MISSING_SUPERTYPE":
                print(f"{jar}: {problem['entry']}: {problem['message']}", file=sys.stderr)
                counts["failed"] += 1
        for name in workspace.snapshot.class_names():
            try:
                text = workspace.outline(name, include_synthetic=True)
            except Exception as error:
                print(f"{jar}: {name}: {error!r}", file=sys.stderr)
                counts["failed"] += 1
            else:
                counts.update(outlined=1, noticed=bool(text.notices))
    return counts


def a_whole_repository():
    local = Path.home().joinpath(".m2", "repository").rglob("*.jar")
    jars = {jar.name: jar for jar in (*local, *map(maven.fetch, LIBRARIES))}
    with ProcessPoolExecutor() as pool:
        largest_first = sorted(jars.values(), key=lambda jar: -jar.stat().st_size)
        counts = sum(pool.map(outline_all, largest_first), Counter())
    report(
        "Outlining the local Maven repository and the pinned libraries",
        f"{counts['outlined']:,} classes in {len(jars)} jars, {counts['failed']} failures, "
        f"{counts['noticed']} with a malformed part set aside",
        f"no failure in {LEAST_CLASSES:,} at least",
        counts["outlined"] >= LEAST_CLASSES and not counts["failed"],
    )


def main():
    guava = downloads.artifact(downloads.GUAVA)
    from_a_cold_process("guava", guava, "com.google.common.collect.ImmutableList")
    from_a_cold_process("the JDK as one jar", jdk_jar(), "javax.swing.JTable")
    in_a_running_server("guava", guava)
    in_a_running_server("the JDK as one jar", jdk_jar())
    if "--quick" not in sys.argv:
        a_whole_repository()


if __name__ == "__main__":
    main()
