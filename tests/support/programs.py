"""The system programs that tests use as oracles."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

JAVA_SOURCES = Path(__file__).parent.parent / "java"


def require(program, package):
    """The program's path; without it the test skips and says what to install."""
    return shutil.which(program) or pytest.skip(f"needs {program}: install {package}")


def jdk_tool(name):
    return require(name, "a JDK, 17 or newer (Debian: default-jdk-headless)")


def jdk_home():
    return Path(jdk_tool("javac")).resolve().parent.parent


def run(*command, **options):
    """The command's output. A failure shows both of its streams."""
    done = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
        **options,
    )
    assert done.returncode == 0, f"{command[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def javac(sources, output, *options, class_path=()):
    """Compile into `output`. `sources` is a folder, or a dict from file name to text."""
    output = Path(output)
    output.mkdir(parents=True, exist_ok=True)
    if isinstance(sources, dict):
        texts, sources = sources, output.with_name(output.name + "-src")
        for name, text in texts.items():
            (sources / name).parent.mkdir(parents=True, exist_ok=True)
            (sources / name).write_text(text, encoding="utf-8")
    run(
        jdk_tool("javac"),
        *("-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-nowarn", "-d", output),
        *("-cp", os.pathsep.join(map(str, [output, *class_path]))),
        *options,
        *sorted(Path(sources).rglob("*.java")),
    )
    return output


def java(*arguments, **options):
    return run(jdk_tool("java"), "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", *arguments, **options)


def javap(*arguments):
    return run(jdk_tool("javap"), "-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8", *arguments)


def files_of(folder):
    """A dict from entry name to bytes, for `make_jar`."""
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def make_jar(path, entries, compression=zipfile.ZIP_DEFLATED):
    """Write a zip from a dict, or from a list of pairs where names repeat."""
    with zipfile.ZipFile(path, "w", compression) as jar:
        for name, data in entries.items() if isinstance(entries, dict) else entries:
            jar.writestr(zipfile.ZipInfo(name), data, compression)
    return path
