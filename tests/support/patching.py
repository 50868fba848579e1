"""A small program to patch, compiled for several releases, and a JVM that runs what comes out."""

import itertools
import os
import subprocess

import pytest

import jarlab
from tests.support.programs import JAVA_SOURCES, files_of, javac, jdk_tool, make_jar

FIXTURES = JAVA_SOURCES / "patching"

_compiled = {}


class Jvm:
    def __init__(self, folder):
        self._folder, self._numbers = folder, itertools.count()
        command = [jdk_tool("java"), "-ea", "-XX:TieredStopAtLevel=1", FIXTURES / "tools" / "Runner.java"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def ask(self, *words):
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        return self.process.stdout.readline().removesuffix("\n")

    def jar(self, entries):
        return make_jar(self._folder / f"{next(self._numbers)}.jar", entries)

    def run(self, program, method="run", cls="vault.Vault", libs=()):
        """What a static method returns, or `threw ...`. `program` is a workspace, or a jar's entries."""
        if isinstance(program, dict):
            jar = self.jar(program)
        else:
            jar = program.export_jar(self._folder / f"{next(self._numbers)}.jar")
        return self.ask("call", os.pathsep.join(map(str, [jar, *libs])), cls, method)


@pytest.fixture(scope="module")
def jvm(tmp_path_factory):
    running = Jvm(tmp_path_factory.mktemp("jvm"))
    with running.process:
        yield running


@pytest.fixture
def compiled(tmp_path_factory):
    """Gives the program's entries."""

    def entries(release=17, debug=True, folder="program"):
        key = (folder, "--release", str(release), "-g" if debug else "-g:none")
        if key not in _compiled:
            _compiled[key] = files_of(javac(FIXTURES / folder, tmp_path_factory.mktemp("classes"), *key[1:]))
        return dict(_compiled[key])

    return entries


@pytest.fixture
def opened(tmp_path):
    """Opens entries as a workspace."""
    workspaces = []

    def open_entries(entries, **options):
        workspaces.append(jarlab.open(make_jar(tmp_path / f"in{len(workspaces)}.jar", entries), **options))
        return workspaces[-1]

    yield open_entries
    for workspace in workspaces:
        workspace.close()


@pytest.fixture
def ws(compiled, opened):
    return opened(compiled())


def with_version(entries, name, major):
    return entries | {name: entries[name][:6] + major.to_bytes(2) + entries[name][8:]}


def refusal(ws, patch, *arguments, **options):
    """The error that the patch raises, which must leave the workspace as it was."""
    before = ws.snapshot
    with pytest.raises(jarlab.JarlabError) as caught:
        getattr(ws, patch)(*arguments, **options)
    assert ws.snapshot is before
    assert caught.value.code != "ENGINE_FAILED", caught.value
    return caught.value
