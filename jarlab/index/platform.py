"""The classes that a runtime brings itself: the JDK's, from its image, and Android's. No JVM runs."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import filterfalse
from typing import TYPE_CHECKING

from jarlab.errors import BadArchive, BadClass
from jarlab.formats.access import SYNTHETIC
from jarlab.index.android_jar import ONLY_ANDROID, SHARED_WITH_THE_JDK, android_jar
from jarlab.index.declaration import Declaration, read_declaration
from jarlab.index.jdk import jdk_image

if TYPE_CHECKING:
    from jarlab.index.snapshot import Snapshot


def platform_class(name: str, android: bool = False) -> bytes | None:
    """The class file, from what is on this machine. It never downloads."""
    return platform_reader(android)(name)


def platform_reader(android: bool) -> Callable[[str], bytes | None]:
    """`platform_class` for many names: it reads the settings once."""
    if android:
        return lambda name: android_jar().read_class(name) if is_android_platform(name) else None
    image = jdk_image()
    return lambda name: image.read_class(name.replace(".", "/"))


def is_android_platform(name: str) -> bool:
    """Whether the class is in a package that Android provides."""
    return name.startswith(SHARED_WITH_THE_JDK) or bool(ONLY_ANDROID.match(name))


def android_declaration(snapshot: Snapshot, name: str) -> Declaration | None:
    """Of one of Android's classes. Only one that the app's code names is worth a download; a typo is not."""
    if not ONLY_ANDROID.match(name) or not snapshot.is_android:
        return None
    android = android_jar()
    is_untried = android.jar is None and snapshot.classpath not in android.failures
    if is_untried and name in _referenced(snapshot) and not snapshot.locate_library("android.app.Activity"):
        android.fetch(snapshot.classpath)
    return android.declaration(name)


def is_stub(declared: Declaration) -> bool:
    """Whether it is one of the empty classes that D8 and R8 add in place of those that old devices lack."""
    return (
        bool(declared.access & SYNTHETIC and ONLY_ANDROID.match(declared.name))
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
    if needed := next(filter(ONLY_ANDROID.match, _referenced(snapshot)), None):
        android_declaration(snapshot, needed)
    return android_jar().failures.get(snapshot.classpath)


def _referenced(snapshot: Snapshot) -> set[str]:
    """The classes that the code names and does not define, or defines only as stubs."""
    facts = snapshot.facts

    def is_defined(name: str) -> bool:
        row = facts.class_rows.get(name)
        return row is not None and not (ONLY_ANDROID.match(name) and is_stub(facts.declaration(row)))

    return snapshot.cached(
        "undefined classes", lambda: {*filterfalse(is_defined, facts.referenced_classes())}
    )
