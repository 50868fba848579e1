"""The settings in `.properties` and YAML files, as dotted keys."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from jarlab.formats.markup import Malformed, Place
from jarlab.formats.properties import properties
from jarlab.formats.text import split_lines, unix_lines
from jarlab.kit.projects.tree import Tree
from jarlab.kit.secrets import MASK, is_secret_name, masked

SUFFIXES = (".properties", ".yml", ".yaml")

_PROFILE_KEYS = ("spring.config.activate.on-profile", "spring.profiles")
# Aliases can multiply a small file without bound.
_MOST_NODES = 100_000


class Setting(NamedTuple):
    key: str
    value: str
    file: str
    line: int
    profile: str = ""

    @property
    def shown(self) -> str:
        names_a_variable = re.fullmatch(r"\$\{[\w.-]+:?\}|true|false|", self.value)
        return MASK if is_secret_name(self.key) and not names_a_variable else masked(self.value)

    @property
    def place(self) -> Place:
        return Place(self.file, self.line, f"{self.key}={self.shown}")


def relaxed(key: str) -> str:
    """One spelling for all that Spring binds alike."""
    return re.sub(r"[-_]|\[\d+\]$", "", key.lower())


def settings_in(tree: Tree, names: str = "") -> Iterator[Setting]:
    """Of the files whose names match."""
    for name, text in tree.texts(*SUFFIXES):
        if re.search(names, name):
            try:
                yield from read_settings(text, name)
            except Malformed as error:
                tree.skip(error.place, f"{error}.")


def read_settings(text: str, name: str) -> Iterator[Setting]:
    named = re.search(r"(?:application|bootstrap)-([^/]+)\.\w+$", name)
    for document in (_properties if name.lower().endswith(".properties") else _yaml)(text, name):
        profile = next(
            (each.value for each in document if each.key in _PROFILE_KEYS), named[1] if named else ""
        )
        yield from (each._replace(profile=profile) for each in document)


def _properties(text: str, name: str) -> list[list[Setting]]:
    # Spring starts another document at each of these comments.
    breaks = [number for number, line in enumerate(split_lines(text), 1) if line in ("#---", "!---")]
    documents: list[list[Setting]] = [[] for _ in range(len(breaks) + 1)]
    for key, value, line in properties(text):
        documents[bisect(breaks, line)].append(Setting(key, value, name, line))
    return documents


def _yaml(text: str, name: str) -> list[list[Setting]]:
    import yaml

    # Maven fills in @name@ before Spring reads the file. As it stands, it is not YAML.
    text = re.sub(r"(?m)(?<=[:-] )@[\w.-]+@(?=[ \t]*$|[ \t]+#)", r'"\g<0>"', unix_lines(text))
    try:
        roots = list(yaml.compose_all(text, yaml.SafeLoader))
    except (yaml.YAMLError, RecursionError) as error:
        line = mark.line + 1 if (mark := getattr(error, "problem_mark", None)) else 1
        # The line itself may hold a password.
        raise Malformed(Place(name, line, str(getattr(error, "problem", ""))), "it is not YAML") from None
    documents, visited = [], 0
    for root in roots:
        found, pending = {}, [("", 1, root)]
        while pending:
            key, line, node = pending.pop()
            if (visited := visited + 1) > _MOST_NODES or key.count(".") + key.count("[") > 100:
                raise Malformed(Place(name, line, key), "its aliases expand too far")
            if isinstance(node, yaml.MappingNode):
                # What is merged in gives way to the mapping's own keys, wherever it stands.
                pairs = sorted(node.value, key=lambda pair: pair[0].value != "<<")
                for word, inner in reversed(pairs):
                    if word.value != "<<":
                        pending.append((f"{key}.{word.value}".lstrip("."), word.start_mark.line + 1, inner))
                    else:
                        merged = inner.value if isinstance(inner, yaml.SequenceNode) else [inner]
                        pending += [(key, word.start_mark.line + 1, each) for each in merged]
            elif isinstance(node, yaml.SequenceNode):
                items = [
                    (f"{key}[{at}]", item.start_mark.line + 1, item) for at, item in enumerate(node.value)
                ]
                pending += reversed(items)
            elif key:
                found[key] = Setting(key, node.value, name, line)
        documents.append(list(found.values()))
    return documents
