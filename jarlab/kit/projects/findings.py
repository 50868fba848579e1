"""What every analysis reports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from jarlab.formats.markup import Place
from jarlab.kit.secrets import masked
from jarlab.paging import Rows

Severity = Literal["high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")

_LONGEST_EVIDENCE = 200


class Finding(NamedTuple):
    rule: str
    severity: Severity
    place: Place
    message: str
    cwe: int | None = None

    def row(self) -> dict[str, Any]:
        row = {"rule": self.rule, "severity": self.severity, **self.place._asdict(), "message": self.message}
        return row | {"evidence": shortened(self.place.evidence)} | ({"cwe": self.cwe} if self.cwe else {})


def shortened(text: str) -> str:
    line = " ".join(text[: 20 * _LONGEST_EVIDENCE].split())
    # In code a pair such as `key = value` is no secret, so only addresses are masked here.
    line = " ".join(masked(word) if "://" in word or "jdbc:" in word else word for word in line.split(" "))
    return line if len(line) <= _LONGEST_EVIDENCE else f"{line[:_LONGEST_EVIDENCE]}…"


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda each: (SEVERITIES.index(each.severity), each.place[:2]))


def report(findings: Iterable[Finding], lists: Mapping[str, Iterable[Any]], facts: Mapping[str, Any]) -> Rows:
    found = worst_first(findings)
    counts = {severity: sum(each.severity == severity for each in found) for severity in SEVERITIES}
    return Rows({"findings": [each.row() for each in found], **lists}, {"severities": counts, **facts})
