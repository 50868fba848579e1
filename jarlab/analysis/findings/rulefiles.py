"""Rule files: jarlab's own, and those that a user adds. docs/findings.md describes their form."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from jarlab import settings
from jarlab.analysis.patterns import compiled
from jarlab.errors import FileNotFound, InvalidParams, JarlabError, did_you_mean
from jarlab.stored import RULES

SEVERITIES = ("high", "medium", "low")
BODIES = ("does-nothing", "returns-true")

_BUILT_IN = Path(__file__).with_name("rules")
_LARGEST_FILE = 4 << 20
_MEMBER = re.compile(r"([^\s()/;#:*]+)\.([^\s().;#:*]+)(\(.*)?")
_DESCRIPTOR_START = re.compile(r"\((?:\[*(?:[ZBCSIJFD]|L[^\s;.,()]+;))*(?:\[*(?:L[^\s;.,()]*)?|\)[^\s.]*)")
_COMMON = ("id", "message", "severity", "category", "cwe", "enabled", "outside")
_ON_VALUE = ("matches", "unless")
# What a rule can look for, with the keys that go with each.
_SUBJECTS = {
    "calls": ("position", "constant", "below", *_ON_VALUE),
    "reads": (),
    "overrides": ("body",),
    "literal": ("unless",),
    "field": _ON_VALUE,
}
_TYPES: dict[str, type] = {
    **dict.fromkeys(("calls", "reads", "overrides"), list),
    **dict.fromkeys(("position", "below", "cwe"), int),
    **dict.fromkeys(("constant", "enabled"), bool),
}
_TYPE_WORDS = {list: "a list of texts", int: "a whole number", bool: "true or false", str: "text"}


class BadRules(JarlabError):
    code = "BAD_RULES"


class Member(NamedTuple):
    owner: str
    name: str
    descriptor: str
    """How it starts."""


class Rule(NamedTuple):
    id: str
    message: str = ""
    severity: str = "medium"
    category: str = "custom"
    cwe: int | None = None
    enabled: bool = True
    calls: tuple[Member, ...] = ()
    reads: tuple[Member, ...] = ()
    overrides: tuple[Member, ...] = ()
    literal: str | None = None
    field: str | None = None
    position: int | None = None
    constant: bool | None = None
    below: int | None = None
    matches: str | None = None
    unless: str | None = None
    body: str | None = None
    outside: str | None = None


def load_rules(more: Iterable[str | os.PathLike[str]] = ()) -> tuple[Rule, ...]:
    """The built-in ones, those of `JARLAB_RULES`, then `more`. A later rule replaces one with its id."""
    places = [*filter(None, (settings.text("JARLAB_RULES") or "").split(os.pathsep)), *more]
    rules = [*_built_in(), *(rule for place in places for rule in _read_all(Path(place).expanduser()))]
    return tuple(rule for rule in {rule.id: rule for rule in rules}.values() if rule.enabled)


def is_built_in(rule: Rule) -> bool:
    return rule in _built_in()


@lru_cache(256)
def pattern(text: str) -> Any:
    return compiled(text)


@cache
def _built_in() -> list[Rule]:
    return _read_all(_BUILT_IN)


def _read_all(place: Path) -> list[Rule]:
    files = sorted(place.glob("*.toml")) if os.path.isdir(place) else [place]
    if not files:
        raise FileNotFound(f"The folder {place} has no rule files.", "Their names end in .toml.")
    return [rule for file in files for rule in _read(file)]


def _read(path: Path) -> list[Rule]:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise FileNotFound(f"Cannot read the rule file {path}: {reason}.") from None
    try:
        if len(data) > _LARGEST_FILE:
            raise BadRules(f"It has over {_LARGEST_FILE:,} bytes.")
        return _rules(tomllib.loads(data.decode("utf-8-sig")), path)
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        hint = "Save it as UTF-8, and put regular expressions in 'single quotes'."
        raise BadRules(f"The rule file {path} is not TOML: {error}.", hint) from None
    except BadRules as error:
        raise BadRules(f"In the rule file {path}: {error.message}", error.suggestion) from None


def _rules(document: dict[str, Any], path: Path) -> list[Rule]:
    try:
        RULES.check(document, path)
    except ValueError:
        hint = f'Start it with the lines format = "{RULES.name}" and version = {RULES.version}.'
        raise BadRules("It does not state its format and version.", hint) from None
    _refuse_others(document, ("format", "version", "rule"))
    tables = document.get("rule", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise BadRules("`rule` is not a list of tables.", "Start each rule with [[rule]].")
    rules: dict[str, Rule] = {}
    for number, table in enumerate(tables, 1):
        try:
            rule = _rule(table)
            if rules.setdefault(rule.id, rule) is not rule:
                raise BadRules("An earlier rule has the same id.")
        except BadRules as error:
            name = f"Rule {number} ({table['id']})" if "id" in table else f"Rule {number}"
            raise BadRules(f"{name}: {error.message}", error.suggestion) from None
    return list(rules.values())


def _rule(table: dict[str, Any]) -> Rule:
    _refuse_others(table, Rule._fields)
    values = {key: _checked(key, value) for key, value in table.items()}
    for key in ("id", "message") if values.get("enabled", True) else ("id",):
        if not values.get(key):
            raise BadRules(f"It has no `{key}`.")
    rule, subjects = Rule(**values), [key for key in _SUBJECTS if key in values]
    if not rule.enabled:
        return rule
    if len(subjects) != 1:
        raise BadRules(f"It needs exactly one of {', '.join(_SUBJECTS)}.")
    if strays := [key for key in values if key not in (*_COMMON, *subjects, *_SUBJECTS[subjects[0]])]:
        raise BadRules(f"`{strays[0]}` does not go with `{subjects[0]}`.")
    if (
        rule.calls
        and rule.position is None
        and (tests := [key for key in _SUBJECTS["calls"] if key in values])
    ):
        raise BadRules(f"`{tests[0]}` needs the `position` of an argument.", "The first has position 0.")
    if rule.constant is False and len(values.keys() & {"below", *_ON_VALUE}):
        raise BadRules("With `constant = false` there is no value to test.")
    return rule


def _checked(key: str, value: Any) -> Any:
    wanted = _TYPES.get(key, str)
    value = [value] if wanted is list and isinstance(value, str) else value
    if type(value) is not wanted or (
        isinstance(value, list) and not all(isinstance(one, str) for one in value)
    ):
        raise BadRules(f"`{key}` must be {_TYPE_WORDS[wanted]}.")
    if value in ("", []) or (isinstance(value, int) and not 0 <= value < 1 << 31):
        raise BadRules(f"`{key}` is {'out of range' if wanted is int else 'empty'}.")
    choices = {"severity": SEVERITIES, "body": BODIES}.get(key)
    if choices and value not in choices:
        raise BadRules(f"`{key}` is {value!r}.", f"It can be {', '.join(choices)}.")
    if key in ("literal", "field", "outside", *_ON_VALUE):
        try:
            pattern(value)
        except ValueError as error:
            raise BadRules(f"`{key}` is no regular expression: {error}.", "The syntax is RE2's.") from None
    return tuple(map(_member, value)) if isinstance(value, list) else value


def _member(text: str) -> Member:
    match = _MEMBER.fullmatch(text)
    if match is None:
        hint = "Write one as java.lang.Runtime.exec, or with the start of a descriptor, as in exec([."
        raise BadRules(f"{text!r} names no member of a class.", hint)
    if match[3] and not _DESCRIPTOR_START.fullmatch(match[3]):
        hint = "Write (Ljava/lang/String; for a first parameter that is a String, or leave it out."
        raise BadRules(f"In {text!r}, {match[3]} is not how a descriptor starts.", hint)
    return Member(*match.groups(""))


def _refuse_others(table: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            raise BadRules(
                f"There is no key `{key}`.",
                did_you_mean(key, known, 1) or f"The keys are {', '.join(known)}.",
            )


def places_of(rules: object) -> list[str | os.PathLike[str]]:
    """What a caller gave as `rules`, as a list."""
    places: list[Any] = [] if rules is None else list(rules) if isinstance(rules, list | tuple) else [rules]
    if not all(isinstance(place, str | os.PathLike) for place in places):
        raise InvalidParams("`rules` must be the path of a rule file or folder, or a list of paths.")
    return places
