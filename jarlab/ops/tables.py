"""Search and SQL over a workspace's tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

from jarlab.errors import InvalidParams
from jarlab.ops import AtMost, Between, Budget, Count, Data, Effect, Index, Rows, operation
from jarlab.ops.source_search import FILTERS, Context, Limit, Words, hit_rows, searcher
from jarlab.paging import UNLIMITED

if TYPE_CHECKING:
    import pyarrow as pa

    from jarlab.analysis.search import SearchType
    from jarlab.corpora.corpus import Corpus
    from jarlab.index.snapshot import Snapshot
    from jarlab.workspace import Workspace

_MOST_HITS = 100
_HITS_COUNTED = 10_000
_ROWS_AT_ONCE = 64


def _searches_a_workspace(given: Data) -> bool:
    if "version" in given:
        return False
    return "mode" not in given or "workspace" in given or str(given.get("type")).lower() == "code"


@operation(
    group="inspect",
    title="Search the code",
    effect=Effect.READS,
    open_world=True,
    shared_docs=FILTERS,
    needs_workspace=_searches_a_workspace,
)
def search_code(
    budget: Budget,
    query: str,
    workspace: Workspace | None = None,
    type: Literal["string", "class", "method", "field", "declaration", "number", "code"] | None = None,
    regex: bool = False,
    ignore_case: bool = True,
    max_results: Count = _MOST_HITS,
    version: str | None = None,
    mode: Literal["auto", "symbol", "text", "hybrid"] | None = None,
    limit: Limit | None = None,
    source_types: Words = None,
    path_prefix: str | None = None,
    owner: str | None = None,
    kinds: Words = None,
    context_lines: Context = 0,
    offset: Index = 0,
) -> Rows:
    """Find literals, declarations and references. A hit's `match` was found in the code of its `symbol`.
    With type code, a version or a mode, it searches source by name, text and meaning, and the filters apply.

    Args:
        query: Part of a string or of a name, such as password, Cipher or Runtime.exec; or a number.
        type: class, method and field find references; declaration finds definitions. Default: all but code,
            which decompiles the whole workspace on first use.
        regex: Read the query as an RE2 pattern.
        version: A source index's label, to search that and not the workspace.
        mode: Without a version or type code, it searches every source index. Default: auto.
        limit: In place of maxResults. Default for source indexes: 20.
    """
    filters = source_types, path_prefix, owner, kinds, context_lines
    if workspace is None or type == "code" or mode:
        if type not in (None, "code"):
            raise InvalidParams(f"The type {type} searches bytecode, and version and mode are for source.")
        from jarlab.versions.workspaces import workspace_index

        indexes = workspace_index(workspace.snapshot) if workspace else version
        chosen = mode or ("text" if regex else "auto")
        found = searcher(indexes, *filters).find(query, chosen, regex=regex, ignore_case=ignore_case)
        usual = max_results if workspace or max_results != _MOST_HITS else 20
        return hit_rows(found, limit or min(usual, _MOST_HITS), offset, budget)
    if any(filters):
        raise InvalidParams("The filters apply only to source.", "Add type code, or a version.")
    return _search_bytecode(workspace, budget, query, type, regex, ignore_case, limit or max_results, offset)


def _search_bytecode(
    workspace: Workspace,
    budget: Budget,
    query: str,
    type: SearchType | None,
    regex: bool,
    ignore_case: bool,
    max_results: int,
    offset: int,
) -> Rows:
    from jarlab.analysis.search import search

    snapshot = workspace.snapshot
    most = None if budget == UNLIMITED else max(offset + max_results + 1, _HITS_COUNTED)
    found = search(snapshot, query, type, regex=regex, ignore_case=ignore_case, limit=most)
    needless = {"owner", "type" if type else "", "archive" if len(snapshot.archives) == 1 else ""}
    names = [name for name in found.column_names if name not in needless]
    hits = (_hit(names, row) for row in _rows(found.select(names).slice(offset)))
    total = {"matchedAtLeast" if len(found) == most else "totalMatched": len(found)}
    return Rows({"hits": hits}, total, max_results, first=offset)


@operation(group="inspect", title="Query with SQL", effect=Effect.READS)
def query(
    workspace: Workspace | Corpus,
    budget: Budget,
    sql: str,
    limit: Annotated[Count, AtMost(1000)] = 200,
    offset: Index = 0,
    timeout: Annotated[float, Between(0.01, 3600)] = 30,
) -> Rows:
    """Run one read-only DuckDB statement over the workspace's tables: classes, methods, fields, calls,
    edges, field_refs, type_refs, strings, numbers, annotations, entries, history and more. SHOW TABLES lists
    them and DESCRIBE gives the columns of one. For risky calls and secrets in code: select severity, rule,
    member, value, reachable from findings.

    Args:
        workspace: A workspace, or a corpus of many archives: each of its tables has the column artifact, and
            artifacts lists them. Default: whichever is current.
        sql: Such as: select caller from calls where callee_name = 'exec'.
        timeout: Seconds.
    """
    from jarlab.analysis.sql import run_sql
    from jarlab.workspace import Workspace

    # The row after the page tells whether there are more.
    first, most = (0, None) if budget == UNLIMITED else (offset, limit + 1)
    if isinstance(workspace, Workspace):
        snapshot, own = workspace.snapshot, workspace._own_tables()
        table = run_sql(snapshot, sql, offset=first, limit=most, timeout=timeout, more_tables=own)
        notice = _unread(snapshot, sql)
    else:
        notice = workspace._notice()
        table = workspace._query(sql, offset=first, limit=most, timeout=timeout)
    return Rows({"rows": _rows(table)}, {"columns": table.column_names, **notice}, limit, first)


def _unread(snapshot: Snapshot, sql: str) -> Data:
    from jarlab.analysis.sql import asks_for_catalog
    from jarlab.analysis.unread import unread_notice

    if not snapshot.is_scanned or asks_for_catalog(sql) or "problems" in sql.lower():
        return {}
    if not (notice := unread_notice(snapshot)):
        return {}
    return {"unread": notice, "hasCode": len(snapshot.facts.classes) > 0}


def _hit(names: list[str], row: tuple[Any, ...]) -> Data:
    hit = {name: value for name, value in zip(names, row, strict=True) if value is not None}
    if hit["match"] == hit["symbol"]:  # A declaration.
        del hit["match"]
    return hit


def _rows(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(_ROWS_AT_ONCE):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
