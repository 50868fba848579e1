"""`jarlab setup`: what jarlab would fetch on first use, fetched now."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from jarlab import settings
from jarlab.cli import output
from jarlab.errors import JarlabError, error_from_json, error_to_json
from jarlab.index.android_jar import ANDROID_ALL, ANDROID_ALL_SHA256
from jarlab.jvm import worker
from jarlab.jvm.decompilers import CFR, VINEFLOWER
from jarlab.jvm.dex_decompilers import DEX2JAR, JADX
from jarlab.jvm.engine import ECJ, Engine, Pin
from jarlab.jvm.patcher import PATCHER
from jarlab.kit.javafx import engine as javafx
from jarlab.paging import Data
from jarlab.sources.embedding.options import options as embedding_options

_ENGINES = {"vineflower": VINEFLOWER, "cfr": CFR, "jadx": JADX, "dex2jar": DEX2JAR, "patcher": PATCHER}


def setup(arguments: list[str]) -> int:
    about = "Fetch the decompilers, the patcher and the embedding model, so that they work offline."
    parser = argparse.ArgumentParser("jarlab setup", description=about)
    parser.add_argument("--android", action="store_true", help="also Android's own classes (138 MB)")
    parser.add_argument("--javafx", action="store_true", help="also OpenJFX, for the kit's canvas")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    options = parser.parse_args(arguments)

    parts: dict[str, Callable[[], Path | None]] = {
        name: partial(_engine, engine) for name, engine in _ENGINES.items()
    }
    parts["model"] = _model
    if options.android:
        parts["android"] = Pin(ANDROID_ALL, ANDROID_ALL_SHA256).keep
    if options.javafx:
        parts["javafx"] = lambda: _engine(javafx.engine())
    rows = [_attempt(name, fetch) for name, fetch in parts.items()]

    if options.json:
        output.show({"parts": rows}, as_json=True)
    else:
        columns = ["part", "status", "path"]
        output.show({"columns": columns, "rows": [[row[n] for n in columns] for row in rows]}, as_json=False)
        for row in rows:
            if row["error"]:
                said = f"jarlab: {row['part']}: {error_from_json(row['error'])}"
                print(output.escaped(said), file=sys.stderr)
    return int(any(row["error"] for row in rows))


def _attempt(name: str, fetch: Callable[[], Path | None]) -> Data:
    """The parts come from different hosts, so one that fails says nothing about the next."""
    try:
        path = fetch()
    except JarlabError as error:
        return {"part": name, "status": "failed", "path": None, "error": error_to_json(error)}
    return {"part": name, "status": "ready" if path else "off", "path": path and str(path), "error": None}


def _engine(engine: Engine) -> Path:
    for pin in (*engine.jars, ECJ):
        pin.keep()
    worker.prepare(engine)
    return settings.cache_dir()


def _model() -> Path | None:
    """Loading it also shows that it runs here."""
    from jarlab.sources.embedding.encoder import load_encoder

    chosen = embedding_options()
    return load_encoder(chosen).folder if chosen else None
