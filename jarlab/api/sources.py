"""The functions of `jarlab.sources`: the tools of the `sources` group, with DataFrames for results."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from typing import Literal, TypedDict, Unpack

import pandas as pd

from jarlab.code import Code
from jarlab.errors import InvalidParams
from jarlab.sandbox import real_path
from jarlab.sources.attached.excerpts import LANGUAGES
from jarlab.sources.search.comparing import compare_method
from jarlab.sources.search.filters import Choices, Filters
from jarlab.sources.search.reading import Excerpt, Overload, find_method, read_lines, read_method
from jarlab.sources.search.store import Store
from jarlab.versions import building, classes, minecraft, mods, trees
from jarlab.versions.frames import VERSION, hit_frame, record_frame
from jarlab.versions.searching import Mode, Search

AnyPath = str | os.PathLike[str]


class FilterArguments(TypedDict, total=False):
    source_types: Choices
    path_prefix: str | None
    owner: str | None
    kinds: Choices
    context_lines: int


def list_versions() -> pd.DataFrame:
    """One row for each index, with its origin, the state of its vectors, and what could not be read."""
    return record_frame(building.list_versions(), VERSION)


def index_sources(version: str, source_dir: AnyPath, *, wait: bool = False) -> pd.DataFrame:
    """Index a copy of a source tree or a sources jar as `version`, in place of any index with that label.

    Its text can be searched at once. Vectors are computed in the background, unless `wait`.
    """
    return _made(trees.index_sources(version, _source(source_dir), wait=wait))


def decompile_classes(
    input: AnyPath,
    output_dir: AnyPath | None = None,
    version: str | None = None,
    index_after: bool | None = None,
    *,
    wait: bool = False,
) -> pd.DataFrame:
    """Decompile what `jarlab.open` takes: into `output_dir`, into an index labelled `version`, or both."""
    output = None if output_dir is None else real_path(output_dir)
    return _made(classes.decompile_classes(_source(input), output, version, index_after, wait=wait))


def add_minecraft_version(
    version: str = "latest_release", side: Literal["client", "server"] = "client", *, wait: bool = False
) -> pd.DataFrame:
    """Download, verify, remap, decompile and index a version: an id, `latest_release` or `latest_snapshot`.

    The game's code stays on this machine, and must not be redistributed.
    """
    return _made(minecraft.add_minecraft_version(version, side, wait=wait))


def add_mod_jar(
    jar_path: AnyPath,
    mod_id: str | None = None,
    version: str | None = None,
    index_as: str | None = None,
    *,
    wait: bool = False,
) -> pd.DataFrame:
    """Decompile and index a local mod as `mod:<mod_id>:<version>`. Both default to what its metadata says."""
    mods.refuse_remote(str(jar_path))
    return _made(mods.add_mod_jar(real_path(jar_path), mod_id, version, index_as, wait=wait))


def embed(version: str | None = None) -> pd.DataFrame:
    """Give an index, or all, its vectors by the model now in use, and wait for them."""
    return record_frame(building.embed(version), VERSION)


def remove_version(version: str) -> None:
    """Delete an index and its copy of the sources."""
    Store().remove(version)


def search_code(
    query: str,
    version: str | None = None,
    mode: Mode = "auto",
    *,
    limit: int | None = 20,
    **filters: Unpack[FilterArguments],
) -> pd.DataFrame:
    """Search by name, text, words and meaning at once, best first. Without `version`, in every index."""
    return hit_frame(Search(version, _filters(filters)).find(query, mode), mode, limit)


def search_symbol(
    query: str, version: str | None = None, *, limit: int | None = 20, **filters: Unpack[FilterArguments]
) -> pd.DataFrame:
    """Find declarations by their name, part of it, or `Owner.name`. Exact names come first."""
    return hit_frame(Search(version, _filters(filters)).find(query, "symbol"), "symbol", limit)


def search_text(
    query: str,
    version: str | None = None,
    *,
    regex: bool = False,
    ignore_case: bool = True,
    limit: int | None = 20,
    **filters: Unpack[FilterArguments],
) -> pd.DataFrame:
    """Find the lines that hold some text, or an RE2 pattern."""
    found = Search(version, _filters(filters)).find(query, "text", regex=regex, ignore_case=ignore_case)
    return hit_frame(found, "text", limit)


def rag_search(
    query: str, version: str | None = None, *, limit: int | None = 20, **filters: Unpack[FilterArguments]
) -> pd.DataFrame:
    """Find code by what it does: BM25 with embeddings."""
    return hit_frame(Search(version, _filters(filters)).find(query, "hybrid"), "hybrid", limit)


def find_references(
    symbol: str,
    version: str | None = None,
    *,
    exclude_declarations: bool = False,
    limit: int | None = 20,
    **filters: Unpack[FilterArguments],
) -> pd.DataFrame:
    """Find the lines that use a word. `Owner.name` is looked up in the bytecode, where the index has that."""
    found = Search(version, _filters(filters)).references(symbol, exclude_declarations=exclude_declarations)
    return hit_frame(found, "references", limit)


def get_source(version: str, path: str | None = None, *, class_name: str | None = None) -> Code:
    """A whole file, by its path or by a class in it."""
    return _code(read_lines(Store().get(version), path, class_name))


def get_source_range(
    version: str,
    path: str | None = None,
    start_line: int = 1,
    end_line: int | None = None,
    *,
    class_name: str | None = None,
    context_lines: int = 0,
) -> Code:
    """Some lines of a file. They count from 1, and `end_line` is included."""
    return _code(read_lines(Store().get(version), path, class_name, start_line, end_line, context_lines))


def get_method_source(
    version: str,
    owner: str,
    method: str,
    *,
    signature: str | None = None,
    parameter_types: Sequence[str] | None = None,
    parameter_count: int | None = None,
    overload_index: int | None = None,
) -> Code:
    """One method with its documentation. A constructor goes by its class's name."""
    generation = Store().get(version)
    overload = Overload(signature, parameter_types, parameter_count, overload_index)
    return _code(read_method(generation, find_method(generation, owner, method, overload)))


def compare_method_source(
    from_version: str,
    to_version: str,
    owner: str,
    method: str,
    *,
    signature: str | None = None,
    parameter_types: Sequence[str] | None = None,
    parameter_count: int | None = None,
    overload_index: int | None = None,
) -> Code:
    """A unified diff of one method between two indexes. It is empty where nothing changed."""
    old, new = Store().get(from_version), Store().get(to_version)
    overload = Overload(signature, parameter_types, parameter_count, overload_index)
    diff = compare_method(old, new, owner, method, overload).diff
    return Code("".join(f"{line}\n" for line in diff), "diff", "diff", () if diff else ["No differences."])


def _source(given: AnyPath) -> str:
    """Whatever is no file may be Maven coordinates, or an archive in another."""
    path = os.path.expanduser(given)
    return os.path.abspath(path) if os.path.exists(path) else path


def _filters(given: FilterArguments) -> Filters:
    if unknown := sorted(given.keys() - FilterArguments.__annotations__.keys()):
        raise InvalidParams(
            f"There is no argument {unknown[0]}.",
            f"The filters are {', '.join(FilterArguments.__annotations__)}.",
        )
    return Filters.read(**given)


def _made(description: building.Description) -> pd.DataFrame:
    notices = list(description.get("notices", ()))
    if count := len(description["problems"]):
        notices.append(
            f"{count:,} files or symbols could not be read in full. The column problems lists them."
        )
    for notice in notices:
        warnings.warn(notice, stacklevel=3)
    columns = VERSION | {"output_dir": "str"}
    return record_frame([description], {name: kind for name, kind in columns.items() if name in description})


def _code(excerpt: Excerpt) -> Code:
    version, path = excerpt.about["version"], excerpt.about["path"]
    language = LANGUAGES.get(path.rpartition(".")[2], "java")
    return Code(excerpt.text, language, f"{version}!{path}:{excerpt.first}")
