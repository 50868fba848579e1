"""A source file, or one member of it, as `Code`."""

from __future__ import annotations

import functools

from jarlab.code import Code
from jarlab.formats import access, mutf8
from jarlab.formats.classfile import ClassFile, Field, Method
from jarlab.sources.attached import members
from jarlab.sources.attached.declared import Declared
from jarlab.sources.attached.finding import SourceFile
from jarlab.sources.splicing import escaped, excerpt
from jarlab.symbols import Symbol

LANGUAGES = {
    "java": "java",
    "kt": "kotlin",
    "kts": "kotlin",
    "scala": "scala",
    "groovy": "groovy",
    "clj": "clojure",
    "cljc": "clojure",
}


def whole(file: SourceFile) -> Code:
    return escaped(Code(file.text, LANGUAGES.get(file.suffix, "text"), file.origin))


def member(file: SourceFile, parsed: ClassFile, symbol: Symbol) -> Code | None:
    """None where the file has no declaration that is surely this member's."""
    candidates: list[Field | Method] = [*parsed.fields, *parsed.methods]
    wanted = (mutf8.shown(symbol.name), mutf8.shown(symbol.descriptor))
    found = next((m for m in candidates if (mutf8.shown(m.name), mutf8.shown(m.descriptor)) == wanted), None)
    if found is None or file.suffix not in ("java", "kt"):
        return None
    declared = _declarations(file.text, file.suffix)
    parts = (members.in_java if file.suffix == "java" else members.in_kotlin)(declared, parsed, found)
    notices = []
    if isinstance(found, Method) and _is_lambda(found, parsed) and ("$" in found.name or not parts):
        parts = members.around(declared, found)
        notices.append(f"{symbol.id} is the body of a lambda in this declaration.")
    if not parts:
        return None
    code = Code(file.text, LANGUAGES[file.suffix])
    text = "\n".join(excerpt(code, part.start, part.end) for part in parts)
    line = file.text.count("\n", 0, parts[0].start) + 1
    return escaped(Code(text, code.language, f"{file.origin}:{line}", notices))


def _is_lambda(method: Method, owner: ClassFile) -> bool:
    if method.name in ("invoke", "invokeSuspend"):
        return (owner.superclass or "").startswith("kotlin/") and owner.enclosing_method is not None
    return "$lambda" in method.name or (
        method.name.startswith("lambda$") and method.access & access.SYNTHETIC > 0
    )


@functools.lru_cache(maxsize=8)
def _declarations(text: str, suffix: str) -> list[Declared]:
    from jarlab.sources.attached import java_source, kotlin_source

    return java_source.declarations(text) if suffix == "java" else kotlin_source.declarations(text)
