"""Every limit and path, read from the environment at each use so that a notebook can change them."""

from __future__ import annotations

import math
import os
from pathlib import Path
from typing import NamedTuple

from jarlab.errors import InvalidParams, LimitExceeded

_MULTIPLES = {"k": 1 << 10, "m": 1 << 20, "g": 1 << 30}


class Limit(NamedTuple):
    """A bound on what an archive may ask for. The default sits above real use."""

    variable: str
    default: float
    unit: str

    @property
    def value(self) -> float:
        written = text(self.variable)
        if written is None:
            return self.default
        number = written.lower().removesuffix("b").removesuffix("i")
        multiple = _MULTIPLES.get(number[-1:], 1)
        try:
            value = float(number[:-1] if multiple > 1 else number) * multiple
        except ValueError:
            value = math.nan
        if not 0 < value < math.inf:
            raise InvalidParams(
                f"{self.variable} is {written!r}, which is not a positive number of {self.unit}.",
                "Write a number such as 500, 64M or 2G.",
            )
        return value

    def exceeded(self, what: str) -> LimitExceeded:
        return LimitExceeded(
            f"{what} is over the limit of {self.value:,.0f} {self.unit}.",
            f"If you trust the input, set {self.variable} higher.",
        )

    def check(self, amount: float, what: str) -> None:
        if amount > self.value:
            raise self.exceeded(what)


ENTRY_SIZE = Limit("JARLAB_MAX_ENTRY_SIZE", 512 << 20, "bytes")
TOTAL_SIZE = Limit("JARLAB_MAX_TOTAL_SIZE", 4 << 30, "bytes")
ENTRIES = Limit("JARLAB_MAX_ENTRIES", 5_000_000, "entries")
ARCHIVES = Limit("JARLAB_MAX_ARCHIVES", 10_000, "archives")
NESTING = Limit("JARLAB_MAX_NESTING", 16, "archives within archives")
ANNOTATION_DEPTH = Limit("JARLAB_MAX_ANNOTATION_DEPTH", 64, "nested annotation values")
TABLE_SIZE = Limit("JARLAB_MAX_TABLE_SIZE", 8 << 30, "bytes")
TEXT_SIZE = Limit("JARLAB_MAX_TEXT_SIZE", 64 << 20, "characters")
DECOMPILE_TIMEOUT = Limit("JARLAB_DECOMPILE_TIMEOUT", 30, "seconds")


def text(variable: str) -> str | None:
    """The variable's value, or None where it is unset or blank."""
    return os.environ.get(variable, "").strip() or None


def flag(variable: str, default: bool) -> bool:
    written = text(variable)
    return default if written is None else written.lower() not in ("0", "false", "no", "off")


def offline() -> bool:
    return flag("JARLAB_OFFLINE", default=False)


def share() -> bool:
    return flag("JARLAB_SHARE", default=True)


def allowed_folders() -> list[Path] | None:
    """The folders outside which no tool reads or writes; None where no such fence is set."""
    written = text("JARLAB_ALLOW")
    if written is None:
        return None
    return [Path(part).expanduser() for part in written.split(os.pathsep) if part]


def data_dir() -> Path:
    """What must not be lost. The folder may not exist yet."""
    return _under_home("data") or _platform_dir("user_data_path")


def cache_dir() -> Path:
    """What can be fetched or computed again. The folder may not exist yet."""
    return _under_home("cache") or _platform_dir("user_cache_path")


def runtime_dir() -> Path:
    """Where kernels announce themselves. The folder may not exist yet."""
    # MCP clients start servers with a trimmed environment, so a folder that depends on
    # XDG_RUNTIME_DIR would differ between a kernel and its server.
    return _under_home("run") or Path.home() / ".jarlab" / "run"


def _under_home(name: str) -> Path | None:
    home = text("JARLAB_HOME")
    return Path(home).expanduser().absolute() / name if home else None


def _platform_dir(kind: str) -> Path:
    import platformdirs

    return Path(getattr(platformdirs, kind)("jarlab", appauthor=False))
