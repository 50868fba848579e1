"""The routes and middleware of an Express application, under the paths at which they are mounted."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from jarlab.formats.syntax_trees import ancestors, arguments, children, field_text, line_of, text_of, walk
from jarlab.kit.javascript.modules import Module, Project, Value
from jarlab.kit.javascript.syntax import FUNCTIONS, parameters, part, string_value
from jarlab.paging import Data

VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "all")
_ON_A_ROUTER = (*VERBS, "use", "route", "param", "set", "engine", "listen", "enable", "disable")
# Middleware of these packages decides nothing about who may call a route.
_OPEN_TO_ALL = re.compile(
    r"(express|body-parser)\.(json|urlencoded|text|raw|static)"
    r"|cors|helmet|morgan|compression|cookie-parser|express-session"
)


class Route(NamedTuple):
    verb: str
    path: str | None
    """None where it, or a prefix, is a regular expression or is computed."""
    call: Value
    handler: Value | None
    middleware: list[str]
    """Its own, and what its routers run before it."""
    is_mounted: bool


class _Guard(NamedTuple):
    """Middleware that may refuse the requests under a path."""

    call: Value
    stem: str
    text: str

    def covers(self, call: Value, path: str | None) -> bool:
        """Where the order of the two calls is not plain from the source, it is taken to."""
        is_later = _home(call) == _home(self.call) and self.call.node.end_byte > call.node.end_byte
        fixed = _stem(path)
        is_under = fixed.startswith(self.stem) or (
            fixed != (path or "*").lower() and self.stem.startswith(fixed)
        )
        return is_under and not is_later


class Application:
    def __init__(self, project: Project) -> None:
        self._project = project
        calls = [
            Value(module, node)
            for module in project.modules.values()
            for node in walk(module.root)
            if node.type == "call_expression"
        ]
        calls.sort(key=lambda call: (call.module.name, call.node.end_byte))
        while any([self._hand_over(call) for call in calls]):  # noqa: C419
            pass
        uses = [(router, call) for call in calls if (router := self._receiver(call))]
        self._mounts: dict[Value, list[tuple[Value, str | None, Value]]] = defaultdict(list)
        self._guards: dict[Value, list[_Guard]] = defaultdict(list)
        self.others: list[Value] = []
        """Calls that are no route and mount no router: middleware and settings."""
        for router, call in uses:
            self._guards[router] += self._guards_in(call)
            if _method(call) not in (*VERBS, "route") and not self._mount(router, call):
                self.others.append(call)
        self.routes = [
            route for router, call in uses if _method(call) in VERBS for route in self._routes(router, call)
        ]

    def _router(self, module: Module, node: Node, depth: int = 0) -> Value | None:
        """The call that made the application or router that `node` stands for."""
        found = self._project.meaning(module, node)
        if (
            not isinstance(found, Value)
            or found.node.type not in ("call_expression", "new_expression")
            or depth > 50
        ):
            return None
        callee = found.node.child_by_field_name("function") or part(found.node, "constructor")
        maker = self._project.meaning(found.module, callee)
        if maker in ("express", "express.Router"):
            return found
        if isinstance(maker, Value) and maker.node.type in FUNCTIONS:
            results = [children(each) for each in children(part(maker.node, "body"), "return_statement")]
            return self._router(maker.module, results[0][0], depth + 1) if results and results[0] else None
        return self._receiver(found, depth + 1)  # Each of a router's methods returns it.

    def _receiver(self, call: Value, depth: int = 0) -> Value | None:
        if _method(call) not in _ON_A_ROUTER:
            return None
        return self._router(call.module, part(part(call.node, "function"), "object"), depth)

    def _hand_over(self, call: Value) -> bool:
        """Note a router that is passed to a function, as in `require("./routes")(app)`."""
        callee, is_new = self._project.meaning(call.module, part(call.node, "function")), False
        if isinstance(callee, Value) and callee.node.type in FUNCTIONS:
            for parameter, given in zip(parameters(callee.node), arguments(call.node), strict=False):
                binding = callee.module.scopes.binding(parameter)
                if (
                    binding
                    and binding not in self._project.passed
                    and (router := self._router(call.module, given))
                ):
                    self._project.passed[binding], is_new = router, True
        return is_new

    def _mount(self, router: Value, call: Value) -> bool:
        """Whether mounting routers is all that the call does."""
        given = arguments(call.node) if _method(call) == "use" else []
        mounted = [self._router(call.module, each) for each in given]
        has_prefix = bool(given) and not mounted[0] and self._is_path(call.module, given[0])
        for inner in filter(None, mounted):
            prefixes = self._paths(call.module, given[0]) if has_prefix else [""]
            self._mounts[inner] += [(router, prefix, call) for prefix in prefixes]
        return bool(given) and all(mounted[has_prefix:])

    def _guards_in(self, call: Value) -> Iterator[_Guard]:
        """Those of `use`, and of the like of `app.all("/admin/*", check)`."""
        given = arguments(call.node)
        has_path = bool(given) and self._is_path(call.module, given[0])
        paths = self._paths(call.module, given[0]) if has_path else ["/"]
        if _method(call) in VERBS:
            paths = [path for path in paths if path is None or "*" in path]
        elif _method(call) != "use":
            return
        # An array is a list of paths or one of middleware.
        for node in given[has_path and not (len(given) == 1 and None in paths) :]:
            if self._may_refuse(call.module, node):
                yield from (_Guard(call, _stem(path).rstrip("/"), _brief(node)) for path in paths)

    def _may_refuse(self, module: Module, node: Node) -> bool:
        found = self._project.meaning(module, node)
        if isinstance(found, Value) and found.node.type in FUNCTIONS:
            # With two parameters it ends every request, and with four it handles errors.
            return len(parameters(found.node)) not in (2, 4)
        if isinstance(found, Value) and found.node.type == "call_expression":
            maker = self._project.meaning(found.module, part(found.node, "function"))
            if isinstance(maker, str) and _OPEN_TO_ALL.fullmatch(maker):
                return False
        return not self._router(module, node)

    def _is_path(self, module: Module, node: Node) -> bool:
        found = self._project.meaning(module, node)
        texts = ("string", "template_string", "regex", "binary_expression", "array")
        return "process.env" in text_of(node) or (isinstance(found, Value) and found.node.type in texts)

    def _paths(self, module: Module, node: Node) -> list[str | None]:
        found = self._project.meaning(module, node)
        if isinstance(found, Value) and found.node.type == "array":
            return [self._text(found.module, each) for each in children(found.node)]
        return [self._text(module, node)]

    def _text(self, module: Module, node: Node, depth: int = 0) -> str | None:
        found = self._project.meaning(module, node)
        if not isinstance(found, Value) or depth > 20:
            return None
        if found.node.type == "template_string":
            pieces = [
                self._text(found.module, children(each)[0], depth + 1) if children(each) else text_of(each)
                for each in children(found.node)
            ]
        elif field_text(found.node, "operator") == "+":
            pieces = [self._text(found.module, each, depth + 1) for each in children(found.node)]
        else:
            return string_value(found.node)
        return None if None in pieces else "".join(filter(None, pieces))

    def _routes(self, router: Value, call: Value) -> Iterator[Route]:
        given, chained = arguments(call.node), call
        while chained.node.type == "call_expression" and _method(chained) in VERBS:
            inner = part(part(chained.node, "function"), "object")
            found = self._project.meaning(chained.module, inner)
            chained = found if isinstance(found, Value) else Value(chained.module, inner)
        if _method(chained) == "route" and arguments(chained.node):
            paths = self._paths(chained.module, arguments(chained.node)[0])
        else:
            paths, given = self._paths(call.module, given[0]) if given else [], given[1:]
        if not given:  # app.get("name") reads a setting.
            return
        handler = self._project.meaning(call.module, given[-1])
        # A wrapper, as in asyncHandler(async (req, res) => …), counts as middleware.
        wrapped = handler if isinstance(handler, Value) and handler.node.type == "call_expression" else None
        if wrapped and len(arguments(wrapped.node)) == 1:
            handler = self._project.meaning(wrapped.module, arguments(wrapped.node)[0])
        function = handler if isinstance(handler, Value) and handler.node.type in FUNCTIONS else None
        own = [_brief(each) for each in given[:-1]]
        own += [_brief(part(wrapped.node, "function"))] if wrapped and function else []
        for path in paths:
            for whole, is_mounted, guards in self._ways(
                router, call, path and _joined("", path), frozenset()
            ):
                middleware = list(dict.fromkeys([*guards, *own]))
                yield Route(_method(call).upper(), whole, call, function, middleware, is_mounted)

    def _ways(
        self, router: Value, call: Value, path: str | None, seen: frozenset[Value]
    ) -> Iterator[tuple[str | None, bool, list[str]]]:
        """For each chain of mounts: the whole path, whether it starts at an application, and its guards."""
        own = [
            each.text
            for each in self._guards[router]
            if (seen or each.call != call) and each.covers(call, path)
        ]
        if not self._mounts[router]:
            callee = router.node.child_by_field_name("function") or part(router.node, "constructor")
            is_mounted = self._project.meaning(router.module, callee) == "express"
            yield None if path is None else path or "/", is_mounted, own
        for outer, prefix, mount in self._mounts[router] if router not in seen else ():
            longer = None if prefix is None or path is None else _joined(prefix, path)
            for whole, is_mounted, above in self._ways(outer, mount, longer, seen | {router}):
                yield whole, is_mounted, above + own


def place(call: Value) -> Data:
    callee = part(call.node, "function")
    return {"file": call.module.name, "line": line_of(callee.child_by_field_name("property") or callee)}


def _method(call: Value) -> str:
    callee = call.node.child_by_field_name("function")
    return field_text(callee, "property") if callee and callee.type == "member_expression" else ""


def _joined(prefix: str, path: str) -> str:
    return "/" + "/".join(filter(None, f"{prefix}/{path}".split("/")))


def _brief(node: Node) -> str:
    return text_of(node).split("\n")[0][:60]


def _stem(path: str | None) -> str:
    """What all the paths that a pattern matches start with. Express ignores case."""
    return re.split(r"[:*({\[]|.[?+]", path or "")[0].lower()


def _home(call: Value) -> tuple[Module, Node | None]:
    return call.module, next((each for each in ancestors(call.node) if each.type in FUNCTIONS), None)
