"""Android's compiled entries as text: XML, and the resource table."""

from __future__ import annotations

from jarlab import settings
from jarlab.formats.android.binary_xml import is_binary_xml, read_binary_xml
from jarlab.formats.android.model import BadResource
from jarlab.formats.android.resources import Resources
from jarlab.formats.android.xml import as_proto_xml, xml_text
from jarlab.formats.text import Text
from jarlab.index.archive import Location
from jarlab.index.packages import Part, apps
from jarlab.index.snapshot import Snapshot


def decoded(snapshot: Snapshot, location: Location, data: bytes) -> Text | None:
    """None where the entry is neither."""
    parts = [(app, part) for app in apps(snapshot) for part in app.parts if part.archive is location.archive]

    def resources() -> Resources:
        return parts[0][0].resources if parts else Resources()

    if is_binary_xml(data):
        try:
            return Text(xml_text(read_binary_xml(data), resources()), "decoded from binary XML")
        except BadResource as error:
            raise BadResource(f"{location.name} is corrupt binary XML. {error.message}") from None
    for _, part in parts:
        if location.name == part.table_entry and part.resources:
            return Text(_listing(part, resources()), "decoded from a resource table")
    root = as_proto_xml(data) if location.name.endswith(".xml") else None
    return Text(xml_text(root, resources()), "decoded from protobuf XML") if root else None


def _listing(part: Part, resources: Resources) -> str:
    """One line for each value, so that a search tells which resource it hit."""
    lines, room = [], settings.TEXT_SIZE.value
    for one in part.resources:
        content = resources.content(one).replace("\r", "\\r").replace("\n", "\\n")
        config = one.config and f" ({one.config})"
        lines.append(f"{one.id:#010x} {one.type}/{one.name}{config}{content and f' = {content}'}\n")
        room -= len(lines[-1])
        if room < 0:
            raise settings.TEXT_SIZE.exceeded(f"The text of {part.table_entry}")
    return "".join(lines)
