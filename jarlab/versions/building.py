"""What every way of making an index has in common, and how an index describes itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from jarlab.errors import InvalidParams, JarlabError
from jarlab.sources.embedding.options import options
from jarlab.sources.search import jobs
from jarlab.sources.search.generation import Generation
from jarlab.sources.search.meaning import status
from jarlab.sources.search.store import Store
from jarlab.sources.search.writing import Writer

Description = dict[str, Any]

# Long enough for a small index to be whole when its first search comes.
_SECONDS_FOR_VECTORS = 3
_OTHER_WAY = {
    True: ("class", "index_sources takes a folder or a jar of source."),
    False: ("source", "Add :sources to Maven coordinates, or give compiled code to decompile_classes."),
}


def build(
    store: Store, label: str, about: Description, fill: Callable[[Writer], object], *, wait: bool
) -> Generation:
    """`about` has `source_type`, `origin` and `bytecode`, and perhaps `details` and `notices`."""
    chosen = options()
    with store.building(
        label, {"details": {}, "notices": [], **about, "model": chosen and chosen.model}
    ) as writer:
        fill(writer)
        if not writer.files:
            what, other = _OTHER_WAY[about["bytecode"]]
            raise InvalidParams(
                f"{about['origin']} holds no {what} to index.", f"No index was changed. {other}"
            )
    generation = store.get(label)
    if chosen:
        jobs.start(generation, chosen).wait(None if wait else _SECONDS_FOR_VECTORS)
    return generation


def embed(version: str | None) -> list[Description]:
    """Compute what vectors are missing for the model in use, and wait for them."""
    chosen = options()
    if chosen is None:
        raise InvalidParams("JARLAB_EMBEDDINGS is disabled.", "Unset it to compute vectors.")
    generations = Store().select(version, unreadable=[])
    for generation in generations:
        job = jobs.start(generation, chosen, retry=True)
        job.wait()
        if job.failure:
            raise job.failure
    return list(map(describe, generations))


def list_versions() -> list[Description]:
    """One that cannot be read is listed with the reason."""
    store, found = Store(), []
    for label in store.labels():
        try:
            found.append(describe(store.get(label)))
        except JarlabError as error:
            found.append({"version": label, "notices": [str(error)], "problems": []})
    return found


def describe(generation: Generation) -> Description:
    about, (vectors, model, notice) = generation.about, status(generation)
    problems = generation.rows("select path, code, message from problems order by path, rowid")
    return {
        "version": generation.label,
        **{key: about[key] for key in ("source_type", "origin", "created", "files", "symbols", "chunks")},
        "bytecode": about["bytecode"],
        "vectors": vectors,
        "model": model,
        "details": about["details"],
        "notices": [
            *about["notices"],
            *([f"For now it is searched by text only. {notice}"] if notice else []),
        ],
        "problems": problem_records(problems),
    }


def problem_records(problems: Iterable[tuple[str, str, str]]) -> list[Description]:
    """`where` is a file, or for compiled code a symbol."""
    return [dict(zip(("where", "code", "message"), row, strict=True)) for row in problems]
