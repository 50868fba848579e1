"""The whole application: its parts, its settings, and their faults."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jarlab.errors import InvalidParams
from jarlab.formats.syntax_trees import children
from jarlab.kit.analysis.spring import entities, routes
from jarlab.kit.analysis.spring.beans import Beans
from jarlab.kit.analysis.spring.classes import Classes
from jarlab.kit.builds.loading import Build
from jarlab.kit.projects.configuration import relaxed, settings_in
from jarlab.kit.projects.findings import Finding, report
from jarlab.kit.projects.tree import Tree, is_test
from jarlab.paging import Rows

_BOOT = "org.springframework.boot"
# A name in capitals is an environment variable's.
_REQUIRED = re.compile(r"(?<!:)\$\{(?!random\.|java\.|user\.|os\.|local\.)([a-z][\w.-]*)\}")


class Application:
    def __init__(self, tree: Tree) -> None:
        self.classes = Classes(source for source in tree.java() if not is_test(source.name))
        self.uses_spring = any("org.springframework" in each.source.text for each in self.classes.all)
        self.beans = Beans(self.classes)
        # A class with no stereotype may still be made a controller by a @Bean method.
        controllers = [
            each
            for each in self.classes.all
            if self.beans.layers.get(each, "controller") == "controller"
            and each.declared.kind != "interface"
            and "abstract" not in each.declared.modifiers
        ]
        self.routes = [route for each in controllers for route in routes.routes_of(self.classes, each)]
        found = settings_in(tree, r"(^|/)(application|bootstrap)(-[^/]+)?\.\w+$")
        self.settings = [each for each in found if not is_test(each.file)]

    def findings(self) -> list[Finding]:
        if not self.uses_spring:
            return []
        values = {(relaxed(each.key), each.value) for each in self.settings}
        return [
            *self.beans.faults(allows_cycles=("spring.main.allowcircularreferences", "true") in values),
            *routes.faults(self.classes, self.routes),
            *(each for entity in self.beans.of("entity") for each in entities.faults(self.classes, entity)),
            *self._faulty_settings(),
            *self._undefined_settings(),
        ]

    def _faulty_settings(self) -> Iterator[Finding]:
        lines: dict[tuple[str, str, str], int] = {}
        for each in self.settings:
            if (first := lines.setdefault((each.file, each.profile, each.key), each.line)) != each.line:
                yield Finding(
                    "duplicate-setting", "low", each.place, f"This replaces the value of line {first}."
                )
            drops = relaxed(each.key) == "spring.jpa.hibernate.ddlauto" and each.value.startswith("create")
            if drops and "prod" in each.profile:
                yield Finding(
                    "schema-dropped", "high", each.place, "Each start in production drops all tables."
                )

    def _undefined_settings(self) -> Iterator[Finding]:
        known = {relaxed(each.key) for each in self.settings}
        if "spring.config.import" in known or any(
            "@PropertySource" in each.source.text for each in self.classes.all
        ):
            return
        for bean in self.beans.layers:
            for member in bean.declared.members("field", "method", "constructor"):
                for node in (member.node, *children(member.node.child_by_field_name("parameters"))):
                    for name in _REQUIRED.findall("".join(self.classes.values(bean, node, "Value", "value"))):
                        if relaxed(name) not in known:
                            message = f"No file sets {name}, so the environment must."
                            yield Finding("undefined-setting", "medium", bean.place(member), message)


def overview(path: Path) -> Rows:
    tree = Tree(path)
    if not tree.is_folder:
        tree = Tree(path.parent) if path.name.startswith(("pom.", "build.")) else tree
    found = Application(tree)
    if not found.uses_spring:
        raise InvalidParams(
            f"No Java source at {path} uses Spring.", "analyze_code measures any Java project."
        )
    lists: dict[str, list[Any]] = {
        "components": [*found.beans.rows()],
        "routes": [each.row() for each in found.routes],
        "entities": [entities.row(found.classes, each) for each in found.beans.of("entity")],
        "configuration": [
            {
                "key": each.key,
                "value": each.shown,
                "profile": each.profile or None,
                "file": each.file,
                "line": each.line,
            }
            for each in found.settings
        ],
    }
    facts = {
        **_from_the_build(tree),
        "layers": dict(Counter(found.beans.layers.values())),
        "profiles": sorted({each.profile for each in found.settings} - {""}),
    }
    return report([*found.findings(), *tree.skipped], lists, facts)


def _from_the_build(tree: Tree) -> dict[str, Any]:
    try:
        modules = Build(tree.path, download=False).modules if tree.path else []
    except InvalidParams:
        modules = []
    declared = [each.coordinates for module in modules for each in module.dependencies]
    versions = [module.version_of(_BOOT) or module.plugins.get(_BOOT) for module in modules]
    # The parent states the version even where no cache holds it.
    parents = [each for module in modules for pom in module.lineage for each in pom.root.all("parent")]
    versions += [each.value("version") for each in parents if each.value("groupId") == _BOOT]
    prefix = "spring-boot-starter-"
    return {
        "bootVersion": next(filter(None, versions), None),
        "javaRelease": next(filter(None, (module.release for module in modules)), None),
        "starters": sorted(
            {each.artifact.removeprefix(prefix) for each in declared if each.artifact.startswith(prefix)}
        ),
    }
