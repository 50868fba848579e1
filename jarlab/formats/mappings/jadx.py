"""jadx's `.jobf` format. It gives a package's last part, or a class's own name, an alias."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from jarlab.formats.mappings.model import Mappings
from jarlab.formats.mappings.parsing import Malformed, Parser
from jarlab.formats.mappings.selecting import Translation

_DEFAULT_PACKAGE = "defpackage/"


def read(parser: Parser, lines: Sequence[str]) -> None:
    aliases: dict[str, str] = {}
    for _, row in parser.rows(lines):
        if len(row) != 4 or row[0] not in ("p", "c", "f", "m") or row[2] != "=":
            raise Malformed("p, c, f or m, then `old = new`, is expected")
        kind, old, _, new = row
        if kind == "p":
            aliases[old.replace(".", "/")] = new.replace(".", "/")
        elif kind == "c":
            parser.add_class((_internal(old), new))
        else:
            member, mark, descriptor = old.partition("(") if kind == "m" else old.rpartition(":")
            owner, _, name = member.rpartition(".")
            if kind == "m":
                parser.add_method(parser.owner(_internal(owner)), (name, new), mark + descriptor)
            else:
                parser.add_field(parser.owner(_internal(owner)), (name, new), descriptor)
    _spell_out(parser.mappings, aliases)


def _spell_out(mappings: Mappings, aliases: dict[str, str]) -> None:
    """Turn the aliases into whole names."""
    whole: dict[str, str] = {}
    for owner in sorted(mappings.classes, key=lambda owner: len(owner.names[0])):
        old, alias = owner.names
        package, _, last = old.rpartition("/")
        outer = old.rpartition("$")[0] if "$" in last[1:] else ""
        moved = (_moved(package, aliases) + "/").lstrip("/")
        if "/" in alias:
            whole[old] = alias.removeprefix(_DEFAULT_PACKAGE)
        elif outer and "$" not in alias and (alias or outer in whole):
            new_outer = whole.get(outer) or moved + outer.rpartition("/")[2]
            whole[old] = f"{new_outer}${alias or old[len(outer) + 1 :]}"
        elif alias:
            whole[old] = moved + alias
        owner.names = old, whole.get(old, "")
    packages = dict.fromkeys((*aliases, *(owner.names[0].rpartition("/")[0] for owner in mappings.classes)))
    mappings.packages = [(old, new) for old in packages if (new := _moved(old, aliases)) != old]


def write(mappings: Mappings) -> Iterator[str]:
    aliases: dict[str, str] = {}
    for old, name in sorted(mappings.packages):
        parent, _, last = name.rpartition("/")
        if old and name and _moved(old, aliases) != name:
            aliases[old] = last if parent == _moved(old.rpartition("/")[0], aliases) else name
            yield f"p {_dotted(old)} = {_dotted(aliases[old])}"
    new = Translation(mappings, 1)
    for owner in mappings.classes:
        old, name = owner.names[0], new.class_name(owner.names[0])
        package, _, last = name.rpartition("/")
        leaves_outer = "$" in old.rpartition("/")[2][1:] and "$" not in last
        if package != _moved(old.rpartition("/")[0], aliases) or leaves_outer:
            yield f"c {_dotted(old)} = {_dotted(name if package else _DEFAULT_PACKAGE + name)}"
        elif owner.names[1]:
            yield f"c {_dotted(old)} = {last}"
        for field in owner.fields:
            if field.descriptor and field.names[1]:
                yield f"f {_dotted(old)}.{field.names[0]}:{field.descriptor} = {field.names[1]}"
        for method in owner.methods:
            if method.names[1]:
                yield f"m {_dotted(old)}.{method.names[0]}{method.descriptor} = {method.names[1]}"


def _moved(package: str, aliases: dict[str, str]) -> str:
    old = new = ""
    for part in package.split("/"):
        old += part
        alias = aliases.get(old, part)
        new = (alias if "/" in alias else new + alias) + "/"
        old += "/"
    return new[:-1]


def _internal(name: str) -> str:
    return name.replace(".", "/").removeprefix(_DEFAULT_PACKAGE)


def _dotted(name: str) -> str:
    return name.replace("/", ".")
