"""An app's resource table: resources.arsc, or a bundle's resources.pb."""

from fuzz.samples import app_entries
from jarlab.formats.android.arsc import read_arsc
from jarlab.formats.android.proto import read_proto_table
from jarlab.formats.android.resources import Resources


def seeds():
    return [data for name, data in app_entries().items() if name.endswith((".arsc", ".pb"))]


def run(data):
    found = (read_arsc if data.startswith(b"\2\0") else read_proto_table)(data).resources
    resources = Resources(found)
    "".join(one.type + one.name + one.config + resources.content(one) for one in found).encode()
