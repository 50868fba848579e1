"""The overview that a notebook shows for a workspace."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from jarlab.code import printable
from jarlab.formats.classfile import java_release
from jarlab.index.snapshot import Snapshot
from jarlab.symbols import package_of
from jarlab.wording import listed
from jarlab.workspace.base import WorkspaceBase

_MOST_PACKAGES = 8
_MOST_ARCHIVES = 4
_CELL = "text-align:left;padding:2px 16px 2px 0;vertical-align:top;overflow-wrap:anywhere"
_QUIET = "color:var(--jp-content-font-color2,#666)"


class Display(WorkspaceBase):
    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if self._snapshot is None:
            return {"text/plain": repr(self)}
        facts = _facts(self._snapshot)
        packages = Counter(map(package_of, self._snapshot.class_names())).most_common(_MOST_PACKAGES)
        packages = [(name or "(default package)", count) for name, count in packages]
        return {
            "text/plain": _plain(self.name, facts, packages),
            "text/html": _html(self.name, facts, packages),
        }


def _facts(snapshot: Snapshot) -> dict[str, str]:
    from jarlab.analysis import catalog
    from jarlab.index.packages import apps

    facts = snapshot.facts
    counts = {"classes": len(facts.classes)} | {
        name: len(facts.tables[name]) for name in ("methods", "fields", "calls", "strings")
    }
    found = {"Rows": ", ".join(f"{count:,} {name}" for name, count in counts.items())}
    versions = sorted({version for version in facts.classes["version"].tolist() if version > 0})
    if versions:
        found["Compiled for"] = "Java " + " to ".join(
            dict.fromkeys(str(java_release(one)) for one in (versions[0], versions[-1]))
        )
    if dex_files := int((facts.units["file_id"] >= 0).sum()):
        found["DEX files"] = f"{dex_files:,}"
    manifest = snapshot.archives[0].manifest
    if main := manifest.get("Start-Class") or manifest.get("Main-Class"):
        found["Main class"] = main
    if len(snapshot.archives) > 1:
        found["Archives"] = _some([archive.label for archive in snapshot.archives])
    if snapshot.classpath.libs:
        found["Libraries"] = _some([archive.label for archive in snapshot.classpath.libs])
    if shadowed := int((~facts.copy_is_loaded).sum()):
        found["Set aside"] = (
            f"{shadowed:,} of {len(facts.copies):,} definitions would not be loaded: see class_copies"
        )
    if snapshot.android_packages and (package := apps(snapshot)[0].base.stated("package")):
        found["Android package"] = package
    if problems := len(catalog.table(snapshot, "problems")):
        found["Problems"] = f"{problems:,}: see problems"
    return found


def _some(labels: Sequence[str]) -> str:
    return listed((label.rpartition("/")[2] for label in labels), _MOST_ARCHIVES)


def _plain(name: str, facts: dict[str, str], packages: list[tuple[str, int]]) -> str:
    lines = [name, *(f"  {label}: {value}" for label, value in facts.items())]
    if packages:
        lines += ["  Largest packages:", *(f"  {count:7,}  {package}" for package, count in packages)]
    return "\n".join(map(printable, lines))


def _html(name: str, facts: dict[str, str], packages: list[tuple[str, int]]) -> str:
    from html import escape

    def row(label: str, value: str) -> str:
        cells = f'<td style="{_CELL};{_QUIET}">{label}</td><td style="{_CELL}">{value}</td>'
        return f'<tr style="background:none">{cells}</tr>'

    def bar(package: str, count: int) -> str:
        width = max(1, round(120 * count / packages[0][1]))
        return (
            f'<div><span style="display:inline-block;width:120px"><span style="display:inline-block;'
            f'height:0.7em;width:{width}px;background:var(--jp-brand-color1,#1976d2)"></span></span>'
            f'<span style="display:inline-block;width:4em;text-align:right;margin-right:1em">{count:,}</span>'
            f"{escape(package)}</div>"
        )

    rows = [row(label, escape(value)) for label, value in facts.items()]
    if packages:
        rows.append(row("Largest packages", "".join(bar(*package) for package in packages)))
    # The classes keep MathJax from reading `Outer$Inner$1` as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><strong>{escape(name)}</strong>'
        f'<table style="margin:4px 0;table-layout:auto">{"".join(rows)}</table></div>'
    )
