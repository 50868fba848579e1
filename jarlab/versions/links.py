"""Which declaration each mention in decompiled code reaches, by the JVM's rules."""

from __future__ import annotations

from jarlab.analysis.dispatch import Dispatch
from jarlab.analysis.hierarchy import hierarchy
from jarlab.index.snapshot import Snapshot
from jarlab.progress import Task
from jarlab.sources.search.writing import Writer
from jarlab.symbols import Symbol, parse_id


def link_mentions(writer: Writer, snapshot: Snapshot) -> None:
    """`Sub.run` reaches the `Base.run` that it inherits, and `Base.run` the methods that override it."""
    types, dispatch = hierarchy(snapshot), Dispatch(snapshot)
    symbols = {number: parse_id(symbol_id) for symbol_id, number in writer.targets.items()}

    def reached_by(named: Symbol) -> list[Symbol | None]:
        if named.kind == "class" or named.name.startswith("<"):
            return []
        if named.kind == "field":
            lineage = filter(None, map(snapshot.declaration, [named.owner, *types.supertypes(named.owner)]))
            return [
                next((named._replace(owner=one.name) for one in lineage if named[1:] in one.fields), None)
            ]
        resolved = dispatch.resolve(named)
        # Every call of Object.toString would otherwise count for each class that has one.
        return [resolved, *(dispatch.overrides(named, resolved) if types.is_own(named.owner) else ())]

    reaches = []
    with Task("Linking references", len(symbols)) as task:
        for number, named in list(symbols.items()):
            for declared in set(reached_by(named)) - {named}:
                if declared:
                    symbols[writer.target(declared.id)] = declared
                    reaches.append((writer.target(declared.id), number))
            task.advance()
    writer.link([(number, *symbol) for number, symbol in symbols.items()], reaches)
