"""The decompilers of class files. `Decompiler.java` describes their one entry point."""

from __future__ import annotations

from jarlab.jvm.engine import Engine, Pin

VINEFLOWER = Engine(
    "Vineflower 1.12.0",
    (
        Pin(
            "org.vineflower:vineflower:1.12.0",
            "1dfcfe974395734fa467ce620661c7623d05ba83670de0529b1fbd63ff548b9d",
        ),
    ),
    glue=("Vineflower", "Decompiler", "Output", "Recent"),
)

CFR = Engine(
    "CFR 0.152",
    (Pin("org.benf:cfr:0.152", "f686e8f3ded377d7bc87d216a90e9e9512df4156e75b06c655a16648ae8765b2"),),
    glue=("Cfr", "Decompiler", "Output", "Recent"),
)
