"""Secrets and unsafe choices in properties, YAML and POMs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import cast

from jarlab.analysis.findings.rulefiles import Rule, pattern
from jarlab.formats.markup import Document, Malformed
from jarlab.kit.analysis.security.rules import SECRETS, is_match
from jarlab.kit.projects.configuration import Setting, relaxed
from jarlab.kit.projects.findings import Finding, Severity
from jarlab.kit.projects.tree import Tree
from jarlab.kit.secrets import MASK

_SECRET_KEY = re.compile(
    r"(passw(or)?d|passphrase|secret|(api|secret|access|private)\.?key|(auth|access|api)\.?token)$"
)
# Filled in later, encrypted, or no secret at all.
_NOT_A_SECRET = re.compile(
    r"\$|\{\{|\{(cipher|bcrypt)|ENC\(|@[\w.-]+@$|<|#\{|(true|false|null|\*+)$|(classpath|file):"
)
# Texts for people have keys such as login.password.
_TRANSLATIONS = re.compile(
    r"(?i)(messages|labels|strings|bundle|i18n|locale|resources?[_.])|_[a-z]{2}(_\w+)?\.properties$"
)
_FOR_DEVELOPERS = re.compile(r"dev|local|test")
_UNSAFE: dict[str, tuple[str, str, Severity, int, str]] = {
    "management.endpoints.web.exposure.include": (
        r"\*|\b(env|heapdump)\b",
        *("exposed-actuator", "medium", 200, "Endpoints that show settings or memory are exposed over HTTP."),
    ),
    "spring.h2.console.settings.weballowothers": (
        "true",
        *("open-h2-console", "high", 749, "The H2 console, which can run code, accepts other machines."),
    ),
    "server.error.includestacktrace": (
        "(?i)always",
        *("stack-traces-shown", "low", 209, "Clients see the stack trace of every error."),
    ),
}


def faults(setting: Setting, rules: Sequence[Rule]) -> Iterator[Finding]:
    key, value = relaxed(setting.key), setting.value.strip()
    hidden = setting.place._replace(evidence=f"{setting.key}={MASK}")
    for rule in rules:
        if rule.category == SECRETS and rule.literal and is_match(rule, value, rule.literal):
            yield Finding(rule.id, cast(Severity, rule.severity), hidden, rule.message, rule.cwe)
            return
    # The default in ${DB_PASSWORD:default} is as much in the file as a plain value.
    value = re.sub(r"^\$\{[\w.-]+:(.*)\}$", r"\1", value)
    is_casual = bool(_FOR_DEVELOPERS.search(setting.profile))
    is_text = (
        " " in value or _TRANSLATIONS.search(setting.file.rpartition("/")[2]) or "/i18n/" in setting.file
    )
    if _SECRET_KEY.search(key) and value and not is_text and not _NOT_A_SECRET.match(value):
        message = "A secret is written in the file. Read it from the environment, as in ${DB_PASSWORD}."
        yield Finding("secret-setting", "low" if is_casual else "medium", hidden, message, 798)
    elif key in _UNSAFE and not is_casual and pattern(_UNSAFE[key][0]).search(value):
        _, name, severity, cwe, message = _UNSAFE[key]
        yield Finding(name, severity, setting.place, message, cwe)


def plain_repositories(tree: Tree) -> Iterator[Finding]:
    for name, text in tree.texts("pom.xml"):
        try:
            pom = Document(text, name)
        except Malformed as error:
            tree.skip(error.place, f"{error}.")
            continue
        for lists in (each for each in pom.root.walk() if each.tag in ("repositories", "pluginRepositories")):
            for url in lists.all("*/url"):
                if re.match(r"http://(?!localhost\b|127\.)", url.text.strip()):
                    message = "Jars come over plain HTTP, so anyone on the way can replace them. Use https."
                    yield Finding("plain-http-repository", "medium", pom.place(url, whole=True), message, 494)
