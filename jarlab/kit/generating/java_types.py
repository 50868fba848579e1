"""Java types as a user writes them."""

from __future__ import annotations

import re

from jarlab.errors import InvalidParams
from jarlab.formats.syntax_trees import text_of, walk
from jarlab.kit.generating.names import identifier
from jarlab.kit.javasyntax.source import JavaSource

BOXES = {
    **{name: name.capitalize() for name in ("boolean", "byte", "short", "long", "float", "double")},
    "char": "Character",
    "int": "Integer",
}
_PACKAGES = {
    "java.io": "File IOException InputStream OutputStream Reader Serializable Writer",
    "java.math": "BigDecimal BigInteger",
    "java.net": "URI URL",
    "java.nio.file": "Path",
    "java.time": "Duration Instant LocalDate LocalDateTime LocalTime OffsetDateTime Period ZonedDateTime",
    "java.util": "ArrayList Collection Comparator Date Deque HashMap HashSet Iterator LinkedHashMap "
    "LinkedList List Locale Map Optional Queue Set TreeMap TreeSet UUID",
    "java.util.concurrent": "Callable CompletableFuture Future",
    "java.util.function": "BiFunction Consumer Function Predicate Supplier",
    "java.util.stream": "Stream",
}
WELL_KNOWN = {name: f"{package}.{name}" for package, names in _PACKAGES.items() for name in names.split()}
_FROM_ELSEWHERE = {
    **{name.lower(): name for name in (*WELL_KNOWN, "String", "Object")},
    **dict.fromkeys(("str", "text"), "String"),
    "integer": "int",
    "number": "double",
    "decimal": "BigDecimal",
    "bool": "boolean",
    "datetime": "LocalDateTime",
}


def java_type(written: str, what: str = "type", *, void: bool = False) -> str:
    """The type with the JDK's well-known classes by their full names, which `Templates` imports."""
    written = " ".join(written.split())
    if void and written == "void":
        return written
    refusal = InvalidParams(
        f"The {what} {written[:80]!r} is not a Java type.", "Write it as in Java: int, List<String>, byte[]."
    )
    if not re.fullmatch(r"[\w$.<>,?\[\] ]{1,300}", written):
        raise refusal
    source = JavaSource(f"class A {{ {written} a; }}")
    field = next((node for node in walk(source.root) if node.type == "field_declaration"), None)
    node = field.child_by_field_name("type") if field else None
    if source.syntax_error() is not None or node is None or text_of(node) != written:
        raise refusal
    for part in walk(node):
        primitive = text_of(part) in BOXES and part.parent and part.parent.type == "type_arguments"
        if primitive or text_of(part) in ("void", "var"):
            raise refusal
        if part.type == "type_identifier":
            identifier(text_of(part), what)
    for word in re.findall(r"[\w$.]+", written):
        if meant := _FROM_ELSEWHERE.get(word):
            raise InvalidParams(f"Java has no type {word}.", f"Did you mean {meant}?")
    return re.sub(r"[\w$.]+", lambda name: WELL_KNOWN.get(name[0], name[0]), written)


def split_list(text: str) -> list[str]:
    """At the commas that stand in no brackets."""
    parts, depth = [""], 0
    for char in text:
        depth += (char in "<([") - (char in ">)]")
        if char == "," and not depth:
            parts.append("")
        else:
            parts[-1] += char
    return [part.strip() for part in parts if part.strip()]
