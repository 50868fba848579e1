"""The one place where an entry becomes text, for reading and for searching alike."""

from __future__ import annotations

import re

from jarlab.formats.android.binary_xml import is_binary_xml
from jarlab.formats.manifest import MANIFEST_NAME
from jarlab.formats.text import Text, as_text, unix_lines
from jarlab.index.archive import Location
from jarlab.index.snapshot import Snapshot


def entry_text(snapshot: Snapshot, location: Location) -> Text | None:
    """None where the entry is binary. Lines end with a line feed, and `encoding` says how it was stored."""
    data, remark = location.read(), ""
    if location.archive.packaging or is_binary_xml(data):
        from jarlab.sources.android import decoded

        if text := decoded(snapshot, location, data):
            return text
    if location.name.upper() == MANIFEST_NAME:
        # Values wrap at 72 bytes, in mid-character too, and a search would miss what spans the break.
        data, joined = re.subn(rb"(?:\r\n?|\n) ", b"", data)
        remark = ", wrapped lines joined" if joined else ""
    text = as_text(data)
    return text and Text(unix_lines(text.content), text.encoding + remark)
