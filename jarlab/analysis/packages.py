"""Which listed packages use which."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from jarlab.index.snapshot import Snapshot
from jarlab.symbols import package_of

if TYPE_CHECKING:
    import networkx as nx

_REFERENCES = (
    ("calls", "caller_class", "callee_class"),
    ("field_refs", "owner", "field_class"),
    ("type_refs", "owner", "type"),
)


def package_graph(snapshot: Snapshot) -> nx.DiGraph[str]:
    """User → used. An edge's `weight` counts calls, field accesses and uses of types. Do not change it."""
    return snapshot.cached("package graph", lambda: _build(snapshot))


def _build(snapshot: Snapshot) -> nx.DiGraph[str]:
    import networkx as nx
    import pyarrow as pa
    import pyarrow.compute as pc

    classes = snapshot.class_names()
    packages = sorted(set(map(package_of, classes)))
    numbers = {package: number for number, package in enumerate(packages)}
    package_by_row = np.array([*(numbers[package_of(name)] for name in classes), -1], np.int64)
    listed = pa.array(classes, pa.large_string())

    def numbered(column: pa.ChunkedArray) -> np.ndarray:
        texts = column.combine_chunks()
        rows = pc.index_in(texts.dictionary, listed).take(texts.indices).fill_null(-1)
        return np.asarray(package_by_row[rows.to_numpy()])

    found = []
    for name, user, used in _REFERENCES:
        table = snapshot.table(name)
        users, useds = numbered(table[user]), numbered(table[used])
        found.append((users << 32 | useds)[(useds >= 0) & (users != useds)])
    pairs, counts = np.unique(np.concatenate(found), return_counts=True)
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(packages)
    graph.add_weighted_edges_from(
        (packages[pair >> 32], packages[pair & 0xFFFFFFFF], count)
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True)
    )
    return graph
