"""How a kernel announces itself: one owner-only file under the runtime directory."""

from __future__ import annotations

import json
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jarlab import atomic, settings

VERSION = 1
"""Of a record, and of the messages that the kernel behind it understands."""


class Record(NamedTuple):
    instance: str
    """New at each start of a kernel."""
    kernel: str
    """Jupyter's id, which outlasts a restart."""
    pid: int
    host: str
    address: str | int
    """A socket's path, or a port on the loopback interface."""
    token: str
    cwd: str
    notebook: str | None

    @property
    def path(self) -> Path:
        return settings.runtime_dir() / f"{self.instance}.json"

    @property
    def title(self) -> str:
        return f"{self.kernel} ({self.notebook})" if self.notebook else self.kernel

    def write(self) -> None:
        """The file's time tells when the kernel was last active."""
        text = json.dumps({"version": VERSION, **self._asdict()})
        atomic.write_bytes(self.path, text.encode(), durable=False, mode=0o600)

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        if isinstance(self.address, str) and Path(self.address).name == f"{self.instance}.sock":
            with suppress(OSError):
                os.unlink(self.address)
                if Path(self.address).parent != self.path.parent:
                    os.rmdir(Path(self.address).parent)

    def is_stale(self) -> bool:
        """Whether a killed kernel left it behind. A home folder may be shared with other machines."""
        import psutil

        return self.host == socket.gethostname() and not psutil.pid_exists(self.pid)

    def is_named(self, text: str) -> bool:
        """Whether `--kernel text` means this one."""
        notebook = (self.notebook, Path(self.notebook).name) if self.notebook else ()
        return text in (self.kernel, str(self.pid), *notebook) or (
            len(text) >= 8 and self.kernel.startswith(text)
        )


def announced(near: Path) -> list[Record]:
    """Every kernel's record: those that work under `near` first, and then the latest active first."""
    found = [entry for path in settings.runtime_dir().glob("*.json") if (entry := _read(path))]
    near = near.resolve()
    found.sort(key=lambda entry: (not Path(entry[0].cwd).is_relative_to(near), -entry[1]))
    return [record for record, _ in found]


def _read(path: Path) -> tuple[Record, int] | None:
    try:
        status = path.stat()
        # A record that someone else wrote could lead an agent to their process.
        if sys.platform != "win32" and status.st_uid != os.getuid():
            return None
        fields = json.loads(path.read_bytes())
        record = Record(*(fields[name] for name in Record._fields))
    except (OSError, ValueError, KeyError, TypeError):
        return None
    kinds = (str, str, int, str, str | int, str, str, str | None)
    well_formed = all(map(isinstance, record, kinds)) and record.instance == path.stem
    return (record, status.st_mtime_ns) if well_formed and fields.get("version") == VERSION else None
