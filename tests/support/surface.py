"""The public surface as one fact a line, so that an addition removes no line.

`python -m tests.support.surface` writes tests/surface.txt, or the file that is named after it.
"""

import contextlib
import inspect
import io
import json
import os
import re
import sys
import tempfile
import warnings
from pathlib import Path

import pyarrow as pa

import jarlab
from jarlab import cli, viewers
from jarlab.analysis import catalog
from jarlab.code import Span
from jarlab.corpora.updating import Summary
from jarlab.editing.renaming.mentions import Mention
from jarlab.ops.groups import Selection
from jarlab.ops.registry import operations
from jarlab.ops.resources import RESOURCES
from jarlab.server import jupyter, prompts
from jarlab.sources.export import Export, Failure
from tests.support.downloads import APPIUM_SETTINGS, apk
from tests.support.handmade import Handmade, u2
from tests.support.programs import make_jar
from tests.support.zoo import saying

_OF_EVERY_TOOL = ("maxChars", "charOffset", "resultId")
_NOT_PROMISED = {"python jarlab.Workspace.snapshot", "route /jarlab/kernels", "route /jarlab/cells"}
RECORD = Path(__file__).parent.parent / "surface.txt"


def facts(folder):
    jar = make_jar(folder / "a.jar", {"a/A.class": saying("hello")})
    with jarlab.open(jar) as ws:
        with jarlab.corpus(jar, folder / "corpus") as corpus:
            found = {*_python(ws, corpus), *_tables(ws, corpus)}
        found |= {*_frames(ws, folder), *_results(ws, folder)}
    return {*found, *_tools(), *_server(), *_flags(), *_documented()} - _NOT_PROMISED


def _python(ws, corpus):
    named = {f"jarlab.{name}": getattr(jarlab, name) for name in jarlab.__all__}
    for package in (jarlab.sources, jarlab.kit):
        named |= {f"{package.__name__}.{name}": getattr(package, name) for name in dir(package)}
    # Instances, since a class does not show the attributes that its constructor sets.
    named |= {"jarlab.Workspace": ws, "jarlab.Corpus": corpus, "jarlab.JarlabError": jarlab.JarlabError("")}
    named |= {"Code": ws.outline("a.A"), "EditResult": ws.comment("a.A", None)}
    named |= {kind.__name__: kind for kind in (Export, Failure, Mention, Span, Summary)}
    inherited = {*dir(Exception), *dir(str), *dir(tuple)}
    for name, value in named.items():
        if inspect.isfunction(value):
            yield from _signature(name, value)
            continue
        for member in {each for each in dir(value) if not each.startswith("_")} - inherited:
            found = inspect.getattr_static(value, member)
            yield from (
                _signature(f"{name}.{member}", found)
                if inspect.isfunction(found)
                else [f"python {name}.{member}"]
            )
    for name in viewers.__all__:
        yield from _signature(f"jarlab.viewers.{name}", getattr(viewers, name))


def _signature(name, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    required = [
        each.name for each in parameters if each.default is each.empty and "VAR" not in each.kind.name
    ]
    yield f"python {name}({', '.join(required)})"
    for position, each in enumerate(parameters):
        if each.name not in required:
            place = f" at {position}" if each.kind is each.POSITIONAL_OR_KEYWORD else ""
            yield f"python {name} takes {each.replace(annotation=each.empty)}{place}"


def _tables(ws, corpus):
    tables = {name: catalog.empty_table(ws.snapshot, name) for name in catalog.table_names()}
    tables |= {"history": ws.arrow("history"), "corpus artifacts": corpus._query("from artifacts")}
    for name, table in tables.items():
        yield from (f"column {name}.{column.name} {_kind(column.type)}" for column in table.schema)
    for name in corpus.sql("show tables").name:
        yield f"corpus table {name}"


def _frames(ws, folder):
    """The DataFrames that are no tables."""
    (folder / "osv.json").write_text(json.dumps({"id": "X-1", "affected": []}))
    (folder / "src").mkdir()
    (folder / "src/A.java").write_text("class A { void run() {} }")
    diff, sources = jarlab.diff(ws, ws), jarlab.sources
    sources.index_sources("1", folder / "src")
    frames = {
        "ws.search()": ws.search("A"),
        "ws.libraries()": ws.libraries([]),
        "ws.advisories()": ws.advisories(folder / "osv.json"),
        "diff.changes": diff.changes,
        "diff.impact()": diff.impact(ws),
        "jarlab.match()": jarlab.match(ws, ws),
        "agents.calls": jarlab.agents.calls,
        "sources.list_versions()": sources.list_versions(),
    }
    for name in ("search_code", "search_symbol", "search_text", "rag_search", "find_references"):
        frames[f"sources.{name}()"] = getattr(sources, name)("run")
    for name, frame in frames.items():
        yield from (f"column {name}.{column}" for column in frame.columns)


def _results(ws, folder):
    """The keys in the answers of the data tools that need no kernel."""
    method, index = {"className": "a.A", "methodName": "main"}, {"version": "1", "query": "run"}
    builds = {name: Handmade(name) for name in ("Lib", "Client")}
    target = builds["Client"].member(10, "Lib", "gone", "()V")
    builds["Client"].method("run", "()V", builds["Client"].code(b"\xb8" + u2(target) + b"\xb1"), flags=9)
    jars = {"new": make_jar(folder / "new.jar", {"Lib.class": bytes(builds["Lib"])})}
    builds["Lib"].method("gone", "()V", builds["Lib"].code(b"\xb1"), flags=9)
    for key, name in (("old", "Lib"), ("client", "Client")):
        jars[key] = make_jar(folder / f"{key}.jar", {f"{name}.class": bytes(builds[name])})
    calls = [
        ("compare_versions", {key: str(path) for key, path in jars.items()}),
        ("list_workspaces", {}),
        ("list_classes", {}),
        ("get_class_info", {"className": "a.A"}),
        ("search_code", {"query": "hello"}),
        ("get_call_graph", method),
        ("get_inheritance", {"className": "a.A"}),
        ("query", {"sql": "select 1"}),
        ("decode", {"method": "La/A;->main([Ljava/lang/String;)V"}),
        ("find_paths", {"target": "PrintStream.println"}),
        ("identify_libraries", {"reference": []}),
        ("comment", {"symbol": "a.A", "text": "a note"}),
        ("rename_symbol", {"type": "class", "oldName": "a.A", "newName": "a.B"}),
        ("list_classes", {"filter": "a.A"}),
        (
            "edit_bytecode",
            {"className": "a.B", "operation": "add_method", "methodName": "x", "methodDesc": "()V"},
        ),
        ("undo", {}),
        ("export_source", {"outputDir": str(folder / "sources")}),
        ("export_mappings", {"format": "TinyV2", "outputPath": str(folder / "a.tiny")}),
        ("export_jar", {"outputPath": str(folder / "b.jar")}),
        ("undo", {}),
        ("apply_mappings", {"path": str(folder / "a.tiny")}),
        ("save_workspace", {"outputPath": str(folder / "a.jarlab")}),
        ("list_versions", {}),
        *((tool, index) for tool in ("search_symbol", "search_text", "rag_search")),
        ("find_references", {"version": "1", "symbol": "run"}),
        ("get_source", {"version": "1", "className": "A"}),
        ("get_method_source", {"version": "1", "owner": "A", "method": "run"}),
        *((uri, {}) for uri in RESOURCES),
        ("switch_workspace", {"workspaceId": ws.id}),
        ("open_jar", {"path": str(folder / "b.jar")}),
        ("close_workspace", {}),
        ("open_jar", {"path": str(make_jar(folder / "bad.jar", {"Bad.class": b"\xca\xfe"}))}),
        ("query", {"sql": "from classes"}),
        ("open_jar", {"path": str(apk(APPIUM_SETTINGS))}),
        ("get_manifest", {}),
        ("query_resources", {"query": "app_name"}),
    ]
    for tool, arguments in calls:
        yield from (f"result {tool} has {key}" for key in _keys(jarlab.call(tool, **arguments)))


def _keys(value):
    """Those of a dict in a dict are left out, since they are mostly data, such as symbols."""
    for key, item in value.items() if isinstance(value, dict) else ():
        yield key
        for row in item if isinstance(item, list) else ():
            yield from (f"{key}[].{inner}" for inner in _keys(row))


def _server():
    for prompt in prompts.described():
        required = [each.name for each in prompt.arguments if each.required]
        yield f"prompt {prompt.name}({', '.join(required)})"
        yield from (f"prompt {prompt.name} takes {each.name}" for each in prompt.arguments)
    extension = jupyter.Extension()
    extension.initialize_handlers()
    yield from (f"route {path.removesuffix('/?')}" for path, *_ in extension.handlers)


def _kind(kind):
    """How a column is stored may change."""
    if pa.types.is_dictionary(kind):
        return _kind(kind.value_type)
    if hasattr(kind, "value_type"):
        return f"list of {_kind(kind.value_type)}"
    return re.sub(r"^large_|^u(?=int)|\d+$|_view$", "", str(kind))


def _tools():
    for name, tool in operations().items():
        schema, state = tool.input_schema, "on" if Selection().allows(tool) else "off"
        yield f"tool {name}({', '.join(schema.get('required', ()))}) in {tool.group}, {state}"
        for argument, about in schema["properties"].items():
            if argument in _OF_EVERY_TOOL and name != "export_jar":
                continue
            default = f" = {about['default']!r}" if "default" in about else ""
            for choice in about.get("anyOf", [about]):
                for value in choice.get("items", choice).get("enum", [None]):
                    yield f"tool {name} takes {argument}: {value or choice.get('type', 'any')}{default}"


def _flags():
    """A tool's flags follow from its arguments."""
    for command in [*cli._OWN_COMMANDS, "query"]:
        with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
            cli.main([command, "--help"])
        yield from (
            f"flag {command} {flag}"
            for flag in re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", printed.getvalue())
        )


def _documented():
    """tests/test_docs.py holds this page to the code."""
    page = (RECORD.parent.parent / "docs/settings.md").read_text(encoding="utf-8")
    for cell in re.findall(r"(?m)^\| (`[^|]*)\|", page):
        yield from (
            f"{'setting' if name.startswith('JARLAB') else 'error'} {name}"
            for name in re.findall(r"`(\w+)`", cell)
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(JARLAB_HOME=f"{scratch}/home", JARLAB_EMBEDDINGS="disabled")
        lines = "".join(f"{fact}\n" for fact in sorted(facts(Path(scratch))))
    Path(sys.argv[1] if sys.argv[1:] else RECORD).write_text(lines, encoding="utf-8", newline="\n")
