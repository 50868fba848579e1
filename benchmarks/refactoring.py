"""refactor_code and generate_tests on a real library, judged by javac and JUnit.

    python -m benchmarks.refactoring [FILES]

A seeded sample of Commons Lang's sources gets renames, braces and organized imports. No such change may alter
an instruction, so javap must list the same code before and after, but for the new names.
"""

import random
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

from jarlab import JarlabError, kit
from jarlab.formats.syntax_trees import line_of, text_of, walk
from jarlab.kit.codegen.refactoring.scopes import declares_variable
from jarlab.kit.javasyntax.source import JavaSource
from tests.support.downloads import COMMONS_LANG, artifact
from tests.support.programs import javac, javap, jdk_tool

JUNIT = "org.junit.platform:junit-platform-console-standalone:1.11.4"
RENAMES = 6
SUFFIX = "Renamed9"


def refactor(file, rng, counts):
    declared = [
        (text_of(node), line_of(node))
        for node in walk(JavaSource.read(file).root)
        if node.type == "identifier" and (declares_variable(node) or node.parent.type == "method_declaration")
    ]
    for name, line in rng.sample(declared, min(RENAMES, len(declared))):
        try:
            kit.refactor_code("rename", file, old_name=name, new_name=name + SUFFIX, line=line, apply=True)
            counts["renamed"] += 1
        except JarlabError as error:
            counts["refused: " + ("not private" if "not private" in error.message else "other")] += 1
    for refactoring in ("add_braces", "organize_imports"):
        counts[refactoring] += kit.refactor_code(refactoring, file, apply=True)["changed"]


def instructions(files, output):
    classes = javac(
        {file.name: file.read_text() for file in files}, output, class_path=[artifact(COMMONS_LANG)]
    )
    listing = javap("-c", "-p", *sorted(classes.rglob("*.class")))
    return re.sub(rf"{SUFFIX}|#\d+|lambda\$\w+\$", "", listing).replace("ldc_w", "ldc").split()


def main(count):
    folder, rng, counts = Path(tempfile.mkdtemp()), random.Random(1), Counter()
    zipfile.ZipFile(artifact(COMMONS_LANG, "sources")).extractall(folder / "src")
    small = [file for file in sorted(folder.rglob("[A-Z]*.java")) if file.stat().st_size < 40_000]
    files = rng.sample(list({file.name: file for file in small}.values()), count)
    for file in files:
        try:
            kit.generate_tests(file, output_dir=folder / "tests")
            counts["test classes"] += 1
        except JarlabError:
            counts["nothing to test"] += 1
    libraries = [artifact(COMMONS_LANG), artifact(JUNIT)]
    tests = javac(folder / "tests", folder / "test-classes", class_path=libraries)
    command = [jdk_tool("java"), "-jar", libraries[1], "execute", "-cp", tests, "-cp", libraries[0]]
    options = ["--scan-classpath", tests, "--details=summary"]
    report = subprocess.run([*command, *options], capture_output=True, text=True, check=False).stdout
    print(*re.findall(r"\d+ tests \w+|MethodSource .*", report), sep="\n")
    before = instructions(files, folder / "before")
    for file in files:
        refactor(file, rng, counts)
    same = instructions(files, folder / "after") == before
    print(dict(counts), f"same instructions: {same}", sep="\n")
    return not same


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100))
