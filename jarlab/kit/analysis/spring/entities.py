"""JPA entities."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from jarlab.formats.syntax_trees import children
from jarlab.kit.analysis.spring.classes import Class, Classes
from jarlab.kit.javasyntax.declarations import Declaration
from jarlab.kit.projects.findings import Finding

_RELATIONS = ("OneToOne", "OneToMany", "ManyToOne", "ManyToMany")


def row(classes: Classes, entity: Class) -> dict[str, Any]:
    members, (file, line, _) = _members(classes, entity), entity.place()
    stored = [each for each in members if each.kind == "field" and "Transient" not in each.annotations]
    return {
        "entity": entity.name,
        "table": next(iter(classes.values(entity, entity.declared.node, "Table", "name")), None),
        "id": [each.name for each in members if _is_id(each)],
        "fields": {each.name: each.type for each in stored if not each.modifiers & {"static", "transient"}},
        "relations": [
            {"field": each.name, "type": kind, "target": _target(each)}
            for each in members
            for kind in _RELATIONS
            if kind in each.annotations
        ],
        "file": file,
        "line": line,
    }


def faults(classes: Classes, entity: Class) -> Iterator[Finding]:
    if _is_whole(classes, entity) and not any(map(_is_id, _members(classes, entity))):
        yield Finding(
            "entity-without-id", "high", entity.place(), "It has no @Id, so Hibernate does not start."
        )
    constructors, marks = entity.declared.members("constructor"), entity.declared.annotations
    lists = (each.node.child_by_field_name("parameters") for each in constructors)
    has_plain = not all(map(children, lists)) or "NoArgsConstructor" in marks
    if (constructors or "AllArgsConstructor" in marks) and not has_plain:
        message = "JPA needs a constructor without parameters to load it."
        yield Finding("entity-without-constructor", "high", entity.place(), message)
    for member in entity.declared.members("field"):
        target = classes.find(_target(member), entity)
        for name in (
            name for kind in _RELATIONS for name in classes.values(entity, member.node, kind, "mappedBy")
        ):
            is_known = target and "Entity" in target.declared.annotations and _is_whole(classes, target)
            if (
                target
                and is_known
                and name.partition(".")[0] not in (each.name for each in _members(classes, target))
            ):
                message = f"mappedBy names {name}, and {target.declared.name} has no such field."
                yield Finding("unknown-mapped-by", "high", entity.place(member), message)


def _members(classes: Classes, entity: Class) -> list[Declaration]:
    return [
        member
        for each in reversed(classes.lineage(entity))
        for member in each.declared.members("field", "method")
    ]


def _is_whole(classes: Classes, entity: Class) -> bool:
    """Whether all its superclasses are the project's."""
    return all(
        not each.declared.superclass or classes.find(each.declared.superclass, each)
        for each in classes.lineage(entity)
    )


def _is_id(member: Declaration) -> bool:
    return not {"Id", "EmbeddedId"}.isdisjoint(member.annotations)


def _target(member: Declaration) -> str:
    return str(re.findall(r"[\w.$]+", member.type)[-1]) if member.type else ""
