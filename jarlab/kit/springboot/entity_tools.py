"""The tools for an entity and the layers above it."""

from __future__ import annotations

from typing import Literal

from jarlab.kit.springboot.arguments import (
    Fields,
    JavaCount,
    open_project,
    with_shared_arguments,
)
from jarlab.ops import Effect, Rows, WritePath, operation


@operation(group="springboot", title="Generate a JPA entity", effect=Effect.WRITES)
@with_shared_arguments
def springboot_generate_entity(
    entity_name: str,
    fields: Fields = None,
    table: str | None = None,
    id_type: Literal["Long", "Integer", "UUID"] | None = None,
    path: WritePath | None = None,
    package_name: str | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate a JPA entity with a generated id, constraints and accessors.

    Args:
        fields: Each is "name:Type", with options as in "sku:String:required:unique:length=20", or an object
            with name, type, required, unique, email, length, min, max, and values for an enum.
            Default: a required name.
        table: Default: the plural, in snake case.
        id_type: Default: Long.
    """
    from jarlab.kit.springboot import entities

    project = open_project(path, package_name, overwrite)
    entities.write(project, entities.described(project, entity_name, fields, id_type), table)
    return project.finish()


@operation(group="springboot", title="Relate two entities", effect=Effect.WRITES)
@with_shared_arguments
def springboot_generate_relationship(
    entity_name: str,
    target_entity: str,
    type: Literal["ManyToOne", "OneToMany", "OneToOne", "ManyToMany"] = "ManyToOne",
    field_name: str | None = None,
    bidirectional: bool = False,
    inverse_field_name: str | None = None,
    cascade: bool = False,
    path: WritePath | None = None,
    package_name: str | None = None,
    overwrite: bool = False,
) -> Rows:
    """Add a JPA association to the sources of two entities. Changing one that exists needs overwrite.

    Args:
        target_entity: The entity at the other end.
        type: As seen from entityName.
        field_name: The new field in entityName. Default: after the target.
        bidirectional: Add a field to the target too.
        inverse_field_name: That field's name.
        cascade: Save and delete the target with the entity.
    """
    from jarlab.kit.springboot.relationships import relate

    project = open_project(path, package_name, overwrite)
    relate(
        project, (entity_name, target_entity), type, (field_name, inverse_field_name), bidirectional, cascade
    )
    return project.finish()


@operation(group="springboot", title="Generate a repository", effect=Effect.WRITES)
@with_shared_arguments
def springboot_generate_repository(
    entity_name: str,
    fields: Fields = None,
    find_by: list[str] | None = None,
    path: WritePath | None = None,
    package_name: str | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate an entity's Spring Data repository, with a finder for each unique field.

    Args:
        find_by: More fields to have finders for.
    """
    from jarlab.kit.springboot.layers import Layers

    project = open_project(path, package_name, overwrite)
    Layers(project, entity_name, fields).repository(find_by or ())
    return project.finish()


@operation(group="springboot", title="Generate DTOs", effect=Effect.WRITES)
@with_shared_arguments
def springboot_generate_dto(
    entity_name: str,
    fields: Fields = None,
    exclude: list[str] | None = None,
    path: WritePath | None = None,
    package_name: str | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate an entity's validated request record, its response record and their mapper.

    Args:
        exclude: Fields that responses must not show.
    """
    from jarlab.kit.springboot.layers import Layers

    project = open_project(path, package_name, overwrite)
    Layers(project, entity_name, fields).dto(exclude or ())
    return project.finish()


@operation(group="springboot", title="Generate a service", effect=Effect.WRITES)
@with_shared_arguments
def springboot_generate_service(
    entity_name: str,
    fields: Fields = None,
    path: WritePath | None = None,
    package_name: str | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate an entity's transactional service: list, find, create, update and delete."""
    from jarlab.kit.springboot.layers import Layers

    project = open_project(path, package_name, overwrite)
    Layers(project, entity_name, fields).service()
    return project.finish()


@operation(group="springboot", title="Generate a REST controller", effect=Effect.WRITES)
@with_shared_arguments
def springboot_generate_controller(
    entity_name: str,
    fields: Fields = None,
    base_path: str | None = None,
    path: WritePath | None = None,
    package_name: str | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate an entity's REST controller, and the layers below it that the project lacks."""
    from jarlab.kit.springboot.layers import Layers

    project = open_project(path, package_name, overwrite)
    Layers(project, entity_name, fields).controller(base_path)
    return project.finish()


@operation(group="springboot", title="Generate a paged endpoint", effect=Effect.WRITES)
@with_shared_arguments
def springboot_generate_pagination(
    entity_name: str,
    fields: Fields = None,
    base_path: str | None = None,
    default_size: JavaCount = 20,
    max_size: JavaCount = 100,
    path: WritePath | None = None,
    package_name: str | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate GET <basePath>/page, which lists an entity in sorted pages.

    Args:
        default_size: Rows in a page, where the request does not say.
        max_size: The most that a request may ask for.
    """
    from jarlab.kit.springboot.layers import Layers

    project = open_project(path, package_name, overwrite)
    Layers(project, entity_name, fields).pagination(base_path, default_size, max_size)
    return project.finish()


@operation(group="springboot", title="Generate Spring tests", effect=Effect.WRITES)
@with_shared_arguments
def springboot_generate_test(
    entity_name: str | None = None,
    fields: Fields = None,
    layer: Literal["all", "context", "repository", "service", "controller"] = "all",
    path: WritePath | None = None,
    package_name: str | None = None,
    overwrite: bool = False,
) -> Rows:
    """Generate JUnit tests that run on H2: that the context starts, and of an entity's layers.

    Args:
        layer: What to test.
    """
    from jarlab.kit.springboot.layers import write_tests

    project = open_project(path, package_name, overwrite)
    write_tests(project, entity_name, fields, layer)
    return project.finish()
