"""One Java source file with its syntax tree."""

from __future__ import annotations

import re
from functools import cached_property

from tree_sitter import Node

from jarlab.errors import InvalidParams
from jarlab.formats.java_syntax import declared_package, imported, parse
from jarlab.formats.syntax_trees import children, first_error_line
from jarlab.kit.saved_text import SavedText

_REST_OF_LINE = re.compile(rb"[ \t]*(//[^\r\n]*)?(?=[\r\n])")


class JavaSource(SavedText):
    @cached_property
    def root(self) -> Node:
        # The grammar knows neither a lone carriage return nor DOS's end of file. The length stays.
        return parse(re.sub(rb"\r(?!\n)|\x1a(?=\s*\Z)", b"\n", self.data))

    def syntax_error(self) -> int | None:
        """The line of the first one."""
        return first_error_line(self.root)

    def checked(self) -> JavaSource:
        if (line := self.syntax_error()) is not None:
            raise InvalidParams(f"{self.name} has a Java syntax error at line {line}.", "Correct it first.")
        return self

    @cached_property
    def package(self) -> str:
        return declared_package(self.root)

    def qualified(self, name: str) -> str:
        return f"{self.package}.{name}".removeprefix(".")

    @property
    def imports(self) -> list[str]:
        return [imported(node) for node in children(self.root, "import_declaration")]

    def line_end_after(self, offset: int) -> int | None:
        """None where more than a comment follows on that line."""
        return found.end() if (found := _REST_OF_LINE.match(self.data, offset)) else None

    def indent_at(self, node: Node) -> str:
        """The white space that opens the node's line."""
        line = self.data[node.start_byte - node.start_point[1] : node.start_byte]
        return line[: len(line) - len(line.lstrip())].decode()
