"""The state of one pass over a script. Passes repeat until no type changes, and the last one counts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tree_sitter import Node

from jarlab.formats.syntax_trees import line_of, text_of
from jarlab.kit.generating.escaping import java_comment, java_string
from jarlab.kit.javascript.code import Expr, Statement, call
from jarlab.kit.javascript.model import Class, Model, Signature
from jarlab.kit.javascript.scopes import Binding
from jarlab.paging import Data


@dataclass
class Target:
    """A statement that `break` or `continue` can name."""

    kind: str
    label: str = ""
    is_left: bool = False
    is_continued: bool = False


@dataclass
class Frame:
    """The Java method or lambda that is being written."""

    signature: Signature | None = None
    """None for a lambda."""
    gives_nothing: bool = False
    targets: list[Target] = field(default_factory=list)


@dataclass
class Context:
    model: Model
    translate_expression: Callable[[Context, Node, bool], Expr]
    translate_body: Callable[[Context, Node | None, list[Node]], Statement]
    frame: Frame = field(default_factory=lambda: Frame(gives_nothing=True))
    owner: Class | None = None
    aliases: dict[Binding, Expr | None] = field(default_factory=dict)
    """What stands for a variable just here. None where nothing can."""
    function_values: dict[Binding, None] = field(default_factory=dict)
    named_at_run_time: set[str] = field(default_factory=set)
    manual: dict[int, Data] = field(default_factory=dict)
    comments: dict[Node, list[str]] = field(default_factory=dict)
    """Those above a function or a class, which move with it."""
    _temporaries: int = 0

    def value(self, node: Node, *, unused: bool = False) -> Expr:
        return self.translate_expression(self, node, unused)

    def body(self, scope: Node | None, statements: list[Node]) -> Statement:
        return self.translate_body(self, scope, statements)

    def fresh(self, stem: str) -> str:
        self._temporaries += 1
        return f"{stem}${self._temporaries}"

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        outer, self.frame = self.frame, frame
        try:
            yield
        finally:
            self.frame = outer

    @contextmanager
    def aliased(self, aliases: dict[Binding, Expr | None]) -> Iterator[None]:
        outer, self.aliases = self.aliases, self.aliases | aliases
        try:
            yield
        finally:
            self.aliases = outer

    def marked(self, node: Node, reason: str) -> str:
        """List the node as manual work, and give the comment that keeps its text."""
        for start in [start for start in self.manual if node.start_byte <= start < node.end_byte]:
            del self.manual[start]
        row = {"line": line_of(node), "reason": reason, "code": text_of(node).split("\n")[0][:100]}
        self.manual[node.start_byte] = row
        return f"// MANUAL (line {line_of(node)}): {java_comment(reason)}\n{as_comment(node)}"


def comment(node: Node) -> str:
    text = re.sub(r"\A(?://|/\*+)|\*+/\Z|(?m:^[ \t]*\*(?!/))", "", text_of(node)).strip()
    return "\n".join(f"// {java_comment(line)}".rstrip() for line in text.split("\n"))


def as_comment(node: Node) -> str:
    first, *rest = text_of(node).split("\n")
    margin = min((len(line) - len(line.lstrip()) for line in rest if line.strip()), default=0)
    lines = [first, *(line[margin:] for line in rest)]
    return "\n".join(
        f"// {' ' * (len(line) - len(line.lstrip()))}{java_comment(line)}".rstrip() for line in lines
    )


def manual_call(node: Node, reason: str) -> Expr:
    return call("Js.manual", "Object", string(f"line {line_of(node)}, {reason}"))


def string(text: str) -> Expr:
    return Expr(java_string(text), "String")
