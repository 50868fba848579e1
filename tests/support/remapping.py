"""Renamers for the remapper's tests, and the Java programs that judge it."""

import os
import zipfile

from tests.support.downloads import ASM, artifact
from tests.support.programs import JAVA_SOURCES, java

FIXTURES = JAVA_SOURCES / "remapping"
ASM_ALL = [ASM.replace(":asm:", f":{name}:") for name in ("asm", "asm-commons", "asm-tree", "asm-util")]


def joined(*paths):
    return os.pathsep.join(map(str, paths))


def oracle(name, *arguments, libraries=()):
    """What one of the programs in oracles/ prints."""
    class_path = ["-cp", joined(*map(artifact, libraries))] if libraries else []
    return java(*class_path, FIXTURES / "oracles" / f"{name}.java", *arguments)


def classes_in(jar):
    """By internal name, leaving out other releases."""
    with zipfile.ZipFile(jar) as archive:
        names = [name for name in archive.namelist() if name.endswith(".class") and "META-INF" not in name]
        return {name.removesuffix(".class"): archive.read(name) for name in names}


class Listed:
    """Renames classes by name, members by `owner.name`, and variables by their method's name."""

    def __init__(self, names=(), variables=()):
        self.names, self.variables = dict(names), dict(variables)

    def class_name(self, name):
        return self.names.get(name, name)

    def member_name(self, owner, name, descriptor=""):
        return self.names.get(f"{owner}.{name}", name)

    def local_names(self, owner, name, descriptor):
        return self.variables.get(name, ())

    package_name = class_name
    field_name = method_name = element_name = member_name
