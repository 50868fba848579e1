"""The package tree, or in its place the hits of a search."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from textwrap import dedent
from typing import TYPE_CHECKING, Any

from jarlab.formats.descriptors import split_method
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import package_of, parse_id, simple_name
from jarlab.viewers import stills
from jarlab.viewers.contents import CODE, RESOURCES, Contents, Node, contents
from jarlab.viewers.finder import finder, literals
from jarlab.viewers.naming import inner_name, label, pin, short_type, shortened, unpin
from jarlab.viewers.pane import Drawing, Pane, action
from jarlab.workspace.showing import Showing

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

_LONGEST_LABEL = 160
_STILL_ROWS = 24

Line = tuple[Node, int, Node | None]
"""A node, its depth and its parent."""


class TreePane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._open = frozenset([CODE])
        self._is_new = True
        self._query = ""
        self._entry: str | None = None
        self._jump = 0

    def selected(self) -> None:
        if selection := self.selection:
            self._entry = None
            self._reveal(Node("symbol", selection.id))

    def shown(self, showing: Showing) -> None:
        if showing.entry is not None:
            self._entry = showing.entry
            self._reveal(Node("entry", showing.entry))

    @action
    def toggle(self, kind: Any, name: str) -> None:
        self._open = self._opened(contents(self.snapshot)) ^ {self._renamed(Node(kind, name), pin)}
        self._is_new = False

    @action
    def search(self, query: str) -> None:
        self._query, self._jump = query.strip(), self._jump + 1

    @action
    def prepare(self) -> bool:
        """The search box has the focus, so a key is about to come."""
        return bool(finder(self.snapshot))

    def activity(self) -> str:
        return "Searching" if self._query else "Reading the classes"

    def draw(self) -> Drawing:
        snapshot, selection = self.snapshot, self.selection
        tree = contents(snapshot)
        current = Node("symbol", selection.id) if selection else Node("entry", self._entry or "")
        if self._query:
            total, row = _hits(snapshot, self._query, current)
            return Drawing(
                {"query": self._query, "summary": f"{total:,} found" if total else "Nothing found"},
                total,
                lambda start, stop: [row(at) for at in range(start, stop)],
                jump=self._jump,
            )
        opened = {self._renamed(node, unpin) for node in self._opened(tree)}
        lines = list(_lines(tree, [CODE, *([RESOURCES] if tree.resources else [])], opened, 0, None))
        return Drawing(
            {"query": "", "summary": f"{len(snapshot.class_names()):,} classes"},
            len(lines),
            lambda start, stop: [_row(tree, line, current, opened) for line in lines[start:stop]],
            next((at for at, line in enumerate(lines) if line[0] == current), 0),
            self._jump,
        )

    def still(self) -> dict[str, str]:
        drawing = self.draw()
        start = max(drawing.focus - _STILL_ROWS // 2, 0)
        rows = drawing.rows(start, min(start + _STILL_ROWS, drawing.total))
        marks = {True: "▾ ", False: "▸ ", None: "  "}
        text = "\n".join("  " * row["depth"] + marks[row["open"]] + row["label"] for row in rows)
        return stills.html(
            stills.preformatted(dedent(text)), f"{self.workspace.name}: {drawing.data['summary']}"
        )

    def _opened(self, tree: Contents) -> frozenset[Node]:
        """At first, the way down to the first choice is open."""
        first = tree.children(CODE)
        is_only = self._is_new and len(first) == 1 and first[0].kind == "package"
        return self._open | {first[0]} if is_only else self._open

    def _reveal(self, node: Node) -> None:
        tree = contents(self.snapshot)
        if node.kind == "entry" or parse_id(node.name).owner in self.snapshot.facts.class_rows:
            self._open |= {self._renamed(one, pin) for one in tree.ancestors(node)}
            # A list of hits stays where it is while the user goes through it.
            self._jump += not self._query

    def _renamed(self, node: Node, rename: Any) -> Node:
        return (
            Node("symbol", rename(self.snapshot, parse_id(node.name)).id) if node.kind == "symbol" else node
        )


def _hits(snapshot: Snapshot, query: str, current: Node) -> tuple[int, Callable[[int], dict[str, Any]]]:
    """Their number, and the row of each. A query that starts with a quote is for strings."""
    tree = contents(snapshot)
    if not query.startswith('"'):
        names = finder(snapshot).find(query)
        return len(names), lambda at: _row(tree, (names[at], 0, None), current, None)
    strings = literals(snapshot)
    found = strings.find(query[1:].removesuffix('"'))

    def row(at: int) -> dict[str, Any]:
        text, holder = strings[int(found[at])]
        return _row(tree, (holder, 0, None), current, None) | {
            "label": json.dumps(shortened(text, _LONGEST_LABEL), ensure_ascii=False),
            "detail": shortened(simple_name(parse_id(holder.name).owner), _LONGEST_LABEL),
        }

    return len(found), row


def _lines(
    tree: Contents, nodes: list[Node], opened: set[Node], depth: int, parent: Node | None
) -> Iterator[Line]:
    for node in nodes:
        yield node, depth, parent
        if node in opened:
            yield from _lines(tree, tree.children(node), opened, depth + 1, node)


def _row(tree: Contents, line: Line, current: Node, opened: set[Node] | None) -> dict[str, Any]:
    """`opened` is None for a hit, which has no parent to say where it is."""
    node, depth, parent = line
    icon: str = node.kind
    is_branch, detail = node.kind in ("package", "folder"), ""
    if node.kind == "symbol":
        symbol = parse_id(node.name)
        text, icon, is_branch = label(symbol), tree.icon(symbol), symbol.kind == "class"
        if opened is None:
            detail = package_of(symbol.owner) if is_branch else simple_name(symbol.owner)
        elif is_branch and parent and parent.kind == "symbol":
            text = inner_name(node.name)
        elif symbol.kind == "field":
            detail = short_type(symbol.descriptor)
        elif symbol.kind == "method" and not symbol.name.startswith("<"):
            detail = short_type(split_method(symbol.descriptor)[1])
    elif node.kind == "entry":
        folder, _, text = node.name.rpartition("/")
        detail = folder if opened is None else ""
    elif parent is None:
        text = "Code" if node == CODE else "Resources"
    else:
        text = node.name[len(parent.name) + 1 :] if parent.name else node.name
    return {
        "kind": node.kind,
        "name": node.name,
        "label": shortened(text, _LONGEST_LABEL),
        "detail": shortened(detail, _LONGEST_LABEL),
        "icon": icon,
        "depth": depth,
        "open": node in opened if is_branch and opened is not None else None,
        "selected": node == current,
    }
