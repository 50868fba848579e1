"""Members that differ only by type. A class file tells them apart, and Java source cannot."""

from __future__ import annotations

from collections import Counter, defaultdict

from jarlab.code import Code
from jarlab.sources.splicing import with_notices
from jarlab.wording import listed

_MOST_NAMED = 3


def with_namesakes(code: Code, whole: Code | None = None) -> Code:
    """With a notice if the text names any. `whole` is the class that it was cut from."""
    alike: dict[tuple[str, str], set[str]] = defaultdict(set)
    whole = code if whole is None else whole
    for span in whole.spans:
        head, mark, _ = span.symbol.partition(")" if "(" in span.symbol else ":")
        if mark:
            # An engine may have given them names of its own.
            alike[head, whole[span.start : span.end]].add(span.symbol)
    shown = {span.symbol for span in code.spans}
    groups = [" and ".join(sorted(one)[:2]) for one in alike.values() if len(one) > 1 and one & shown]
    # CFR does not say which field it means, so all of a name are marked as the first.
    declared = Counter(span.symbol for span in whole.spans if span.declaration and ":" in span.symbol)
    groups += [f"{one} and its namesakes" for one, count in declared.items() if count > 1 and one in shown]
    if not groups:
        return code
    return with_notices(
        code,
        f"Members that differ only by type are printed under one name: {listed(groups, _MOST_NAMED)}. "
        "Rename them by their ids, or read the bytecode, to see which is meant.",
    )
