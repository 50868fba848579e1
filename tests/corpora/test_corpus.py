"""What a corpus holds, and what can be asked of it."""

import hashlib
import os
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import jarlab
from jarlab.ops import Caller, dispatch
from jarlab.sandbox import Sandbox
from tests.support.corpora import assert_exact, contents, jars_in, repository, talker
from tests.support.downloads import APPIUM_SETTINGS, ASM, apk, artifact
from tests.support.programs import make_jar
from tests.support.zoo import saying

pytestmark = pytest.mark.usefixtures("in_process")


def refusal(*arguments, **options):
    with pytest.raises(jarlab.JarlabError) as raised:
        jarlab.corpus(*arguments, **options)
    return raised.value


def test_jars_wars_and_coordinates_give_the_rows_of_their_workspaces(tmp_path, zoo_jar):
    war = make_jar(tmp_path / "shop.war", {"WEB-INF/lib/zoo.jar": zoo_jar.read_bytes()})
    corpus = jarlab.corpus([zoo_jar, tmp_path / "*.war", ASM], tmp_path / "corpus")

    assert_exact(corpus, {"zoo.jar": zoo_jar, "shop.war": war, ASM: ASM})
    asm = corpus.artifacts.set_index("artifact").loc[ASM]
    assert asm.sha256 == hashlib.sha256(artifact(ASM).read_bytes()).hexdigest()
    assert [asm.coordinates, asm.group_id, asm.artifact_id, asm.version] == [ASM, *ASM.split(":")]
    assert len(corpus.open(ASM).classes) == asm.classes > 30
    assert jarlab.corpus([zoo_jar, war, ASM], tmp_path / "corpus").last_run.scanned == 0


def test_an_app_and_a_jar_share_their_tables_for_pandas_and_polars(tmp_path, zoo_jar):
    app = apk(APPIUM_SETTINGS)
    corpus = jarlab.corpus([app, zoo_jar], tmp_path / "corpus")

    assert_exact(corpus, {app.name: app, "zoo.jar": zoo_jar}, ["components", "permissions", "signers"])
    counts = ", ".join(f"(select count(*) from {name}) as {name}" for name in corpus.sql("show tables").name)
    for table, count in corpus.sql(f"select {counts}").iloc[0].items():
        assert pl.scan_parquet(tmp_path / "corpus" / table).select(pl.len()).collect().item() == count
    classes = pd.read_parquet(tmp_path / "corpus/classes")
    assert classes.name.dtype == "str"
    assert classes[classes.artifact == app.name].name.tolist() == jarlab.open(app).classes.name.tolist()
    assert pl.read_parquet(tmp_path / "corpus/classes")["name"].to_list() == classes.name.tolist()


def test_files_of_one_name_are_told_apart_and_open_by_it(tmp_path):
    for version in ("1.0", "2.0"):
        talker(tmp_path / f"repository/com/acme/lib/{version}/lib-{version}.jar", version)
        talker(tmp_path / f"repository/{version}/app.jar", version)
    corpus = jarlab.corpus(tmp_path / "repository")

    assert corpus.artifacts.artifact.tolist() == ["1.0/app.jar", "2.0/app.jar", "lib-1.0.jar", "lib-2.0.jar"]
    assert set(corpus.open("2.0/app.jar").strings.value) == {"2.0"}
    assert set(corpus.open("com.acme:lib:1.0").strings.value) == {"1.0"}
    talker(tmp_path / "repository/1.0/app.jar", "new")
    for wanted, code in [
        ("app.jar", "AMBIGUOUS"),
        ("lib'", "INVALID_PARAMS"),
        ("1.0/app.jar", "SOURCE_CHANGED"),
    ]:
        with pytest.raises(jarlab.JarlabError) as raised:
            corpus.open(wanted)
        assert raised.value.code == code
    assert jarlab.corpus(corpus.directory) is corpus


def test_what_a_row_gives_leads_to_its_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inner = talker(tmp_path / os.fsdecode(b"jars/caf\xe9.jar"), "latin")
    make_jar(tmp_path / "jars/shop.war", {"WEB-INF/lib/inner.jar": inner.read_bytes()})
    corpus = jarlab.corpus("jars", "corpus")
    odd, nested = corpus.sql("select distinct artifact, archive from classes order by 1").itertuples()

    assert set(corpus.open(odd.artifact).strings.value) == {"latin"}
    assert corpus.open(Path("jars/shop.war")).name == "shop.war"
    with pytest.raises(jarlab.JarlabError, match="Give the row's artifact"):
        corpus.open(nested.archive)
    with pytest.raises(AttributeError, match="ask with SQL"):
        corpus.calls  # noqa: B018
    with pytest.raises(jarlab.JarlabError, match="is a corpus"):
        jarlab.open("corpus")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert jarlab.corpus("~/corpus") is corpus


def test_sql_only_reads_and_only_the_corpus(tmp_path):
    directory = tmp_path / "it's [a]" / "artifact=x"
    corpus = jarlab.corpus(repository(tmp_path / "jars", 2), directory)
    other = tmp_path / "other.parquet"
    corpus.artifacts.to_parquet(other)
    before = contents(tmp_path)
    part = str(next(directory.glob("calls/*"))).replace("'", "''")

    assert corpus.sql("select distinct artifact, offset from calls order by 1").to_numpy().tolist() == [
        ["lib000.jar", 6],
        ["lib001.jar", 6],
    ]
    for query in (
        f"from '{other}'",
        f"from read_text('{tmp_path}/jars/lib000.jar')",
        f"from glob('{tmp_path}/*')",
        f"copy (select 1) to '{part}'",
        f"explain analyze copy (select 1) to '{part}' (use_tmp_file false)",
        f"explain (analyze) copy (select 1) to '{part}' (use_tmp_file false)",
        "set enable_external_access = true",
        "select 1; drop view calls",
    ):
        with pytest.raises(jarlab.JarlabError) as raised:
            corpus.sql(query)
        assert raised.value.code == "NOT_ALLOWED", query
    for query in (
        f"from enable_profiling(format = 'json', save_location = '{part}')",
        f"from enable_logging(storage = 'file', storage_path = '{part}')",
    ):
        with suppress(jarlab.JarlabError):
            corpus.sql(query)
    assert len(corpus.sql("explain analyze from calls")) == 1
    assert contents(tmp_path) == before
    with pytest.raises(jarlab.JarlabError, match="Did you mean calls"):
        corpus.sql("from cals")
    with pytest.raises(jarlab.JarlabError, match="does not store edges"):
        corpus.sql("from edges")


def test_bad_archives_are_problems_and_the_run_goes_on(tmp_path, monkeypatch):
    jars = repository(tmp_path / "jars", 1)
    (jars / "cut.jar").write_bytes((jars / "lib000.jar").read_bytes()[:100])
    (jars / "login.jar").write_text("<html>Sign in</html>")
    (jars / "dangling.jar").symlink_to("nowhere")
    make_jar(jars / "half.jar", {"a/A.class": saying("fine"), "a/B.class": saying("cut", "a/B")[:40]})
    make_jar(jars / "big.jar", {"a/A.class": saying("x" * 9000)}, zipfile.ZIP_DEFLATED)
    monkeypatch.setenv("JARLAB_MAX_TOTAL_SIZE", "8K")
    monkeypatch.setenv("JARLAB_OFFLINE", "1")
    sources = [jars, "com.acme:missing:1"]
    corpus = jarlab.corpus(sources, tmp_path / "corpus")

    assert dict(corpus.sql("select artifact, code from problems").to_numpy()) == {
        "big.jar": "LIMIT_EXCEEDED",
        "com.acme:missing:1": "DOWNLOAD_FAILED",
        "cut.jar": "BAD_ARCHIVE",
        "dangling.jar": "FILE_NOT_FOUND",
        "half.jar": "BAD_CLASS",
        "login.jar": "BAD_ARCHIVE",
    }
    assert set(corpus.sql("from classes").artifact) == {"half.jar", "lib000.jar"}
    assert corpus.last_run == (7, 0, 0, 5)
    assert "is a link" in corpus.sql("from problems where artifact = 'dangling.jar'").message[0]
    # What may have been bad luck is tried again, and what was too big only once the limit has changed.
    assert jarlab.corpus(sources, tmp_path / "corpus").last_run == (2, 5, 0, 5)
    monkeypatch.delenv("JARLAB_MAX_TOTAL_SIZE")
    assert jarlab.corpus(sources, tmp_path / "corpus").last_run == (3, 4, 0, 4)
    assert corpus.sql("select count(*) from problems").iloc[0, 0] == 5


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("thesis.tex", "mine", "holds thesis.tex"),
        ("corpus.json", '{"format": "jarlab corpus", "version": 2}', "version 2"),
        ("corpus.json", '{"format": "speech"}', "not jarlab's"),
        ("corpus.json", "[1", "damaged"),
        (
            "corpus.json",
            '{"format": "jarlab corpus", "version": 1, "parts": '
            '[{"id": "../x", "tables": ["calls"], "listing": "", "size": 0, "columns": ""}]}',
            "names a file",
        ),
    ],
)
def test_a_directory_that_holds_something_else_is_left_untouched(tmp_path, name, text, says):
    jars = repository(tmp_path / "jars", 1)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text(text)
    before = contents(tmp_path)

    for error in (refusal(jars, tmp_path / "out"), refusal(directory=tmp_path / "out")):
        assert error.code == ("UNSUPPORTED" if says == "version 2" else "BAD_CORPUS")
        assert says in error.message
    assert contents(tmp_path) == before


def test_a_mistyped_source_drops_nothing(tmp_path):
    jars = repository(tmp_path / "jars", 2)
    assert refusal(tmp_path / "jras", tmp_path / "corpus").code == "FILE_NOT_FOUND"
    assert refusal(directory=tmp_path / "corpus").code == "BAD_CORPUS"
    assert "is a file" in refusal(jars, jars / "lib000.jar").message
    for forgotten in ("com.acme:lib:1", jars / "*.jar"):
        assert "names an archive" in refusal(jars, forgotten).message
    assert refusal(jars, tmp_path / "corpus", client="localhost").code == "INVALID_PARAMS"
    assert not (tmp_path / "corpus").exists()
    corpus = jarlab.corpus(jars, tmp_path / "corpus")

    for source in (tmp_path / "jras", jars / "*.jra", []):
        assert refusal(source, tmp_path / "corpus").code in ("FILE_NOT_FOUND", "INVALID_PARAMS")
    assert "is a corpus" in refusal(tmp_path / "corpus", tmp_path / "select 1").message
    jars.rename(tmp_path / "unmounted")
    for source in (jars, jars / "*.jar", jars / "lib000.jar"):
        assert refusal(source, tmp_path / "corpus").code == "FILE_NOT_FOUND"
    assert_exact(corpus, jars_in(tmp_path / "unmounted"), ["strings"])


def test_a_listed_file_that_has_gone_loses_its_rows(tmp_path):
    listed = sorted(repository(tmp_path / "jars", 2).iterdir())
    jarlab.corpus(listed, tmp_path / "corpus")
    listed[0].unlink()

    for _ in range(2):
        corpus = jarlab.corpus(listed, tmp_path / "corpus")
        assert set(corpus.sql("from classes").artifact) == {"lib001.jar"}
        assert corpus.sql("select artifact, code from problems").to_numpy().tolist() == [
            ["lib000.jar", "FILE_NOT_FOUND"]
        ]


def test_an_agent_cannot_follow_a_corpus_out_of_its_roots(tmp_path):
    jarlab.corpus(repository(tmp_path / "jars", 1), tmp_path / "root/corpus").close()
    (tmp_path / "root/corpus/strings").rename(tmp_path / "private")
    (tmp_path / "root/corpus/strings").symlink_to(tmp_path / "private")
    agent = Caller("agent", Sandbox(tmp_path, (tmp_path / "root",)))

    with pytest.raises(jarlab.JarlabError, match="outside the roots"):
        dispatch.call("open_jar", {"path": "root/corpus"}, agent)


def test_the_first_format_still_opens_and_updates(tmp_path):
    directory = tmp_path / "corpus"
    shutil.unpack_archive(Path(__file__).with_name("version1.zip"), directory)
    corpus = jarlab.corpus(directory=directory)
    assert corpus.sql("select distinct artifact, value from strings").to_numpy().tolist() == [
        ["lib000.jar", "old000"]
    ]

    jars = repository(tmp_path / "jars", 2)
    assert_exact(jarlab.corpus(jars, directory), jars_in(jars))
