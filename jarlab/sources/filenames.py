"""File names for classes that are safe on every platform, whatever the classes are called."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from pathlib import PurePosixPath

_RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *", re.IGNORECASE)
# A tilde is escaped too, so that no name can pass for a Windows short name or for one that we numbered.
_FORBIDDEN = '<>:"/\\|?*%~'
_NAME_BYTES = 120
_FOLDER_BYTES = 160


class FileNames:
    """Gives each class a relative path of its own, also where case and Unicode form count for nothing."""

    def __init__(self) -> None:
        self._taken: set[tuple[PurePosixPath, str]] = set()
        self._folders: dict[tuple[PurePosixPath, str], PurePosixPath] = {}

    def path(self, class_name: str) -> PurePosixPath:
        *packages, name = class_name.split(".")
        if len(".".join(packages).encode(errors="replace")) > _FOLDER_BYTES:
            packages = ["-".join(packages)]
        folder = PurePosixPath()
        for package in packages:
            if (folder, package) not in self._folders:
                self._folders[folder, package] = self._claim(folder, package, "")
            folder = self._folders[folder, package]
        return self._claim(folder, name, ".java")

    def _claim(self, folder: PurePosixPath, name: str, suffix: str) -> PurePosixPath:
        stem = candidate = _safe(name)
        number = 1
        while (key := (folder, _folded(candidate + suffix))) in self._taken:
            number += 1
            candidate = f"{stem}~{number}"
        self._taken.add(key)
        return folder / (candidate + suffix)


def _folded(name: str) -> str:
    # Windows compares upper case, macOS folded and decomposed text.
    return unicodedata.normalize("NFD", name.upper().casefold())


def _safe(name: str) -> str:
    safe = "".join(_escaped(char) if char in _FORBIDDEN or not char.isprintable() else char for char in name)
    if _RESERVED.fullmatch(safe) or safe.endswith(" "):
        safe = safe[:-1] + _escaped(safe[-1])
    if len(safe.encode()) > _NAME_BYTES:
        digest = hashlib.sha256(safe.encode()).hexdigest()[:12]
        safe = f"{safe.encode()[: _NAME_BYTES - 13].decode(errors='ignore')}-{digest}"
    return safe or "%00"


def _escaped(char: str) -> str:
    return "".join(f"%{byte:02X}" for byte in char.encode(errors="surrogatepass"))
