"""The programs under study: built, run under JaCoCo, and analysed by Soot. Results are cached."""

import functools
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from jarlab import maven
from tests.support.downloads import CACHE, artifact
from tests.support.programs import files_of, java, javac, jdk_tool, make_jar

HERE = Path(__file__).parent
WORK = CACHE / "reach"
SOOT = "org.soot-oss:soot:4.7.1"
SOOT_SECONDS = {"lean": 240, "whole": 1800}
JACOCO = "0.8.12"
LOG4J = "org.apache.logging.log4j:log4j-core:2.14.1"


class Program(NamedTuple):
    name: str
    title: str
    main: str
    libraries: tuple[str, ...]
    arguments: tuple[str, ...] = ()

    @property
    def folder(self):
        (WORK / self.name).mkdir(parents=True, exist_ok=True)
        return WORK / self.name


PROGRAMS = [
    Program("ledger", "log4j-core 2.14.1", "ledger.Ledger", (LOG4J,)),
    Program(
        "shop", "Spring Boot 3.3.5", "shop.Shop", ("org.springframework.boot:spring-boot-starter-web:3.3.5",)
    ),
    Program(
        "catalog",
        "Jackson 2.18.2",
        "catalog.Catalog",
        ("com.fasterxml.jackson.datatype:jackson-datatype-jsr310:2.18.2",),
    ),
    Program(
        "h2",
        "H2 2.3.232",
        "org.h2.tools.RunScript",
        ("com.h2database:h2:2.3.232",),
        ("-url", "jdbc:h2:./books", "-showResults", "-script", str(HERE / "programs/h2/script.sql")),
    ),
    Program(
        "checkstyle",
        "Checkstyle 10.18.2 (held out)",
        "com.puppycrawl.tools.checkstyle.Main",
        ("com.puppycrawl.tools:checkstyle:10.18.2",),
        ("-c", "/google_checks.xml", str(HERE / "programs/shop/shop/Shop.java")),
    ),
]
CONTROL = Program("idle", "The control", "idle.Idle", (LOG4J,))
# With these beside it the shop has 25,000 classes, and their auto-configuration brings them into play.
LARGE = Program(
    "large",
    "Spring Boot with JPA",
    "shop.Shop",
    ("org.springframework.boot:spring-boot-starter-data-jpa:3.3.5",),
)


def with_dependencies(*coordinates):
    return list(
        dict.fromkeys(path for one in coordinates for path in (artifact(one), *maven.dependencies(one)))
    )


def kept(path, compute):
    if not path.exists():
        path.write_text(json.dumps(compute()))
    return json.loads(path.read_text())


@functools.cache
def class_path(program):
    """The program's own jar, if it has sources here, and then its libraries."""
    jars, sources = with_dependencies(*program.libraries), HERE / "programs" / program.name
    if any(sources.rglob("*.java")):
        entries = {"META-INF/MANIFEST.MF": f"Manifest-Version: 1.0\nMain-Class: {program.main}\n"}
        # Spring finds components by listing a package's folder.
        entries[f"{program.name}/"] = b""
        entries |= files_of(javac(sources, program.folder / "classes", "-g", class_path=jars))
        entries |= {name: data for name, data in files_of(sources).items() if not name.endswith(".java")}
        jars.insert(0, make_jar(program.folder / f"{program.name}.jar", entries))
    return list(map(str, jars))


@functools.cache
def tool(name, *libraries):
    """The start of a command line for one of the programs in `java/`."""
    WORK.mkdir(exist_ok=True)
    jars = with_dependencies(*libraries)
    source = {f"{name}.java": (HERE / "java" / f"{name}.java").read_text()}
    return ["-cp", os.pathsep.join(map(str, [javac(source, WORK / name, class_path=jars), *jars])), name]


def record(program, jars):
    """The ids of the methods that run."""
    agent = artifact(f"org.jacoco:org.jacoco.agent:{JACOCO}", "runtime")
    with tempfile.TemporaryDirectory() as folder:
        options = [f"-javaagent:{agent}=destfile=run.exec", "-cp", os.pathsep.join(jars)]
        java(*options, program.main, *program.arguments, cwd=folder)
        reader = tool("Executed", f"org.jacoco:org.jacoco.core:{JACOCO}")
        return sorted(set(java(*reader, "run.exec", *jars, cwd=folder).splitlines()))


def executed(program):
    return set(kept(program.folder / "executed.json", lambda: record(program, class_path(program))))


def soot(program, algorithm, scope):
    """`methods` (None if Soot failed or ran out of time), `seconds` and `cpu`."""

    def run():
        output = program.folder / f"soot-{algorithm}-{scope}.txt"
        arguments = [algorithm, output, program.main, os.pathsep.join(class_path(program)), scope]
        command = [
            jdk_tool("java"),
            "-Xmx6g",
            "-Xss16m",
            "-XX:+UseParallelGC",
            *tool("SootGraph", SOOT),
            *arguments,
        ]
        before, started = os.times(), time.perf_counter()
        with output.with_suffix(".log").open("w") as log:
            try:
                failed = subprocess.run(
                    command, stdout=log, stderr=log, timeout=SOOT_SECONDS[scope], check=False
                ).returncode
            except subprocess.TimeoutExpired:
                failed = True
        return {
            "seconds": time.perf_counter() - started,
            "cpu": sum(os.times()[2:4]) - sum(before[2:4]),
            "methods": None if failed else output.read_text().splitlines(),
        }

    return kept(program.folder / f"soot-{algorithm}-{scope}.json", run)
