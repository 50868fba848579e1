import pytest

import jarlab
from jarlab.analysis.catalog import table_names
from jarlab.analysis.sql import run_sql


def test_sql_agrees_with_pandas(zoo):
    found = zoo.sql(
        "select kind, count(*) n, sum(line) total from Calls where callee like 'zoo%' group by 1 order by 1"
    )
    expected = zoo.calls[zoo.calls.callee.str.startswith("zoo")].groupby("kind").line.agg(["size", "sum"])
    assert found.values.tolist() == expected.reset_index().values.tolist()
    assert found.dtypes.astype(str).tolist() == ["str", "int64", "int64"]


def test_lists_json_and_a_bare_offset(zoo):
    assert (
        zoo.sql("from classes select name where 'zoo.Zoo$Boxed' in interfaces").name.item() == "zoo.Zoo$Pen"
    )
    assert (
        zoo.sql("""select "values"->>'name' v from annotations where type = 'zoo.Zoo$Tag'""").v.item()
        == "main"
    )
    found = zoo.sql("select offset, 'offset' word from calls order by offset limit 2 offset 1")
    assert found.values.tolist() == [[offset, "offset"] for offset in sorted(zoo.calls.offset)[1:3]]


def test_only_the_named_tables_are_built(zoo):
    assert set(zoo.sql("show tables").name) >= set(table_names())
    assert zoo.sql("describe edges").column_name.tolist()[:3] == ["caller", "callee", "via"]
    assert not zoo.snapshot.is_scanned
    assert zoo.sql("select count(*) as edges from calls where caller <> 'numbers'").edges.item() == len(
        zoo.calls
    )
    assert {key[1] for key in zoo.snapshot._cache if key[0] == "table"} == {"calls"}


@pytest.mark.parametrize(
    "query",
    [
        "create table t as select 1",
        "drop view calls",
        "select 1; select 2",
        "copy (select 1) to '{folder}/out.csv'",
        "explain analyze copy (select 1) to '{folder}/out.csv'",
        "select * from read_text('{folder}/secret.csv')",
        "from '{folder}/secret.csv'",
        "select * from glob('{folder}/*')",
        "attach '{folder}/out.db'",
        "set enable_external_access = true",
    ],
)
def test_nothing_is_written_and_no_file_is_read(zoo, tmp_path, query):
    (tmp_path / "secret.csv").write_text("secret")
    with pytest.raises(jarlab.JarlabError) as caught:
        zoo.sql(query.format(folder=tmp_path.as_posix()))
    assert caught.value.code == "NOT_ALLOWED"
    assert [path.name for path in tmp_path.iterdir()] == ["secret.csv"]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("from cals", "Did you mean calls"),
        ("select calee from calls", "callee"),
        ("selec 1", "syntax"),
        (" ", "empty"),
    ],
)
def test_mistakes_are_explained(zoo, query, words):
    with pytest.raises(jarlab.JarlabError, match=words):
        zoo.sql(query)


def test_an_endless_query_times_out(zoo):
    with pytest.raises(jarlab.JarlabError) as caught:
        run_sql(zoo.snapshot, "select sum(hash(range)) from range(1000000000000000)", timeout=0.1)
    assert caught.value.code == "TIMEOUT"


def test_errors_know_every_table_and_the_habit_of_double_quotes(zoo):
    with pytest.raises(jarlab.JarlabError, match="Did you mean history"):
        zoo.sql("select * from histroy")
    with pytest.raises(jarlab.JarlabError, match="single quotes: 'exec'"):
        zoo.sql('select * from calls where callee_name = "exec"')
    with pytest.raises(jarlab.JarlabError, match="DESCRIBE"):
        zoo.sql("select calee from calls")


def test_a_result_without_end_meets_the_memory_limit(zoo, monkeypatch):
    monkeypatch.setenv("JARLAB_MAX_TABLE_SIZE", "32M")
    with pytest.raises(jarlab.JarlabError, match=r"result of this query.*JARLAB_MAX_TABLE_SIZE"):
        run_sql(zoo.snapshot, "from range(100000000000)", timeout=30)
