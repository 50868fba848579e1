"""The classes that a runtime brings itself: the JDK's, from its image, and Android's. No JVM runs."""

from __future__ import annotations

import functools
import re
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from jarlab import settings
from jarlab.errors import BadArchive, BadClass, FileNotFound, WriteFailed
from jarlab.formats.access import SYNTHETIC
from jarlab.formats.containers import Container
from jarlab.formats.containers.blob import FileBlob
from jarlab.formats.containers.detect import open_container
from jarlab.formats.containers.jimage import JImage
from jarlab.index.declaration import Declaration, read_declaration
from jarlab.progress import holding

if TYPE_CHECKING:
    from jarlab.index.classpath import ClassPath
    from jarlab.index.snapshot import Snapshot

# Android 14, as Robolectric builds it. The smaller android.jar on Maven Central stops at Android 4.1.
ANDROID_ALL = "org.robolectric:android-all:14-robolectric-10818077"
ANDROID_ALL_SHA256 = "6be2218c6a53fe3c57bc22ebdc723edcb7270a8a6f187545708aa5c0ed813977"

_SHARED_WITH_THE_JDK = ("java.", "javax.", "org.w3c.", "org.xml.", "sun.")
# The old support libraries are named android.*, but an app has to bundle them.
_ONLY_ANDROID = re.compile(
    r"(android(?!\.(support|arch|databinding)\.)|com\.android\.internal|dalvik|libcore|javax\.microedition"
    r"|org\.(json|xmlpull|apache\.http))\."
)
_SDK_VARIABLES = ("ANDROID_HOME", "ANDROID_SDK_ROOT")


def platform_class(name: str, android: bool = False) -> bytes | None:
    """The class file, from what is on this machine. It never downloads."""
    return platform_reader(android)(name)


def platform_reader(android: bool) -> Callable[[str], bytes | None]:
    """`platform_class` for many names: it reads the settings once."""
    if android:
        return lambda name: _android().read_class(name) if is_android_platform(name) else None
    image = jdk_image()
    return lambda name: image.read_class(name.replace(".", "/"))


def is_android_platform(name: str) -> bool:
    """Whether the class is in a package that Android provides."""
    return name.startswith(_SHARED_WITH_THE_JDK) or bool(_ONLY_ANDROID.match(name))


def android_declaration(snapshot: Snapshot, name: str) -> Declaration | None:
    """Of one of Android's classes. Only one that the app's code names is worth a download; a typo is not."""
    if not _ONLY_ANDROID.match(name) or not snapshot.is_android:
        return None
    android = _android()
    is_untried = android.jar is None and snapshot.classpath not in android.failures
    if is_untried and name in _referenced(snapshot) and not snapshot.locate_library("android.app.Activity"):
        android.fetch(snapshot.classpath)
    return android.declaration(name)


def is_stub(declared: Declaration) -> bool:
    """Whether it is one of the empty classes that D8 and R8 add in place of those that old devices lack."""
    return (
        bool(declared.access & SYNTHETIC and _ONLY_ANDROID.match(declared.name))
        and not declared.fields
        and all(name == "<clinit>" for name, _ in declared.methods)
    )


def behind_stub(snapshot: Snapshot, stub: Declaration) -> Declaration:
    """Android's own class, which a device that has it loads instead. The stub where that is unknown."""
    if location := snapshot.locate_library(stub.name):
        with suppress(BadArchive, BadClass):
            return read_declaration(location.read())
    return android_declaration(snapshot, stub.name) or stub


def platform_notice(snapshot: Snapshot) -> str | None:
    """For a result that needs Android's classes: what it must add if they cannot be had."""
    if not snapshot.is_android:
        return None
    # Rows are worked out only as they are paged, which would be too late to tell.
    if needed := next(filter(_ONLY_ANDROID.match, _referenced(snapshot)), None):
        android_declaration(snapshot, needed)
    return _android().failures.get(snapshot.classpath)


def jdk_image() -> JImage:
    return _image_for(*(settings.text(variable) for variable in ("JARLAB_JAVA", "JAVA_HOME", "PATH")))


@functools.lru_cache(maxsize=4)
def _image_for(*environment: str | None) -> JImage:
    from jarlab.jvm.runtime import platform_image

    return JImage(Path(platform_image()))


def _referenced(snapshot: Snapshot) -> set[str]:
    """The classes that the code names and does not define, or defines only as stubs."""
    facts = snapshot.facts

    def is_defined(name: str) -> bool:
        row = facts.class_rows.get(name)
        return row is not None and not (_ONLY_ANDROID.match(name) and is_stub(facts.declaration(row)))

    return snapshot.cached(
        "undefined classes", lambda: {*filterfalse(is_defined, facts.referenced_classes())}
    )


def _android() -> _Android:
    return _android_for(*map(settings.text, (*_SDK_VARIABLES, "JARLAB_HOME", "M2_REPO")))


@functools.lru_cache(maxsize=4)
def _android_for(*environment: str | None) -> _Android:
    return _Android()


class _Android:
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
        jar = self.jar if _ONLY_ANDROID.match(name) else self._sdk
        if jar and (index := jar.find(f"{path}.class")) is not None:
            return jar.read(index)
        return jdk_image().read_class(path) if name.startswith(_SHARED_WITH_THE_JDK) else None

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
