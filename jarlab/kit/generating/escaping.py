"""A user's text, made to stay text in each language that the generators write."""

from __future__ import annotations

import html
import json
import re
from typing import Any

from jarlab.formats.java_escapes import unicode_escape
from jarlab.sources.java_literals import quoted

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PLAIN_YAML = re.compile(r"(?!(?i:true|false|null|yes|no|on|off|y|n)\Z)[A-Za-z][\w./-]*", re.ASCII)


def java_string(text: str) -> str:
    """A literal with its quotes, in ASCII, so that it means the same under any `-encoding`."""
    return _in_ascii(quoted(str(text)))


def java_comment(text: str) -> str:
    """One line that can stand in any comment. javac reads a backslash and a `u` even there."""
    line = " ".join(_NOT_IN_XML.sub(" ", str(text)).split())
    return re.sub(r"\\(?=u)", "&#92;", line).replace("*/", "*&#47;")


def javadoc(text: str) -> str:
    return java_comment(html.escape(str(text), quote=False).replace("@", "&#64;"))


def xml(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub("\ufffd", str(text)))


def properties_text(text: str, *, key: bool = False) -> str:
    """As `java.util.Properties` reads it back from Latin-1."""
    escaped = re.sub(r"[\\ =:#!]" if key else r"\\|^ | \Z", r"\\\g<0>", str(text))
    return _in_ascii(escaped)


def yaml_scalar(value: Any) -> str:
    if isinstance(value, str) and _PLAIN_YAML.fullmatch(value):
        return value
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)


def _in_ascii(text: str) -> str:
    return re.sub(r"[^ -~]", lambda found: unicode_escape(found[0]), text)
