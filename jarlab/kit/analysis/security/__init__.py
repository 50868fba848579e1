"""Security findings in a project's sources and settings."""

from __future__ import annotations

from jarlab.analysis.findings.rulefiles import load_rules
from jarlab.formats.markup import Place
from jarlab.kit.analysis.security import flows, rules, unsafe_settings
from jarlab.kit.javasyntax.values import Values
from jarlab.kit.projects.configuration import settings_in
from jarlab.kit.projects.findings import Finding
from jarlab.kit.projects.tree import Tree, is_test


def check(tree: Tree, include_tests: bool) -> list[Finding]:
    known = load_rules()
    found: list[Finding] = []
    for source in tree.java():
        if include_tests or not is_test(source.name):
            values = Values(source)
            found += rules.without_secrets([*rules.matches(values, known), *flows.faults(values)], known)
            if (line := source.syntax_error()) is not None:
                tree.skip(Place(source.name, line, "syntax error"), "the code here does not parse.")
    found += [each for setting in settings_in(tree) for each in unsafe_settings.faults(setting, known)]
    found += unsafe_settings.plain_repositories(tree)
    return [each for each in found if include_tests or not is_test(each.place.file)]
