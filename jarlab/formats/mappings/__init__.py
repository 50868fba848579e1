"""Mapping files: lists of the names that classes and members have in two or more namespaces."""

from jarlab.formats.mappings.catalog import FORMATS, format_name
from jarlab.formats.mappings.lines import line_tables
from jarlab.formats.mappings.model import (
    BadMappings,
    ClassMapping,
    FieldMapping,
    Frame,
    Mappings,
    MethodMapping,
    VariableMapping,
)
from jarlab.formats.mappings.reading import parse_mappings, read_mappings
from jarlab.formats.mappings.selecting import select
from jarlab.formats.mappings.writing import losses, write_mappings

__all__ = [
    "FORMATS",
    "BadMappings",
    "ClassMapping",
    "FieldMapping",
    "Frame",
    "Mappings",
    "MethodMapping",
    "VariableMapping",
    "format_name",
    "line_tables",
    "losses",
    "parse_mappings",
    "read_mappings",
    "select",
    "write_mappings",
]
