import json
import random
import socket

import pytest

from jarlab import JarlabError, kit
from jarlab.kit.database.address import configured
from tests.support.mariadb import PASSWORD, USER, mariadb
from tests.support.mcp import lab  # noqa: F401
from tests.support.tools import pages

SHOP = """
CREATE SEQUENCE ticket START WITH 100;
CREATE TABLE customers (
  id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(40) NOT NULL COMMENT 'As signed; it''s free text',
  email VARCHAR(200), since DATE DEFAULT '2020-01-01', UNIQUE KEY by_email (email(20)));
CREATE TABLE `a order``s` (
  id INT DEFAULT NEXTVAL(ticket), line INT, customer_id INT, total DECIMAL(30, 2), code BINARY(2),
  twice INT AS (line * 2), PRIMARY KEY (id, line), KEY by_total (total, line),
  CONSTRAINT ordered_by FOREIGN KEY (customer_id) REFERENCES customers (id) ON DELETE CASCADE);
CREATE TABLE notes (id INT PRIMARY KEY, `update` INT) ENGINE=MyISAM;
INSERT INTO customers (name) VALUES ('Zoë'), ('😀');
INSERT INTO `a order``s` (id, line, customer_id, total, code)
  VALUES (1, 1, 1, 1234567890123456789012.34, 0xCAFE);
INSERT INTO notes VALUES (1, 1);
CREATE FUNCTION doubled(n INT) RETURNS INT DETERMINISTIC
  BEGIN DECLARE m INT; SELECT n * 2 INTO m; RETURN m; END;
CREATE FUNCTION wipe() RETURNS INT BEGIN DELETE FROM notes; RETURN 1; END;
CREATE FUNCTION grab() RETURNS INT RETURN GET_LOCK('held', 0);
CREATE VIEW z_base AS SELECT id, doubled(id) AS a_top FROM customers;
CREATE VIEW a_top AS SELECT a_top AS z_base FROM z_base;
CREATE VIEW innocent AS SELECT grab() AS one;
CREATE TRIGGER trimmed BEFORE INSERT ON customers FOR EACH ROW BEGIN SET NEW.name = TRIM(NEW.name); END;
CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO DELETE FROM notes;
"""


@pytest.fixture(scope="module")
def server():
    with mariadb() as started:
        started.run("CREATE DATABASE shop")
        started.run(SHOP, "shop")
        # The guard must read quotes as the server does, whatever the server's own mode.
        started.run("SET GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'")
        yield started


@pytest.fixture
def db(server, monkeypatch):
    monkeypatch.setenv("JARLAB_DB_URL", f"jdbc:mysql://127.0.0.1:{server.port}/shop?serverTimezone=UTC")
    monkeypatch.setenv("JARLAB_DB_USER", USER)
    monkeypatch.setenv("JARLAB_DB_PASSWORD", PASSWORD)
    return server


def failure(tool, *arguments, **keywords):
    with pytest.raises(JarlabError) as raised:
        tool(*arguments, **keywords)
    assert PASSWORD not in str(raised.value)
    return raised.value


def test_values_arrive_exact(db):
    result = kit.query_database(
        "SELECT name, since, total, code, 1.5e0 FROM customers c, `a order``s` ORDER BY c.id"
    )
    assert result["columns"][:2] == ["name", "since"]
    assert result["rows"][1] == ["😀", "2020-01-01", "1234567890123456789012.34", "0xcafe", 1.5]


@pytest.mark.parametrize(
    "sql",
    [
        "select 'DELETE FROM x; -- INTO OUTFILE', '100%' ;",
        "/* drop */ WITH t AS (SELECT 1 AS n) SELECT n FROM t -- for update",
        "(SELECT 1) UNION (SELECT 2)",
        "SELECT REPLACE('a', 'a', 'b'), INSERT('abc', 1, 1, 'x'), `update`, notes.update FROM notes",
        "SELECT 'it\\'s; fine', \"and \\\" this\"",
        "SELECT * FROM a_top",
        "SHOW CREATE TABLE customers",
        "DESCRIBE innocent",
        "EXPLAIN SELECT * FROM customers",
    ],
)
def test_statements_that_only_read_run(db, sql):
    assert kit.query_database(sql)["rows"]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM notes",
        "DROP TABLE notes",
        "SELECT 1; DELETE FROM notes",
        "SELECT 1 INTO OUTFILE '{file}'",
        "SELECT 1 INTO/**/DUMPFILE '{file}'",
        "SELECT 1e0INTO OUTFILE '{file}'",
        "SELECT 1.INTO OUTFILE '{file}'",
        "SELECT .5INTO OUTFILE '{file}'",
        "SELECT \\NINTO OUTFILE '{file}'",
        "SELECT 1--1 INTO OUTFILE '{file}'",
        "SELECT 1 /*!50000 INTO OUTFILE '{file}' */",
        "SELECT 1 /*M! INTO OUTFILE '{file}' */",
        "SELECT 1 INTO @x",
        "WITH t AS (SELECT 1) DELETE FROM notes",
        "WITH t AS (SELECT 1) UPDATE notes SET id = 2",
        "EXPLAIN ANALYZE DELETE FROM notes",
        "ANALYZE DELETE FROM notes",
        "SELECT * FROM customers FOR UPDATE",
        "SELECT * FROM customers LOCK IN SHARE MODE",
        "SELECT `get_lock` ('x', 0)",
        "SELECT NEXT VALUE FOR ticket",
        "SELECT LOAD_FILE('{file}')",
        "SELECT wipe()",
        "SELECT shop.grab()",
        "SELECT * FROM innocent",
        "CALL anything()",
        "LOCK TABLES notes WRITE",
    ],
)
def test_whatever_writes_or_locks_is_refused(db, sql):
    file = db.folder / "written"
    assert failure(kit.query_database, sql.format(file=file)).code == "NOT_ALLOWED"
    assert not file.exists()
    assert db.run("SELECT * FROM shop.notes") == [(1, 1)]


def test_a_backslash_cannot_hide_code_in_a_string(db):
    file = db.folder / "written"
    # Under the server's own mode the first string would end at the second quote.
    rows = kit.query_database(f"SELECT 'a\\' INTO OUTFILE \"{file}\" -- '")["rows"]
    assert rows == [[f'a\' INTO OUTFILE "{file}" -- ']]
    assert not file.exists()


def test_at_most_a_thousand_rows_are_fetched(db):
    result = kit.query_database("SELECT seq FROM seq_1_to_900000000 LIMIT 900000000", limit=5000)
    assert len(result["rows"]) == 1000
    assert "first 1,000 rows" in result["note"]
    paged = pages("query_database", sql="SELECT seq FROM seq_1_to_900", maxChars=2000)
    assert [row for page in paged for row in page["rows"]] == [[n] for n in range(1, 901)]


def test_a_slow_statement_is_stopped_on_the_server(db):
    assert failure(kit.query_database, "SELECT SLEEP(300)", timeout=0.5).code == "TIMEOUT"
    running = (
        "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'SELECT SLEEP%' AND command = 'Query'"
    )
    assert db.run(running) == []


def test_no_password_or_hash_is_shown(db):
    ((hashed,),) = db.run(f"SELECT authentication_string FROM mysql.user WHERE user = '{USER}'")
    for sql in (
        "SHOW GRANTS",
        "SHOW CREATE USER",
        "SELECT * FROM mysql.user",
        "SELECT * FROM mysql.global_priv",
    ):
        shown = json.dumps(kit.query_database(sql))
        assert USER in shown
        assert hashed not in shown


@pytest.mark.parametrize(
    ("shown", "masked"),
    [
        ("""{"additional_password": "$A$005$a\\"b'c"}""", '{"additional_password": "****"}'),
        ("WITH 'caching_sha2_password' AS 0x2441 REQUIRE", "WITH 'caching_sha2_password' AS **** REQUIRE"),
        ("""WITH 'sha256_password' AS '$5$a"b\\'c' REQUIRE""", "WITH 'sha256_password' AS '****' REQUIRE"),
    ],
)
def test_hashes_are_masked_as_mysql_spells_them(db, shown, masked):
    sql = f"SELECT CONVERT(0x{shown.encode().hex()} USING utf8mb4) FROM mysql.user LIMIT 1"
    assert kit.query_database(sql)["rows"] == [[masked]]


def test_tables_columns_indexes_and_keys(db):
    kinds = {each["name"]: each["kind"] for each in kit.list_tables()["tables"]}
    assert kinds.items() >= {"a order`s": "table", "a_top": "view", "ticket": "sequence"}.items()
    customers = kit.describe_table("shop.customers")
    assert [column["name"] for column in customers["columns"]] == ["id", "name", "email", "since"]
    assert customers["columns"][2] == {
        "name": "email",
        "type": "varchar(200)",
        "nullable": True,
        "key": "UNI",
    }
    assert customers["indexes"][1]["prefixLengths"] == {"email": 20}
    indexes = {each["name"]: each["columns"] for each in kit.list_indexes("`a order``s`")["indexes"]}
    assert indexes == {
        "PRIMARY": ["id", "line"],
        "by_total": ["total", "line"],
        "ordered_by": ["customer_id"],
    }
    (key,) = kit.list_foreign_keys()["foreignKeys"]
    assert (key["columns"], key["referencedTable"], key["onDelete"]) == (
        ["customer_id"],
        "customers",
        "CASCADE",
    )
    assert customers["foreignKeys"] == [key]


def test_a_name_stays_a_name(db):
    assert "not the name of a table" in failure(kit.describe_table, "notes; DROP TABLE notes").message
    assert "no table" in failure(kit.describe_table, "`notes``; DROP TABLE notes`").message
    assert failure(kit.describe_table, "custmers").suggestion.startswith("Did you mean customers")
    assert "no schema" in failure(kit.list_tables, "shop`; DROP DATABASE shop").message


def test_plans(db):
    result = kit.explain_query("SELECT * FROM customers ORDER BY name -- last")
    assert result["plan"][0]["type"] == "ALL"
    assert result["notes"] == ["The rows of customers are sorted without an index."]
    assert "query_block" in kit.explain_query("SELECT * FROM customers", format="json")["plan"]
    assert failure(kit.explain_query, "DELETE FROM notes").code == "NOT_ALLOWED"


def test_a_plan_is_that_of_the_whole_query(db):
    db.run("""
        CREATE DATABASE large; USE large; CREATE TABLE t (id INT PRIMARY KEY, k INT, pad CHAR(9), KEY (k));
        INSERT INTO t SELECT seq, seq * 7919 % 50021, 'x' FROM seq_1_to_50000; ANALYZE TABLE t""")
    sql = "SELECT * FROM large.t ORDER BY k"
    (whole,), (few,) = db.run(f"EXPLAIN {sql}"), db.run(f"EXPLAIN {sql} LIMIT 10")

    assert whole[3] != few[3]
    assert kit.explain_query(sql)["plan"][0]["type"] == whole[3]
    assert kit.query_database(f"EXPLAIN {sql}", limit=9)["rows"] == [list(whole)]


def test_the_ddl_recreates_the_schema(db):
    script = kit.export_schema_ddl()
    db.run("CREATE DATABASE twin")
    db.source(script, "twin")

    assert kit.export_schema_ddl(schema="twin") == script
    assert "shop" not in script
    db.run("INSERT INTO twin.customers (name) VALUES ('  x ')")
    assert db.run("SELECT name, z_base FROM twin.customers, twin.a_top") == [("x", 2)]
    counts = "SELECT (SELECT COUNT(*) FROM information_schema.{0}s WHERE {0}_schema = '{1}')"
    for kind in ("table", "routine", "trigger", "event"):
        assert db.run(counts.format(kind, "twin")) == db.run(counts.format(kind, "shop"))


def test_normalisation_finds_what_was_planted_and_no_more(db):
    chance = random.Random(1)
    lines, clean = [], []
    for n in range(300):
        product, zip_code = n % 20, chance.randrange(30)
        tags = ",".join(chance.sample("abcdefgh", chance.randint(1, 4)))
        lines.append(
            (n // 20, product, f"Product {product}", chance.randrange(9), zip_code, f"C{zip_code // 2}", tags)
        )
        clean.append((n, f"Doe{n}, J", chance.randrange(5), int(n == 7), chance.choice("xy")))
    db.run(f"""
        CREATE DATABASE mess; USE mess;
        CREATE TABLE orders (id INT PRIMARY KEY, who VARCHAR(30), stars INT, rare INT, flag CHAR(1));
        CREATE TABLE items (order_id INT, product INT, product_name VARCHAR(30), quantity INT, zip INT,
            city VARCHAR(30), tags VARCHAR(30), PRIMARY KEY (order_id, product));
        CREATE TABLE people (phone1 CHAR(9), phone2 CHAR(9), address_line1 TEXT, address_line2 TEXT);
        INSERT INTO items VALUES {str(lines)[1:-1]}; INSERT INTO orders VALUES {str(clean)[1:-1]}""")

    found = kit.analyze_schema_normalization(schema="mess")["findings"]
    assert {(each["table"], each["rule"], *each["columns"]) for each in found} == {
        ("items", "multiple-values", "tags"),
        ("items", "partial-dependency", "product", "product_name"),
        ("items", "transitive-dependency", "zip", "city"),
        ("items", "missing-foreign-key", "order_id"),
        ("people", "no-key"),
        ("people", "repeating-group", "phone1", "phone2"),
    }
    assert "In 300 rows, each of 30 values of zip has one city." in [each["evidence"] for each in found]


def test_an_unreachable_database_names_the_setting(db, monkeypatch):
    monkeypatch.setenv("JARLAB_DB_URL", f"mysql://127.0.0.1:{db.port}/shop?sslMode=REQUIRED")
    assert "sslMode" in failure(kit.list_tables).suggestion
    monkeypatch.setenv("JARLAB_DB_URL", f"mysql://127.0.0.1:{db.port}/nothing")
    assert "schema at the end of JARLAB_DB_URL" in failure(kit.list_tables).suggestion
    monkeypatch.setenv("JARLAB_DB_PASSWORD", "wrong")
    assert "JARLAB_DB_PASSWORD" in failure(kit.list_tables).suggestion
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("JARLAB_DB_URL", f"mysql://u:{PASSWORD}@127.0.0.1:{closed.getsockname()[1]}/shop")
        assert "host, port" in failure(kit.list_tables).suggestion
    for url in (f"postgresql://u:{PASSWORD}@127.0.0.1/shop", ""):
        monkeypatch.setenv("JARLAB_DB_URL", url)
        assert failure(kit.list_tables).code == "DATABASE_UNREACHABLE"


@pytest.mark.parametrize(
    "url",
    [
        "mysql://me:a@b/c?d@db.example:3307/shop",
        "mysql+pymysql://me:a%40b%2Fc%3Fd@db.example:3307/shop",
        "jdbc:mariadb://db.example:3307/shop?user=me&password=a@b/c?d",
    ],
)
def test_urls_as_people_write_them(url, monkeypatch):
    monkeypatch.setenv("JARLAB_DB_URL", url)
    place = configured()
    assert (str(place), place.schema, place.user, place.password) == (
        "db.example:3307",
        "shop",
        "me",
        "a@b/c?d",
    )


def test_the_servers_own_settings_count_beside_a_kernel(server, lab, tmp_path):  # noqa: F811
    lab.kernel().run("import jarlab.live; jarlab.live.share()")
    log = tmp_path / "trace"
    url = f"mysql://{USER}:{PASSWORD}@127.0.0.1:{server.port}/shop"
    agent = lab.agent("--enable", "database,files", JARLAB_DB_URL=url, JARLAB_LOG_FILE=str(log))

    assert agent.call("query_database", sql="SELECT COUNT(*) FROM customers")["rows"] == [[2]]
    assert agent.call("environment_variables", name="JARLAB_DB_URL")["variables"][0]["masked"]
    assert "COUNT" in log.read_text()
    assert "p@ss" not in log.read_text()
