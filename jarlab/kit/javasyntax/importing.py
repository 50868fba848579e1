"""Naming another class in a file that exists, without changing what any name in it means."""

from __future__ import annotations

from jarlab.formats.java_syntax import imported
from jarlab.formats.syntax_trees import children, text_of, walk
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.saved_text import Edit


class Importer:
    def __init__(self, source: JavaSource) -> None:
        self._source = source
        self._imports = set(source.imports)
        self._added: dict[str, str] = {}
        self._used = {text_of(node) for node in walk(source.root) if node.type.endswith("identifier")}

    def name(self, full_name: str) -> str:
        """The simple name, imported if need be, or the full one where the simple one is taken."""
        package, _, simple = full_name.rpartition(".")
        rivals = {each for each in [*self._imports, *self._added.values()] if each.endswith(f".{simple}")}
        if rivals:
            return simple if rivals == {full_name} else full_name
        if package == self._source.package:
            return simple
        if simple in self._used:
            return full_name
        if f"{package}.*" not in self._imports:
            self._added[simple] = full_name
        return simple

    def edits(self) -> list[Edit]:
        """Each new import goes before the first that sorts after it."""
        above = children(self._source.root, "package_declaration", "import_declaration")
        plain = [node for node in above if node.type == "import_declaration" and " " not in imported(node)]
        before, after = [], []
        for name in sorted(self._added.values()):
            following = next((node.start_byte for node in plain if imported(node) > name), None)
            if following is not None or not above:
                before.append(Edit(following or 0, following or 0, f"import {name};\n"))
            else:
                after.append(Edit(above[-1].end_byte, above[-1].end_byte, f"\nimport {name};"))
        return before + after
