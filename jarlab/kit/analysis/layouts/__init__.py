"""Faults in JavaFX layouts, whether written in FXML or in Java."""

from __future__ import annotations

from typing import Any

from jarlab.formats.markup import Document, Malformed
from jarlab.kit.analysis.layouts import built_in_code, fxml
from jarlab.kit.analysis.layouts.controllers import Controllers
from jarlab.kit.analysis.layouts.resources import Resources
from jarlab.kit.projects.findings import Finding
from jarlab.kit.projects.tree import Tree, readable


def check_layouts(tree: Tree) -> tuple[list[Finding], list[dict[str, Any]]]:
    """The findings, and a row for each FXML file."""
    found: list[Finding] = []
    documents = []
    for name, text in tree.texts(".fxml"):
        try:
            documents.append(Document(text, name))
        except Malformed as error:
            found.append(Finding("malformed-fxml", "high", error.place, f"It cannot be loaded: {error}."))
    sources = list(tree.java())
    project = _project_around(tree)
    files = [path.as_posix() for path in project.paths()] if project else []
    resources = Resources(files, tree.folder) if project and tree.folder else None
    for document in documents:
        found += fxml.faults(document, resources)
    for source in sources:
        found += built_in_code.faults(source, resources) if "javafx" in source.text else ()
    if project and documents:
        found += Controllers(sources if project is tree else project.java(), files).faults(documents)
    return found, [fxml.summary(document) for document in documents]


def _project_around(tree: Tree) -> Tree | None:
    """A layout's controller and resources lie elsewhere under `src`."""
    above = [folder for folder in tree.path.parents if folder.name == "src"] if tree.path else []
    if not above or (tree.is_folder and tree.path and (tree.path / "src").is_dir()):
        return tree if tree.is_folder else None
    if (folder := readable(above[0], folder=True)) is None:
        return None
    project = Tree(folder)
    project.folder = tree.folder
    return project
