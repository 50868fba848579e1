"""The compiled scanner of class files, and the tables that are built on its rows."""

from fuzz.samples import class_files
from fuzz.scanning import scan

SANITIZED = True

seeds = class_files


def run(data):
    scan(data, is_dex=False)
