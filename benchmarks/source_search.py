"""The time and memory of indexing the JDK's java.base, and the time of a query over 100,000 chunks.

    python -m benchmarks.source_search [SRC_ZIP] [--real-vectors]

SRC_ZIP is a JDK's `lib/src.zip`; by default, that of the JDK on the path or of one beside it. The second
index adds modules until it has enough chunks, and is kept in the tests' cache.
Its vectors are random unless `--real-vectors`, which takes a quarter of an hour of CPU or more:
a scan costs the same whatever the matrix holds. Each query is new to the process, and is embedded by the real
model.
"""

import json
import os
import shutil
import statistics
import sys
import time
import zipfile
from pathlib import Path

import numpy as np

from benchmarks.harness import cold, python, report
from jarlab import sources
from jarlab.ops import Caller, dispatch
from jarlab.sandbox import Sandbox
from jarlab.sources.embedding.encoder import load_encoder
from jarlab.sources.embedding.options import options
from jarlab.sources.search.store import Store
from jarlab.sources.search.vectors import WHOLE, Vectors, quantized
from tests.support.downloads import CACHE
from tests.support.programs import jdk_home

INDEX = """
import json, sys, time, warnings, jarlab
warnings.simplefilter("ignore")
made = jarlab.sources.index_sources(*sys.argv[1:]).iloc[0]
print(json.dumps({"files": int(made.files), "chunks": int(made.chunks), "cpu": time.process_time()}))
"""
EMBED = """
import time
from jarlab.sources.embedding.encoder import load_encoder
from jarlab.sources.embedding.options import options
from jarlab.sources.search import jobs
from jarlab.sources.search.store import Store
job = jobs.start(Store().get("base"), options())
while job.is_running and job.done < 200:
    time.sleep(0.1)
assert not job.failure, job.failure
# The job holds all that it ever will by now, but comes to the longest chunks last.
load_encoder(options()).passages(["word " * 2000] * options().batch_size)
"""
PARSE = """
import json, pathlib, sys, time
from jarlab.formats.java_syntax import parse
for path in pathlib.Path(sys.argv[1]).rglob("*.java"):
    parse(path.read_bytes())
print(json.dumps({"cpu": time.process_time()}))
"""
WARM_UP = "open a file for reading"
QUERIES = [
    *("HashMap", "computeIfAbsent", "String.format", "ArrayList#grow(int)", "MAX_ARRAY_SIZE", "get", "e"),
    *(
        "http response",
        "read write lock",
        "Too many open files",
        'throw new NullPointerException("key")',
        "->",
    ),
    "parse a date from text",
    "get the value of the first element of a list",
    "wait until another thread has finished",
    "Returns the number of elements in this collection.",
    "verify the signature of a certificate chain",
    "set the name of the object",
    "compress bytes and write them to a stream",
    "how is the hash table resized when it is full?",
]


def unpacked(archive, name, modules):
    folder = CACHE / f"jdk-sources-{archive.stat().st_size}-{name}"
    if not folder.exists():
        part = folder.with_suffix(".part")
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(part, [one for one in zipped.namelist() if one.startswith(modules)])
        shutil.move(part, folder)
    return folder


def indexing(archive):
    folder = unpacked(archive, "base", ("java.base/",))
    parsing = cold(*python(PARSE, folder))
    run = cold(*python(INDEX, "base", folder), JARLAB_EMBEDDINGS="disabled")
    files, chunks, cpu = run.figures.values()
    figure = (
        f"{run.seconds:.1f} s ({cpu:.1f} s of CPU, {cpu / parsing.figures['cpu']:.1f}× tree-sitter alone)"
    )
    report(
        f"Text index of java.base: {files:,} files, {chunks:,} chunks", figure, "under 30 s", run.seconds < 30
    )
    embedding = cold(*python(EMBED))
    sources.remove_version("base")
    figure = f"{run.megabytes:.0f} MB for the text, {embedding.megabytes:.0f} MB while embedding"
    report("Its peak memory", figure, "under 2 GB", max(run.megabytes, embedding.megabytes) < 2048)


def with_random_vectors(generation):
    encoder, count = load_encoder(options()), generation.about["chunks"]
    matrix = quantized(np.random.default_rng(1).standard_normal((count, encoder.width), np.float32))
    about = {"model": options().model, "fingerprint": encoder.fingerprint, "max_tokens": encoder.max_tokens}
    Vectors(about, np.zeros(count, np.uint64), matrix).save(generation.folder / WHOLE)


def querying(archive):
    if "large" not in Store().labels():
        folder = unpacked(archive, "large", ("java.base/", "java.net.http/", "java.sql", "java.management/"))
        cold(*python(INDEX, "large", folder), JARLAB_EMBEDDINGS="disabled")
    chunks = Store().get("large").about["chunks"]
    assert chunks >= 100_000, chunks
    if "--real-vectors" in sys.argv:
        sources.embed("large")
    else:
        with_random_vectors(Store().get("large"))

    def timed(query):
        started, cpu = time.perf_counter(), time.process_time()
        page = dispatch.call(
            "search_code", {"query": query, "version": "large"}, Caller("", Sandbox(Path.cwd()))
        )
        assert page["hits"] and "notices" not in page, json.dumps(page)[:300]
        return 1000 * (time.perf_counter() - started), 1000 * (time.process_time() - cpu)

    first, _ = timed(WARM_UP)
    wall, cpu = zip(*map(timed, QUERIES), strict=True)
    figure = f"median {statistics.median(wall):.0f} ms, slowest {max(wall):.0f} ms "
    figure += f"(CPU: {statistics.median(cpu):.0f} and {max(cpu):.0f}); the first of all {first / 1000:.1f} s"
    report(
        f"`search_code` over {chunks:,} chunks, {len(QUERIES)} queries",
        figure,
        "under 100 ms",
        max(wall) < 100,
    )


def jdk_sources():
    given = [Path(word) for word in sys.argv[1:] if not word.startswith("--")]
    beside = [jdk_home() / "lib/src.zip", *sorted(jdk_home().parent.glob("*/lib/src.zip"))]
    if found := given or [path for path in beside if path.is_file()]:
        return found[0]
    raise SystemExit("No JDK here has its sources (Debian: openjdk-17-source). Name a src.zip.")


if __name__ == "__main__":
    os.environ.pop("JARLAB_EMBEDDINGS", None)
    os.environ["JARLAB_HOME"] = str(CACHE / "source-search")
    querying(jdk_sources())
    indexing(jdk_sources())
