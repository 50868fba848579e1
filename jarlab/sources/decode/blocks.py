"""What `decode` needs to know about a method, whichever format it is stored in."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol


class CodeSize(NamedTuple):
    code_units: int
    registers: int
    tries: int


class MethodBlock(NamedTuple):
    """The code is read only when `size` or `text` is called."""

    file_id: int
    method_idx: int
    owner: str
    """Dotted, as in symbol ids."""
    name: str
    descriptor: str
    access: int
    size: Callable[[], CodeSize | None]
    text: Callable[[], str]
    """The whole block, from its `.method` line to the line end after `.end method`."""
    structural: re.Pattern[str]
    """Matches the start of the lines that context mode keeps."""

    @property
    def reference(self) -> str:
        return f"L{self.owner.replace('.', '/')};->{self.name}{self.descriptor}"


class MethodStore(Protocol):
    """The methods that a workspace defines. Asking for one that it lacks or only refers to is an error."""

    def methods_of(self, class_name: str, file_id: int | None) -> Sequence[MethodBlock]:
        """In method-index order. `file_id` chooses among the files that define the class."""

    def method_at(self, file_id: int, method_idx: int) -> MethodBlock: ...
