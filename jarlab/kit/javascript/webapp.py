"""An Express application's routes as a Spring Boot project."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import PurePosixPath

from jarlab.editing.renaming.legal import KEYWORDS
from jarlab.errors import InvalidParams
from jarlab.formats.syntax_trees import text_of
from jarlab.kit.generating import names
from jarlab.kit.generating.escaping import java_string
from jarlab.kit.generating.files import Generated, java_path
from jarlab.kit.javascript import handlers
from jarlab.kit.javascript.context import as_comment
from jarlab.kit.javascript.express import Application, Route, place
from jarlab.kit.javascript.modules import Project, Value
from jarlab.kit.javascript.syntax import Untranslatable
from jarlab.kit.javascript.translator import TEMPLATES
from jarlab.kit.springboot.build import WEB, Build
from jarlab.kit.springboot.project import MAIN
from jarlab.kit.springboot.project import TEMPLATES as SPRING
from jarlab.paging import Data

_PIECE = re.compile(r":(\w+)(?:\(([^(){}/#$]+)\))?|([\w.~@,=-]+)", re.ASCII)
_SHORT_MAPPINGS = ("GET", "POST", "PUT", "PATCH", "DELETE")
# Spring Boot does these by itself.
_BUILT_IN = re.compile(r"\w+\.use\((express|bodyParser)\.json\(\)\)")


class Skeleton:
    def __init__(self, project: Project, package: str) -> None:
        application = Application(project)
        if not application.routes:
            raise InvalidParams("No Express route was found.", "Give the folder that holds the application.")
        self._package = names.package_name(package)
        self.routes: list[Data] = []
        self.manual: list[Data] = list(project.unread)
        self._controllers: dict[str, dict[str, Data]] = defaultdict(dict)
        self._mapped: set[tuple[str, str]] = set()
        self._left_over: list[Data] = []
        for route in application.routes:
            try:
                self._add(route)
            except Untranslatable as error:
                self._leave(route.call, str(error))
        for call in application.others:
            if not _BUILT_IN.fullmatch(text_of(call.node)):
                self._leave(call, "middleware or a setting, which nothing in the skeleton replaces")
        with_routes = {route.call.module for route in application.routes}
        for name, module in project.modules.items():
            if (line := module.syntax_error()) is not None:
                self.manual.append(
                    {"file": name, "line": line, "reason": "a syntax error, which may hide routes"}
                )
            what = "the code outside its routes" if module in with_routes else "the module"
            self.manual.append({"file": name, "reason": f"{what}: see translate_javascript"})

    def files(self) -> list[Generated]:
        build = Build(None)
        build.start(
            SPRING, self._package, re.sub(r"\W", "_", self._package.rpartition(".")[2], flags=re.ASCII)
        )
        pom, _ = build.with_dependencies(SPRING, [WEB])
        assert pom
        values = {"package": self._package, "manual": self.manual, "left_over": self._left_over}
        sources = {"Application": TEMPLATES.render("Application.java", **values)}
        for name, methods in self._controllers.items():
            sources[name] = TEMPLATES.render(
                "Controller.java", package=self._package, name=name, methods=methods
            )
        java = [Generated(java_path(f"{self._package}.{name}", MAIN), text) for name, text in sources.items()]
        return [Generated(pom.path, pom.content), *java]

    def _leave(self, call: Value, reason: str) -> None:
        row = place(call) | {"reason": reason}
        self.manual.append(row | {"code": text_of(call.node).split("\n")[0][:100]})
        self._left_over.append(row | {"source": as_comment(call.node)})

    def _add(self, route: Route) -> None:
        patterns, variables = _patterns(route.path)
        # Spring refuses to start with two such methods, and Express takes the first.
        keys = {(route.verb, re.sub(r"\{\w+", "{", pattern)) for pattern in patterns}
        if not keys.isdisjoint(self._mapped):
            raise Untranslatable(f"a second handler of {route.verb} {route.path}")
        self._mapped |= keys
        # Without its middleware, or a mount that may have some, a route would be open to all.
        is_open = route.is_mounted and not route.middleware
        answer = handlers.constant_answer(route.handler) if route.handler and is_open else None
        work = [] if answer else ["the handler, which answers 501 until it is ported"]
        work += [f"the middleware {each}" for each in route.middleware]
        work += [] if route.is_mounted else ["the prefix of the path: no mount of its router was found"]
        self.manual += [place(route.call) | {"reason": f"{route.verb} {route.path}: {each}"} for each in work]

        file = PurePosixPath(route.call.module.name)
        controller = _identifier(file.parent.name if file.stem == "index" and file.parent.name else file.stem)
        controller = f"{names.upper_first(controller)}Controller"
        methods = self._controllers[controller]
        words = re.sub(r"\(.*?\)", "", route.path or "").replace(":", "by ")
        name = _unique(_identifier(f"{route.verb.lower()} {words}"), set(methods))
        listed = ", ".join(map(java_string, patterns))
        methods[name] = place(route.call) | {
            "mapping": _mapping(route.verb, listed if len(patterns) == 1 else f"{{{listed}}}"),
            "parameters": _parameters(route, variables),
            "answer": answer,
            "work": work,
            "source": as_comment(route.handler.node if route.handler else route.call.node),
        }
        row = {"method": route.verb, "path": patterns[0], "handler": f"{controller}.{name}"}
        self.routes.append(row | {"translated": not work})


def _patterns(path: str | None) -> tuple[list[str], dict[str, bool]]:
    """Spring's patterns for a path, and for each of its variables whether it is required."""
    if path is None:
        raise Untranslatable("a path that is computed, or is a regular expression")
    variables: dict[str, bool] = {}
    stem = re.sub(r"/(\*\w*|\{\*\w+\}|:\w+\?)\Z", "", path)
    rest = path[len(stem) :]

    def piece(found: re.Match[str]) -> str:
        if found[3]:
            return found[3]
        if found[1] in variables or not found[1].isidentifier():
            raise Untranslatable(f"the path variable {found[1]}")
        variables[found[1]] = True
        return f"{{{found[1]}:{found[2]}}}" if found[2] else f"{{{found[1]}}}"

    if _PIECE.sub("", stem).strip("/"):
        raise Untranslatable("a path pattern that Spring does not have")
    pattern = _PIECE.sub(piece, stem).rstrip("/")
    if rest.endswith("?"):
        longer = pattern + _PIECE.sub(piece, rest[:-1])
        return [longer, pattern or "/"], variables | {rest[2:-1]: False}
    return [f"{pattern}/**" if rest else pattern or "/"], variables


def _mapping(verb: str, paths: str) -> str:
    if verb in _SHORT_MAPPINGS:
        return f"@{verb.title()}Mapping({paths})"
    return f"@RequestMapping({paths if verb == 'ALL' else f'path = {paths}, method = RequestMethod.{verb}'})"


def _parameters(route: Route, variables: dict[str, bool]) -> list[str]:
    wanted = [("PathVariable", name, is_required) for name, is_required in variables.items()]
    inputs = list(dict.fromkeys(handlers.inputs(route.handler))) if route.handler else []
    annotations = {"query": "RequestParam", "header": "RequestHeader"}
    # Spring would take ${…} and #{…} in a name for an expression.
    wanted += [
        (annotations[kind], name, False) for kind, name in inputs if kind in annotations and "{" not in name
    ]
    taken, declared = {"body"}, []
    for annotation, name, is_required in wanted:
        taken.add(java := _unique(_identifier(name), taken))
        settings = java_string(name) if is_required else f"name = {java_string(name)}, required = false"
        declared.append(f"@{annotation}({settings}) String {java}")
    return declared + ["@RequestBody(required = false) JsonNode body"] * (("body", "") in inputs)


def _identifier(words: str) -> str:
    name = names.pascal(re.sub(r"[^A-Za-z0-9]+", " ", words).strip()).lstrip("0123456789")[:80] or "Value"
    name = name[0].lower() + name[1:]
    return f"{name}Value" if KEYWORDS.fullmatch(name) or name == "getClass" else name


def _unique(name: str, taken: set[str]) -> str:
    return next(
        each for n in range(1, len(taken) + 2) if (each := f"{name}{n if n > 1 else ''}") not in taken
    )
