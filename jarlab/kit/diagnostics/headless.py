"""The change to a build file that lets JavaFX tests run with no display."""

from __future__ import annotations

import re
from typing import NamedTuple

from jarlab.errors import InvalidParams, Unsupported
from jarlab.formats.diffs import patch
from jarlab.formats.markup import Document, Element, leaf, nested
from jarlab.kit.builds.loading import Build
from jarlab.kit.builds.model import Module, release_number
from jarlab.kit.builds.scripts import Script, everywhere
from jarlab.kit.diagnostics.advice import dependency_lines
from jarlab.kit.generating.files import Generated, write
from jarlab.kit.projects.findings import Finding
from jarlab.kit.projects.tree import readable
from jarlab.kit.saved_text import SavedText
from jarlab.kit.walking import read_text
from jarlab.maven import Coordinates
from jarlab.maven.model import Dependency

GROUP = "org.openjfx"

_BUILT_IN_FROM = 26
# By the first JavaFX that gets it. A Monocle needs the Java of its own number, so it must not be newer than
# the Java that this JavaFX needs.
_MONOCLE = {23: "21.0.2", 20: "17.0.10", 12: "jdk-12.0.1+2", 11: "jdk-11+26"}
_SUREFIRE = "maven-surefire-plugin"


class Fix(NamedTuple):
    module: Module
    old: str
    new: str
    finding: Finding

    def row(self) -> dict[str, object]:
        name = self.module.file
        return {**self.finding.row(), "diff": patch(self.old, self.new, name, name)}


def javafx_modules(build: Build) -> list[Module]:
    """Leaving out a parent that has no code of its own, whose children are changed instead."""
    using = [each for each in build.modules if any(one.key[0] == GROUP for one in each.dependencies)]
    return [each for each in using if readable(each.folder / "src", folder=True)] or using


def fix_for(build: Build, module: Module) -> Fix | None:
    """None where it is set up already."""
    declared = next(each for each in module.dependencies if each.key[0] == GROUP)
    release = release_number(re.split(r"[-+]", module.version_of(GROUP))[0])
    if release is None or release < min(_MONOCLE):
        known = module.version_of(GROUP) or "not stated"
        raise Unsupported(f"The JavaFX version in {module.file} is {known}.", "State a version, 11 or newer.")
    settings, monocle = {"glass.platform": "Headless", "prism.order": "sw"}, None
    if release < _BUILT_IN_FROM:
        settings |= {"glass.platform": "Monocle", "monocle.platform": "Headless"}
        version = next(version for first, version in _MONOCLE.items() if release >= first)
        if not any(each.key[1] == "openjfx-monocle" for each in module.dependencies):
            monocle = Dependency(
                Coordinates("org.testfx", "openjfx-monocle", version), "test", declared.place
            )
    if any(each.key[1].startswith("testfx") for each in module.dependencies):
        settings["testfx.robot"] = "glass"
        # This makes TestFX install Monocle.
        settings |= {"testfx.headless": "true"} if release < _BUILT_IN_FROM else {}
    old = read_text(build.folder / module.file)
    if module.pom:
        is_modular = release < _BUILT_IN_FROM and any(
            readable(each / "module-info.java") for each in module.sources["main"]
        )
        new = _in_pom(module, module.pom, settings, monocle, is_modular)
    else:
        new = _in_script(Script(old, module.file), settings, monocle)
    means = "its own Headless platform" if release >= _BUILT_IN_FROM else "Monocle"
    message = f"Tests that start JavaFX {release} need a display. With {means} they do not."
    return (
        None
        if new == old
        else Fix(module, old, new, Finding("needs-display", "medium", declared.place, message))
    )


def fixes(build: Build) -> list[Fix]:
    if build.findings and not build.modules:
        _, _, place, message, _ = build.findings[0]
        raise InvalidParams(f"{place.file}, line {place.line}: {message}")
    if not (modules := javafx_modules(build)):
        raise InvalidParams(
            f"No module in {build.folder} depends on {GROUP}.", "project_diagnostic lists what is declared."
        )
    return list({each.module.file: each for module in modules if (each := fix_for(build, module))}.values())


def apply_all(build: Build, found: list[Fix]) -> None:
    files = []
    for fix in found:
        data = SavedText.read(build.folder / fix.module.file).encoded(fix.new)
        files.append(Generated(fix.module.file, fix.new, data, "replace"))
    write(files, build.folder, overwrite=True)


def _surefire(pom: Document, path: str = "build/plugins/plugin") -> Element | None:
    return next((each for each in pom.root.all(path) if each.value("artifactId") == _SUREFIRE), None)


def _in_pom(
    module: Module, pom: Document, settings: dict[str, str], monocle: Dependency | None, is_modular: bool
) -> str:
    paths = ("build/plugins/plugin", "build/pluginManagement/plugins/plugin")
    declared = [found for each in module.lineage for path in paths if (found := _surefire(each, path))]
    wanted = {f"configuration/systemPropertyVariables/{name}": value for name, value in settings.items()}
    # Monocle shares packages with JavaFX, which modules may not.
    wanted |= {"configuration/useModulePath": "false"} if is_modular else {}
    options = " ".join(each.value("configuration/argLine") for each in declared).split()
    for path, value in wanted.items():
        current = next(filter(None, (each.value(path) for each in declared)), None)
        if current == value or f"-D{path.rpartition('/')[2]}={value}" in options:
            continue
        if _surefire(pom) is None:
            lines = [leaf("groupId", "org.apache.maven.plugins"), leaf("artifactId", _SUREFIRE)]
            lines += [] if any(each.find("version") for each in declared) else [leaf("version", "3.5.6")]
            pom = pom.with_child(pom.root, "build/plugins", nested("plugin", lines))
        plugin = _surefire(pom)
        assert plugin
        pom = pom.with_value(plugin, path, value)
    if monocle:
        pom = pom.with_child(pom.root, "dependencies", dependency_lines(monocle, monocle.coordinates.version))
    return pom.text


def _in_script(script: Script, settings: dict[str, str], monocle: Dependency | None) -> str:
    pairs = (tuple(each.strings()) for each in everywhere(script.statements) if each.name == "systemProperty")
    current = dict(pair for pair in pairs if len(pair) == 2)
    lines = [
        f'    systemProperty("{name}", "{value}")'
        for name, value in settings.items()
        if current.get(name) != value
    ]
    tests = "tasks.withType<Test>()" if script.name.endswith(".kts") else "tasks.withType(Test)"
    added = ["", f"{tests}.configureEach {{", *lines, "}"] if lines else []
    if monocle:
        added += ["", "dependencies {", f'    testRuntimeOnly("{monocle.coordinates}")', "}"]
    newline = SavedText(script.text).newline
    ended = script.text if script.text.endswith(("\n", "\r")) or not added else script.text + newline
    return ended + "".join(line + newline for line in added)
