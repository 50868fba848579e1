"""A Minecraft server jar from 1.18 on is a launcher, with the game and its libraries nested in it."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from typing import Literal

from jarlab.errors import BadArchive, LimitExceeded
from jarlab.formats.containers import Container
from jarlab.formats.text import decode


def listed_jars(container: Container, kind: Literal["versions", "libraries"]) -> list[int]:
    """The entries that `META-INF/<kind>.list` names. Each line has a SHA-256, an id and a path."""
    listing, found = f"META-INF/{kind}.list", []
    if (at := container.find(listing)) is None:
        return []
    # An entry that cannot be read is reported by whoever opens it.
    with suppress(BadArchive, LimitExceeded):
        for line in decode(container.read(at)).splitlines():
            if len(fields := line.strip().split("\t")) != 3:
                continue
            name = f"META-INF/{kind}/{fields[2]}"
            index = container.find(name)
            if index is None:
                # Paper's launcher lists jars that it only makes when it runs.
                container.report(listing, BadArchive.code, f"It names {name}, which is missing.")
            elif index not in found:
                found.append(index)
                if (
                    kind == "versions"
                    and hashlib.sha256(container.read(index)).hexdigest() != fields[0].lower()
                ):
                    message = f"Its SHA-256 is not the {fields[0]} that {listing} gives."
                    container.report(name, BadArchive.code, message)
    return found
