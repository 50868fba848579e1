"""What is left of a name, a descriptor or a string once everything that a tool may rename is blanked."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jarlab.analysis.matching import hashing
from jarlab.analysis.matching.hashing import Hashes, Index
from jarlab.formats.descriptors import CLASS_IN_DESCRIPTOR
from jarlab.index.facts import Facts
from jarlab.index.pool import Ints
from jarlab.index.ranges import expand

# Not all of `javax`: applications bundle, relocate and rename `javax.inject` and its like.
_PLATFORM = re.compile(
    r"java\.|jdk\.|sun\.|com\.sun\.(?!jna|xml|mail|jersey)|dalvik\.|android\.(?!support\.|arch\.)"
    r"|org\.(?:w3c\.dom|xml\.sax|ietf)\.|javax\.xml\.(?!bind|ws|soap)|javax\.annotation\.processing\."
    r"|javax\.(?:accessibility|crypto|imageio|lang|management|microedition|naming|net|print|script|security"
    r"|sound|sql|swing|tools)\."
)
_QUALIFIED = re.compile(r"[\[L/]*(?:[a-z_][\w-]*[./]){2,}([\w$.;-]*)")


class Spelled(NamedTuple):
    """The texts of some rows."""

    blanked: Hashes
    """For each row, a hash of its text without the names of classes that are not the platform's."""
    is_plain: NDArray[np.bool_]
    """For each row, whether nothing was blanked."""
    rows: Index
    """The rest has one item for each blank: its row,"""
    places: Index
    """how many blanks come before it in that row,"""
    classes: Index
    """the loaded class that stood there, or -1,"""
    names: Hashes
    """and a hash of the name."""


class Speller:
    """Reads each distinct text once."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._loaded = facts.class_rows
        self._fixed: dict[str, bool] = {}

    def verbatim(self, texts: Ints) -> Hashes:
        numbers, which = np.unique(texts, return_inverse=True)
        return hashing.of_texts(self._facts.texts.texts(numbers))[which]

    def descriptors(self, texts: Ints) -> Spelled:
        return self._spell(texts, self._descriptor)

    def class_names(self, texts: Ints) -> Spelled:
        """A class hashes as its descriptor does."""
        return self._spell(texts, self._class_name)

    def strings(self, texts: Ints) -> Spelled:
        return self._spell(texts, self._string)

    def _spell(self, texts: Ints, blank: Callable[[str], tuple[str, list[str]]]) -> Spelled:
        numbers, which = np.unique(texts, return_inverse=True)
        read = [blank(text) for text in self._facts.texts.texts(numbers)]
        known: dict[str, int] = {}
        names = np.array([known.setdefault(name, len(known)) for _, names in read for name in names], np.intp)
        bounds = np.cumsum([0, *(len(names) for _, names in read)])
        rows, items = expand(bounds, which, "The classes that the code names")
        return Spelled(
            hashing.of_texts(text for text, _ in read)[which],
            (np.diff(bounds) == 0)[which],
            rows,
            items - bounds[which[rows]],
            np.array([self._loaded.get(name, -1) for name in known], np.intp)[names[items]],
            hashing.of_texts(known)[names[items]],
        )

    def _is_fixed(self, name: str) -> bool:
        if name not in self._fixed:
            self._fixed[name] = name not in self._loaded and _PLATFORM.match(name) is not None
        return self._fixed[name]

    def _descriptor(self, text: str) -> tuple[str, list[str]]:
        parts, blanks = CLASS_IN_DESCRIPTOR.split(text), []
        for at in range(1, len(parts), 2):
            name = parts[at].replace("/", ".")
            if self._is_fixed(name):
                parts[at] = f"L{name};"
            else:
                parts[at] = "?"
                blanks.append(name)
        return "".join(parts), blanks

    def _class_name(self, text: str) -> tuple[str, list[str]]:
        return self._descriptor(text if text.startswith("[") or not text else f"L{text};")

    def _string(self, text: str) -> tuple[str, list[str]]:
        # Obfuscators adapt `Class.forName("a.B")`. Without a package, "a" is more likely just a letter.
        if "." in text and text in self._loaded:
            return "?", [text]
        # Relocation rewrites whatever looks like a name or a path in the moved package, but not its end.
        qualified = _QUALIFIED.fullmatch(text) if len(text) < 300 else None
        if qualified and not _PLATFORM.match(text):
            return f"?.{qualified[1]}", []
        return text, []
