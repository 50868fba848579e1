"""Which artifact would supply an import. A candidate counts only if its jar holds the class."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from jarlab.kit.builds.classpath import Library
from jarlab.kit.builds.loading import Build
from jarlab.kit.builds.model import Module
from jarlab.kit.diagnostics.contents import Import
from jarlab.maven import Coordinates
from jarlab.maven.caches import caches
from jarlab.maven.model import key_of
from jarlab.maven.versions import version_key

_SPRING = {
    "beans": "beans",
    "cache context scheduling stereotype ui validation": "context",
    "core util": "core",
    "dao transaction": "tx",
    "http web": "web",
    "jdbc": "jdbc",
    "mock test": "test",
    "web.servlet": "webmvc",
}
_JAVAFX = {
    "beans collections event util": "base",
    "scene.control scene.chart": "controls",
    "fxml": "fxml",
    "scene.media": "media",
    "scene.web": "web",
    "embed.swing": "swing",
    "animation application concurrent css geometry print scene stage": "graphics",
}
# The version is the last resort, after the project's management and its other artifacts of that group.
_WELL_KNOWN = {
    "ch.qos.logback": "ch.qos.logback:logback-classic:1.5.18",
    "com.fasterxml.jackson.annotation": "com.fasterxml.jackson.core:jackson-annotations:2.18.2",
    "com.fasterxml.jackson.core": "com.fasterxml.jackson.core:jackson-core:2.18.2",
    "com.fasterxml.jackson.databind": "com.fasterxml.jackson.core:jackson-databind:2.18.2",
    "com.google.common": "com.google.guava:guava:33.4.8-jre",
    "com.google.gson": "com.google.code.gson:gson:2.13.1",
    "com.mysql": "com.mysql:mysql-connector-j:9.3.0",
    "com.zaxxer.hikari": "com.zaxxer:HikariCP:6.3.0",
    "jakarta.annotation": "jakarta.annotation:jakarta.annotation-api:2.1.1",
    "jakarta.inject": "jakarta.inject:jakarta.inject-api:2.0.1",
    "jakarta.persistence": "jakarta.persistence:jakarta.persistence-api:3.1.0",
    "jakarta.servlet": "jakarta.servlet:jakarta.servlet-api:6.0.0",
    "jakarta.validation": "jakarta.validation:jakarta.validation-api:3.0.2",
    "jakarta.xml.bind": "jakarta.xml.bind:jakarta.xml.bind-api:4.0.2",
    "javax.annotation": "javax.annotation:javax.annotation-api:1.3.2 com.google.code.findbugs:jsr305:3.0.2",
    "javax.inject": "javax.inject:javax.inject:1",
    "javax.persistence": "javax.persistence:javax.persistence-api:2.2",
    "javax.servlet": "javax.servlet:javax.servlet-api:4.0.1",
    "javax.validation": "javax.validation:validation-api:2.0.1.Final",
    "javax.xml.bind": "javax.xml.bind:jaxb-api:2.3.1",
    "lombok": "org.projectlombok:lombok:1.18.42",
    "okhttp3": "com.squareup.okhttp3:okhttp:4.12.0",
    "org.apache.commons.codec": "commons-codec:commons-codec:1.18.0",
    "org.apache.commons.collections4": "org.apache.commons:commons-collections4:4.5.0",
    "org.apache.commons.io": "commons-io:commons-io:2.18.0",
    "org.apache.commons.lang3": "org.apache.commons:commons-lang3:3.18.0",
    "org.apache.commons.text": "org.apache.commons:commons-text:1.14.0",
    "org.apache.logging.log4j": "org.apache.logging.log4j:log4j-api:2.24.3",
    "org.assertj": "org.assertj:assertj-core:3.27.3",
    "org.hamcrest": "org.hamcrest:hamcrest:3.0",
    "org.jetbrains.annotations": "org.jetbrains:annotations:26.0.2",
    "org.json": "org.json:json:20250517",
    "org.jsoup": "org.jsoup:jsoup:1.21.1",
    "org.junit": "junit:junit:4.13.2",
    "org.junit.jupiter.api": "org.junit.jupiter:junit-jupiter-api:5.12.2",
    "org.junit.jupiter.params": "org.junit.jupiter:junit-jupiter-params:5.12.2",
    "org.mockito": "org.mockito:mockito-core:5.17.0",
    "org.mockito.junit.jupiter": "org.mockito:mockito-junit-jupiter:5.17.0",
    "org.slf4j": "org.slf4j:slf4j-api:2.0.17",
    "org.springframework.boot": "org.springframework.boot:spring-boot:3.5.16",
    "org.springframework.boot.autoconfigure": "org.springframework.boot:spring-boot-autoconfigure:3.5.16",
    "org.testfx": "org.testfx:testfx-core:4.0.18",
    "org.testfx.framework.junit5": "org.testfx:testfx-junit5:4.0.18",
    "org.yaml.snakeyaml": "org.yaml:snakeyaml:2.4",
    **{
        f"org.springframework.{package}": f"org.springframework:spring-{name}:6.2.19"
        for packages, name in _SPRING.items()
        for package in packages.split()
    },
    **{
        f"javafx.{package}": f"org.openjfx:javafx-{name}:21.0.8"
        for packages, name in _JAVAFX.items()
        for package in packages.split()
    },
}
# With Spring Boot the API alone would compile, and then fail at run time for want of an implementation.
_STARTERS = {
    "web": r"org\.springframework\.(web(?!\.(reactive|socket))|http)|jakarta\.servlet",
    "data-jpa": r"jakarta\.persistence|org\.springframework\.data\.(jpa|domain|repository)",
    "jdbc": r"org\.springframework\.jdbc",
    "validation": r"jakarta\.validation",
    "security": r"org\.springframework\.security\.(config|core|crypto|web|access|authentication)",
    "actuator": r"org\.springframework\.boot\.actuate",
    "test": r"org\.(springframework\.(boot\.)?test|junit\.jupiter|assertj|mockito)",
    "": r"org\.springframework\.(boot|beans|context|core|stereotype)",
}
_MOST_CACHED_JARS = 25


def starter_for(wanted: Import, module: Module) -> Coordinates | None:
    for name, packages in _STARTERS.items():
        rule = module.managed.get(("org.springframework.boot", f"spring-boot-starter-{name}".rstrip("-"), ""))
        if rule and re.match(rf"({packages})\.", wanted.name):
            return rule.coordinates
    return None


def candidates(wanted: Import, module: Module, libraries: list[Library]) -> Iterator[Coordinates]:
    """The likeliest first."""
    prefixes = sorted(
        (each for each in _WELL_KNOWN if wanted.name.startswith(f"{each}.")), key=len, reverse=True
    )
    for known in (Coordinates.parse(text) for prefix in prefixes[:2] for text in _WELL_KNOWN[prefix].split()):
        if rule := module.managed.get(key_of(known)):
            yield rule.coordinates
            continue
        # Artifacts such as jackson-core and jackson-databind are released together.
        family = known.artifact.partition("-")[0]
        for each in libraries:
            if each.coordinates.group == known.group and each.coordinates.artifact.startswith(family):
                yield from [known._replace(version=each.coordinates.version)] if family != "commons" else []
                break
        yield known
    yield from islice(_cached(wanted.package, module), _MOST_CACHED_JARS)


def _cached(package: str, module: Module) -> Iterator[Coordinates]:
    """Jars on this machine whose group begins like the package."""
    words = package.split(".")
    for length in range(len(words), 1, -1):
        found = set()
        for cache in caches():
            is_nested = cache.layout == "maven"
            folder = cache.root / ("/" if is_nested else ".").join(words[:length])
            jars = folder.glob("*/*/*.jar" if is_nested else "*/*/*/*.jar")
            found |= {each for each in map(cache.identify, jars) if each and not each.classifier}
        newest = {each.artifact: each for each in sorted(found, key=lambda each: version_key(each.version))}
        for each in sorted(
            newest.values(), key=lambda each: (-sum(w in each.artifact for w in words[1:]), each)
        ):
            yield (
                module.managed[key_of(each)].coordinates
                if key_of(each) in module.managed
                else each._replace(packaging="")
            )


def is_well_known(wanted: Import) -> bool:
    return any(wanted.name.startswith(f"{each}.") for each in _WELL_KNOWN)


def with_version(wanted: Coordinates, build: Build) -> Coordinates | None:
    """For a dependency that states none: that of the project's own module, or a known good one."""
    known = (Coordinates.parse(text) for texts in _WELL_KNOWN.values() for text in texts.split())
    for each in (*(module.coordinates for module in build.all_modules), *known):
        if each[:2] == wanted[:2]:
            return wanted._replace(version=each.version)
    return None
