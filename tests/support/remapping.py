"""Renamers for the remapper's tests, and the Java programs that judge it."""

import os
import zipfile

from tests.support.downloads import ASM, KOTLIN, artifact
from tests.support.programs import JAVA_SOURCES, java, jdk_home

FIXTURES = JAVA_SOURCES / "remapping"
ASM_ALL = [ASM.replace(":asm:", f":{name}:") for name in ("asm", "asm-commons", "asm-tree", "asm-util")]
FAILURE_ACCESS = "com.google.guava:failureaccess:1.0.2"
PROGUARD = [
    *("com.guardsquare:proguard-base:7.6.1", "com.guardsquare:proguard-core:9.1.7"),
    *("com.guardsquare:proguard-retrace:7.4.2", "org.jetbrains.kotlin:kotlin-metadata-jvm:2.0.0", KOTLIN),
    *("org.apache.logging.log4j:log4j-api:2.24.2", "org.apache.logging.log4j:log4j-core:2.24.2"),
    *("com.google.code.gson:gson:2.11.0", "org.json:json:20231013"),
]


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


def rename_everything(ws):
    """Gives every class and member a new name, and every package too, except what must keep its own."""
    renames = {
        name: "x." + name.replace("$", "X$") + ("" if name.endswith("package-info") else "X")
        for name in ws.snapshot.class_names()
    }
    for table in (ws.arrow("methods"), ws.arrow("fields")):
        rows = zip(table["id"].to_pylist(), table["name"].to_pylist(), strict=True)
        renames |= {symbol: name + "_" for symbol, name in rows if not name.startswith("<")}
    return ws.rename(renames, skip=True)


def proguard(jar, folder, *rules):
    """The obfuscated jar and its mapping."""
    output, mapping = folder / "obfuscated.jar", folder / "mapping.txt"
    options = [
        f"-injars '{jar}'(!META-INF/versions/**)",
        f"-outjars '{output}'",
        f"-printmapping '{mapping}'",
        f"-libraryjars '{jdk_home() / 'jmods' / 'java.base.jmod'}'(!**.jar;!module-info.class)",
        *("-dontwarn", "-dontnote", "-renamesourcefileattribute SourceFile", *rules),
    ]
    (folder / "rules.pro").write_text("\n".join(options), encoding="utf-8")
    java("-cp", joined(*map(artifact, PROGUARD)), "proguard.ProGuard", "-include", folder / "rules.pro")
    return output, mapping
