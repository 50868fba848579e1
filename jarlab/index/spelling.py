"""The ways in which people write a symbol, taken apart. Nothing here looks anything up."""

from __future__ import annotations

import re
from typing import NamedTuple

from jarlab.formats import descriptors
from jarlab.symbols import Symbol

_FRAME = re.compile(
    r"(?:at\s+)?(?:[^\s/()]*/){0,2}(?P<owner>[^\s/()]+)\.(?P<name>[^\s./()]+)\s?"
    r"\((?:[^()]*:(?P<line>-?\d{1,9})|[^(),]+\.(?:java|kt|scala|groovy|clj)"
    r"|Native Method|Unknown Source|SourceFile)\)"
    r"(?:\s.*)?"
)
_CLASS_ROOT = re.compile(r"^(?:(?:BOOT|WEB)-INF/classes/)?(?:META-INF/versions/\d+/)?")
_FILE_SUFFIX = re.compile(r"\.(?:class|java|smali)$")
# androguard prints `La/B; bar (I J)V` and `La/B;->count I`.
_SPACED = re.compile(r"(?P<owner>L[^\s;]+;)(?: |->)(?P<name>[^\s(:]+)(?: |(?=\())(?P<type>\(.*|\S+)")
# Soot and FlowDroid print `<a.B: void bar(int)>`.
_SOOT = re.compile(r"<(?P<owner>\S+): \S+ (?P<member>\S+)>")
# javap -c prints `Method a/B."<init>":(I)V`, and Recaf `a/B.count I`.
_OPERAND = re.compile(
    r'(?:// )?(?:(?:Field|Method|InterfaceMethod) )?(?P<owner>\S+)\."?(?P<name>[^\s."]+)"?[: ](?P<type>\S+)'
)
# Reflection and linkage errors print `public void a.B.bar(int) throws a.C`.
_DECLARATION = re.compile(
    r"'?(?:[\w.$\[\]]+ )+(?P<owner>[^\s(]+)\.(?P<member>[^\s.(]+\([^()]*\))(?: throws .*|')?"
)
# adb and logcat print `com.acme/.Main` and `com.acme/org.other.Sync`.
_COMPONENT = re.compile(r"(?P<package>[\w.]+)/(?P<name>[\w$]*\.[\w.$]+)")
_RETURN_TYPE = re.compile(r"(?<=\))[: ] *(?P<type>[\w.$\[\]]+)$")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")


class Reading(NamedTuple):
    """One way to understand a text: a class, and perhaps a member of it."""

    owner: str
    member: str | None = None
    line: int | None = None


def readings(text: str) -> list[Reading]:
    """Likeliest first. Obfuscated names may hold any of the separators, so all that fit are given."""
    if frame := _FRAME.fullmatch(text):
        return [Reading(frame["owner"], frame["name"], int(frame["line"]) if frame["line"] else None)]
    found = [Reading(text)]
    for separator in ("->", "#", "::"):
        owner, _, member = text.partition(separator)
        found.append(Reading(owner, member))
    head, parenthesis, tail = text.partition("(")
    owner, _, member = text.rpartition(".")
    found.append(Reading(owner, member))
    if parenthesis:
        owner, _, name = head.rpartition(".")
        found += [Reading(owner, f"{name}({tail}"), Reading(head, f"<init>({tail}")]
    for spaced in filter(None, (_SPACED.fullmatch(text), _OPERAND.fullmatch(text))):
        descriptor = spaced["type"].replace(" ", "")
        found.append(Reading(spaced["owner"], spaced["name"] + ":" * (descriptor[0] != "(") + descriptor))
    for declared in filter(None, (_SOOT.fullmatch(text), _DECLARATION.fullmatch(text))):
        found.append(Reading(declared["owner"], declared["member"]))
    return [reading for reading in dict.fromkeys(found) if reading.owner and reading.member != ""]


def class_spellings(text: str) -> list[str]:
    """The dotted names that `a/B`, `La/B;`, `a/B.class` and an Android component's name may stand for."""
    if text.startswith("L") and text.endswith(";"):
        text = text[1:-1]
    bare = _FILE_SUFFIX.sub("", _CLASS_ROOT.sub("", text.replace("\\", "/").lstrip("/")))
    if (component := _COMPONENT.fullmatch(bare)) and "." in component["package"]:
        bare = component["package"] * component["name"].startswith(".") + component["name"]
    return list(dict.fromkeys([text.replace("/", "."), bare.replace("/", ".").removeprefix(".")]))


def ends_with_name(class_name: str, written: str) -> bool:
    """Whether `written` is the class's name or a tail of it, with `.` or `$` before a nested class."""
    if len(written) > len(class_name):
        return False
    tail = ("." + class_name)[-len(written) - 1 :]
    return all(
        ours == theirs or (ours, theirs) == ("$", ".")
        for ours, theirs in zip(tail, "." + written, strict=True)
    )


def spells_exactly(member: Symbol, written: str) -> bool:
    return written in (member.name, member.name + member.descriptor, f"{member.name}:{member.descriptor}")


def spells_loosely(member: Symbol, written: str) -> bool:
    """`bar(int, String)`, `bar(I)`, jadx's `bar(int):void` and `count:int`, or a constructor by its class."""
    if member.kind == "field" and written.startswith(f"{member.name}:"):
        wanted_type = erased(written[len(member.name) + 1 :]).strip()
        return ends_with_name(descriptors.java_type(member.descriptor), wanted_type)
    name, parenthesis, rest = written.partition("(")
    name = name.strip()
    if name != member.name and not (
        member.name == "<init>" and (name == "new" or ends_with_name(member.owner, name))
    ):
        return False
    if not parenthesis:
        return True
    if member.kind != "method":
        return False
    if f"({rest}" in (member.descriptor, member.descriptor[: member.descriptor.find(")") + 1]):
        return True
    parameters, result = descriptors.split_method(member.descriptor)
    if returned := _RETURN_TYPE.search(rest):
        if not ends_with_name(descriptors.java_type(result), returned["type"]):
            return False
        rest = rest[: returned.start()]
    if not rest.endswith(")"):
        return False
    wanted = [parameter_type(part) for part in erased(rest[:-1]).split(",") if part.strip()]
    declared = [descriptors.java_type(part) for part in parameters]
    return len(wanted) == len(declared) and all(map(ends_with_name, declared, wanted))


def erased(written: str) -> str:
    """Without type arguments."""
    while (shorter := _TYPE_ARGUMENTS.sub("", written)) != written:
        written = shorter
    return written


def parameter_type(written: str) -> str:
    """`String[]` for `final String... names`."""
    dimensions = written.count("[") + written.count("...")
    words = re.sub(r"\.\.\.|[\[\]]|@\S+|\bfinal\b", " ", written).split()
    return (words[0] if words else "") + "[]" * dimensions
