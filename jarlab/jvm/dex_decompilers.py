"""The decompilers of DEX that run in the worker. `Jadx.java` describes their entry points."""

from __future__ import annotations

from jarlab.jvm.decompilers import VINEFLOWER
from jarlab.jvm.engine import Engine, Pin


def _pins(pattern: str, sums: dict[str, str]) -> tuple[Pin, ...]:
    return tuple(Pin(pattern.format(name), sha256) for name, sha256 in sums.items())


# jadx-dex-input also names baksmali and Guava, but only jadx's own smali view uses them.
JADX = Engine(
    "jadx 1.5.6",
    (
        *_pins(
            "io.github.skylot:jadx-{}:1.5.6",
            {
                "core": "81237e3cc6eff6265643a08fa24caabb1ce614e4ed05daf8cfc18c906229c048",
                "dex-input": "3b6adf6a38a9db2b480a28d8675124907073fb22d691556e96afde12a864c627",
                "input-api": "3fbb2e70c6dcc4f02a39d9185560f779fd1042e053af903eb4b764baf58173ef",
                "zip": "5bd0967715c6502cd5c0a75d732358e9469796d402a928f8852b504cc16f9cef",
            },
        ),
        Pin("org.slf4j:slf4j-api:2.0.18", "44508fd1576500688c790b190acdd16fec4f8c79a3e0b900afd70503cf055f55"),
        Pin(
            "com.google.code.gson:gson:2.14.0",
            "2cbd119bf1961c28788310963dc80ba65f58cdeec1dd139c8bdb1240faa2c36f",
        ),
    ),
    glue=("Jadx", "JadxApp", "JadxText", "Apps", "Renames", "Decompiler", "Output", "Recent"),
    modules=("java.xml",),
)

DEX2JAR = Engine(
    f"dex2jar 2.4.38 with {VINEFLOWER.name}",
    (
        *_pins(
            "de.femtopedia.dex2jar:{}:2.4.38",
            {
                "dex-translator": "9bb5a7852cfc9698d130cc780513bb202a8b0c59bf8dd43c3f25cf32c587741d",
                "dex-reader": "177a7ddc7a9b7cc1e9a86603f93599461bc64ed8d5574b80f42391390ea9ec7d",
                "dex-reader-api": "490cac37ca090db759295eae2c279536bca7c77e8cfa3be4372210a6a4ca9d2a",
                "dex-ir": "ecac2eb44ad9393ac579d5d4e48520b485e90ab6536becdb061466fef92d9bb8",
                "d2j-external": "929884e103c6897448abfe34eb9c6c0018b0443b160da87d0073976b1b3b2b67",
            },
        ),
        *_pins(
            "org.ow2.asm:{}:9.10.1",
            {
                "asm": "ed825d10ab1399c8c0cb669e688cf0c8c82629b4c8399b58352b68e92ca10fcb",
                "asm-tree": "3dfb0d5b6a106cd40b5b250e39935fbf2f927f4477546a5369a3ac609cf0506b",
                "asm-commons": "6d0abefb7cbf972ea16edb37ec14835372505063a45f976ab7ea889ed9497895",
            },
        ),
        *VINEFLOWER.jars,
    ),
    glue=("Dex2Jar", "Apps", "Renames", *VINEFLOWER.glue),
)
