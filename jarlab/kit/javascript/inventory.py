"""What a JavaScript file or project holds, and how much of it translates."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path

from tree_sitter import Node

from jarlab import sandbox
from jarlab.errors import JarlabError
from jarlab.formats.syntax_trees import children, field_text, line_of, text_of, walk
from jarlab.formats.text import split_lines
from jarlab.kit.javascript import express
from jarlab.kit.javascript.modules import Module, Project, function_name, imports
from jarlab.kit.javascript.syntax import FUNCTIONS, has_word, parameters
from jarlab.kit.javascript.translator import manual_work
from jarlab.kit.walking import read_text
from jarlab.paging import Data, Rows


def inventory(path: Path | None, code: str | None) -> Rows:
    project = Project(path, code)
    lists: dict[str, list[Data]] = {
        name: [] for name in ("files", "packages", "routes", "classes", "functions")
    }
    problems, used = list(project.unread), Counter[str]()
    for name, module in project.modules.items():
        sources = sorted({source for source, _ in imports(module)})
        used.update({_package(source) for source in sources if not source.startswith((".", "/"))})
        row: Data = {"file": name, "lines": len(split_lines(module.text)), "imports": sources}
        row["exports"] = sorted(module.exports)
        try:
            row["manualWork"] = dict(Counter(each["reason"] for each in manual_work(module)).most_common())
        except JarlabError as error:
            problems.append({"file": name, "reason": error.message})
        lists["files"].append(row)
        for node in walk(module.root):
            if node.type in FUNCTIONS and function_name(node):
                lists["functions"].append(_function(module, node))
            elif node.is_named and node.type in ("class", "class_declaration"):
                lists["classes"].append(_class(module, node))
    declared = _declared(path, problems)
    lists["packages"] = [
        {"name": name, "declared": declared.get(name), "importedBy": used[name]}
        for name in sorted({*declared, *used})
    ]
    lists["routes"] = [
        {"method": route.verb, "path": route.path, **express.place(route.call)}
        for route in express.Application(project).routes
    ]
    totals = {name: len(rows) for name, rows in lists.items()}
    totals["manualWork"] = sum(sum(row.get("manualWork", {}).values()) for row in lists["files"])
    return Rows({"problems": problems, **lists}, {"totals": totals})


def _function(module: Module, node: Node) -> Data:
    row: Data = {"name": function_name(node), "file": module.name, "line": line_of(node)}
    row["parameters"] = [" ".join(text_of(each).split())[:60] for each in parameters(node)]
    return row | {
        name: True for name, word in (("async", "async"), ("generator", "*")) if has_word(node, word)
    }


def _class(module: Module, node: Node) -> Data:
    row: Data = {
        "name": field_text(node, "name") or function_name(node),
        "file": module.name,
        "line": line_of(node),
    }
    heritage = children(node, "class_heritage")
    return row | ({"extends": text_of(children(heritage[0])[0])} if heritage else {})


def _package(source: str) -> str:
    return "/".join(source.split("/")[: 2 if source.startswith("@") else 1])


def _declared(path: Path | None, problems: list[Data]) -> dict[str, str]:
    if path is None or not (path / "package.json").is_file():
        return {}
    try:
        box = sandbox.current()
        manifest = json.loads(read_text(box.read(path / "package.json") if box else path / "package.json"))
        return {**manifest.get("devDependencies", {}), **manifest.get("dependencies", {})}
    except (JarlabError, ValueError, TypeError, AttributeError, RecursionError) as error:
        problems.append({"file": "package.json", "reason": f"Its dependencies cannot be read: {error}"})
        return {}
