"""What one Gradle project's statements declare. Whatever takes running the script becomes a gap."""

from __future__ import annotations

import re

from jarlab.errors import JarlabError
from jarlab.formats.markup import Place
from jarlab.kit.builds.model import GENERATORS, Module, SourceSet, release_number
from jarlab.kit.builds.reactor import unavailable
from jarlab.kit.builds.scripts import Statement, everywhere
from jarlab.kit.generating.names import pascal
from jarlab.kit.projects.tree import readable
from jarlab.kit.walking import files_under
from jarlab.maven import Coordinates
from jarlab.maven.model import Dependency, Poms, reraised_if_cancelled

# Each configuration's scope here, and for the projects that depend on this one.
_CONFIGURATIONS = {
    **dict.fromkeys(("api", "compile"), ("compile", "compile")),
    **dict.fromkeys(("runtimeOnly", "runtime"), ("runtime", "runtime")),
    **dict.fromkeys(
        ("testImplementation", "testCompile", "testCompileOnly", "testFixturesApi"), ("test", "")
    ),
    **dict.fromkeys(("testRuntimeOnly", "testRuntime", "developmentOnly"), ("runtime", "")),
    **dict.fromkeys(("providedCompile", "providedRuntime"), ("compile", "")),
    "implementation": ("compile", "runtime"),
    "compileOnly": ("compileOnly", ""),
    "compileOnlyApi": ("compile", "compile"),
}
_ADDS_NO_CLASSES = re.compile(
    r"(java|java-(library|platform|test-fixtures)|application|war|base|idea|eclipse|jacoco|checkstyle|pmd|signing"
    r"|maven-publish|distribution|groovy|scala|org\.springframework\.boot|io\.spring\.dependency-management"
    r"|org\.openjfx\.javafxplugin|.*\.(spotless|shadow|jlink|jib|sonarqube|versions|spotbugs|moduleplugin))"
)
_FOR_OTHERS = ("allprojects", "subprojects", "project", "configure")
_BOOT = Coordinates("org.springframework.boot", "spring-boot-dependencies", "")


class Project:
    def __init__(
        self, module: Module, catalog: dict[str, list[str]], paths: list[str], root: Project | None
    ) -> None:
        self.module, self._catalog, self._root = module, catalog, root
        self._accessors = {
            ".".join(["projects", *map(pascal, path.split(":")[1:])]).lower(): path for path in paths
        }
        self.variables: dict[str, str] = dict(root.variables) if root else {}
        self.variables |= {name: values[0] for name, values in catalog.items() if ".versions." in name}
        self._applied: dict[str, Place] = {}
        self._platforms: list[Dependency] = []
        self._processors: list[Statement] = []
        self._sees_processors = False
        module.sources = {
            "main": [module.folder / "src/main/java"],
            "test": [module.folder / "src/test/java"],
        }

    def read(self, statements: list[Statement]) -> None:
        for each in statements:
            name = each.name
            if name == "dependencies":
                self._dependencies(each.block)
            elif name in ("plugins", "apply"):
                for plugin in each.block or [each]:
                    self._plugin(plugin)
            elif name == "repositories":
                others = (inner for inner in each.block if inner.name not in ("mavenCentral", "mavenLocal"))
                self.module.has_other_repositories |= any(others)
            elif name.startswith("dependencies.") or (name.startswith("configurations") and _extends(each)):
                self._gap(each, "may change the class paths")
            elif name.startswith("configurations"):
                self._sees_processors |= "extendsFrom" in each.text
            elif name == "mavenBom":
                self._platforms += [
                    found for argument in each.arguments for found in self._named(argument, "")
                ]
            elif name == "javafx":
                self._javafx(each)
            elif name.startswith("sourceSets"):
                self._source_folders(each, "main")
            elif found := re.search(
                r"(?:\.of\(|VERSION_|Compatibility\W+|release\W+(?:set\()?)(\d[\d_.]*)", _head(each)
            ):
                self.module.release = release_number(found[1].replace("_", "."))
            elif name == "buildscript":
                self.read(
                    [inner for inner in each.block if inner.name.partition(".")[0] in ("ext", "def", "val")]
                )
            elif name not in _FOR_OTHERS:
                self._assignment(each)
                self.read(each.block)

    def _assignment(self, statement: Statement) -> None:
        if statement.name in ("def", "val", "var", "String", "final"):
            statement = statement.rest
        signs = [token.text for token in statement.tokens]
        name = re.sub(r"^(project\.|ext\.)+", "", statement.name)
        if name in ("set", "extra.set") and len(given := statement.arguments) == 2:
            self.variables[given[0].value({})] = given[1].value(self.variables)
        elif signs[1:3] == ["by", "extra"] and len(signs) == 4:
            self.variables[name] = next(statement.strings(), "")
        elif "=" in signs:
            name = next(statement.strings(), "") if name in ("ext", "extra") else name
            value = statement._replace(tokens=statement.tokens[signs.index("=") + 1 :])
            self.variables[name] = value.value(self.variables)
            self.variables |= {
                f"{name}.{key}": each.value(self.variables) for key, each in value.named.items()
            }

    def _plugin(self, statement: Statement) -> None:
        words = [*statement.strings()] or [statement.name]
        if statement.name == "alias" and (alias := re.search(r"\(([\w.]+)", statement.text)):
            words = self._catalog.get(alias[1], [alias[1]])[0].split(":")
        self.module.plugins[words[0]] = words[1] if len(words) > 1 else ""
        if not re.search(r"apply\W+false", statement.text):
            self._applied[words[0]] = statement.place
            self.module.generates_sources |= bool(re.search(GENERATORS, words[0]))
            if not _ADDS_NO_CLASSES.fullmatch(words[0]):
                self._gap(statement, "may add dependencies")

    def _javafx(self, statement: Statement) -> None:
        said = {each.name: each for each in statement.block}
        given = said["version"].arguments if "version" in said else []
        version = given[0].value(self.variables) if given else "17"
        for name in said["modules"].strings() if "modules" in said else ():
            coordinates = Coordinates("org.openjfx", name.replace(".", "-"), version)
            self.module.dependencies.append(Dependency(coordinates, "compile", statement.place))

    def _source_folders(self, statement: Statement, sources: SourceSet | None) -> None:
        head = _head(statement)
        sources = "test" if re.search(r"\btest\b", head.partition("srcDir")[0]) else sources
        if "srcDir" in head and sources and "resources" not in statement.name:
            written = (name for name in statement.strings() if name not in ("main", "test"))
            self.module.sources[sources] += [self.module.folder / name for name in written]
        for inner in statement.block:
            is_own = re.match(r"(main|test|java|srcDirs?|setSrcDirs)\b|\w+\(\"(main|test)\"", inner.text)
            self._source_folders(inner, sources if is_own else None)

    def _dependencies(self, statements: list[Statement]) -> None:
        for each in statements:
            if each.name in _CONFIGURATIONS:
                self._declare(each, *_CONFIGURATIONS[each.name])
            elif each.name == "constraints":
                rules = (
                    rule for inner in each.block for one in inner.arguments for rule in self._named(one, "")
                )
                self.module.managed |= {rule.key: rule for rule in rules}
            elif each.name.lower().endswith(("annotationprocessor", "kapt")):
                self.module.has_processors = True
                self._processors.append(each)
            elif each.name in ("if", "else"):
                self._dependencies(each.block)
            elif each.name in ("def", "val"):
                self._assignment(each)
            else:
                self._gap(each, "is not understood")

    def _declare(self, statement: Statement, scope: str, passed_as: str) -> None:
        exclusions = set()
        for inner in everywhere(statement.block):
            said = {key: value.value(self.variables) for key, value in inner.named.items()}
            if inner.name == "exclude" and said:
                exclusions.add(f"{said.get('group', '*')}:{said.get('module', '*')}")
            elif re.fullmatch(r"(isT|t)ransitive\W+false", inner.text):
                exclusions.add("*:*")
        for argument in [statement] if "name" in statement.named else statement.arguments:
            if argument.name in ("platform", "enforcedPlatform"):
                self._platforms += [each for inner in argument.arguments for each in self._named(inner, "")]
            elif argument.name in ("files", "fileTree"):
                self._files(argument)
            else:
                self.module.dependencies += [
                    each._replace(
                        place=statement.place, exclusions=frozenset(exclusions), passed_as=passed_as
                    )
                    for each in self._named(argument, scope)
                ]

    def _named(self, argument: Statement, scope: str) -> list[Dependency]:
        path = self._accessors.get(argument.text.lower())
        if argument.name == "project" and "configuration" not in argument.text:
            path = ":" + next(argument.strings(), "").strip(":")
        if path in self._accessors.values():
            return [Dependency(Coordinates("", path or "", ""), scope, argument.place)]
        if argument.text.endswith("BOM_COORDINATES"):
            return [Dependency(self._boot_bom(), scope, argument.place)]
        said = {key: value.value(self.variables) for key, value in argument.named.items()}
        by_parts = ":".join(said.get(key, "") for key in ("group", "name", "version", "classifier"))
        found = []
        for text in self._catalog.get(argument.text) or [
            by_parts if "name" in said else argument.value(self.variables)
        ]:
            parts = text.partition("@")[0].removesuffix("!!").split(":")
            if "$" in text or not 2 <= len(parts) <= 4 or not parts[0]:
                self._gap(argument, "is not understood")
            else:
                found.append(Dependency(Coordinates(*[*parts, ""][:4]), scope, argument.place))
        return found

    def _files(self, argument: Statement) -> None:
        places = [self.module.folder / name for name in argument.strings() if "*" not in name]
        found = [real for place in places if (real := readable(place) or readable(place, folder=True))]
        self.module.jars += [jar for place in found for jar in files_under(place, ".jar")]
        if not found:
            self._gap(argument, "names no file that can be read")

    def _gap(self, statement: Statement, why: str) -> None:
        self.module.gaps.append(
            f"`{_head(statement)[:80]}` ({statement.place.file}:{statement.place.line}) {why}."
        )

    def _boot_bom(self) -> Coordinates:
        inherited = self._root.module.plugins.get(_BOOT.group, "") if self._root else ""
        return _BOOT._replace(version=self.module.plugins.get(_BOOT.group) or inherited)

    def finish(self, poms: Poms, projects: dict[str, Project]) -> None:
        """Take in the versions that platforms give, here and in the projects that this one uses."""
        module = self.module
        for statement in self._processors if self._sees_processors else ():
            self._declare(statement, "compileOnly", "")
        if {_BOOT.group, "io.spring.dependency-management"} <= self._applied.keys():
            self._platforms.append(Dependency(self._boot_bom(), "", self._applied[_BOOT.group]))
        used = [each for each in (*self._platforms, *module.dependencies) if not each.coordinates.group]
        others = [projects[each.coordinates.artifact] for each in used]
        for other in others:
            module.managed = other.module.managed | module.managed
        for each in [
            bom for project in (self, *others) for bom in project._platforms if bom.coordinates.group
        ]:
            if not each.coordinates.is_valid:
                module.gaps.append(f"The version of {each.coordinates.artifact} is not known.")
                continue
            try:
                bom = poms.model(poms.document(each.coordinates))
                module.managed = bom.managed | module.managed
                module.gaps += [error.message for _, error in bom.failures]
            except JarlabError as error:
                unavailable(module, each.place, reraised_if_cancelled(error))
        for at, each in enumerate(module.dependencies):
            if each.coordinates.group and not each.coordinates.version and each.key in module.managed:
                version = module.managed[each.key].coordinates.version
                module.dependencies[at] = each._replace(
                    coordinates=each.coordinates._replace(version=version)
                )


def _extends(statement: Statement) -> bool:
    """Leaving out Spring Initializr's habit of compiling against the annotation processors."""
    return bool(re.search(r"extendsFrom(?!\W+(configurations\.)?annotationProcessor)", statement.text))


def _head(statement: Statement) -> str:
    """Its text up to its block."""
    end = next((at for at, token in enumerate(statement.tokens) if token.text == "{"), None)
    return " ".join(statement._replace(tokens=statement.tokens[:end]).text.split())
