"""A small tool call through a live kernel: the official client, `jarlab mcp`, the link, and back.

The peer is Jupyter's own round trip for an empty cell, which cannot be made at all during a busy one.
"""

import statistics
import tempfile
import time

from benchmarks.harness import report
from tests.support.downloads import GUAVA, artifact
from tests.support.mcp import open_lab

CALLS = 200
IDLE_TARGET_MS, BUSY_TARGET_MS = 10, 100
BUSY_CELL = """
import os
print("busy", flush=True)
while not os.path.exists("stop"):
    for _ in range(5_000_000):
        pass
"""


def milliseconds(work):
    """The median and the 95th percentile. `work` gets the number of the call."""
    times = []
    for number in range(CALLS):
        started = time.perf_counter()
        work(number)
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


def main():
    with tempfile.TemporaryDirectory() as folder, open_lab(folder) as lab:
        lab.env.pop("PYTHONDONTWRITEBYTECODE", None)
        kernel = lab.kernel()
        kernel.open(artifact(GUAVA))
        agent = lab.agent()
        agent.request("list_tools")
        names = agent.read("jarlab://classes")["classes"]
        unseen = iter(names)  # Each call asks about a class that none has before, so no cache answers.
        calls = {
            "get_class_info": lambda _: agent.call("get_class_info", className=next(unseen)),
            "list_classes": lambda number: agent.call("list_classes", offset=number, limit=20),
            "get_context": lambda _: agent.call("get_context"),
        }

        peer, _ = milliseconds(lambda _: kernel.run("pass"))

        def measure(state, target):
            for name, call in calls.items():
                median, slow = milliseconds(call)
                figure = f"{median:.1f} ms, 95% within {slow:.1f} ms; "
                figure += f"{median / peer:.1f}× an empty cell's {peer:.1f} ms"
                report(f"`{name}` through a kernel {state}", figure, f"under {target} ms", slow < target)

        measure("at rest", IDLE_TARGET_MS)
        cell = kernel.start(BUSY_CELL)
        kernel.wait(cell, until="busy")
        measure("in a CPU-bound cell", BUSY_TARGET_MS)
        (lab.cwd / "stop").touch()
        kernel.wait(cell)


if __name__ == "__main__":
    main()
