"""The compiled DEX scanner, and the tables that are built on its rows. No checksum stands in the way."""

from fuzz.opening import scanned
from fuzz.samples import dex_files

SANITIZED = True

seeds = dex_files


def run(data):
    with scanned("classes.dex", data) as snapshot:
        for method in snapshot.facts.symbols(snapshot.facts.tables["methods"]["member"][:3]):
            snapshot.lines(method)
