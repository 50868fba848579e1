"""The places in the code that a rule fits."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from jarlab.analysis.findings.bodies import has_body, implementations
from jarlab.analysis.findings.rulefiles import Member, Rule, pattern
from jarlab.analysis.values.domain import Array, Value
from jarlab.analysis.values.program import program
from jarlab.analysis.values.sites import Site, Sites, call_sites, field_sites
from jarlab.analysis.values.steps import signature
from jarlab.analysis.values.tracing import WideTrace
from jarlab.analysis.values.wording import spell
from jarlab.formats.descriptors import is_method_descriptor
from jarlab.formats.scan import kinds
from jarlab.index.pool import Ints
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import Symbol

_STRING = "Ljava/lang/String;"


class Match(NamedTuple):
    member: Symbol
    """Where it stands: a method, or the field or class that has the constant."""
    target: str | None = None
    value: str | None = None
    offset: int = -1
    line: int = -1


def matches(snapshot: Snapshot, rule: Rule) -> list[Match]:
    found = dict.fromkeys(_matches(snapshot, rule))
    return [one for one in found if not (rule.outside and pattern(rule.outside).search(one.member.id))]


def _matches(snapshot: Snapshot, rule: Rule) -> Iterator[Match]:
    for site in _sites(call_sites(snapshot), rule.calls):
        if not _passes_on(snapshot, site):
            yield from (_at(site, value) for value in _arguments(snapshot, rule, site))
    for site in _sites(field_sites(snapshot), rule.reads):
        if site.method.owner != site.target.owner:
            yield _at(site, None)
    for member in rule.overrides:
        for method in implementations(snapshot, member):
            if has_body(snapshot, method, rule.body):
                yield Match(
                    method, f"{member.owner}.{member.name}", line=min(snapshot.lines(method), default=-1)
                )
    if rule.literal:
        yield from _literals(snapshot, rule, rule.literal)
    if rule.field:
        yield from _fields(snapshot, rule, rule.field)


def _at(site: Site, value: str | None) -> Match:
    return Match(site.method, site.target.id, value, site.offset, site.line)


def _sites(sites: Sites, members: tuple[Member, ...]) -> Iterator[Site]:
    for owner, name, descriptor in members:
        yield from (
            site for site in sites.calling(owner, name) if site.target.descriptor.startswith(descriptor)
        )


def _passes_on(snapshot: Snapshot, site: Site) -> bool:
    """A decorator's call of the method that it implements: the call of the decorator is the finding."""
    is_same = site.method[1:] == site.target[1:] and site.target.name != "<init>"
    return is_same and call_sites(snapshot).is_a(site.method.owner, site.target.owner)


def _arguments(snapshot: Snapshot, rule: Rule, site: Site) -> list[str | None]:
    """One for each finding at the call."""
    if rule.position is None:
        return [None]
    types = signature(site.target.descriptor)[0] if is_method_descriptor(site.target.descriptor) else ()
    if rule.position >= len(types):
        return []
    values = WideTrace(snapshot).argument(site, rule.position)
    spelled = [(value, spell(value, types[rule.position])) for value in values]
    partials = sorted({one.partial for _, one in spelled if one.kind == "unknown"}, key=str)
    unknown = [partials[0] if len(partials) == 1 else None] if partials else []
    if rule.constant is False:
        return unknown
    texts = sorted({one.value for value, one in spelled if one.value and not _is_blank(value)})
    if rule.constant is None and rule.matches is None and rule.below is None:
        return [*(text for text in texts if _fits(rule, text)), *unknown]
    return [text for text in texts if _fits(rule, text)]


def _is_blank(value: Value) -> bool:
    """An array that is still all zeros has usually been filled through a field, where no trace sees it."""
    return isinstance(value, Array) and not any(value.items)


def _fits(rule: Rule, text: str) -> bool:
    if rule.below is not None and not (text.isascii() and text.isdigit() and 0 < int(text[:20]) < rule.below):
        return False
    is_excepted = rule.unless and pattern(rule.unless).search(text)
    return not is_excepted and (rule.matches is None or bool(pattern(rule.matches).search(text)))


def _matching(snapshot: Snapshot, numbers: Ints, regex: str) -> NDArray[np.bool_]:
    distinct, which = np.unique(numbers, return_inverse=True)
    hits = pc.match_substring_regex(snapshot.facts.texts.join(distinct).arrow, regex)
    return np.asarray(hits.to_numpy(zero_copy_only=False)[which], bool)


def _literals(snapshot: Snapshot, rule: Rule, regex: str) -> Iterator[Match]:
    facts = snapshot.facts
    rows, classes = facts.tables["strings"], facts.class_of_rows("strings")
    for at in np.flatnonzero(_matching(snapshot, rows["text"], regex)).tolist():
        member, text, _, offset, line = rows[at].item()
        if _fits(rule, facts.texts[text]):
            where = facts.symbol(member) if member >= 0 else Symbol(facts.class_names[classes[at]])
            yield Match(where, None, facts.texts[text], offset, line)


def _fields(snapshot: Snapshot, rule: Rule, regex: str) -> Iterator[Match]:
    """Fields of that name with a string: as their constant value, or written to them."""
    facts, sites = snapshot.facts, field_sites(snapshot)
    rows = facts.tables["fields"]
    rows = rows[_matching(snapshot, facts.members["name"][rows["member"]], regex)]
    fields = facts.symbols(rows["member"])
    for field, tag, text in zip(fields, rows["tag"].tolist(), rows["low"].tolist(), strict=True):
        if tag == kinds.STRING and _is_secret(rule, field, facts.texts[text]):
            yield Match(field, field.id, facts.texts[text])
    stated = {field for field, tag in zip(fields, rows["tag"].tolist(), strict=True) if tag == kinds.STRING}
    for site in sites.at(
        sites.writes(sites.of(*(one for one in fields if one.descriptor == _STRING and one not in stated)))
    ):
        written = program(snapshot).flow(site.method).writes.get(site.offset, ())
        texts = sorted(spell(one, _STRING).value or "" for one in written if isinstance(one, str))
        yield from (_at(site, text) for text in texts if _is_secret(rule, site.target, text))


def _is_secret(rule: Rule, field: Symbol, text: str) -> bool:
    """A constant that spells its field's name, as `PASSWORD = "password"` does, only names a secret."""
    name, letters = ("".join(filter(str.isalnum, one.lower())) for one in (field.name, text))
    return bool(letters) and letters not in name and not letters.endswith(name) and _fits(rule, text)
