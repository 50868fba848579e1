"""Fuzz jarlab's parsers. A run goes on from the corpus that the last one left, and fails on a finding."""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fuzz import sanitizing, targets
from tests.support.downloads import CACHE

_MOST_CRASHES = 10


def plant(name, folder):
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    (folder / "findings").mkdir(exist_ok=True)
    for seed in targets.load(name).seeds():
        (folder / "corpus" / f"seed-{hashlib.sha1(seed).hexdigest()}").write_bytes(seed)
    # What was found before is tried again, so it is reported until it is mended.
    for found in list((folder / "findings").iterdir()):
        if found.suffix != ".txt":
            shutil.copy(found, folder / "corpus" / hashlib.sha1(found.read_bytes()).hexdigest())
        found.unlink()


def fuzz(name, folder, seconds, tree):
    """The target's row of the report. A process that crashes is followed by another."""
    environment = os.environ | {"PYTHONPATH": str(sanitizing.ROOT), "TMPDIR": str(folder / "scratch")}
    environment |= {"JARLAB_HOME": str(folder / "scratch" / "home"), "JARLAB_PROGRESS": "0"}
    if is_sanitized(name):
        environment |= sanitizing.environment()
    counts, log, total, edges = folder / "counts.json", folder / "log.txt", Counter(), 0
    for crashes in range(_MOST_CRASHES):
        counts.unlink(missing_ok=True)
        (folder / "scratch").mkdir(exist_ok=True)
        command = [sys.executable, "-m", "fuzz.worker", name, folder, str(seconds - total["seconds"])]
        with log.open("wb") as output:
            # The working directory comes first on Python's path, so it decides which jarlab is imported.
            place = tree if is_sanitized(name) else sanitizing.ROOT
            done = subprocess.run(command, cwd=place, env=environment, stderr=output, check=False)
        shutil.rmtree(folder / "scratch")
        total.update(json.loads(counts.read_text()) if counts.exists() else {})
        text = log.read_text(errors="replace")
        edges = max([edges, *map(int, re.findall(r" cov: (\d+)", text))])
        if done.returncode:
            (folder / "findings" / f"exit-{crashes}.txt").write_text(text[-20_000:])
        if not done.returncode or not counts.exists():
            break
    found = len(list(folder.glob("findings/*.txt")))
    return name, round(total["seconds"]), total["executions"], total["accepted"], edges, found


def is_sanitized(name):
    return getattr(targets.load(name), "SANITIZED", False)


def main():
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"all of {', '.join(targets.NAMES)}")
    parser.add_argument("--seconds", type=float, default=600, help="CPU time for each target (600)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets at a time")
    parser.add_argument("--folder", type=Path, default=CACHE / "fuzz", help="for the build and the corpus")
    options = parser.parse_args()
    names, folder = options.targets or targets.NAMES, options.folder.resolve()
    if unknown := set(names) - set(targets.NAMES):
        parser.error(f"there is no target {min(unknown)}; choose from {', '.join(targets.NAMES)}")
    if any(map(is_sanitized, names)):
        sanitizing.build(folder / "tree")
    for name in names:
        plant(name, folder / name)
    line = "{:<16}{:>12}{:>12}{:>12}{:>8}{:>10}".format
    print(line("target", "CPU seconds", "executions", "accepted", "edges", "findings"), flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        for row in pool.map(lambda name: fuzz(name, folder / name, options.seconds, folder / "tree"), names):
            print(line(*row), flush=True)
    reports = [str(report) for name in names for report in sorted(folder.glob(f"{name}/findings/*.txt"))]
    sys.exit("\n".join(reports) or 0)


if __name__ == "__main__":
    main()
