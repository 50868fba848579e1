"""Running jarlab as it runs on a machine with no C compiler."""

import shutil
import sys
from pathlib import Path

import pyarrow as pa
import pytest

import jarlab
from jarlab.formats.scan import COMPILED
from tests.support.programs import run

_DUMP = """
import sys, warnings
import pyarrow as pa
import jarlab
from jarlab.formats.scan import COMPILED

assert not COMPILED
warnings.simplefilter("ignore")
folder, names, *sources = sys.argv[1:]
ws = jarlab.open(sources)
for name in names.split():
    table = ws.arrow(name)
    with pa.ipc.new_stream(f"{folder}/{name}.arrow", table.schema) as stream:
        stream.write_table(table)
"""


def require_compiled():
    if not COMPILED:
        pytest.skip("needs the compiled scanner: install a C compiler (Debian: gcc), then jarlab again")


def interpreted(code, folder, *arguments):
    """Run `code` in `folder`, with a copy of the package that lacks its compiled modules."""
    ignored = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    shutil.copytree(Path(jarlab.__file__).parent, Path(folder, "jarlab"), ignore=ignored)
    run(sys.executable, "-c", code, *arguments, cwd=folder)


def interpreted_tables(sources, names, folder):
    interpreted(_DUMP, folder, folder, " ".join(names), *sources)
    return {name: pa.ipc.open_stream(Path(folder, f"{name}.arrow").read_bytes()).read_all() for name in names}
