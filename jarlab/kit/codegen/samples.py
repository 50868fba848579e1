"""The types of a class under test as its test must spell them, and values of those types."""

from __future__ import annotations

import re

from jarlab.formats.syntax_trees import ancestors, children, text_of
from jarlab.kit.generating.java_types import BOXES, WELL_KNOWN
from jarlab.kit.javasyntax.declarations import Declaration, types
from jarlab.kit.javasyntax.source import JavaSource

_PRIMITIVES = {
    "boolean": "true",
    "byte": "(byte) {}",
    "short": "(short) {}",
    "char": "(char) ('a' + {})",
    "int": "{}",
    "long": "{}L",
    "float": "{}.5f",
    "double": "{}.5",
}
_OF_THE_LANGUAGE = {BOXES[name]: f"{BOXES[name]}.valueOf({value})" for name, value in _PRIMITIVES.items()}
_OF_THE_LANGUAGE |= {
    "String": '"text{}"',
    "CharSequence": '(CharSequence) "text{}"',
    "Object": '(Object) "text{}"',
    "Throwable": "new Throwable()",
}
_OF_THE_JDK = {
    "BigDecimal": "BigDecimal.valueOf({})",
    "BigInteger": "BigInteger.valueOf({})",
    "Duration": "Duration.ofSeconds({})",
    "Instant": "Instant.ofEpochSecond({})",
    "LocalDate": "LocalDate.ofEpochDay({})",
    "LocalDateTime": "LocalDateTime.of(2024, 1, 1, 0, 0).plusDays({})",
    "Locale": "Locale.ROOT",
    "UUID": "new UUID(0, {})",
}
_EMPTY = {
    "Collection": "new java.util.ArrayList<>()",
    "List": "new java.util.ArrayList<>()",
    "Map": "new java.util.HashMap<>()",
    "Optional": "java.util.Optional.empty()",
    "Set": "new java.util.HashSet<>()",
}


class Samples:
    def __init__(self, source: JavaSource) -> None:
        self._source, self._types = source, types(source)
        self.raw = False
        """Whether a type variable was erased."""

    def spelled(self, written: str, member: Declaration) -> str:
        """Type variables are erased, and nested classes get the names of those around them."""
        bounds = _bounds(member)
        written = written.replace("...", "[]")
        for _ in range(len(bounds)):
            if bounds.keys() & set(re.findall(r"[\w$]+", written)):
                self.raw = True
                element, bracket, rest = re.sub(r"<.*>", "", written).partition("[")
                written = bounds.get(element, element) + bracket + rest
        return re.sub(r"(?<![\w$.])[\w$]+", lambda word: self._own(word[0]) or word[0], written)

    def is_reachable(self, spelled: str) -> bool:
        named = [name for name in re.findall(r"[\w$.]+", spelled) if name in self._types]
        around = [each for name in named for each in self._types if f"{name}.".startswith(f"{each}.")]
        return not any("private" in self._types[name].modifiers for name in around)

    def value(self, spelled: str, number: int) -> str | None:
        """Of exactly that static type, so that it picks one overload. A number is `number` or above."""
        erased = re.sub(r"<.*>", "", spelled)
        simple = erased.rpartition(".")[2]
        if erased.endswith("]"):
            return None if erased != spelled else f"new {spelled} {{}}"
        if erased in self._types:
            constants = self._types[erased].members("constant")
            return f"{erased}.{constants[(number - 1) % len(constants)].name}" if constants else None
        if pattern := (_PRIMITIVES | _OF_THE_LANGUAGE).get(erased):
            return pattern.format(number)
        full = WELL_KNOWN.get(simple, "")
        if not {full, f"{full.rpartition('.')[0]}.*"} & {erased, *self._source.imports}:
            return None
        if simple in _EMPTY:
            return f"({spelled}) {_EMPTY[simple]}" if erased == spelled else _typed_empty(spelled, simple)
        return _OF_THE_JDK[simple].replace(simple, erased).format(number) if simple in _OF_THE_JDK else None

    def _own(self, simple: str) -> str | None:
        return next(
            (name for name in sorted(self._types, key=len) if f".{name}".endswith(f".{simple}")), None
        )


def _typed_empty(spelled: str, simple: str) -> str:
    arguments = re.sub(r"\?\s*(extends|super)\s", "", spelled[spelled.index("<") :]).replace("?", "Object")
    if "?" in spelled and spelled.count("<") > 1:
        return f"({spelled.partition('<')[0]}) {_EMPTY[simple]}"
    made = _EMPTY[simple].replace("<>", arguments).replace(".empty", f".{arguments}empty")
    return f"({spelled}) {made}"


def _bounds(member: Declaration) -> dict[str, str]:
    bounds: dict[str, str] = {}
    for node in [member.node, *ancestors(member.node)]:
        for variable in children(node.child_by_field_name("type_parameters")):
            limits = [each for bound in children(variable, "type_bound") for each in children(bound)]
            name = text_of(children(variable, "type_identifier")[0])
            bounds.setdefault(name, re.sub(r"(?s)<.*>", "", text_of(limits[0])) if limits else "Object")
    return bounds
