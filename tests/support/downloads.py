"""Real libraries and apps, fetched by pinned version into a cache outside the checkout."""

import functools
import tarfile
import tempfile
from pathlib import Path

import platformdirs
from filelock import FileLock

from tests.support.programs import require, run

CACHE = platformdirs.user_cache_path("jarlab-tests", ensure_exists=True)

ASM = "org.ow2.asm:asm:9.10"
CLOJURE = "org.clojure:clojure:1.12.0"
COMMONS_LANG = "org.apache.commons:commons-lang3:3.17.0"
GROOVY = "org.apache.groovy:groovy:4.0.24"
GUAVA = "com.google.guava:guava:33.0.0-jre"
JACKSON = "com.fasterxml.jackson.core:jackson-databind:2.18.2"
KOTLIN = "org.jetbrains.kotlin:kotlin-stdlib:2.2.0"
SCALA = "org.scala-lang:scala-library:2.13.16"

API_DEMOS = "android-apidemos@5.0.0"
APPIUM_SETTINGS = "io.appium.settings@8.0.10"


@functools.cache
def artifact(coordinates, classifier="", packaging="jar"):
    """The file's path in the local Maven repository."""
    from jgo.maven import MavenContext

    group, name, version = coordinates.split(":")
    with FileLock(CACHE / f"{name}.lock"):
        return (
            MavenContext().project(group, name).at_version(version).artifact(classifier, packaging).resolve()
        )


def apk(package):
    """The app inside an npm package."""
    path = CACHE / f"{package}.apk"
    with FileLock(CACHE / f"{package}.lock"):
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as folder:
                run(require("npm", "Node.js (Debian: npm)"), "pack", "--silent", package, cwd=folder)
                with tarfile.open(next(Path(folder).glob("*.tgz"))) as packed:
                    member = next(member for member in packed if member.name.endswith(".apk"))
                    Path(folder, "app").write_bytes(packed.extractfile(member).read())
                Path(folder, "app").replace(path)
    return path
