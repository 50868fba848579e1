from __future__ import annotations

import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal

import jsonschema
import pytest

from jarlab import paging
from jarlab.errors import InvalidParams, NotAllowed
from jarlab.ops import AtMost, Between, Budget, Caller, Count, Data, Effect, WritePath, operation, registry
from jarlab.ops.groups import Selection
from jarlab.ops.reference import reference
from jarlab.ops.registry import find, operations
from tests.support.tools import call


def echo(
    caller: Caller,
    class_: str,
    method_name: str | None = None,
    limit: Annotated[Count, AtMost(10)] = 5,
    depth: Annotated[int, Between(1, 3)] = 1,
    kind: Literal["Tiny", "SRG"] = "SRG",
    deep: bool = False,
    tags: list[str] | None = None,
    output_path: WritePath | None = None,
) -> Data:
    """Say it
    back.

    Args:
        class_: A name,
            or: two.
    """
    return {**locals(), "caller": caller.name}


def fill(budget: Budget) -> Data:
    return {"text": "x" * (budget - paging.size({"text": ""}))}


@pytest.fixture
def samples(monkeypatch):
    monkeypatch.setattr(registry, "_operations", operations())
    for function in (echo, fill):
        operation(group="files", title="Sample", effect=Effect.READS)(function)


@pytest.mark.usefixtures("samples")
class TestArguments:
    def test_the_schema_comes_from_the_signature_and_the_docstring(self):
        schema = find("echo").input_schema
        assert find("echo").description == "Say it back."
        assert schema["required"] == ["class"]
        assert schema["properties"]["class"] == {"type": "string", "description": "A name, or: two."}
        assert schema["properties"]["limit"] == {"type": "integer", "minimum": 1, "maximum": 10, "default": 5}
        assert {"methodName", "outputPath"} < schema["properties"].keys()
        assert schema["properties"]["maxChars"] == {"type": "integer", "maximum": 20_000}

    def test_arguments_are_read_however_they_are_spelled(self):
        loose = {"class": 7, "method_name": "m", "limit": "99", "kind": "tiny", "deep": "True", "tags": "a"}
        exact = {"class": "7", "methodName": "m", "limit": 10, "kind": "Tiny", "deep": True, "tags": ["a"]}
        assert call("echo", **loose, depth=None) == call("echo", **exact)
        assert call("echo", **exact)["caller"] == "test"

    @pytest.mark.parametrize(
        ("arguments", "said"),
        [
            ({"methdName": "m"}, "Did you mean methodName?"),
            ({"class": None}, "needs class"),
            ({"methodName": "a", "method_name": "b"}, "twice"),
            ({"limit": 0}, "at least 1"),
            ({"limit": True}, "whole number"),
            ({"limit": 1.5}, "whole number"),
            ({"limit": "NaN"}, "whole number"),
            ({"limit": 10**30}, "whole number"),
            ({"depth": 4}, "from 1 to 3"),
            ({"kind": "x"}, "Use Tiny, SRG"),
            ({"tags": [{}]}, "must be text"),
            ({"maxChars": 10}, "at least 500"),
        ],
    )
    def test_a_bad_argument_is_named(self, arguments, said):
        with pytest.raises(InvalidParams) as raised:
            call("echo", **{"class": "A"} | arguments)
        assert said in str(raised.value)

    def test_a_path_is_checked_and_made_absolute(self):
        assert call("echo", **{"class": "A"}, outputPath="a.jar")["output_path"] == str(Path.cwd() / "a.jar")
        with pytest.raises(NotAllowed):
            call("echo", **{"class": "A"}, outputPath=str(Path(Path.cwd().anchor, "a.jar")))

    def test_an_operation_that_pages_itself_gets_the_budget(self):
        assert 19_900 < paging.size({"result": call("fill", maxChars=99_999)}) <= 20_000
        assert "part" not in call("fill")


@pytest.mark.usefixtures("samples")
@pytest.mark.parametrize(
    ("tool", "enable", "disable", "on"),
    [
        ("query", "", "", True),
        ("query", "query", "query", False),
        ("query", "query", "inspect,all", True),
        ("query", "inspect", "inspect", False),
        ("query", " inspect ,", "all", True),
        ("query", "all", "all", False),
        ("echo", "", "", False),
        ("echo", "all", "", True),
        ("echo", "project", "all", True),
        ("echo", "project", "files", False),
        ("echo", "generators", "", False),
        ("run_python", "all,notebook", "", False),
        ("run_python", "run_python", "all,notebook", True),
    ],
)
def test_precedence_of_the_flags(tool, enable, disable, on, monkeypatch):
    monkeypatch.setenv("JARLAB_DISABLE", disable)
    assert Selection.read([enable]).allows(find(tool)) is on


def test_a_misspelt_flag_is_an_error():
    with pytest.raises(InvalidParams, match="Did you mean edit"):
        Selection.read(disable=["edits"])


def test_every_tool_has_a_valid_schema_and_at_most_forty_are_on():
    for each in operations().values():
        jsonschema.Draft202012Validator.check_schema(each.input_schema)
    assert sum(map(Selection().allows, operations().values())) <= 40


def test_declaring_the_tools_imports_nothing_heavy():
    code = (
        "import sys; from jarlab.ops.registry import operations\n"
        "[each.input_schema for each in operations().values()]; print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"asyncio", "duckdb", "mcp", "networkx", "numpy", "pandas", "pyarrow", "pydantic"} & set(
        imported
    )


def test_the_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "tools.md"
    assert page.read_text(encoding="utf-8") == reference(), "Run python -m jarlab.ops.reference docs/tools.md"
