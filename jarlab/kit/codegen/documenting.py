"""A Markdown reference of Java sources, or Javadoc drafts in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jarlab.errors import ClassNotFound, InvalidParams
from jarlab.formats.syntax_trees import children, text_of, walk
from jarlab.kit.codegen import javadoc_text
from jarlab.kit.codegen.behaviour import behaviour, returned_field
from jarlab.kit.codegen.given import TEMPLATES, source_of
from jarlab.kit.generating import names
from jarlab.kit.generating.files import Generated, java_path
from jarlab.kit.javasyntax.declarations import Declaration, find_type, types
from jarlab.kit.javasyntax.source import JavaSource
from jarlab.kit.saved_text import Edit
from jarlab.kit.walking import files_under

_LEVELS = ("public", "protected", "package", "private")
_SECTIONS = {"constant": "Constants", "field": "Fields", "constructor": "Constructors", "method": "Methods"}
_LONGEST_VALUE = 80


def generate(
    path: Path | None, code: str | None, format_: str, visibility: str
) -> tuple[list[Generated], dict[str, Any]]:
    skipped: list[str] = []
    files, undocumented = [], 0
    for source in _sources(path, code, skipped):
        visible = _visible(source, _LEVELS.index(visibility))
        if visible:
            bare = {
                each.node.id: each for members in visible.values() for each in members[::-1] if _is_bare(each)
            }
            undocumented += len(bare)
            name = java_path(source.qualified(find_type(source, None)[0]))
            if format_ == "markdown":
                files.append(Generated(f"{name.removesuffix('.java')}.md", _markdown(source, visible)))
            else:
                text = source.edited(_draft(source, each) for each in bare.values())
                files.append(Generated(name, text, source.encoded(text)))
    if not files:
        raise ClassNotFound(
            f"{path or 'The code'} has no class that is {visibility} or more visible.",
            " ".join(skipped[:3]) or "visibility=private includes all.",
        )
    names.distinct((file.path for file in files), "class, in several source roots,")
    return files, {"undocumented": undocumented} | ({"skipped": skipped} if skipped else {})


def _sources(path: Path | None, code: str | None, skipped: list[str]) -> Iterator[JavaSource]:
    if path is None or code is not None or not path.is_dir():
        yield source_of(path, code)
        return
    for file in files_under(path, ".java"):
        try:
            yield source_of(file, None)
        except InvalidParams as error:
            skipped.append(error.message)


def _visible(source: JavaSource, least: int) -> dict[str, list[Declaration]]:
    """Each type, followed by its members."""

    def shown(declaration: Declaration) -> bool:
        return _LEVELS.index(next(iter(declaration.modifiers.intersection(_LEVELS)), "package")) <= least

    found: dict[str, list[Declaration]] = {}
    for name, declaration in types(source).items():
        outer = name.rpartition(".")[0]
        if shown(declaration) and (not outer or outer in found):
            found[name] = [declaration, *filter(shown, declaration.members(*_SECTIONS))]
    return found


def _is_bare(declaration: Declaration) -> bool:
    return declaration.javadoc is None and "Override" not in declaration.annotations


def _markdown(source: JavaSource, visible: dict[str, list[Declaration]]) -> str:
    pages = []
    for name, (declaration, *members) in visible.items():
        sections = {
            heading: [_entry(each) for each in members if each.kind == kind]
            for kind, heading in _SECTIONS.items()
        }
        pages.append(_entry(declaration) | {"name": source.qualified(name), "sections": sections})
    return TEMPLATES.render("reference.md", types=pages)


def _entry(declaration: Declaration) -> dict[str, Any]:
    comment, signature = declaration.javadoc, _signature(declaration)
    paragraphs, tags = javadoc_text.read(text_of(comment)) if comment else ([], [])
    return {
        "name": declaration.name,
        "signature": signature,
        "fence": javadoc_text.fence_for(signature),
        "paragraphs": paragraphs,
        "tags": tags,
    }


def _signature(declaration: Declaration) -> str:
    node = declaration.node
    if declaration.kind == "field":
        value = text_of(declaration.value)
        constant = "final" in declaration.modifiers or node.type == "constant_declaration"
        short = constant and 0 < len(value) <= _LONGEST_VALUE and "\n" not in value
        modifiers = [" ".join(text_of(each).split()) for each in children(node, "modifiers")]
        return " ".join([*modifiers, declaration.type, declaration.name, *["=", value] * short])
    end = declaration.body.start_byte if declaration.body else node.end_byte
    head = bytearray((node.text or b"")[: end - node.start_byte])
    for part in (part for child in node.children if child.start_byte < end for part in walk(child)):
        if part.is_extra:
            start = part.start_byte - node.start_byte
            head[start : part.end_byte - node.start_byte] = b" " * (part.end_byte - part.start_byte)
    return re.sub(r"\s*[\r\n]\s*", " ", head.decode()).strip().removesuffix(";").replace("( ", "(")


def _draft(source: JavaSource, declaration: Declaration) -> Edit:
    """Worded from the names, for a person to improve."""
    tags = [f"param <{name}> the type of {name}" for name in declaration.type_variables]
    if declaration.node.type != "compact_constructor_declaration":
        tags += [f"param {each.name} the {names.in_words(each.name)}" for each in declaration.parameters]
    field = returned_field(declaration) if declaration.kind == "method" else None
    if declaration.kind == "method" and declaration.type != "void":
        tags.append(f"return the {names.in_words(field or 'result')}")
    reasons: dict[str, list[str]] = {name: [] for name in declaration.throws}
    for guard in [] if declaration.is_type else behaviour(declaration).guards:
        reason = f"{{@code {guard.parameter}}} is {guard.word.lower().replace('zero', 'out of range')}"
        reasons.setdefault(guard.exception, []).append(reason)
    tags += [f"throws {name} if {' or '.join(why) or 'it fails'}" for name, why in reasons.items()]
    summary = (
        f"Returns the {names.in_words(field)}."
        if field
        else f"{names.in_words(declaration.name).capitalize()}."
    )
    if declaration.kind == "constructor":
        summary = f"Creates an instance of {{@code {declaration.name}}}."
    comment = TEMPLATES.render("javadoc", summary=summary, tags=tags)
    at = declaration.node.start_byte
    return Edit(at, at, comment.replace("\n", "\n" + source.indent_at(declaration.node)))
