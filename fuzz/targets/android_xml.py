"""Android's XML in its binary, protobuf and text forms. What is printed must be well-formed."""

from xml.parsers import expat

from fuzz.samples import app_entries
from jarlab.formats.android.resources import Resources
from jarlab.formats.android.xml import read_xml, xml_text


def seeds():
    return [data for name, data in app_entries().items() if name.endswith(".xml")]


def run(data):
    expat.ParserCreate(namespace_separator="\1").Parse(xml_text(read_xml(data), Resources()), True)
