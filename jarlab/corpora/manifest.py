"""`corpus.json`, which says which files are the corpus. Replacing it is what commits a change."""

from __future__ import annotations

import json
import os
import re
from typing import Any, NamedTuple

from jarlab.atomic import TEMPORARY
from jarlab.corpora.errors import ORDER, BadCorpus
from jarlab.corpora.store import LOCK, Store
from jarlab.stored import CORPUS

NAME = "corpus.json"
STAGING = "_staging"
ARTIFACTS = "artifacts"


_ID = re.compile(r"[0-9a-f]{16}")
_TABLE = re.compile(r"[a-z][a-z_]{0,63}")


class File(NamedTuple):
    """Written once, under a name that is never used again."""

    table: str
    id: str

    @property
    def published(self) -> str:
        return f"{self.table}/part-{self.id}.parquet"

    @property
    def staged(self) -> str:
        # No suffix, so that a search for **/*.parquet does not find it.
        return f"{STAGING}/{self.id}-{self.table}"


class Part(NamedTuple):
    """All the rows of some artifacts: one file for each table in which they have any."""

    id: str
    tables: tuple[str, ...]
    listing: str
    """The id of its file of `artifacts`, which can be replaced alone."""
    size: int
    columns: str
    """A digest of the tables' columns as they were when it was written."""

    @property
    def listing_file(self) -> File:
        return File(ARTIFACTS, self.listing)

    @property
    def files(self) -> list[File]:
        return [*(File(table, self.id) for table in self.tables), self.listing_file]


class Manifest(NamedTuple):
    parts: tuple[Part, ...] = ()
    held: tuple[Part, ...] = ()
    """Finished, but still in staging: they replace rows, and appear when those go."""
    writer: str = ""
    """The last run to take the corpus."""
    unfinished: bool = False
    """That run is going on, or was stopped."""

    @property
    def files(self) -> list[File]:
        return [file for part in self.parts for file in part.files]


def new_id() -> str:
    return os.urandom(8).hex()


def read(store: Store) -> Manifest | None:
    """None where the directory is empty or missing. Anything that is not a corpus is refused."""
    data = store.read(NAME)
    if data is None:
        others = sorted(name for name in store.names() if not re.fullmatch(f"{LOCK}|{TEMPORARY}", name))
        if not others:
            return None
        # A first run may have begun between the two looks.
        if (data := store.read(NAME)) is None:
            raise BadCorpus(
                f"{store} is not a corpus: it holds {', '.join(others[:3])}, and no {NAME}.",
                f"Nothing was changed. {ORDER}",
            )
    try:
        fields = json.loads(data)
        CORPUS.check(fields, store)
        parts, held = (tuple(map(_part, fields[key])) for key in ("parts", "held"))
        return Manifest(parts, held, fields["writer"], bool(fields.get("unfinished")))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise BadCorpus(
            f"{store.address(NAME)} is damaged, or is not jarlab's: {cause}.",
            "Nothing was changed. Scan into another directory.",
        ) from None


def write(store: Store, manifest: Manifest) -> None:
    parts = {key: [part._asdict() for part in getattr(manifest, key)] for key in ("parts", "held")}
    fields = {**CORPUS.stamp, **manifest._asdict(), **parts}
    with store.create(NAME) as file:
        file.write(json.dumps(fields).encode() + b"\n")


def _part(fields: dict[str, Any]) -> Part:
    part = Part(
        fields["id"], tuple(fields["tables"]), fields["listing"], int(fields["size"]), fields["columns"]
    )
    # These become paths and SQL.
    if not all(_TABLE.fullmatch(file.table) and _ID.fullmatch(file.id) for file in part.files):
        raise ValueError("it names a file that no corpus has")
    return part
