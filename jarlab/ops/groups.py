"""Which tools are on."""

from __future__ import annotations

from collections.abc import Iterable
from contextvars import ContextVar
from typing import NamedTuple

from jarlab import settings
from jarlab.errors import InvalidParams, did_you_mean
from jarlab.ops import registry
from jarlab.ops.declaration import Operation
from jarlab.ops.registry import KitTool

DEFAULT_GROUPS = ("workspace", "inspect", "edit", "jar", "android", "notebook")
_FAMILIES = {
    "project": ("files", "database", "system", "json", "javafx", "analysis", "diagnostics"),
    "generators": ("codegen", "ui", "design", "springboot"),
}
WITHOUT_WORKSPACE = ("sources", *_FAMILIES["project"], *_FAMILIES["generators"])
"""These run in the server even beside a kernel: their settings come with the client's configuration."""
GROUPS = (*DEFAULT_GROUPS, *WITHOUT_WORKSPACE)
# One is dangerous, and the other would be the 41st, which is more than some clients take.
_ONLY_BY_NAME = ("run_python", "retrace")


class Selection(NamedTuple):
    enabled: frozenset[str] = frozenset()
    disabled: frozenset[str] = frozenset()

    @staticmethod
    def read(enable: Iterable[str] = (), disable: Iterable[str] = ()) -> Selection:
        """The flags' lists, together with those of the environment."""
        return Selection(_names("JARLAB_ENABLE", enable), _names("JARLAB_DISABLE", disable))

    def allows(self, operation: Operation | KitTool) -> bool:
        groups = {operation.group, *(name for name, part in _FAMILIES.items() if operation.group in part)}
        for names in ({operation.name}, groups, {"all"}):
            if names & self.disabled:
                return False
            if names & self.enabled:
                return True
            if operation.name in _ONLY_BY_NAME:
                return False
        return operation.group in DEFAULT_GROUPS

    def how_to_enable(self, operation: Operation | KitTool) -> str:
        advice = f"Start the server with --enable {operation.name}, or set JARLAB_ENABLE={operation.name}"
        if operation.name in self.disabled:
            return f"{advice}, and take it out of --disable and JARLAB_DISABLE."
        return f"{advice}."


served: ContextVar[Selection | None] = ContextVar("served", default=None)
"""The server's own, during a call that runs in the server."""


def _names(variable: str, flags: Iterable[str]) -> frozenset[str]:
    written = ",".join([settings.text(variable) or "", *flags])
    names = frozenset(filter(None, (name.strip().lower() for name in written.split(","))))
    known = {"all", *GROUPS, *_FAMILIES, *registry.names()}
    # Ignoring a misspelt name would leave on a tool that the user meant to turn off.
    if unknown := min(names - known, default=None):
        raise InvalidParams(
            f"{unknown} is neither a tool nor a group.",
            did_you_mean(unknown, known, limit=1) or f"The groups are {', '.join(GROUPS)}.",
        )
    return names
