"""Of all the definitions that a scan found, the ones that a class loader would pick."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jarlab.errors import BadClass
from jarlab.formats.access import MODULE
from jarlab.formats.containers import Problem
from jarlab.formats.scan.records import PER_CLASS, Records
from jarlab.index.archive import Archive
from jarlab.index.facts import Facts, Table
from jarlab.index.pool import Pool

_FIRST_MODULAR_VERSION = 53


def keep_loaded(
    archives: Sequence[Archive], units: Table, records: Records, faults: list[tuple[Archive, Problem]]
) -> Facts:
    texts = Pool(*records.texts.arrays())
    tables = records.tables()
    members, found, ends = tables.pop("members"), tables.pop("classes"), tables.pop("ends")
    # Older JVMs and newer ones alike ignore the flag in a class file from before modules.
    is_class = (found["access"] & MODULE == 0) | (found["version"] < _FIRST_MODULAR_VERSION)
    for row in found[~is_class]:
        if texts[row["name"]] != "module-info":
            number, position, *_ = units[row["unit"]].item()
            message = "It is flagged as a module descriptor, so no JVM would load it as a class."
            problem = Problem(archives[number].container.names[position], BadClass.code, message)
            faults.append((archives[number], problem))
    loaded = is_class & _winners(archives, units[found["unit"]], found, texts)
    if not loaded.all():
        counts = {table: np.diff(ends[table], prepend=0) for table in PER_CLASS}
        ends = ends[loaded]
        # Annotations point into `values` by row, so that table stays whole.
        for table in set(PER_CLASS) - {"values"}:
            if counts[table][~loaded].any():
                tables[table] = _select(tables[table], np.repeat(loaded, counts[table]))
            ends[table] = np.cumsum(counts[table][loaded])
    return Facts(
        archives,
        units,
        texts,
        members,
        found[loaded],
        tables,
        ends,
        found[is_class],
        loaded[is_class],
        faults,
    )


def _winners(archives: Sequence[Archive], units: Table, classes: Table, texts: Pool) -> NDArray[np.bool_]:
    wins = np.ones(len(classes), np.bool_)
    for number, archive in enumerate(archives):
        if unused := [position for position in archive.versions if archive.is_out_of_release(position)]:
            wins[(units["archive"] == number) & np.isin(units["position"], unused)] = False
    names = classes["name"]
    best: dict[int, tuple[tuple[int, ...], int]] = {}
    for row in np.flatnonzero(wins & (np.bincount(names[wins], minlength=len(texts))[names] > 1)).tolist():
        number, position, file_id, _ = units[row].item()
        name = int(names[row])
        places = archives[number].places(texts[name])
        if file_id >= 0:
            rank = (0, number, len(places) + file_id)
        elif position in places:
            rank = (0, number, places.index(position))
        else:
            # A copy under a path that does not spell its name is the last resort: no loader would find it.
            rank = (1, number, -position)
        best[name] = min(best.get(name, (rank, row)), (rank, row))
        wins[row] = False
    wins[[row for _, row in best.values()]] = True
    return wins


def _select(table: Table, rows: NDArray[np.bool_]) -> Table:
    """`table[rows]`, several times faster than numpy is with structured arrays."""
    cells = table.view(np.int32).reshape(len(table), table.itemsize // 4)
    return cells.compress(rows, axis=0).ravel().view(table.dtype)
