"""Telling a saved workspace from an archive, by its content."""

from __future__ import annotations

import os
import re

from jarlab.stored import WORKSPACE

_OPENING = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{.*?"format"\s*:\s*"%s"' % WORKSPACE.name.encode(), re.DOTALL)


def is_saved_file(path: str | os.PathLike[str]) -> bool:
    if not os.path.isfile(os.path.expanduser(path)):
        return False
    try:
        with open(os.path.expanduser(path), "rb") as file:
            return _OPENING.match(file.read(4096)) is not None
    except OSError:
        return False
