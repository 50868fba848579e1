import struct

import pytest

from tests.support.programs import JAVA_SOURCES, files_of, javac, make_jar

MANIFEST = b"Main-Class: shop.Order\r\n Service\r\nImplementation-Title: Caf\xc3\r\n \xa9\r\n"
POM = """<project xmlns="http://maven.apache.org/POM/4.0.0">
<parent><groupId>com.acme</groupId><artifactId>parent</artifactId><version>7</version></parent>
<artifactId>shop</artifactId><properties><money.version>${project.version}.1</money.version></properties>
<dependencies>
<dependency><groupId>com.acme</groupId><artifactId>money</artifactId><version>${money.version}</version>
</dependency>
<dependency><groupId>com.acme</groupId><artifactId>tax</artifactId><optional>true</optional></dependency>
<dependency><groupId>junit</groupId><artifactId>junit</artifactId><scope>test</scope></dependency>
</dependencies></project>"""


@pytest.fixture(scope="session")
def classes(tmp_path_factory):
    return files_of(javac(JAVA_SOURCES / "jars", tmp_path_factory.mktemp("jars") / "out", "--release", "11"))


@pytest.fixture(scope="session")
def shop_entries(classes):
    return {name: data for name, data in classes.items() if name.startswith("shop/")} | {
        "META-INF/": b"",
        "META-INF/MANIFEST.MF": MANIFEST,
        "META-INF/maven/com.acme/shop/pom.properties": "groupId=com.acme\nartifactId=shop\nversion=7\n",
        "META-INF/maven/com.acme/shop/pom.xml": POM,
        "META-INF/services/java.lang.Runnable": "shop.OrderService\n",
        "application.yml": "".join(f"key{number}: value\n" for number in range(2000)),
        "text/wide.txt": "one\r\nGrüße, needle\r\n".encode("utf-16"),
        "text/old.properties": "a=Grüße, NEEDLE\rb=2".encode("latin-1"),
        "logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">2I", 640, 480) + b"needle",
        "shop/Notes.java": "// needle, needle\n",
    }


@pytest.fixture(scope="session")
def shop(shop_entries, tmp_path_factory):
    return str(make_jar(tmp_path_factory.mktemp("jars") / "shop.jar", shop_entries))


@pytest.fixture(scope="session")
def boot(classes, tmp_path_factory):
    """A Spring Boot jar."""
    folder = tmp_path_factory.mktemp("jars")
    money = make_jar(
        folder / "money.jar", {"money/Euro.class": classes["money/Euro.class"], "a.txt": "inner"}
    )
    entries = {f"BOOT-INF/classes/{name}": data for name, data in classes.items() if name.startswith("shop/")}
    entries |= {"BOOT-INF/lib/money.jar": money.read_bytes(), "tools/spare.jar": money.read_bytes()}
    entries |= {"META-INF/MANIFEST.MF": "Start-Class: shop.OrderService\n", "a.txt": "outer"}
    return str(make_jar(folder / "boot.jar", entries))
