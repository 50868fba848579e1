"""Where Android's own classes come from: an SDK on this machine, or one pinned download."""

from __future__ import annotations

import functools
import re
import threading
import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from jarlab import settings
from jarlab.errors import BadArchive, BadClass, FileNotFound, WriteFailed
from jarlab.formats.containers import Container
from jarlab.formats.containers.blob import FileBlob
from jarlab.formats.containers.detect import open_container
from jarlab.index.declaration import Declaration, read_declaration
from jarlab.index.jdk import jdk_image
from jarlab.progress import holding

if TYPE_CHECKING:
    from jarlab.index.classpath import ClassPath

# Android 14, as Robolectric builds it. The smaller android.jar on Maven Central stops at Android 4.1.
ANDROID_ALL = "org.robolectric:android-all:14-robolectric-10818077"
ANDROID_ALL_SHA256 = "6be2218c6a53fe3c57bc22ebdc723edcb7270a8a6f187545708aa5c0ed813977"

SHARED_WITH_THE_JDK = ("java.", "javax.", "org.w3c.", "org.xml.", "sun.")
# The old support libraries are named android.*, but an app has to bundle them.
ONLY_ANDROID = re.compile(
    r"(android(?!\.(support|arch|databinding)\.)|com\.android\.internal|dalvik|libcore|javax\.microedition"
    r"|org\.(json|xmlpull|apache\.http))\."
)
_SDK_VARIABLES = ("ANDROID_HOME", "ANDROID_SDK_ROOT")


def android_jar() -> AndroidJar:
    return _android_for(*map(settings.text, (*_SDK_VARIABLES, "JARLAB_HOME", "M2_REPO")))


@functools.lru_cache(maxsize=4)
def _android_for(*environment: str | None) -> AndroidJar:
    return AndroidJar()


class AndroidJar:
    def __init__(self) -> None:
        self.failures: WeakKeyDictionary[ClassPath, str] = WeakKeyDictionary()
        """A download is tried once for each workspace, so that its results agree with each other."""
        self._sdk = _newest_in_sdk()
        self._declarations: dict[str, Declaration | None] = {}
        self._lock = threading.Lock()

    @functools.cached_property
    def jar(self) -> Container | None:
        if self._sdk:
            return self._sdk
        from jarlab import maven

        path = maven.find_local(ANDROID_ALL, packaging="jar", sha256=ANDROID_ALL_SHA256)
        return _open(path) if path else None

    def read_class(self, name: str) -> bytes | None:
        path = name.replace(".", "/")
        # Robolectric runs on a JDK, so its jar leaves out most of java.*.
        jar = self.jar if ONLY_ANDROID.match(name) else self._sdk
        if jar and (index := jar.find(f"{path}.class")) is not None:
            return jar.read(index)
        return jdk_image().read_class(path) if name.startswith(SHARED_WITH_THE_JDK) else None

    def declaration(self, name: str) -> Declaration | None:
        if self.jar and name not in self._declarations:
            with suppress(BadArchive, BadClass):
                data = self.read_class(name)
                self._declarations[name] = read_declaration(data) if data else None
        return self._declarations.get(name)

    def fetch(self, classpath: ClassPath) -> None:
        from jarlab import maven

        with holding(self._lock):
            try:
                if self.jar is None and classpath not in self.failures:
                    self.jar = _open(maven.fetch(ANDROID_ALL, packaging="jar", sha256=ANDROID_ALL_SHA256))
            except (maven.ArtifactNotFound, maven.DownloadFailed, WriteFailed) as error:
                self.failures[classpath] = (
                    "Android's own classes are unknown, so their supertypes, and what overrides their "
                    f"methods, may be missing. {error.message} Set ANDROID_HOME to an SDK, or allow the "
                    "download, and open the app again."
                )
                warnings.warn(self.failures[classpath], stacklevel=1)


def _newest_in_sdk() -> Container | None:
    def level(path: Path) -> list[int]:
        return [int(digits) for digits in re.findall(r"[0-9]+", path.parent.name)]

    for home in filter(None, map(settings.text, _SDK_VARIABLES)):
        for path in sorted(Path(home).expanduser().glob("platforms/*/android.jar"), key=level, reverse=True):
            with suppress(BadArchive, FileNotFound):
                return _open(path)
    return None


def _open(path: Path) -> Container:
    return open_container(FileBlob(path), path.name, path.name)
