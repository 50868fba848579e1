"""The classes that a jar or a module's own sources really hold."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from jarlab.formats.containers.blob import FileBlob
from jarlab.formats.containers.detect import open_container
from jarlab.formats.java_syntax import imported
from jarlab.formats.markup import Place
from jarlab.formats.syntax_trees import children
from jarlab.kit.builds.loading import Build
from jarlab.kit.builds.model import Module, SourceSet
from jarlab.kit.javasyntax.declarations import types
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.projects.tree import is_test, place_of, readable
from jarlab.kit.walking import files_under, read_text

_OTHER_LANGUAGES = (".kt", ".groovy", ".scala")
_GENERATED = ("target/generated-sources", "target/generated-test-sources", "build/generated")
# A library that has one of these works by being on the class path.
_FOUND_AT_RUN_TIME = re.compile(
    r"META-INF/(services/.|spring|resources/.|web-fragment|beans\.xml|.*\.tld$|.*Log4j2Plugins)|StaticLoggerBinder"
)


class Import(NamedTuple):
    name: str
    """Of a class, with dots also before nested ones; or of a package or class, followed by `.*`."""
    place: Place
    sources: SourceSet

    @property
    def package(self) -> str:
        """By convention: up to the first capital."""
        return re.split(r"\.(?:[A-Z*]|[^.]*$)", self.name, maxsplit=1)[0]


class Contents:
    def __init__(self, classes: Iterable[str] = ()) -> None:
        self.classes = set(classes)
        self.open_packages: set[str] = set()
        """Those with sources in another language, which may declare anything."""
        self.is_found_at_run_time = self.has_processor = False

    @staticmethod
    def of_jar(path: Path) -> Contents:
        with closing(open_container(FileBlob(path), path.name, path.name)) as jar:
            names = list(jar.names)
        found = Contents(
            re.sub(r"^META-INF/versions/\d+/", "", name)[:-6].replace("/", ".")
            for name in names
            if name.endswith(".class") and not name.endswith("module-info.class")
        )
        found.is_found_at_run_time = any(map(_FOUND_AT_RUN_TIME.search, names))
        found.has_processor = "META-INF/services/javax.annotation.processing.Processor" in names
        return found

    @cached_property
    def packages(self) -> set[str]:
        return {name.rpartition(".")[0] for name in self.classes}

    def has(self, wanted: Import) -> bool:
        name = wanted.name.removesuffix(".*")
        if wanted.package in self.open_packages or (name != wanted.name and name in self.packages):
            return True
        # A nested class counts as there if its outer one is: processors such as Lombok add some.
        while name and name not in self.classes:
            name = name.rpartition(".")[0]
        return bool(name)


class Sources:
    """A module's own code."""

    def __init__(self, build: Build, module: Module) -> None:
        self.imports: list[Import] = []
        self.contents: dict[SourceSet, Contents] = {"main": Contents(), "test": Contents()}
        self.mentioned: set[str] = set()
        """Every dotted name in its code and resources, and each beginning of one."""
        self.files = 0
        roots = {root.resolve(): kind for kind, folders in module.sources.items() for root in folders}
        for path in _files(module, roots):
            if (text := build.tree.attempt(path, read_text)) is None:
                continue
            name = build.tree.name(path)
            kind = next((roots[folder] for folder in path.parents if folder in roots), None)
            contents = self.contents[kind or ("test" if is_test(name) else "main")]
            for dotted in set(re.findall(r"\b[a-z]\w*(?:\.\w+)+", text)):
                self.mentioned.update(dotted[: dot.start()] for dot in re.finditer(r"\.|$", dotted))
            if path.suffix == ".java":
                source = JavaSource(text, name)
                contents.classes |= set(map(source.qualified, (*types(source), path.stem)))
                self.imports += _imports(source, kind) if kind else ()
                self.files += kind is not None
            elif path.suffix in _OTHER_LANGUAGES:
                contents.open_packages.update(re.findall(r"(?m)^package\s+([\w.]+)", text))


def _files(module: Module, roots: Iterable[Path]) -> list[Path]:
    suffixes = (".java", *_OTHER_LANGUAGES, ".xml", ".fxml", ".properties", ".yml", ".yaml", ".jsp")
    folders = [module.folder / "src", *roots, *(module.folder / name for name in _GENERATED)]
    found = filter(None, (readable(folder, folder=True) for folder in folders))
    return list(dict.fromkeys(path for folder in found for path in files_under(folder, *suffixes)))


def _imports(source: JavaSource, kind: SourceSet) -> Iterator[Import]:
    for node in children(source.root, "import_declaration"):
        name = imported(node)
        name = name.removeprefix("static ").rpartition(".")[0] if name.startswith("static ") else name
        if not node.has_error:
            yield Import(name, place_of(source, node), kind)
