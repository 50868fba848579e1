"""What the benchmarks share: cold processes, their inputs, and the report."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import NamedTuple

from tests.support.downloads import CACHE
from tests.support.programs import jdk_home


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident size."""
    output: str

    @property
    def figures(self):
        """What the process printed as JSON on its last line."""
        return json.loads(self.output.splitlines()[-1])


def environment(**more):
    """As on a user's machine, where Python keeps its compiled modules."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"} | more


def cold(*command, **variables):
    """One whole process, from its start to its end."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, env=environment(**variables))
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{command[0]} exited with {process.returncode}.")
        output.seek(0)
        return Run(
            seconds,
            usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10),
            output.read().decode(),
        )


def python(code, *arguments):
    """The command that runs `code` in a new interpreter."""
    return [sys.executable, "-c", code, *arguments]


def side_by_side(*commands, rounds=5, key=None):
    """Each command's run of median time. They take turns, after one round that warms the disk cache."""
    runs = [[cold(*command) for command in commands] for _ in range(rounds + 1)][1:]
    return [sorted(column, key=key)[len(column) // 2] for column in zip(*runs, strict=True)]


def median_seconds(action, rounds=21):
    times = []
    for _ in range(rounds):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def report(work, figure, target, met):
    """One row of a Markdown table."""
    print(f"| {work} | {figure} | {target} | {'met' if met else 'MISSED'} |", flush=True)


def jdk_jar():
    """One jar of all the classes in the JDK's jmods."""
    home = jdk_home()
    path = Path(CACHE, f"{home.name}.jar")
    if not path.exists():
        jmods = sorted((home / "jmods").glob("*.jmod"))
        if not jmods:
            raise SystemExit(f"{home} has no jmods: put a JDK that has them first on PATH.")
        with zipfile.ZipFile(path.with_suffix(".part"), "w", zipfile.ZIP_DEFLATED) as jar:
            for jmod in map(zipfile.ZipFile, jmods):
                for name in jmod.namelist():
                    if name.startswith("classes/") and name.endswith(".class") and "module-info" not in name:
                        jar.writestr(name.removeprefix("classes/"), jmod.read(name))
        path.with_suffix(".part").replace(path)
    return path
