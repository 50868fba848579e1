"""A full remap and export, against a Java program that does it with ASM's ClassRemapper.

Both are cold processes that read the same jar and the same mapping, and write a jar. jarlab also checks
every new name and journals the edit, which the peer does not.
"""

import os
import shutil
import tempfile
import warnings
from pathlib import Path

import jarlab
from benchmarks.harness import python, report, side_by_side
from tests.support.downloads import COMMONS_LANG, GROOVY, GUAVA, artifact
from tests.support.programs import javac, jdk_tool
from tests.support.remapping import ASM_ALL, classes_in, joined, rename_everything

TARGET = 1.2
REMAP = """
import json, os, sys, time, warnings
os.environ["JARLAB_HOME"] += f"-{os.getpid()}"  # No round finds the unsaved edits of an earlier one.
import jarlab
warnings.simplefilter("ignore")
ws = jarlab.open(sys.argv[1])
ws.apply_mappings(sys.argv[2])
started = time.perf_counter()
ws.export_jar(sys.argv[3])
print(json.dumps({"export": time.perf_counter() - started}))
"""


def compare(coordinates, peer, folder):
    jar, mapping = artifact(coordinates), folder / "mapping.txt"
    with jarlab.open(jar) as ws, warnings.catch_warnings(action="ignore"):
        count = len(rename_everything(ws).renamed)
        ws.export_mappings(mapping, "Simple")
    ours, theirs = side_by_side(
        python(REMAP, jar, mapping, folder / "ours.jar"), [*peer, jar, mapping, folder / "theirs.jar"]
    )
    if classes_in(folder / "ours.jar").keys() != classes_in(folder / "theirs.jar").keys():
        raise SystemExit("The two jars hold different classes.")
    ratio = ours.seconds / theirs.seconds
    report(
        f"Remap and export {jar.name} ({count:,} names)",
        f"{ratio:.2f}× ASM: {ours.seconds:.2f} s, of which the export {ours.figures['export']:.2f} s, "
        f"against {theirs.seconds:.2f} s",
        f"{TARGET}×",
        ratio <= TARGET,
    )


def main():
    folder = Path(tempfile.mkdtemp())
    os.environ["JARLAB_HOME"] = str(folder / "home")
    try:
        asm = [artifact(part) for part in ASM_ALL]
        source = {"AsmRemap.java": Path(__file__).with_name("AsmRemap.java").read_text()}
        class_path = joined(javac(source, folder / "peer", class_path=asm), *asm)
        for coordinates in (COMMONS_LANG, GUAVA, GROOVY):
            compare(coordinates, [jdk_tool("java"), "-cp", class_path, "AsmRemap"], folder)
    finally:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
