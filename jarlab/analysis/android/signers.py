"""Who an app's signatures say that it is from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from jarlab.formats.android.signing import Certificate, block_signers, jar_signers, scheme_blocks
from jarlab.formats.containers.zip import Zip
from jarlab.index.archive import Archive
from jarlab.index.packages import reporting
from jarlab.index.snapshot import Snapshot

_SIGNATURE = re.compile(r"(META-INF/[^/]+)\.(?:RSA|DSA|EC)")
_BLOCK = "APK Signing Block"


class Signer(NamedTuple):
    scheme: str
    certificate: Certificate
    archive: str


def signers(snapshot: Snapshot) -> list[Signer]:
    def read() -> list[Signer]:
        return [signer for archive in snapshot.android_packages for signer in _signers(archive)]

    return snapshot.cached("android signers", read)


def _signers(archive: Archive) -> Iterator[Signer]:
    container = archive.container
    for index, name in enumerate(container.names):
        match = _SIGNATURE.fullmatch(name)
        if match and container.find(f"{match[1]}.SF") is not None:
            with reporting(archive, name):
                yield from (Signer("v1", one, archive.label) for one in jar_signers(container.read(index)))
    blocks = {}
    with reporting(archive, _BLOCK):
        blocks = scheme_blocks(container) if isinstance(container, Zip) else {}
    for scheme, block in sorted(blocks.items()):
        with reporting(archive, f"{_BLOCK} ({scheme})"):
            yield from (Signer(scheme, one, archive.label) for one in block_signers(block))
