"""Opening, using and closing 200 workspaces must give back the memory, the file handles and the threads.

Each is a file of its own, so that nothing kept by path can hide behind a cache hit.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import jarlab
from benchmarks import footprint
from benchmarks.footprint import MEGABYTE, growth
from benchmarks.harness import report
from tests.support.downloads import artifact
from tests.support.mcp import open_lab

JAR = "commons-cli:commons-cli:1.9.0"
WORKSPACES, SAMPLES = 200, 20
ALLOWED = {"bytes": 8 * MEGABYTE, "handles": 1, "threads": 1, "blocks": 3000, "snapshots": 0.5}
QUERY = "select callee, count(*) from edges group by 1"


def in_python(jar):
    with jarlab.open(jar) as ws:
        found = [len(ws.classes), len(ws.calls), len(ws.strings), len(ws.sql(QUERY)), len(ws.call_graph())]
        ws.rename("OptionGroup#getNames", "names")
        assert all(found) and "names()" in ws.source("OptionGroup")


def as_agent(agent, jar):
    agent.call("open_jar", path=str(jar))
    assert agent.call("query", sql=QUERY)["rows"]
    agent.call("search_code", query="option")
    agent.call("get_call_graph", className="Options", methodName="getOption")
    agent.call("rename_symbol", oldName="OptionGroup#getNames", newName="names")
    assert "names()" in agent.call("decompile_class", className="OptionGroup")
    agent.call("close_workspace")


def cycle(folder, use, measure):
    """The figures of each process, sampled after warm-up."""
    samples = []
    for number in range(1, WORKSPACES + 1):
        jar = shutil.copy(artifact(JAR), Path(folder, f"{number}.jar"))
        use(jar)
        os.remove(jar)
        if number % (WORKSPACES // SAMPLES) == 0:
            samples.append(measure())
    return samples[SAMPLES // 4 :]


def judge(name, samples):
    grown = {figure: growth(samples, figure) for figure in ALLOWED if figure in samples[0]}
    figure = f"{samples[-1]['bytes'] / MEGABYTE:.0f} MB at the end, {grown['bytes'] / MEGABYTE:+.1f} MB"
    figure += "".join(f", {round(value):+,} {key}" for key, value in grown.items() if key != "bytes")
    met = all(value <= ALLOWED[key] for key, value in grown.items())
    report(f"{WORKSPACES} workspaces {name}", figure, "no growth", met)
    return met


def main():
    with tempfile.TemporaryDirectory() as folder, open_lab(folder) as lab:
        footprint.private_home(Path(lab.env["JARLAB_HOME"]))
        lab.env.pop("PYTHONDONTWRITEBYTECODE", None)
        met = [judge("from Python", cycle(folder, in_python, footprint.from_inside))]

        alone, server = footprint.new_child(lambda: lab.agent("--headless"))
        samples = cycle(folder, lambda jar: as_agent(alone, jar), lambda: footprint.from_outside(server))
        met.append(judge("in an MCP server", samples))

        kernel = lab.kernel(PYTHONPATH=str(Path(__file__).parents[1]))
        kernel.run("import jarlab, json; from benchmarks import footprint")
        kernel.run("jarlab.feed()._receive(None, {'view': 'shown', 'before': None}, [])")
        agent, server = footprint.new_child(lab.agent)
        for _ in range(1000):  # The feed keeps that many calls.
            agent.call("list_workspaces")

        def both():
            inside = json.loads(kernel.run("print(json.dumps(footprint.from_inside()))"))
            # The feed's thousand calls are replaced by ones with more arguments.
            inside["blocks"] -= int(kernel.run("print(footprint.size_of(jarlab.agents._calls)[1])"))
            return inside, footprint.from_outside(server)

        in_kernel, in_server = zip(*cycle(folder, lambda jar: as_agent(agent, jar), both), strict=True)
        met += judge("through MCP in a kernel", in_kernel), judge("passing through its server", in_server)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
