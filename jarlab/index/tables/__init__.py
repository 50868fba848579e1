"""The tables of a snapshot, as Arrow. Each is one function, and is built when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable

import pyarrow as pa

from jarlab.index.snapshot import Snapshot
from jarlab.index.tables import contents, declarations, references, types, values

TABLES: dict[str, Callable[[Snapshot], pa.Table]] = {
    "classes": declarations.classes,
    "class_copies": declarations.class_copies,
    "methods": declarations.methods,
    "fields": declarations.fields,
    "calls": references.calls,
    "field_refs": references.field_refs,
    "type_refs": types.type_refs,
    "strings": references.strings,
    "numbers": references.numbers,
    "annotations": values.annotation_uses,
    "entries": contents.entries,
    "problems": contents.problems,
}
