"""Each tool, declared once. Every module in this package that uses `operation` is found by itself.

    @operation(group="inspect", title="Find usages", effect=Effect.READS)
    def find_usages(workspace: Workspace, symbol: str, limit: Count = 100) -> Rows:
        '''List the uses of a symbol.

        Args:
            symbol: A class, method or field.
        '''
        return Rows({"uses": ...}, limit=limit)

A parameter annotated `Workspace`, `Snapshot`, `Caller` or `Budget` is supplied by the dispatcher, and
the annotation is only read, so its class may be imported for type checking alone. Paging arguments
follow from the return type. Modules here import nothing heavy until an operation runs.
"""

from jarlab.ops.caller import Caller
from jarlab.ops.declaration import Effect
from jarlab.ops.parameters import AtMost, Between, Budget, Count, Index, ReadPath, Source, WritePath
from jarlab.ops.registry import operation
from jarlab.paging import Data, Items, Lines, Picture, Rows

__all__ = [
    "AtMost",
    "Between",
    "Budget",
    "Caller",
    "Count",
    "Data",
    "Effect",
    "Index",
    "Items",
    "Lines",
    "Picture",
    "ReadPath",
    "Rows",
    "Source",
    "WritePath",
    "operation",
]
