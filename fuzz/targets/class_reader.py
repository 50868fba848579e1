"""The reader of single class files, through the outline, the listing and the remapper."""

from fuzz.choosing import choose
from fuzz.samples import class_files
from jarlab.formats.classfile import ClassFile
from jarlab.formats.classfile.declare import declare
from jarlab.formats.classfile.remap import LocalName, remap_class
from jarlab.formats.declarations import ClassDeclaration
from jarlab.index.declaration import read_declaration
from jarlab.sources.listing.printer import list_class
from jarlab.sources.outline.printer import Options, print_outline

SANITIZED = True

seeds = class_files


class Suffixes:
    def class_name(self, name):
        return f"{name}_"

    def field_name(self, owner, name, descriptor=""):
        return f"{name}_"

    def local_names(self, owner, name, descriptor):
        return [LocalName(1, 0, "first"), LocalName(2, -1, "second")]

    package_name = class_name
    method_name = element_name = field_name


def outline(data):
    options = Options(include_synthetic=True)
    text = print_outline(
        declare(ClassFile(data)), options, False, lambda n: ClassDeclaration(n.name, n.access)
    )
    assert text.replace("\n", "").isprintable()


def listing(data):
    assert list_class(ClassFile(data)).replace("\n", "").isprintable()


def remapped(data):
    read_declaration(data)
    remap_class(data, Suffixes())


def run(data):
    choose((outline, listing, remapped), data)(data)
