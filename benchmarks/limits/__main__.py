"""Each limit must refuse a small input with a clear error in under 2 s. Arguments pick cases by a word.

Each case runs in a new process whose memory and CPU time the system caps. The time includes the imports
that the case needs. With `--cpu` it is CPU time, for a machine that has other work.
"""

import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.footprint import private_home
from benchmarks.harness import environment, report
from benchmarks.limits.cases import CASES
from jarlab.errors import JarlabError

SECONDS, CAP_SECONDS, CAP_BYTES = 2, 15, 2 << 30
ROOT = Path(__file__).parents[2]
NOT_REFUSALS = {"JARLAB_MAX_WORKERS", "JARLAB_MAX_DECOMPILED_CACHE"}
"""At the one a call waits, and at the other old text is deleted."""


def attempt(name):
    action = CASES[name].make()
    size = sum(min(each.stat().st_size, each.stat().st_blocks * 512) for each in Path().iterdir())
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + CAP_SECONDS,) * 2)
    started, cpu, code, text = time.perf_counter(), time.process_time(), None, ""
    try:
        action()
    except JarlabError as error:
        code, text = error.code, str(error)
    figures = {"wall": time.perf_counter() - started, "cpu": time.process_time() - cpu, "size": size}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    print(json.dumps(figures | {"peak": peak, "code": code, "text": text}))


def holds(name, clock):
    case = CASES[name]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-c", f"from benchmarks.limits.__main__ import attempt; attempt({name!r})"],
            cwd=folder,
            env=environment(PYTHONPATH=str(ROOT), **case.settings),
            capture_output=True,
            text=True,
            timeout=40 * CAP_SECONDS,
            check=False,
        )
    if done.returncode:
        figure, met = f"ended with status {done.returncode}: {done.stderr.strip()[-200:]!r}", False
    else:
        found = json.loads(done.stdout.splitlines()[-1])
        figure = f"`{found['code']}`" if found["code"] else "answered"
        figure += f" in {found[clock]:.2f} s and {found['peak']} MB, from {found['size'] / 1024:,.0f} KB"
        met = found["code"] == case.code and case.words in found["text"]
        figure += "" if met else f": {found['text'][:200]!r}"
        met &= found[clock] < SECONDS
    lowered = "".join(f", with `{variable}={value}`" for variable, value in case.settings.items())
    report(name[0].upper() + name[1:].replace("_", " ") + lowered, figure, f"under {SECONDS} s", met)
    return met


def main():
    words = [word for word in sys.argv[1:] if word != "--cpu"]
    section = (ROOT / "docs/settings.md").read_text("utf-8").partition("## Limits")[2]
    stated = re.findall(r"^\| `(JARLAB_\w+)`", section, re.MULTILINE)
    if untried := set(stated) - NOT_REFUSALS - {case.words for case in CASES.values()}:
        raise SystemExit(f"No case exceeds {', '.join(sorted(untried))}.")
    names = [name for name in CASES if not words or any(word in name for word in words)]
    with tempfile.TemporaryDirectory() as home:
        private_home(Path(home))
        met = [holds(name, "cpu" if "--cpu" in sys.argv else "wall") for name in names]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
