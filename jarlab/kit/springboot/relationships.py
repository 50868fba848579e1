"""A JPA association, added to the sources of two entities."""

from __future__ import annotations

import re
from typing import NamedTuple

from jarlab.errors import InvalidParams
from jarlab.kit.generating import names
from jarlab.kit.generating.escaping import java_string
from jarlab.kit.generating.files import Generated, java_path
from jarlab.kit.generating.members import read_fields
from jarlab.kit.javasyntax.declarations import find_type
from jarlab.kit.javasyntax.importing import Importer
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.saved_text import Edit
from jarlab.kit.springboot import entities
from jarlab.kit.springboot.project import MAIN, TEMPLATES, Existing, Project
from jarlab.kit.springboot.sql_names import sql_name

_MIRRORED = {"OneToMany": "ManyToOne", "ManyToOne": "OneToMany"}
# Outside string literals.
_OF_JPA = re.compile(r'"[^"]*"|\b((?:One|Many)To(?:One|Many)|Join(?:Column|Table)|FetchType|CascadeType)\b')


class _Side(NamedTuple):
    name: str
    annotations: list[str]
    many: bool
    target: str


def relate(
    project: Project,
    ends: tuple[str, str],
    kind: str,
    fields: tuple[str | None, str | None],
    bidirectional: bool,
    cascade: bool,
) -> None:
    if fields[1] and not bidirectional:
        raise InvalidParams("inverseFieldName is for a bidirectional relationship.")
    found = {name: _entity(project, name) for name in dict.fromkeys(ends)}
    kinds = kind, _MIRRORED.get(kind, kind)
    usual = [
        names.variable(names.plural(other) if each.endswith("Many") else other)
        for each, other in zip(kinds, reversed(ends), strict=True)
    ]
    own, inverse = (
        read_fields([{"name": given or default}])[0]["name"]
        for given, default in zip(fields, usual, strict=True)
    )
    # JPA wants the side with the foreign key to own the association.
    owner = 1 if kind == "OneToMany" and bidirectional else 0
    sides: dict[str, list[_Side]] = {name: [] for name in found}
    for end, (name, other) in enumerate([(own, inverse), (inverse, own)][: 1 + bidirectional]):
        many = kinds[end].endswith("Many")
        options = [f"mappedBy = {java_string(other)}"] * (end != owner)
        options += ["fetch = FetchType.LAZY"] * (not many and end == owner)
        options += ["cascade = CascadeType.ALL"] * (cascade and end == 0)
        annotations = [f"@{kinds[end]}" + (f"({', '.join(options)})" if options else "")]
        if end == owner:
            annotations.append(_join(kinds[end], ends[end], name))
        sides[ends[end]].append(_Side(name, annotations, many, found[ends[1 - end]].full_name))
    for name, added in sides.items():
        if added:
            _insert(project, found[name], added)
    for name in found:
        if sides[name] and project.find(f"{name}Mapper"):
            project.notes.append(
                f"The DTOs of {name} get a new link when springboot_generate_dto runs again."
            )


def _entity(project: Project, name: str) -> Existing:
    if found := project.find(names.type_name(name, "entity name")):
        entities.identity(project, found)
        return found
    entity = entities.described(project, name, None)
    entities.write(project, entity)
    file = project.pending(java_path(entity.type, MAIN))
    source = JavaSource(file.content, file.path)
    return Existing(file.path, source, find_type(source, name)[1])


def _join(kind: str, entity: str, field: str) -> str:
    def named(*parts: str) -> str:
        return f"(name = {java_string(sql_name('_'.join(map(names.snake, parts))))})"

    if kind == "ManyToMany":
        return "@JoinTable" + named(entity, field)
    return "@JoinColumn" + (named(entity, field, "id") if kind == "OneToMany" else named(field, "id"))


def _insert(project: Project, entity: Existing, sides: list[_Side]) -> None:
    source, declaration = entity.source, entity.declaration
    taken = [each.name for each in declaration.members("field", "method")]
    for side in sides:
        if side.name in taken or f"get{names.upper_first(side.name)}" in taken:
            raise InvalidParams(
                f"{declaration.name} already has a field {side.name}.",
                "Choose another fieldName or inverseFieldName.",
            )
        taken.append(side.name)
    importer = Importer(source)
    fields = methods = ""
    for side in sides:
        annotations = [
            _OF_JPA.sub(
                lambda word: importer.name(f"jakarta.persistence.{word[1]}") if word[1] else word[0], each
            )
            for each in side.annotations
        ]
        target = importer.name(side.target)
        values = {
            "side": side._replace(annotations=annotations),
            "type": f"{importer.name('java.util.Set')}<{target}>" if side.many else target,
            "hash_set": importer.name("java.util.LinkedHashSet") if side.many else "",
        }
        fields += TEMPLATES.render("relation-field", **values)
        methods += TEMPLATES.render("relation-methods", **values)
    assert declaration.body
    end = declaration.body.end_byte - 1
    last_field = max((each.node.end_byte for each in declaration.members("field")), default=0)
    # After the line, so that a comment stays with its field.
    rest = re.compile(rb"[ \t]*(//[^\r\n]*)?(\r\n|\r|\n)").match(
        source.data, last_field or declaration.body.start_byte + 1
    )
    at = rest.end() if rest else last_field or end
    text = source.edited([*importer.edits(), Edit(at, at, fields), Edit(end, end, methods)])
    project.add(Generated(entity.path, text, source.encoded(text)))
