"""What this machine has. Nothing is started to find out."""

from __future__ import annotations

import platform
import shutil
import time
from contextlib import suppress
from pathlib import Path

import psutil

from jarlab.errors import JarlabError
from jarlab.jvm.runtime import find_runtime
from jarlab.jvm.subprocesses import processors
from jarlab.paging import Data


def describe(folder: Path) -> Data:
    return {
        "jvm": _jvm(),
        "buildTools": {name: shutil.which(name) for name in ("javac", "mvn", "gradle")},
        "os": _system(),
        "hardware": _hardware(folder),
        "python": platform.python_version(),
    }


def _jvm() -> Data:
    try:
        runtime = find_runtime()
    except JarlabError as error:
        return {"problem": str(error)}
    lines = (runtime.home / "release").read_text(encoding="utf-8", errors="replace").splitlines()
    release = {name: value.strip('"') for name, _, value in (line.partition("=") for line in lines)}
    return {
        "version": release.get("JAVA_VERSION"),
        "vendor": release.get("IMPLEMENTOR"),
        "home": runtime.home,
        "from": runtime.origin,
        "isJdk": "jdk.compiler" in runtime.modules,
    }


def _system() -> Data:
    facts: Data = {
        "name": platform.system(),
        "release": platform.release(),
        "timeZone": time.strftime("%Z %z"),
    }
    with suppress(OSError):
        facts["distribution"] = platform.freedesktop_os_release().get("PRETTY_NAME")
    return facts


def _hardware(folder: Path) -> Data:
    memory = psutil.virtual_memory()
    facts: Data = {"architecture": platform.machine(), "processors": processors()}
    facts |= {"memoryBytes": memory.total, "availableMemoryBytes": memory.available}
    with suppress(OSError):
        disk = shutil.disk_usage(folder)
        facts |= {"diskBytes": disk.total, "freeDiskBytes": disk.free}
    return facts
