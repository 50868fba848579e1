"""A module as its build file declares it, whether that is Maven's or Gradle's."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from jarlab.formats.markup import Document
from jarlab.kit.projects.findings import Finding
from jarlab.maven.coordinates import Coordinates
from jarlab.maven.model import Dependency, Key

SourceSet = Literal["main", "test"]


@dataclass(eq=False)
class Module:
    tool: Literal["maven", "gradle", "none"]
    folder: Path
    file: str
    coordinates: Coordinates
    """A Gradle project has its path, such as `:core`, as artifact, and no group."""
    dependencies: list[Dependency] = field(default_factory=list)
    managed: dict[Key, Dependency] = field(default_factory=dict)
    jars: list[Path] = field(default_factory=list)
    sources: dict[SourceSet, list[Path]] = field(default_factory=dict)
    release: int | None = None
    plugins: dict[str, str] = field(default_factory=dict)
    """Gradle's, with their versions."""
    pom: Document | None = None
    lineage: list[Document] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """Why the class path may hold more than is known."""
    has_other_repositories: bool = False
    has_processors: bool = False
    generates_sources: bool = False

    @property
    def name(self) -> str:
        return self.coordinates.artifact

    def sees(self, sources: SourceSet) -> set[str]:
        """The scopes on the compiler's class path."""
        if self.tool == "gradle":
            return {"compile", "compileOnly" if sources == "main" else "test"}
        return {"compile", "provided", "system", *(("runtime", "test") if sources == "test" else ())}

    def version_of(self, group: str) -> str:
        versions = (each.coordinates.version for each in self.dependencies if each.coordinates.group == group)
        return next(filter(None, versions), "")


def release_number(text: str) -> int | None:
    number = text.removeprefix("1.").partition(".")[0]
    return int(number) if number.isdecimal() and len(number) < 4 else None


GENERATORS = (
    "generat|codegen|proto|antlr|jaxb|xjc|avro|jooq|wsdl|cxf|thrift|javacc|jflex|modello|templating"
    "|apt|schema2"
)
"""In the names of plugins that write sources."""
