"""The classes of a client for which it can matter which build of a library is at hand."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from jarlab.analysis.compare.linking import OBJECT
from jarlab.analysis.compare.loading import element_class
from jarlab.analysis.hierarchy import hierarchy
from jarlab.formats.descriptors import CLASS_IN_DESCRIPTOR
from jarlab.formats.scan.kinds import USE_GENERIC
from jarlab.index.pool import Ints, Pool
from jarlab.index.snapshot import Snapshot

_MEMBER_COLUMNS = {"methods": "member", "calls": "callee", "handles": "callee", "field_refs": "field"}


def relying(client: Snapshot, is_supplied: Callable[[str], bool]) -> set[str]:
    """Those that extend or name a class which a build supplies, or a subtype of one."""
    facts, supertypes, is_supplied = client.facts, hierarchy(client).supertypes, cache(is_supplied)

    @cache
    def varies(name: str) -> bool:
        element = element_class(name) or OBJECT
        return any(map(is_supplied, (element, *supertypes(element), OBJECT)))

    def names_one(descriptor: str) -> bool:
        return any(varies(name.replace("/", ".")) for name in CLASS_IN_DESCRIPTOR.findall(descriptor))

    members = _tested(facts.texts, facts.members["owner"], varies)
    members |= _tested(facts.texts, facts.members["descriptor"], names_one)
    found = _tested(facts.texts, facts.classes["name"], varies)
    for table, column in _MEMBER_COLUMNS.items():
        found[facts.class_of_rows(table)[members[facts.tables[table][column]]]] = True
    types = facts.tables["type_refs"]
    plain = types["use"] != USE_GENERIC
    found[facts.class_of_rows("type_refs")[plain][_tested(facts.texts, types["type"][plain], varies)]] = True
    return {facts.class_names[row] for row in np.flatnonzero(found).tolist()}


def _tested(pool: Pool, numbers: Ints, test: Callable[[str], bool]) -> NDArray[np.bool_]:
    distinct, which = np.unique(numbers, return_inverse=True)
    return np.fromiter(map(test, pool.texts(distinct)), np.bool_, len(distinct))[which]
