"""Which of a POM's profiles hold in a build with no options, on this machine and a current JDK."""

from __future__ import annotations

import platform
import sys

from jarlab.formats.markup import Element


def active_parts(project: Element, is_local: bool) -> list[Element]:
    """The profiles, which win, and then the project itself."""
    activations = project.all("profiles/profile/activation")
    chosen = [each for each in activations if _holds(each, is_local)]
    chosen = chosen or [each for each in activations if each.value("activeByDefault") == "true"]
    return [*(each.parent for each in reversed(chosen) if each.parent), project]


def _holds(activation: Element, is_local: bool) -> bool:
    conditions = [each for each in activation.children if each.tag != "activeByDefault"]
    return bool(conditions) and all(_is_met(each, is_local) for each in conditions)


def _is_met(condition: Element, is_local: bool) -> bool:
    if condition.tag == "jdk":
        return condition.text.strip().startswith("!") or condition.text.replace(" ", "").strip().endswith(
            ",)"
        )
    if condition.tag == "property":
        return any(condition.value(part).startswith("!") for part in ("name", "value"))
    if condition.tag == "os":
        words = [each.text.strip().lower() for each in condition.children if each.tag != "version"]
        return all((word.lstrip("!") in _this_machine()) != word.startswith("!") for word in words)
    # One that depends on a file may well hold, and too many dependencies raise no false alarm.
    return is_local


def _this_machine() -> set[str]:
    systems = {"darwin": ("mac", "mac os x", "unix"), "win32": ("windows",)}
    is_arm = platform.machine().lower() in ("arm64", "aarch64")
    processor = "aarch64" if is_arm else "x86_64" if sys.platform == "darwin" else "amd64"
    return {*systems.get(sys.platform, (sys.platform, "unix")), processor}
