"""The size of the code by package, as nested rectangles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from jarlab.formats.binary import size_in_words
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import package_of, simple_name
from jarlab.viewers import stills
from jarlab.viewers.contents import Node, contents
from jarlab.viewers.naming import shortened
from jarlab.viewers.pane import Drawing, Pane, action

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

_HEADING = 20
_SMALLEST_AREA = 900
_MOST_TILES = 400
_PLAIN = "#8c97a3"
_COLOURS = ("#4e79a7", "#f28e2b", "#59a14f", "#b07aa1", "#e15759", "#76b7b2", "#edc948", "#9c755f")


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class TreemapPane(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._package = ""
        self._box = Box(0, 0, 800, 400)

    def selected(self) -> None:
        """Zoom out as far as it takes to have the selection in the picture."""
        selection = self.selection
        if selection and selection.owner in self.snapshot.facts.class_rows:
            while self._package and not selection.owner.startswith(f"{self._package}."):
                self._package = package_of(self._package)

    @action
    def zoom(self, package: str) -> None:
        self._package = package

    @action
    def resize(self, width: float, height: float) -> None:
        self._box = Box(0, 0, max(width, 50), max(height, 50))

    def draw(self) -> Drawing:
        snapshot, selection = self.snapshot, self.selection
        tree, sizes = contents(snapshot), snapshot.cached("viewers: sizes", lambda: _sizes(snapshot))
        root = Node("package", self._package if sizes[Node("package", self._package)] else "")
        while len(below := tree.children(root)) == 1 and below[0].kind == "package":
            root = below[0]
        chosen = Node("symbol", selection.owner) if selection else None
        marked = {chosen, *tree.ancestors(chosen)} if chosen else set()
        smallest = max(_SMALLEST_AREA, self._box.width * self._box.height / _MOST_TILES)

        def tiles(parent: Node, box: Box, colour: str | None) -> Iterator[dict[str, Any]]:
            nodes = sorted(
                (node for node in tree.children(parent) if sizes[node]), key=lambda node: -sizes[node]
            )
            least = smallest * sizes[parent] / (box.width * box.height)
            large = [node for node in nodes if sizes[node] >= least] or nodes[: int(sizes[parent] / least)]
            rest = sizes[parent] - sum(sizes[node] for node in large)
            boxes = squarify([*(sizes[node] for node in large), *([rest] if rest else [])], box)
            for at, (node, place) in enumerate(zip(large, boxes, strict=False)):
                is_package = node.kind == "package"
                own = colour or (_COLOURS[at % len(_COLOURS)] if is_package else _PLAIN)
                is_split = is_package and colour is None and place.width > 70 and place.height > 3 * _HEADING
                name = node.name.removeprefix(f"{parent.name}.") if is_package else simple_name(node.name)
                yield _tile(node, name, sizes[node], place, own, node in marked) | {"split": is_split}
                if is_split:
                    inner = Box(place.x + 3, place.y + _HEADING, place.width - 6, place.height - _HEADING - 3)
                    yield from tiles(node, inner, own)
            if rest:
                yield _tile(
                    parent, f"{len(nodes) - len(large):,} more", rest, boxes[-1], colour or _PLAIN, False
                )

        packages = tree.packages
        trail = [
            one for one in packages.path(root.name) if one in packages.leaves or len(packages.below(one)) > 1
        ]
        return Drawing(
            {
                "tiles": list(tiles(root, self._box, None)) if sizes[root] else [],
                "trail": trail if sizes[root] == sizes[Node("package", "")] and root.name else ["", *trail],
                "width": self._box.width,
                "height": self._box.height,
                "summary": f"{size_in_words(sizes[root])} of classes",
            }
        )

    def still(self) -> dict[str, str]:
        data = self.draw().data
        shapes = []
        for tile in data["tiles"]:
            x, y, width, height = tile["box"]
            place = f'x="{x}" y="{y}" width="{width}" height="{height}"'
            shapes.append(f'<rect {place} fill="{tile["colour"]}" fill-opacity="0.3" stroke="#fff"/>')
            if width > 36 and height > 18:
                label = stills.text(shortened(tile["label"], int(width / 7.5)))
                shapes.append(f'<text x="{x + 5:.0f}" y="{y + 14:.0f}">{label}</text>')
        return stills.svg(data["width"], data["height"], shapes, f"{self.workspace.name}: {data['summary']}")


def squarify(sizes: Sequence[float], box: Box) -> list[Box]:
    """Rectangles in proportion to the sizes, as square as they get (Bruls, Huizing and van Wijk, 2000)."""
    scale = box.width * box.height / sum(sizes)
    areas = [size * scale for size in sizes]
    found: list[Box] = []
    while areas:
        side, count = min(box.width, box.height), 1
        while count < len(areas) and _worst(areas[: count + 1], side) <= _worst(areas[:count], side):
            count += 1
        strip, areas = areas[:count], areas[count:]
        thickness, along, is_column = sum(strip) / side, 0.0, box.width >= box.height
        for area in strip:
            length = area / thickness
            x, y = (box.x, box.y + along) if is_column else (box.x + along, box.y)
            found.append(Box(x, y, thickness, length) if is_column else Box(x, y, length, thickness))
            along += length
        if is_column:
            box = Box(box.x + thickness, box.y, box.width - thickness, box.height)
        else:
            box = Box(box.x, box.y + thickness, box.width, box.height - thickness)
    return found


def _worst(strip: list[float], side: float) -> float:
    thickness = sum(strip) / side
    return max(max(strip) / thickness**2, thickness**2 / min(strip))


def _sizes(snapshot: Snapshot) -> Counter[Node]:
    """A class counts with its nested ones, and a package with those below it."""
    tree, table = contents(snapshot), snapshot.table("classes")
    own = dict(zip(snapshot.class_names(), table["size"].to_pylist(), strict=True))
    sizes: Counter[Node] = Counter()
    for package, classes in tree.packages.leaves.items():
        nests = {Node("symbol", name): sum(own[one] or 0 for one in tree.nest(name)) for name in classes}
        sizes.update(nests)
        for above in ("", *tree.packages.path(package)):
            sizes[Node("package", above)] += sum(nests.values())
    return sizes


def _tile(node: Node, label: str, size: int, box: Box, colour: str, selected: bool) -> dict[str, Any]:
    return {
        "kind": node.kind,
        "name": node.name,
        "label": label,
        "size": size_in_words(size),
        "box": [round(number, 1) for number in box],
        "colour": colour,
        "selected": selected,
    }
