"""Where a symbol is used, as a query that the analyst can take away and refine."""

from __future__ import annotations

import numpy as np

from jarlab.analysis.dispatch import Dispatch
from jarlab.analysis.hierarchy import hierarchy
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol


def usages_sql(snapshot: Snapshot, symbol: Symbol) -> str:
    """Its columns are `used_in`, `kind`, `line` and `uses`: the id by which the code names the symbol."""
    if symbol.kind == "class":
        name = _literal(symbol.owner)
        parts = [
            f"ifnull(member, owner) as used_in, kind, line, type as uses from type_refs where type = {name}",
            f"caller, 'call', line, callee from calls where callee_class = {name} and caller_class <> {name}",
            f"method, 'field', line, field from field_refs where field_class = {name} and owner <> {name}",
        ]
    else:
        ids = ", ".join(_literal(one.id) for one in references_to(snapshot, symbol))
        parts = [
            f"caller as used_in, kind, line, callee as uses from calls where callee in ({ids})"
            if symbol.kind == "method"
            else "method as used_in, if(write, 'write', 'read') as kind, line, field as uses "
            f"from field_refs where field in ({ids})"
        ]
    return " union all ".join(f"select {part}" for part in parts) + " order by used_in, line, uses, kind"


def references_to(snapshot: Snapshot, member: Symbol) -> list[Symbol]:
    """The names that reach it: its own, those through a subtype, and those of the methods it overrides."""
    facts = snapshot.facts
    rows = np.flatnonzero(facts.members["name"] == facts.texts.find(member.name)).astype(np.int32)
    namesakes = [one for one in facts.symbols(rows) if one.descriptor == member.descriptor and one != member]
    types, dispatch = hierarchy(snapshot), Dispatch(snapshot)
    above = set(types.supertypes(member.owner))

    def reaches(named: Symbol) -> bool:
        if member.kind == "field":
            lineage = filter(None, map(snapshot.declaration, [named.owner, *types.supertypes(named.owner)]))
            return next((one.name for one in lineage if member[1:] in one.fields), None) == member.owner
        if member.name.startswith("<"):
            return False
        resolved = dispatch.resolve(named)
        return resolved == member or (named.owner in above and member in dispatch.overrides(named, resolved))

    return [member, *filter(reaches, namesakes)]


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"
