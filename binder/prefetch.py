"""Fetch the engines and the notebooks' inputs while the image is built, so that no visitor waits for them."""

import re
from contextlib import suppress
from pathlib import Path

from jarlab import maven
from jarlab.index.platform import ANDROID_ALL
from jarlab.jvm import decompilers, dex_decompilers, patcher, worker

ENGINES = (
    decompilers.VINEFLOWER,
    decompilers.CFR,
    dex_decompilers.JADX,
    dex_decompilers.DEX2JAR,
    patcher.PATCHER,
)
NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
# Maven coordinates in a Python string, as a notebook's JSON spells it.
COORDINATES = re.compile(r'\\"([a-z]\w*\.[\w.-]+:[\w.-]+:\d[\w.-]*)\\"')

for engine in ENGINES:
    print(engine.name, flush=True)
    worker.prepare(engine)

for notebook in sorted(NOTEBOOKS.glob("*.ipynb")):
    text = notebook.read_text(encoding="utf-8")
    for coordinates in sorted(set(COORDINATES.findall(text))):
        print(coordinates, flush=True)
        maven.fetch(coordinates)
        with suppress(maven.ArtifactNotFound):
            maven.fetch(coordinates, classifier="sources")
        if "maven.dependencies(" in text:
            maven.dependencies(coordinates)

print(ANDROID_ALL, flush=True)
maven.fetch(ANDROID_ALL)
