"""Methods that one lambda implements together. It has a single name for them all."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import pairwise

from jarlab.editing.renaming.kin import Kin
from jarlab.editing.snapshot import edited
from jarlab.errors import BadClass
from jarlab.formats.access import ABSTRACT
from jarlab.formats.classfile import ClassFile, ClassRef, MethodType, Tag
from jarlab.formats.mutf8 import shown
from jarlab.formats.scan.kinds import CALL_LAMBDA
from jarlab.index.declaration import dotted
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

# Only this bootstrap method takes further interfaces and descriptors, after its first four arguments.
_FACTORY = "altMetafactory"


def joined_by_lambdas(kin: Kin, members: Collection[Symbol]) -> Iterator[tuple[Symbol, Symbol]]:
    owners = ((kin.declared(member.owner), member) for member in members)
    if not any(owner.is_interface and owner.methods.get(one[1:], 0) & ABSTRACT for owner, one in owners):
        return
    view = edited(kin.snapshot)
    for references in view.base.cached("methods by lambda", lambda: list(_groups(view.base))):
        current = [(one, kin.lookup.declaring(one)) for one in map(view.names.symbol, references)]
        yield from pairwise(dict.fromkeys(one._replace(owner=found.name) for one, found in current if found))


def _groups(base: Snapshot) -> Iterator[list[Symbol]]:
    facts = base.facts
    rows = facts.class_of_rows("calls")[facts.tables["calls"]["kind"] >= CALL_LAMBDA]
    for row in dict.fromkeys(rows.tolist()):
        data = base.find_class_bytes(facts.class_names[row])
        if data and _FACTORY.encode() in data:
            try:
                yield from list(_groups_in(ClassFile(data)))
            except BadClass:
                continue


def _groups_in(parsed: ClassFile) -> Iterator[list[Symbol]]:
    pool = parsed.pool
    for site in map(pool.dynamic, pool.indexes(Tag.INVOKE_DYNAMIC)):
        bootstrap = parsed.bootstrap(site)
        if bootstrap.method.member.name == _FACTORY:
            arguments = bootstrap.arguments[:1] + bootstrap.arguments[4:]
            interfaces = [site.descriptor.rpartition(")L")[2][:-1]]
            interfaces += [one.name for one in arguments if isinstance(one, ClassRef)]
            descriptors = [one.descriptor for one in arguments if isinstance(one, MethodType)]
            yield [
                Symbol(dotted(interface), shown(site.name), shown(descriptor))
                for interface in interfaces
                for descriptor in descriptors
            ]
