"""Mojang's version manifest, and verified downloads of what it lists."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from jarlab import settings
from jarlab.errors import did_you_mean
from jarlab.formats.text import decode
from jarlab.maven import DownloadFailed
from jarlab.maven.artifacts import verify
from jarlab.maven.transfer import fetch_text, save, without_password
from jarlab.sources.search.store import VersionNotFound

_MANIFEST = "https://piston-meta.mojang.com/mc/game/version_manifest_v2.json"
_ALIASES = {"latest_release": "release", "latest_snapshot": "snapshot"}


class Download(NamedTuple):
    url: str
    sha1: str | None
    """The manifest's first format gives none for a version's description."""
    size: int | None

    def save(self, path: Path, what: str) -> Path:
        with _failing_as(what):
            if not save(self.url, path):
                raise DownloadFailed(f"there is nothing at {without_password(self.url)}.")
            if self.size not in (None, size := path.stat().st_size):
                raise DownloadFailed(f"its size is {size:,} bytes, and the manifest says {self.size:,}.")
            if self.sha1:
                verify(path, "sha1", self.sha1, "the manifest")
        return path


class Release(NamedTuple):
    id: str
    type: str
    date: str
    downloads: Mapping[str, Download]
    """By `client`, `server`, `client_mappings` and `server_mappings`."""


def find_release(version: str) -> Release:
    address = settings.text("JARLAB_MINECRAFT_MANIFEST") or _MANIFEST
    if settings.offline():
        raise DownloadFailed(
            "Minecraft has to be downloaded, and JARLAB_OFFLINE forbids that.",
            "decompile_classes indexes a jar that you have.",
        )
    with _failing_as("the version manifest"):
        if (text := fetch_text(address)) is None:
            raise DownloadFailed(f"there is nothing at {without_password(address)}.")
        manifest = json.loads(text)
        listed = {str(entry["id"]): entry for entry in manifest["versions"]}
        wanted = str(manifest["latest"][_ALIASES[version]]) if version in _ALIASES else version
        if wanted not in listed:
            raise VersionNotFound(
                f"Mojang's manifest has no version {wanted}.",
                did_you_mean(wanted, [*listed, *_ALIASES]) or f"Use an id, {' or '.join(_ALIASES)}.",
            )
        entry = listed[wanted]
        description = Download(str(entry["url"]), entry.get("sha1") and str(entry["sha1"]), None)
    what = f"the description of {wanted}"
    with tempfile.TemporaryDirectory(prefix="jarlab-") as folder:
        text = decode(description.save(Path(folder, "version.json"), what).read_bytes())
    with _failing_as(what):
        downloads = {key: _download(one) for key, one in json.loads(text)["downloads"].items()}
    return Release(wanted, str(entry.get("type", "")), str(entry.get("releaseTime", ""))[:10], downloads)


def _download(fields: Mapping[str, Any]) -> Download:
    if not fields["sha1"]:
        raise KeyError("sha1")
    return Download(str(fields["url"]), str(fields["sha1"]), int(fields["size"]))


@contextmanager
def _failing_as(what: str) -> Iterator[None]:
    advice = "No index was changed. Try again, or check JARLAB_MINECRAFT_MANIFEST."
    try:
        yield
    except DownloadFailed as error:
        raise DownloadFailed(f"Could not download {what}: {error.message}", advice) from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise DownloadFailed(f"What arrived as {what} is not in Mojang's format: {reason}.", advice) from None
