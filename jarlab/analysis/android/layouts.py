"""The classes and click handlers that XML resources name, as edges from the code that uses the resource."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from jarlab.analysis.android.lifecycles import components
from jarlab.analysis.hierarchy import hierarchy
from jarlab.analysis.reach.rules import Call, Effect, Rules
from jarlab.formats.access import PUBLIC
from jarlab.formats.android import framework
from jarlab.formats.android.model import Bag, Element, Resource, Type, Value
from jarlab.formats.android.xml import read_xml
from jarlab.index.packages import App, Part, apps, reporting
from jarlab.index.snapshot import Snapshot
from jarlab.sources.dex_classes import current_name
from jarlab.symbols import Symbol, parse_id

_NAMING_CLASSES = ("layout", "xml", "menu", "navigation", "transition", "drawable", "style", "string")
_CONTEXT = "Landroid/content/Context;"
# What inflaters look for, best first: views and preferences, layout managers, action providers, fragments.
_CONSTRUCTORS = (
    f"({_CONTEXT}Landroid/util/AttributeSet;)V",
    f"({_CONTEXT}Landroid/util/AttributeSet;II)V",
    f"({_CONTEXT})V",
    "()V",
)
_HANDLERS = ("(Landroid/view/View;)", "(Landroid/view/MenuItem;)")
# Their inflaters try these packages for a bare name.
_DEFAULT_PACKAGES = (
    "",
    "androidx.preference.",
    "androidx.recyclerview.widget.",
    "android.support.v7.widget.",
)

Key = int | str
"""A resource's id, or `type/name` in a library that has no ids yet."""


class Mentions(NamedTuple):
    classes: set[str]
    handlers: set[str]
    resources: set[Key]


class _Resources:
    def __init__(self, snapshot: Snapshot, app: App) -> None:
        self._snapshot, self._package = snapshot, app.base.stated("package")
        self._variants: dict[Key, list[tuple[Part, Resource]]] = defaultdict(list)
        self._direct: dict[Key, Mentions] = {}
        for part in app.parts:
            for one in part.resources:
                if one.type in _NAMING_CLASSES:
                    self._variants[one.id or f"{one.type}/{one.name}"].append((part, one))

    def reached_from(self, keys: Iterable[Key]) -> Mentions:
        """What the resources name, and those that they include, inherit or refer to."""
        found = Mentions(set(), set(), set(keys))
        waiting = list(found.resources)
        while waiting:
            direct = self._mentions(waiting.pop())
            waiting += direct.resources - found.resources
            found.classes.update(direct.classes)
            found.handlers.update(direct.handlers)
            found.resources.update(direct.resources)
        return found

    def in_element(self, root: Element, found: Mentions) -> None:
        self._add_class(root.name, found)
        for one in root.attributes:
            is_click = one.id == framework.attribute_ids()["onClick"] or one.name == "onClick"
            if is_click and one.value.type == Type.STRING:
                found.handlers.add(one.value.text)
            elif one.name not in ("text", "context"):
                self._in_value(one.value, found)
        for child in root.children:
            if isinstance(child, Element):
                self.in_element(child, found)

    def _mentions(self, key: Key) -> Mentions:
        if key not in self._direct:
            found = Mentions(set(), set(), set())
            for part, one in self._variants.get(key, ()):
                if isinstance(bag := one.value, Bag):
                    for value in filter(None, [bag.parent, *(item for _, item in bag.items)]):
                        self._in_value(value, found)
                elif one.type != "string" and bag.text.endswith(".xml"):
                    self._in_file(part, part.folder + bag.text, found)
                else:
                    self._in_value(bag, found)
            self._direct[key] = found
        return self._direct[key]

    def _in_file(self, part: Part, entry: str, found: Mentions) -> None:
        container = part.archive.container
        if (index := container.find(entry)) is not None:
            with reporting(part.archive, entry):
                self.in_element(read_xml(container.read(index)), found)

    def _in_value(self, value: Value, found: Mentions) -> None:
        if value.is_reference:
            found.resources.add(value.data or value.text)
        elif value.type == Type.STRING:
            self._add_class(self._package + value.text if value.text.startswith(".") else value.text, found)

    def _add_class(self, written: str, found: Mentions) -> None:
        names = (current_name(self._snapshot, package + written) for package in _DEFAULT_PACKAGES)
        found.classes.update(name for name in names if name in self._snapshot.facts.class_rows)


class _Use(NamedTuple):
    resources: _Resources
    keys: set[Key]
    offset: int = -1
    line: int = -1


class Layouts(Rules):
    def triggers(self) -> Iterable[Symbol]:
        return self._uses

    def effects(self, method: Symbol) -> Iterator[Effect]:
        for use in self._uses.get(method, ()):
            found = use.resources.reached_from(use.keys)
            callees = [one for name in sorted(found.classes) for one in self._constructor(name)]
            callees += [one for name in sorted(found.handlers) for one in self._handlers(method.owner, name)]
            yield from (Call(one, "layout", use.offset, use.line, one.name != "<init>") for one in callees)

    @cached_property
    def _uses(self) -> dict[Symbol, list[_Use]]:
        snapshot, found = self.snapshot, defaultdict(list)
        by_app = {app: _Resources(snapshot, app) for app in apps(snapshot)}
        if not by_app:
            return {}
        # It brings pyarrow's kernels, which a jar's call graph should not wait for.
        from jarlab.analysis.android.references import references

        for app, resources in by_app.items():
            # Themes name layouts too, as those of dialogs and action bars.
            named = Mentions(set(), set(), set())
            for part in app.parts:
                resources.in_element(part.manifest or Element(""), named)
            for name, component in components(snapshot).items():
                if component.kind == "activity" and any(
                    component.archive == one.archive.label for one in app.parts
                ):
                    found[Symbol(name, "<init>", "()V")].append(_Use(resources, named.resources))
        for number, kind, name, _, member, offset, line, archive in references(snapshot):
            if kind in _NAMING_CLASSES and kind != "string":
                own = [
                    app for app in by_app if any(archive.startswith(one.archive.label) for one in app.parts)
                ]
                found[parse_id(member)] += (
                    _Use(by_app[app], {number or f"{kind}/{name}"}, offset, -1 if line is None else line)
                    for app in own or by_app
                )
        return found

    def _constructor(self, class_name: str) -> list[Symbol]:
        declared = self.snapshot.declaration(class_name)
        offered = [one for one in _CONSTRUCTORS if declared and ("<init>", one) in declared.methods]
        is_manager = class_name.endswith("LayoutManager") and _CONSTRUCTORS[1] in offered
        return [
            Symbol(class_name, "<init>", one) for one in ([_CONSTRUCTORS[1]] if is_manager else offered[:1])
        ]

    def _handlers(self, user: str, name: str) -> list[Symbol]:
        """A click goes to the view's activity: the class that uses the layout, or else any of the app's."""
        classes = hierarchy(self.snapshot)

        def declared_for(owner: str) -> list[Symbol]:
            return [
                Symbol(owner, *key)
                for declared in classes.chain(owner)
                for key, flags in declared.methods.items()
                if key[0] == name and key[1].startswith(_HANDLERS) and flags & PUBLIC
            ]

        activities = (owner for owner, one in components(self.snapshot).items() if one.kind == "activity")
        return declared_for(user) or [one for owner in activities for one in declared_for(owner)]
