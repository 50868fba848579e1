"""The compiled scanner of class files, and the tables that are built on its rows."""

from fuzz.opening import scanned
from fuzz.samples import class_files

SANITIZED = True

seeds = class_files


def run(data):
    with scanned("A.class", data) as snapshot:
        assert snapshot.class_names() or snapshot.facts.faults or b"module-info" in data
