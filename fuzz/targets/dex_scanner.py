"""The compiled DEX scanner, and the tables that are built on its rows. No checksum stands in the way."""

from fuzz.samples import dex_files
from fuzz.scanning import scan

SANITIZED = True

seeds = dex_files


def run(data):
    scan(data, is_dex=True)
