"""Maven itself is the oracle. It gets everything, its plugin too, from the repository on loopback."""

import os
from pathlib import Path

import pytest
from filelock import FileLock

from jarlab import maven
from jarlab.errors import InvalidParams, Unsupported
from tests.support.downloads import CACHE, GUAVA
from tests.support.programs import files_of, require, run

APP = "com.acme:app:1"


def mvn(*arguments, cwd):
    return run(require("mvn", "Maven (Debian: maven)"), "--batch-mode", "--quiet", *arguments, cwd=cwd)


def needs(*dependencies):
    """A POM's element from texts such as `a:1 <optional>true</optional>`."""
    elements = []
    for dependency in dependencies:
        named, _, rest = dependency.partition(" ")
        artifact, _, version = named.partition(":")
        elements.append(f"<dependency>{name(artifact, version)}{rest}</dependency>")
    return f"<dependencies>{''.join(elements)}</dependencies>"


def name(artifact, version=""):
    return f"<groupId>com.acme</groupId><artifactId>{artifact}</artifactId>" + (
        version and f"<version>{version}</version>"
    )


def class_path_by_maven(coordinates, folder, *options):
    group, artifact, version = coordinates.split(":")
    declared = needs(f"{artifact}:{version}").replace("com.acme", group)
    pom = f"<project><modelVersion>4.0.0</modelVersion>{name('user', '1')}{declared}</project>"
    (folder / "pom.xml").write_text(pom)
    mvn(*options, "dependency:build-classpath", "-Dmdep.outputFile=path.txt", cwd=folder)
    return sorted(Path(path).name for path in (folder / "path.txt").read_text().split(os.pathsep)[1:])


@pytest.fixture(scope="module")
def guava_by_maven(tmp_path_factory):
    with FileLock(CACHE / "mvn.lock"):
        return class_path_by_maven(
            GUAVA, tmp_path_factory.mktemp("user"), f"-Dmaven.repo.local={CACHE / 'mvn'}"
        )


@pytest.fixture
def mirror(guava_by_maven, repository, home):
    """Settings that send Maven to the repository, where its dependency plugin now is."""
    repository.files |= files_of(CACHE / "mvn")
    listed = f"<mirror><id>own</id><mirrorOf>*</mirrorOf><url>{repository.url}</url></mirror>"
    local = f"<localRepository>{home / '.m2/repository'}</localRepository>"
    (home / ".m2").mkdir()
    (home / ".m2/settings.xml").write_text(f"<settings>{local}<mirrors>{listed}</mirrors></settings>")
    return home / ".m2/settings.xml"


def test_guava(guava_by_maven):
    assert len(guava_by_maven) == 6
    assert sorted(path.name for path in maven.dependencies(GUAVA)) == guava_by_maven


def test_mavens_rules(repository, mirror, home):
    for plain in [
        "near:1",
        "near:2",
        "managed:3",
        "imported:4",
        "sibling:5",
        "ranged:1.5",
        "ranged:1.10",
        "ranged:2",
        "new:1",
        "native:6",
    ]:
        repository.publish(f"com.acme:{plain}")
    repository.list_versions("com/acme/ranged", "1.5", "1.10", "2")
    managing = "<dependencyManagement>{}</dependencyManagement>".format
    repository.publish("com.acme:base:4", packaging="pom")
    bom = f"<parent>{name('base', '4')}</parent>{managing(needs('imported:${project.parent.version}'))}"
    repository.publish("com.acme:bom:1", bom, "pom")
    repository.publish(
        "com.acme:parent:5",
        "<name>S&oslash;k</name><properties><v>3</v></properties>"
        + managing(needs("managed:${v}", "bom:1 <type>pom</type><scope>import</scope>")),
        "pom",
    )
    moved = f"<distributionManagement><relocation>{name('new')}</relocation></distributionManagement>"
    repository.publish("com.acme:old:1", moved, "pom")
    repository.publish("com.acme:deep:1", needs("excluded:1", "app:1", "ranged:[1.0,2)"))
    # JavaFX's POMs choose the jars for a platform in this way.
    profile = "<activation><os><family>!os/2</family></os></activation><properties><v>6</v></properties>"
    repository.publish(
        "com.acme:far:1",
        f"<profiles><profile><id>a</id>{profile}</profile></profiles>"
        + needs("near:2", "deep:1 <scope>runtime</scope>", "native:${v}"),
    )
    repository.publish(
        APP,
        f"<parent>{name('parent', '5')}</parent>"
        + needs(
            f"far:1 <exclusions><exclusion>{name('excluded')}</exclusion></exclusions>",
            *("near:1", "managed", "imported", "sibling:${project.parent.version}", "old:1"),
            *("a:1 <scope>test</scope>", "b:1 <scope>provided</scope>", "c:1 <optional>true</optional>"),
        ),
    )
    ours = sorted(path.name for path in maven.dependencies(APP))
    assert len(ours) == 9
    assert ours == class_path_by_maven(APP, home, "--settings", mirror)


def test_the_users_own_maven_downloads(repository, mirror, home, monkeypatch):
    monkeypatch.delenv("JARLAB_MAVEN_REPOSITORIES")
    library = repository.publish("com.acme:library:1")
    app = repository.publish(APP, needs("library:1"))
    repository.files[repository.publish("com.acme:tampered:1") + ".sha1"] = b"0" * 40

    with pytest.raises(maven.DownloadFailed, match=r"mvn says: .*Checksum validation failed"):
        maven.fetch("com.acme:tampered:1")
    with pytest.raises(maven.ArtifactNotFound, match=r"mvn says: .*absent.*by hand"):
        maven.fetch("com.acme:absent:1", packaging="jar")
    assert list((home / "jarlab/cache/downloads").iterdir()) == []
    assert maven.fetch(APP).read_bytes() == repository.files[app]
    assert maven.dependencies(APP) == [home / ".m2/repository" / library]


def test_a_failure_deep_down_is_not_passed_over(repository):
    repository.publish(APP, needs("library:1"))
    repository.publish("com.acme:library:1", f"<parent>{name('gone', '1')}</parent>")
    with pytest.raises(maven.ArtifactNotFound, match=r"gone-1\.pom"):
        maven.dependencies(APP)


@pytest.mark.parametrize(
    "pom",
    [
        needs("x:../../../../../x"),
        f"<parent>{name('x', '../../x')}</parent>",
        "<dependencyManagement>"
        + needs("x:/x <type>pom</type><scope>import</scope>")
        + "</dependencyManagement>",
    ],
)
def test_a_pom_cannot_name_a_path(pom, repository):
    repository.publish(APP, pom)
    with pytest.raises(InvalidParams, match="not valid Maven coordinates"):
        maven.dependencies(APP)
    assert all(path.startswith("com/acme/app/1/") for path in repository.requests)


def test_a_pom_that_is_its_own_parent(repository):
    repository.publish(APP, f"<parent>{name('app', '1')}</parent>")
    with pytest.raises(Unsupported, match="its own ancestor"):
        maven.dependencies(APP)
