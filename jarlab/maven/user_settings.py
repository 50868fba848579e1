"""What the user's `~/.m2/settings.xml` says."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from jarlab import settings

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def settings_file() -> Path:
    return Path.home() / ".m2" / "settings.xml"


def local_repository() -> Path:
    parsed = _parsed()
    written = "" if parsed is None else parsed.findtext("{*}localRepository", "").strip()
    written = written.replace("${user.home}", str(Path.home()))
    written = re.sub(r"\$\{env\.(\w+)\}", lambda name: os.environ.get(name[1], name[0]), written)
    return Path(settings.text("M2_REPO") or written or Path.home() / ".m2" / "repository").expanduser()


def redirects_downloads() -> bool:
    """Whether the settings name a mirror, a proxy or a repository, which mvn alone fully understands."""
    parsed = _parsed()
    return parsed is not None and any(
        parsed.find(f".//{{*}}{name}") is not None for name in ("mirror", "proxy", "repository")
    )


def _parsed() -> Element | None:
    if not os.path.isfile(settings_file()):
        return None
    from xml.etree import ElementTree

    from jarlab.formats.text import decode

    try:
        return ElementTree.fromstring(decode(settings_file().read_bytes()).strip())
    except (OSError, ElementTree.ParseError):
        # Maven itself refuses such a file, so no build depends on what it says.
        return None
