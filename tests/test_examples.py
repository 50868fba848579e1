"""Every example in the README and the manual runs. tests/support/examples.py says how."""

import shutil
import warnings

import pytest

import jarlab
from jarlab import settings
from jarlab.ops import registry
from jarlab.sources.search import jobs
from tests.support.caches import empty_home
from tests.support.example_files import make_files
from tests.support.examples import PAGES, ROOT, Block, Reader, blocks
from tests.support.mcp import open_lab
from tests.support.mojang import GAME, serving_mojang
from tests.support.programs import files_of, javac, make_jar

# How each example that is not run here begins, and the test that does the same or the reason that none can.
NOT_RUN = {
    "uv run jarlab demo": "tests/test_install.py::test_the_demo_serves_the_tour_and_the_extension",
    "uv run pytest": "It is this run.",
    "claude mcp add": "It configures another product.",
    "from dask.distributed": "tests/corpora/test_cluster.py::test_a_cluster_reads_and_writes_s3",
    "export JARLAB_DB_": "tests/kit/test_database.py::test_values_arrive_exact",
    "DB_URL=jdbc:": "tests/kit/project/test_diagnostics.py::test_the_jdbc_helper_connects",
}
# These look through all that this machine has cached.
WITH_A_HOME_OF_THEIR_OWN = ("corpus.md", "jar-tools.md", "libraries.md")


def runnable(page):
    return [block for block in blocks(page) if not block.text.startswith(tuple(NOT_RUN))]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return make_files(tmp_path_factory.mktemp("files"), tmp_path_factory.mktemp("scratch"))


@pytest.fixture
def folder(page, files, tmp_path, monkeypatch):
    """The working directory. Nothing that a page's examples do there reaches the next page."""
    here = shutil.copytree(files, tmp_path / "work")
    monkeypatch.chdir(here)
    if page in WITH_A_HOME_OF_THEIR_OWN:
        empty_home(here, monkeypatch)
    else:
        settings.cache_dir().mkdir(parents=True, exist_ok=True)
        (tmp_path / "home").mkdir()
        (tmp_path / "home/cache").symlink_to(settings.cache_dir())
        monkeypatch.setenv("JARLAB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GRADLE_USER_HOME", str(here / ".gradle"))
    monkeypatch.setenv("JARLAB_CORPUS_WORKERS", "1")
    yield here
    jobs.stop_all()
    for workspace in jarlab.workspaces():
        workspace.close()


@pytest.fixture
def surroundings(page, folder, monkeypatch):
    """What a page takes to be running."""
    if page == "cli.md":
        with open_lab(folder.parent) as lab:
            lab.kernel().open("app.jar")
            yield
    elif page == "minecraft.md":
        with serving_mojang(monkeypatch) as mojang:
            game = make_jar(folder / "client.jar", files_of(javac(GAME, folder / "game", "-g")))
            mojang.release("26.1", client=game.read_bytes())
            yield
    elif page == "contributing.md":
        tools = registry.operations()
        yield
        for added in registry._operations.keys() - tools.keys():
            del registry._operations[added]
    else:
        yield


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)])
def test_the_examples_run_and_give_what_the_page_shows(page, surroundings):
    reader = Reader()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*by text only")
            for block in runnable(page):
                reader.run(block)
    finally:
        for value in reader.names.values():
            if isinstance(value, jarlab.Corpus):
                value.close()


@pytest.mark.parametrize(("start", "reason"), NOT_RUN.items(), ids=list(NOT_RUN))
def test_an_excuse_is_for_an_example_and_names_a_test_that_exists(start, reason):
    assert any(block.text.startswith(start) for page in PAGES for block in blocks(page))
    if "::" in reason:
        file, test = reason.split("::")
        assert f"\ndef {test}(" in (ROOT / file).read_text("utf-8")


@pytest.mark.parametrize(
    "faulty",
    [
        [("groovy", "", "println 1")],
        [("", "", "jarlab doctor")],
        [("sh", "", "false | cat")],
        [("sh", "", "true  # exits with 3")],
        [("python", "", "[]")],
        [("python", "", "'one two'"), ("text", "output", "one … three")],
    ],
)
def test_an_example_that_is_unknown_fails_or_shows_something_else_is_noticed(faulty):
    reader = Reader()
    with pytest.raises(AssertionError):
        for block in faulty:
            reader.run(Block("here", *block))
