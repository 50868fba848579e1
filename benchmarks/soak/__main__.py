"""Four agents and a busy notebook share one workspace while its JVM worker is killed now and then.

It fails on a wrong answer, a lost edit, or growth that the history does not explain.
"""

import argparse
import json
import random
import sys
import tempfile
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

import jarlab
from benchmarks import footprint
from benchmarks.footprint import MEGABYTE, growth
from benchmarks.harness import report
from benchmarks.soak import notebook
from benchmarks.soak.model import Model
from benchmarks.soak.script import JAR, USES_JVM, Agent, Analyst, Call
from jarlab.jvm.pool import POOL
from tests.support.downloads import artifact
from tests.support.mcp import open_lab

AGENTS, STEPS_IN_A_CELL, LONGEST_ROUND = 4, 25, 1000
# Over the whole run after warm-up. Allocators and the pool of JVM workers account for this much either way.
ALLOWED = {"bytes": 16 * MEGABYTE, "handles": 6, "threads": 4}
ALLOWED_INSIDE = {"blocks": 5000, "snapshots": 3}


class Killer:
    """Once armed, it kills the kernel's workers just after the next call that may need one has begun."""

    def __init__(self, kernel):
        self.kills = []
        self._kernel, self._armed, self._timer = psutil.Process(kernel.pid), threading.Lock(), None
        self._armed.acquire()
        self._random = random.Random(0)

    def arm(self):
        if self._armed.locked():
            self._armed.release()

    def before(self, kind):
        if kind in USES_JVM and self._armed.acquire(blocking=False):
            self._timer = threading.Timer(self._random.uniform(0.02, 0.2), self._kill)
            self._timer.start()

    def wait(self):
        if self._timer:
            self._timer.join()

    def _kill(self):
        for worker in self._kernel.children():
            with suppress(psutil.NoSuchProcess):
                if "jarlab.jvm.child" in worker.cmdline():
                    signalled = time.monotonic()
                    worker.kill()
                    with suppress(psutil.NoSuchProcess):
                        while worker.status() != psutil.STATUS_ZOMBIE or worker.num_threads() > 1:
                            time.sleep(0.005)
                    self.kills.append((signalled, time.monotonic()))


def quiet_answers(jar):
    with jarlab.open(jar) as ws:
        analyst = Analyst(ws)
        analyst.set_up()
        answers = notebook.answers(analyst)
    POOL.stop_idle()
    return answers


def one_round(kernel, agents, killer, calls, until, log):
    """All five make calls until there are that many."""
    strike_at = random.Random(until).randrange(len(calls), (len(calls) + until) // 2 + 1)
    turn = threading.Lock()

    def as_agent(agent):
        while len(calls) < until:
            if len(calls) >= strike_at and turn.acquire(blocking=False):
                killer.arm()
            calls.extend(agent.step(killer.before))

    def as_analyst():
        while len(calls) < until:
            kernel.run(f"notebook.work(analyst, {STEPS_IN_A_CELL}, {str(log)!r})")
            calls.extend(map(Call._make, json.loads(log.read_text("utf-8"))))

    with ThreadPoolExecutor(AGENTS + 1) as threads:
        for running in [threads.submit(as_analyst), *(threads.submit(as_agent, each) for each in agents)]:
            running.result()
    killer.wait()


def soak(folder, jar, total, fault):
    """The calls, the kills, each process's footprint after each round, and the kernel's last history."""
    with open_lab(folder) as lab:
        lab.env.pop("PYTHONDONTWRITEBYTECODE", None)
        kernel = lab.kernel(PYTHONPATH=str(Path(__file__).parents[2]), JARLAB_MAX_WORKERS="2")
        kernel.run(
            f"from benchmarks.soak import notebook\nanalyst = notebook.open_workspace({jar!r}, {fault!r})"
        )
        agents, servers = [], {}
        for number in range(1, AGENTS + 1):
            name = f"agent {number}"
            client, servers[name] = footprint.new_child(lambda name=name: lab.agent(name=name))
            agents.append(Agent(name, number, client.call))
        killer, calls, samples = Killer(kernel), [], {name: [] for name in ("kernel", *servers)}
        size = min(LONGEST_ROUND, total // 8)
        for until in range(size, total + 1, size):
            one_round(kernel, agents, killer, calls, until, folder / "cell.json")
            samples["kernel"].append(json.loads(kernel.run("notebook.measure(analyst)")))
            for name, pid in servers.items():
                samples[name].append(footprint.from_outside(pid))
            print(len(calls), samples["kernel"][-1], samples["agent 1"][-1], file=sys.stderr, flush=True)
        history = json.loads(kernel.run("print(analyst.ws.history.id.tolist())"))
        psutil.Process(kernel.pid).kill()
    return calls, killer.kills, samples, history


def check_recovery(model, jar):
    """The killed kernel's journal must give the same history, and answers from its last state."""
    with warnings.catch_warnings(action="ignore"), jarlab.open(jar) as ws:
        ws.recover()
        if (ws.history.id.tolist(), ws.history.author.tolist()) != (model.history, model.authors()):
            model.lost.append("The recovered history is not the one that was acknowledged.")
        now = time.monotonic()
        for (kind, number), answer in notebook.answers(Analyst(ws)).items():
            model.judge_answer(Call("recovery", kind, number, now, now, answer, None))


def check_growth(name, samples):
    """The first quarter is warm-up: it fills the feed and the caches."""
    samples = samples[len(samples) // 4 :]
    grown = {figure: growth(samples, figure) for figure in samples[0]}
    figure = f"{samples[-1]['bytes'] / MEGABYTE:.0f} MB at the end, {grown['bytes'] / MEGABYTE:+.1f} MB"
    if "history bytes" in grown:
        figure += f" beside {grown['history bytes'] / MEGABYTE:+.1f} MB of history"
        grown["bytes"] -= grown["history bytes"]
        grown["blocks"] -= grown["history blocks"]
    allowed = {key: most for key, most in (ALLOWED | ALLOWED_INSIDE).items() if key in grown}
    figure += "".join(f", {grown[key]:+,.0f} {key}" for key in allowed if key != "bytes")
    met = all(grown[key] <= most for key, most in allowed.items())
    report(f"Growth of {'the' if name == 'kernel' else 'the server of'} {name}", figure, "none", met)
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=20_000)
    parser.add_argument("--plant", choices=notebook.FAULTS, help="a fault in the kernel, which must be found")
    options, jar = parser.parse_args(), str(artifact(JAR))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        footprint.private_home(folder / "quiet")
        expected = quiet_answers(jar)
        footprint.private_home(folder / "home")
        calls, kills, samples, history = soak(folder, jar, options.calls, options.plant)
        (journal,) = (folder / "home").rglob("*.jsonl")
        model = Model(calls, journal.read_text("utf-8").splitlines(), expected, kills)
        if history != model.history:
            model.lost.append("The kernel's history is not the one that was acknowledged.")
        check_recovery(model, jar)
    for complaint in [*model.wrong[:30], *model.lost[:30]]:
        print(complaint[:600], file=sys.stderr)
    counts = model.counts
    figure = f"{len(model.wrong)} in {len(calls):,} calls; {counts['overlapped']:,} of {counts['answers']:,} "
    figure += f"reads overlapped an edit; {counts['in the way']} undos had a later edit in the way"
    report("Wrong answers", figure, "0", not model.wrong)
    report("Lost edits", f"{len(model.lost)} of {counts['edits']:,}", "0", not model.lost)
    figure = (
        f"{len(kills)}: {counts['died']} calls failed with `WORKER_DIED`, {counts['fell back']} fell back"
    )
    report("JVM workers killed", figure, "some", bool(kills))
    steady = [check_growth(name, its_samples) for name, its_samples in samples.items()]
    sys.exit(bool(model.wrong or model.lost or not kills or not all(steady)))


if __name__ == "__main__":
    main()
