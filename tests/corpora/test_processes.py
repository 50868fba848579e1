"""Real worker processes and real kills, from a script, a shell, a kernel and an agent."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

import jarlab
from jarlab import cli
from tests.support.corpora import assert_exact, jars_in, repository, traps, wait_until
from tests.support.mcp import JARLAB
from tests.support.programs import run

TORN = """
    select count(*) from artifacts
    full join (select artifact, count(*) as found from strings group by 1) using (artifact)
    where classes is distinct from found
"""


def workers_of(process):
    found = []
    for child in process.children():
        with suppress(psutil.Error):
            found += [child] if "jarlab.corpora.child" in child.cmdline() else []
    return found


@pytest.mark.filterwarnings("ignore:The corpus's last run")
def test_a_killed_script_goes_on_where_it_stopped(tmp_path, monkeypatch):
    jars, directory = repository(tmp_path / "jars", 6), tmp_path / "corpus"
    gates = traps(tmp_path / "traps", lib002="wait", lib004="wait")
    monkeypatch.setenv("PYTHONPATH", str(gates), os.pathsep)
    monkeypatch.setenv("JARLAB_CORPUS_WORKERS", "1")
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import sys, jarlab\nprint('started')\nprint(jarlab.corpus(*sys.argv[1:]).last_run.scanned)"
    )
    command = [sys.executable, script, jars, directory]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as first:
        try:
            wait_until(lambda: committed(directory) == 2)
            workers = workers_of(psutil.Process(first.pid))
        finally:
            first.kill()
    assert workers
    wait_until(lambda: not any(map(is_running, workers)))
    corpus = jarlab.corpus(directory=directory)
    with pytest.warns(UserWarning, match="was stopped"):
        assert corpus.artifacts.artifact.tolist() == ["lib000.jar", "lib001.jar"]

    (gates / "lib002").unlink()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as second:
        try:
            wait_until(lambda: committed(directory) == 4)
            assert len(corpus.artifacts) == 4
        finally:
            (gates / "lib004").unlink()
        while second.poll() is None:
            assert corpus.sql(TORN).iloc[0, 0] == 0
        assert second.stdout.read().split() == ["started", "4"]
    assert_exact(corpus, jars_in(jars), ["strings", "calls"])


def committed(directory):
    """How many batches, which so few jars make one each. A further part has no rows."""
    with suppress(FileNotFoundError):
        return len(json.loads((directory / "corpus.json").read_text())["parts"]) - 1
    return 0


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_killed_worker_is_replaced_and_an_archive_that_kills_each_is_one_problem(tmp_path, monkeypatch):
    jars = repository(tmp_path / "jars", 10)
    armed = traps(tmp_path / "traps", lib001="die", lib005="die_once")
    monkeypatch.setattr(sys, "path", [sys.path[0], str(armed), *sys.path[1:]])
    monkeypatch.setenv("JARLAB_CORPUS_WORKERS", "1")  # So lib001 shares its batch with lib000.
    corpus = jarlab.corpus(jars, tmp_path / "corpus")

    assert not (armed / "lib005").exists() and corpus.last_run == (10, 0, 0, 1)
    assert corpus.sql("select artifact, code from problems").to_numpy().tolist() == [
        ["lib001.jar", "WORKER_DIED"]
    ]
    assert sorted(corpus.sql("from strings").value) == [
        f"old{n:03}" for n in range(10) if n != 1 for _ in "ab"
    ]
    assert workers_of(psutil.Process()) == []


def test_the_command_scans_and_queries(tmp_path, capsys):
    jars, directory = repository(tmp_path / "jars", 2), tmp_path / "corpus"
    listed = tmp_path / "list.txt"
    listed.write_bytes(f"\ufeff# ours\r\n{jars}/lib001.jar\r\n".encode())

    summary = json.loads(run(*JARLAB, "corpus", jars / "lib000.jar", directory, "--list", listed, "--json"))
    assert (summary["scanned"], summary["classes"]) == (2, 4)
    query = "select distinct value from strings order by 1"
    for command in (["corpus", str(directory), "--sql"], ["query", str(directory)]):
        assert cli.main([*command, query]) == 0
        assert capsys.readouterr().out.split()[2:] == ["old000", "old001"]


def test_an_agent_queries_the_analysts_corpus_or_opens_it_alone(lab):
    repository(lab.cwd / "jars", 3)
    kernel, agent = lab.kernel(JARLAB_CORPUS_WORKERS="1"), lab.agent()
    corpus_id = kernel.run("import jarlab; corpus = jarlab.corpus('jars', 'corpus'); print(corpus.id)")
    sql = "select artifact from artifacts order by 1"

    page = agent.call("query", sql=sql, limit=2)
    assert (page["workspaceId"], page["rows"]) == (corpus_id, [["lib000.jar"], ["lib001.jar"]])
    assert agent.call("query", sql=sql, offset=page["nextOffset"])["rows"] == [["lib002.jar"]]
    assert "is a corpus" in agent.error("list_classes").message
    assert agent.call("get_context")["corpora"][0]["workspaceId"] == corpus_id

    kernel.run("ws = corpus.open('lib001.jar')")
    count = "select count(*) from classes"
    assert agent.call("query", sql=count)["rows"] == [[2]]
    assert agent.call("query", sql=count, workspaceId=corpus_id)["rows"] == [[6]]
    assert corpus_id in str(agent.error("query", sql=count, workspaceId="corpus"))
    agent.call("switch_workspace", workspaceId=corpus_id)
    assert [row.get("kind") for row in agent.call("list_workspaces")["workspaces"] if row["current"]] == [
        "corpus"
    ]
    assert "For lib001.jar, give workspaceId" in str(agent.error("jar_find_class", name="A"))
    assert "is a corpus" in agent.error("jar_find_class", jar="corpus", name="A").message

    alone = lab.agent("--headless")
    assert alone.call("open_jar", path="corpus")["artifacts"] == 3
    assert alone.call("query", sql=count)["rows"] == [[6]]
    alone.call("close_workspace")
    with pytest.raises(jarlab.JarlabError, match="No workspace"):
        alone.call("query", sql=count)
