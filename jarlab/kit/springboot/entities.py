"""An entity, as a user describes it or as the project's source declares it."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from jarlab.errors import ClassNotFound, InvalidParams, Unsupported
from jarlab.kit.generating import names
from jarlab.kit.generating.java_types import BOXES
from jarlab.kit.generating.members import Given, getter_name
from jarlab.kit.javasyntax.declarations import Declaration, types
from jarlab.kit.springboot.build import JPA, VALIDATION
from jarlab.kit.springboot.fields import Field, basic_type, given_fields
from jarlab.kit.springboot.project import Existing, Project
from jarlab.kit.springboot.sql_names import sql_name

_ID_TYPES = ("Long", "Integer", "java.util.UUID")
_DEFAULT_FIELDS = ("name:String:required",)
_SET_BY_JPA = {
    "Version",
    "CreatedDate",
    "LastModifiedDate",
    "CreationTimestamp",
    "UpdateTimestamp",
    "Formula",
}
_BOUNDS = {
    "Positive": (1, None),
    "PositiveOrZero": (0, None),
    "Negative": (None, -1),
    "NegativeOrZero": (None, 0),
}
_DEEPEST = 16


class Entity(NamedTuple):
    type: str
    id: Field
    fields: list[Field]
    obstacle: str = ""
    """Why generated code cannot create one."""

    @property
    def name(self) -> str:
        return self.type.rpartition(".")[2]

    @property
    def writable(self) -> list[Field]:
        return [field for field in self.fields if field.setter]


def described(project: Project, name: str, given: Given | None, id_type: str | None = None) -> Entity:
    full_name = project.locate("entity", names.type_name(name, "entity name"))
    fields = given_fields(_DEFAULT_FIELDS if given is None else given, full_name.rpartition(".")[0])
    stated = id_type or next((field.boxed for field in fields if field.name == "id"), "Long")
    if (type_ := basic_type(stated)) not in _ID_TYPES:
        raise InvalidParams(f"A generated id cannot be a {stated}.", "Use Long, Integer or UUID.")
    fields = [field for field in fields if field.name != "id"]
    names.distinct(["id", *(names.snake(field.name) for field in fields)], "column")
    names.distinct([full_name, *{field.type for field in fields if field.constants}], "class")
    return Entity(full_name, Field("id", type_ or "", "getId"), fields)


def write(project: Project, entity: Entity, table: str | None = None) -> None:
    table = sql_name(table or names.plural(names.snake(entity.name)))
    project.java("Entity", entity.type, entity=entity, table=table, sql_name=sql_name)
    for field in entity.fields:
        if field.constants:
            project.java("Enum", field.type, constants=field.constants)
    project.needs(JPA, VALIDATION)


def obtain(project: Project, name: str, given: Given | None) -> Entity:
    """The project's entity. One that it lacks is written from `given`."""
    if found := project.find(names.type_name(name, "entity name")):
        if given:
            project.notes.append(f"The fields were read from {found.path}, not from the argument.")
        return read(project, found)
    if not given and (similar := project.entity_like(name)):
        raise ClassNotFound(
            f"The project has no entity {name}.",
            f"Did you mean {similar.declaration.name}? To create {name}, give its fields.",
        )
    entity = described(project, name, given)
    if project.lacks(entity.type):
        write(project, entity)
        if not given:
            project.notes.append(f"The project had no entity {name}, so one was made with only a name.")
    return entity


def read(project: Project, found: Existing) -> Entity:
    home, key = identity(project, found)
    fields = []
    for owner, member in _persistent(project, found):
        if member.name != key.name:
            if (field := _field(project, owner, member)) and field.getter:
                fields.append(field)
            else:
                project.notes.append(f"{found.declaration.name}.{member.name} is left out of the DTOs.")
    id_field = _field(project, home, key)
    if id_field is None or id_field.target:
        raise Unsupported(f"The id of {found.full_name} is a {key.type}, not a simple value.")
    return Entity(found.full_name, id_field, fields, _obstacle(found.declaration, key, id_field))


def identity(project: Project, found: Existing) -> tuple[Existing, Declaration]:
    """The id's field, with the class that declares it."""
    if "Entity" not in found.declaration.annotations:
        raise InvalidParams(f"{found.full_name} is no @Entity.", "Name an entity, or a class to be created.")
    keys = [each for each in _persistent(project, found) if "Id" in each[1].annotations]
    if len(keys) != 1:
        raise Unsupported(
            f"{found.full_name} has {len(keys)} fields with @Id in the project's sources, and one is needed."
        )
    return keys[0]


def _persistent(project: Project, found: Existing) -> list[tuple[Existing, Declaration]]:
    lineage = [found]
    while len(lineage) < _DEEPEST and (
        parent := project.find(lineage[0].declaration.superclass.partition("<")[0], lineage[0].source)
    ):
        lineage.insert(0, parent)
    return [
        (owner, member)
        for owner in lineage
        for member in owner.declaration.members("field")
        if not member.modifiers & {"static", "transient"} and "Transient" not in member.annotations
    ]


def _obstacle(entity: Declaration, key: Declaration, id_field: Field) -> str:
    constructors = entity.members("constructor")
    plain = any(not each.parameters and "public" in each.modifiers for each in constructors)
    lombok = entity.annotations.get("NoArgsConstructor")
    plain = plain or (not constructors if lombok is None else "PUBLIC" in lombok.get("access", "PUBLIC"))
    if not plain or "abstract" in entity.modifiers:
        return "it has no public constructor without parameters"
    if not key.annotations.keys() & {"GeneratedValue", "UuidGenerator"}:
        return "its id is not a @GeneratedValue"
    return "" if id_field.getter else "its id has no public getter"


def _field(project: Project, owner: Existing, member: Declaration) -> Field | None:
    marks = member.annotations
    column = marks.get("Column", {}) | marks.get("JoinColumn", {})
    link = marks.get("ManyToOne", marks.get("OneToOne"))
    getter, setter = _accessors(owner.declaration, member)
    field = Field(
        member.name,
        basic_type(member.type) or "",
        getter,
        "" if marks.keys() & _SET_BY_JPA or column.get("insertable") == "false" else setter,
        required=bool(marks.keys() & {"NotNull", "NotBlank", "NotEmpty"})
        or "false" in (column.get("nullable"), (link or {}).get("optional")),
        unique=column.get("unique") == "true",
        email="Email" in marks,
    )
    if field.type:
        return _limited(field, marks)
    other = project.find(member.type, owner.source)
    if link is not None and other and "mappedBy" not in link:
        home, key = identity(project, other)
        type_, target_id = basic_type(key.type), _accessors(home.declaration, key)[0]
        if type_ and target_id:
            return field._replace(type=BOXES.get(type_, type_), target=other.full_name, target_id=target_id)
    known = [(other.full_name, other.declaration)] if other else []
    for name, declaration in types(owner.source).items():
        known += [(owner.source.qualified(name), declaration)] * name.endswith(f".{member.type}")
    for full_name, declaration in reversed(known):
        if constants := tuple(each.name for each in declaration.members("constant")):
            return field._replace(type=full_name, constants=constants)
    return None


def _accessors(owner: Declaration, member: Declaration) -> tuple[str, str]:
    public = {
        (each.name, len(each.parameters)) for each in owner.members("method") if "public" in each.modifiers
    }
    lombok = owner.annotations.keys() | member.annotations.keys()
    suffix = names.upper_first(member.name)
    if lombok & {"Data", "Getter", "Setter"} and member.type == "boolean":
        suffix = re.sub(r"^Is(?=[A-Z])", "", suffix)
    if lombok & {"Data", "Getter"}:
        public.add((getter_name(suffix, member.type), 0))
    if lombok & {"Data", "Setter"}:
        public.add((f"set{suffix}", 1))
    getter = next((name for name in (f"get{suffix}", f"is{suffix}") if (name, 0) in public), "")
    return getter, f"set{suffix}" if (f"set{suffix}", 1) in public else ""


def _limited(field: Field, marks: dict[str, dict[str, str]]) -> Field:
    def number(annotation: str, element: str = "value") -> Decimal | None:
        found = re.fullmatch(
            r'"?(-?[\d_]+(?:\.\d+)?(?:E-?\d+)?)[lL"]?', marks.get(annotation, {}).get(element, "")
        )
        return Decimal(found[1]) if found else None

    if field.type == "String":
        length = number("Size", "max") or number("Column", "length") or (None if "Lob" in marks else 255)
        return field._replace(length=int(length) if length else None, min=number("Size", "min"))
    whole = not field.boxed.endswith(("Float", "Double", "Decimal"))
    signs = [bounds for name, bounds in _BOUNDS.items() if name in marks and (whole or 0 in bounds)]
    lows = [number("Min"), number("DecimalMin"), *(low for low, _ in signs)]
    highs = [number("Max"), number("DecimalMax"), *(high for _, high in signs)]
    return field._replace(
        min=max((Decimal(each) for each in lows if each is not None), default=None),
        max=min((Decimal(each) for each in highs if each is not None), default=None),
    )
