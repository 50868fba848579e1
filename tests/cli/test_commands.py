import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import jarlab
from jarlab.cli import main
from jarlab.cli.arguments import parser_for
from jarlab.formats.scan import COMPILED
from jarlab.ops.registry import operations
from tests.support.programs import javac, make_jar
from tests.support.shop import make_shop


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds shop.jar."""
    make_shop(tmp_path / "shop.jar")
    monkeypatch.chdir(tmp_path)
    before = jarlab.workspaces()
    yield lambda line: (main(shlex.split(line)), *capsys.readouterr())
    for workspace in set(jarlab.workspaces()) - set(before):
        workspace.close()


def test_a_query_prints_a_table(command):
    status, out, _ = command("query shop.jar 'select name, kind from classes order by 1 desc limit 2'")
    assert (status, out.splitlines()) == (
        0,
        ["name         kind", "-----------  ---------", "shop.Shop    class", "shop.Priced  interface"],
    )


def test_a_result_is_whole_unless_a_limit_is_given(command):
    line = "query shop.jar 'select * from range(5000)'"
    assert json.loads(command(f"{line} --json")[1])["rows"] == [[n] for n in range(5000)]
    _, out, err = command(f"{line} --limit 2 --offset 7")
    assert out.split()[2:] == ["7", "8"]
    assert '"offset":9' in err


def test_control_characters_are_escaped_except_in_json(command):
    assert "\\x1b[2Jbanner" in command("search-code shop.jar banner")[1]
    assert json.loads(command("search_code --json shop.jar banner")[1])["hits"][0]["match"] == "\x1b[2Jbanner"
    assert "\x1b" not in command("get-class-info shop.jar '\x1b[2JX'")[2]
    assert json.loads(command("search-code shop.jar BANNER --no-ignore-case --json")[1])["hits"] == []


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("get-class-info shop.jar Bok", 1, "CLASS_NOT_FOUND"),
        ("list-classes missing.jar", 1, "FILE_NOT_FOUND"),
        ("list-classes shop.jar --limit many", 2, "whole number"),
        ("list-classes @", 1, "NO_WORKSPACE"),
        ("open-jar shop.jar", 1, "No notebook"),
        ("list-clases shop.jar", 2, "list-classes"),
        ("docter", 2, "doctor"),
        ("mcp --enable jars", 2, "Did you mean jar?"),
    ],
)
def test_a_failure_goes_to_stderr(command, line, status, said):
    result = command(line)
    assert result[:2] == (status, "")
    assert said in result[2]


def test_the_fence_holds_for_commands(command, tmp_path, monkeypatch):
    monkeypatch.setenv("JARLAB_ALLOW", str(tmp_path / "other"))
    assert json.loads(command("list-classes shop.jar --json")[2])["code"] == "NOT_ALLOWED"


def test_every_tool_is_a_command_with_help(command):
    overview = command("--help")[1]
    for name, operation in operations().items():
        assert name.replace("_", "-") in overview
        assert "--json" in parser_for(operation).format_help()


def test_doctor(command):
    report = json.loads(command("doctor --json")[1])
    assert (report["scanner"] == "compiled") == COMPILED
    assert Path(report["java"]["home"], "release").exists()
    assert report["kernels"] == []


def test_one_class_is_described_without_the_heavy_libraries(tmp_path):
    code = "import sys; from jarlab.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    words = ["get-class-info", make_shop(tmp_path / "shop.jar"), "shop.Book"]
    printed = subprocess.check_output([sys.executable, "-c", code, *words], text=True).split()
    assert "shop.Item" in printed
    assert not {"asyncio", "duckdb", "mcp", "numpy", "pandas", "pyarrow", "pydantic"} & set(printed)


def test_libs_and_release_apply_to_the_archive_of_any_command(command, tmp_path):
    with jarlab.open("shop.jar") as ws:
        shop = ws.read("shop/Shop.class")
    versioned = {
        "META-INF/MANIFEST.MF": b"Multi-Release: true\n",
        "META-INF/versions/17/shop/Shop.class": shop,
    }
    make_jar(tmp_path / "app.jar", versioned)

    for tool in ("get-class-info", "jar-class-outline"):
        assert "CLASS_NOT_FOUND" in command(f"{tool} app.jar shop.Priced")[2]
        assert "shop.Priced" in command(f"{tool} app.jar shop.Priced --libs shop.jar")[1]
        assert command(f"{tool} app.jar shop.Shop --release 17")[0] == 0
        assert "CLASS_NOT_FOUND" in command(f"{tool} app.jar shop.Shop --release 11")[2]
    assert "open already" in command("list-classes @ --libs shop.jar")[2]


def test_findings_and_entry_points_are_commands(command, tmp_path):
    source = """class Tool {
        public static void main(String[] words) throws Exception { Runtime.getRuntime().exec("ls"); }
    }"""
    javac({"Tool.java": source}, tmp_path / "tool")
    main_id = "Tool.main([Ljava/lang/String;)V"
    row = command("findings tool")[1].splitlines()[2]
    assert row.split() == ["high", "process-execution", "true", main_id, "2", "ls"]
    assert command("entry-points tool")[1].splitlines()[2].split()[:2] == ["main", main_id]
    assert "entry_point" in json.loads(command("findings tool --json")[1])["columns"]
    assert command("findings absent.jar")[0] == 1


def test_a_table_too_wide_for_the_terminal_is_shown_row_by_row(command, monkeypatch):
    line = """query shop.jar "select name, null gap, kind from classes order by 1 desc limit 2" """
    monkeypatch.setenv("COLUMNS", "15")
    assert len(command(line)[1].splitlines()) == 4
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert command(line)[1] == "name  shop.Shop\nkind  class\n\nname  shop.Priced\nkind  interface\n"
    monkeypatch.setenv("COLUMNS", "80")
    assert len(command(line)[1].splitlines()) == 4
