"""The tools of the group `system`."""

from __future__ import annotations

from jarlab import __version__
from jarlab.ops import Caller, Data, Effect, Rows, operation
from jarlab.ops.groups import GROUPS, Selection, served
from jarlab.ops.registry import kit_tools, operations


@operation(group="system", title="Describe this machine", effect=Effect.READS)
def get_system_info(caller: Caller) -> Data:
    """Describe the JVM, the operating system and the hardware."""
    from jarlab.kit.system import machine

    return machine.describe(caller.sandbox.cwd)


@operation(group="system", title="Convert a time", effect=Effect.READS)
def convert_time(time: str = "now", from_zone: str | None = None, to_zone: str = "UTC") -> Data:
    """Convert a time between zones. A clock time that daylight saving skips is an error, and one that
    it repeats gives both answers.

    Args:
        time: ISO 8601, a clock time for today, an e-mail or HTTP date, Unix seconds or milliseconds, or now.
        from_zone: For a time with no offset. A name such as Europe/Paris, or +05:30. Default: UTC.
        to_zone: A name or an offset.
    """
    from jarlab.kit.system import times

    return times.convert(time, from_zone, to_zone)


@operation(group="system", title="List tool groups", effect=Effect.READS)
def list_services() -> Rows:
    """List the groups of tools, and which tools are on."""
    known = dict(sorted((operations(lambda _: False) | kit_tools()).items()))
    selection = served.get() or Selection.read()
    on = {name for name, tool in known.items() if selection.allows(tool)}
    groups = []
    for group in GROUPS:
        names = [name for name, tool in known.items() if tool.group == group]
        enabled, disabled = [name for name in names if name in on], [name for name in names if name not in on]
        groups.append({"group": group, "enabled": enabled, "disabled": disabled})
    return Rows(
        {"groups": groups}, {"note": "The server's --enable, or JARLAB_ENABLE, takes groups and tools."}
    )


@operation(group="system", title="Give the version", effect=Effect.READS)
def get_version() -> Data:
    """Give the versions of jarlab and of the Python that runs it."""
    import platform

    return {"name": "jarlab", "version": __version__, "python": platform.python_version()}
