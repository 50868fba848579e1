"""Two snapshots compared: the differences, each classed by chapter 13 of the Java Language Specification."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from jarlab.analysis.compare.build import Build
from jarlab.analysis.compare.class_rules import judge_class, judge_module
from jarlab.analysis.compare.differences import member_differences
from jarlab.analysis.compare.files import Digested
from jarlab.analysis.compare.member_rules import Judgement, MemberRules
from jarlab.analysis.compare.model import JavaClass
from jarlab.analysis.compare.report import Change, Finding, Report
from jarlab.analysis.compare.structure import Structure
from jarlab.analysis.unread import GIVE_CODE
from jarlab.code import Code
from jarlab.errors import BadArchive, InvalidParams, JarlabError
from jarlab.formats.access import PUBLIC
from jarlab.formats.classfile import ClassFile, java_release
from jarlab.formats.collector import collector_paused
from jarlab.index.snapshot import Snapshot
from jarlab.progress import check_cancelled
from jarlab.symbols import Symbol, package_of, simple_name
from jarlab.wording import listed

MODULE = Symbol("module-info")
LONGEST_OBFUSCATED = 3
_FEWEST_SHUFFLED = 5


class Comparison:
    def __init__(self, old: Snapshot, new: Snapshot, match: bool = False) -> None:
        """With `match`, the new build is read in the names that the old one has for the same code."""
        self.old, self.new, self.aligned = old, new, new
        self._is_matched = match
        if match:
            from jarlab.analysis.compare.aligning import align

            self.aligned = align(old, new)
        self._report = Report()
        self._inherited: set[tuple[Symbol | None, Symbol | None, str]] = set()
        self._outside: dict[str, set[str]] = {}
        with collector_paused():
            digests: dict[bytes, Digested] = {}
            self.before, self.after = Build(old, digests), Build(self.aligned, digests)
            if not (self.before.archives or self.before.modules):
                raise no_classes(old)
            if self.before.archives and self.before.archives.keys() <= self.before.faults.keys():
                name, fault = min(self.before.faults.items())
                raise BadArchive(
                    f"{old.name} has no readable class, so there is nothing to check. {name}: {fault}"
                )
            self._structure = Structure(self.before, self.after, self._report)
            self._structure.compare()
            self._judge()
            rows = [*self._report.rows.values(), *self._modules()]
        if match:
            from jarlab.analysis.compare.aligning import in_own_names

            rows = [in_own_names(row, self.aligned, new) for row in rows]
        self.changes = sorted(rows, key=lambda row: (row.rank, row.symbol, row.change))

    @property
    def recompiled(self) -> int:
        return self._structure.recompiled

    def source(self, text: str) -> Code:
        """A unified diff of a class, or of each overload: named as in `symbol`, or as in the new build."""
        from jarlab.editing.snapshot import edited
        from jarlab.index.resolver import pick, resolve_all, without_bridges
        from jarlab.sources.diff import diff_symbols

        found: list[Symbol] = []
        for snapshot in (self.old, self.aligned):
            try:
                fitting = without_bridges(snapshot, resolve_all(snapshot, text))
            except JarlabError as error:
                if error.code not in ("CLASS_NOT_FOUND", "MEMBER_NOT_FOUND"):
                    raise
                continue
            if not found and len({one.owner for one in fitting}) > 1:
                fitting = [pick(snapshot, text, fitting)]
            # The new build may have more overloads, but its namesakes in other classes were not meant.
            found += [one for one in fitting if not found or one.owner == found[0].owner]
        if not found:
            own = pick(self.new, text, resolve_all(self.new, text))
            found = [edited(self.aligned).names.symbol(edited(self.new).original(own))]
        return diff_symbols(self.old, self.aligned, list(dict.fromkeys(found)))

    @cached_property
    def notices(self) -> list[str]:
        found = []
        had, has = (_java(build) for build in (self.before, self.after))
        if had and has > had:
            found.append(
                f"The new build needs Java {java_release(has)}, and the old one {java_release(had)}."
            )
        if self.before.archives and not self.after.archives and not self.new.classpath.libs:
            found.append(
                f"{self.new.name} has no classes. If its code has moved to a dependency, such as Kotlin's "
                "artifacts that end in -jvm, compare with that one, or give maven in libs."
            )
        if not self._is_matched and (doubt := self._doubt_about_names()):
            found.append(f"{doubt} To pair classes by their code, give match.")
        if self._structure.mixed:
            found.append("Bodies are not compared between class files and DEX.")
        if missing := sorted({row.missing for row in self.changes if row.missing}):
            found.append(f"Some changes cannot be judged without {listed(missing, 3)}: give libs.")
        return found

    def _doubt_about_names(self) -> str | None:
        shared = self.before.archives.keys() & self.after.archives.keys()
        if self.before.archives and self.after.archives and not shared:
            return "No class has the same name in both builds."
        short = {name for name in shared if len(simple_name(name)) <= LONGEST_OBFUSCATED}
        changed = short & (self._structure.names.keys() | self._structure.headers)
        is_shuffled = len(changed) >= _FEWEST_SHUFFLED and 3 * len(changed) > len(short)
        return "These builds seem to be obfuscated, each with other names." if is_shuffled else None

    def _judge(self) -> None:
        before, after = self.before, self.after
        # Supertypes come first, so that a change stands with the class in which clients first meet it.
        for name in sorted(before.archives, key=lambda one: (len(before.linker.lineage(one)), one)):
            check_cancelled()
            if name not in after.archives and before.is_public(name):
                library = after.find(name)
                finding = (
                    Finding("removed", "now in a library or the platform")
                    if library
                    else Finding("removed", "", True, True)
                )
                self._report.add(Symbol(name), [finding])
            had, has = before.linker.lineage(name), after.linker.lineage(name)
            is_reshaped = had != has or not self._structure.headers.isdisjoint(had)
            if not (is_reshaped or any(map(self._touched, had)) or name not in after.archives):
                continue
            if before.is_public(name) and (old := before.find(name)) and (new := after.find(name)):
                if is_reshaped or name not in after.archives:
                    self._report.add(Symbol(name), judge_class(before, old, after, new))
                if new.code.access & PUBLIC:
                    rules = MemberRules(before, old, after, new)
                    for member in sorted(self._names_to_judge(old, new)):
                        for judgement in rules.judge(member):
                            self._place(name, self._settled(judgement))

    def _settled(self, judgement: Judgement) -> Judgement:
        """No library would clear up a doubt about a member whose own type was removed."""
        old, new, finding = judgement
        gone = finding.missing
        is_removed = gone in self.before.archives and gone not in self.after.archives
        is_named = old and gone and f"L{gone.replace('.', '/')};" in old.symbol.descriptor
        if is_removed and is_named and finding.binary is not None:
            return old, new, finding._replace(source=True, missing=None)
        return judgement

    def _touched(self, name: str) -> set[str]:
        """The names of the members that the class declares differently, wherever it is loaded from."""
        if name in self.before.archives and name in self.after.archives:
            return self._structure.names.get(name, set())
        if name not in self._outside:
            old, new = self.before.find(name), self.after.find(name)
            data = [one.code.data if one and isinstance(one.code, ClassFile) else one for one in (old, new)]
            self._outside[name] = set() if data[0] == data[1] else _all_names(old, new)
        return self._outside[name]

    def _names_to_judge(self, old: JavaClass, new: JavaClass) -> set[str]:
        before, after = self.before, self.after
        had, has = before.linker.lineage(old.name), after.linker.lineage(old.name)
        rows = self._report.rows
        # Other type arguments give inherited members other types.
        is_retyped = any((Symbol(name), "generics_changed") in rows for name in had)
        found: set[str] = set()
        for name in {**had, **has}:
            found |= self._touched(name)
            is_own = name == old.name or not before.is_public(name)
            if name not in had or (is_own and (name not in has or is_retyped)):
                found |= _all_names(before.find(name), after.find(name))
        return found - {"<clinit>"}

    def _place(self, name: str, judgement: Judgement) -> None:
        """Put a finding on the row of the declaration that caused it, or on a new one for the class."""
        old, new, finding = judgement
        rows, change = self._report.rows, finding.change
        was, now = old and old.symbol, new and new.symbol
        # The row of a lost supertype stands for all that clients inherited from it.
        if (
            was
            and not now
            and was.owner not in self.after.linker.lineage(name)
            and self.before.is_public(was.owner)
        ):
            return
        fitting = [(was, change), (now, change), *([(was, "removed"), (now, "added")] if was != now else [])]
        # A supertype that inherits the member in the same way has the row already.
        heirs = self.after.linker.lineage(name) if (was, now, change) in self._inherited else ()
        member = was or now or MODULE
        fitting += [(member._replace(owner=heir), change) for heir in heirs]
        own = member._replace(owner=name), change
        symbol, placed = next(((one, what) for one, what in fitting if one and (one, what) in rows), own)
        self._inherited.add((was, now, change))
        notes = []
        if old and new and was != now:
            notes += [one.detail for one in member_differences(old, new, None) if one.change == change]
            if notes and placed == "added":
                notes[0] = f"in place of the one from {old.symbol.owner}: {notes[0]}"
        if (
            symbol.owner != name
            and not self.before.is_public(symbol.owner)
            and not rows[symbol, placed].public
        ):
            notes.append(f"clients reach it through {name}")
        elif (symbol, placed) not in rows and (owner := (now or was or MODULE).owner) != name:
            notes.append(f"inherited from {owner}")
        details = [Finding(placed, note) for note in notes]
        self._report.add(symbol, [*details, finding._replace(change=placed)])

    def _modules(self) -> Iterator[Change]:
        before, after = self.before, self.after
        if not before.modules and not after.modules:
            return
        # Bundled libraries pair by their modules' names; the archives that were named, by position.
        first = self.old.archives[0], self.aligned.archives[0]
        named = {module.name: module for archive, module in after.modules.items() if archive is not first[1]}
        pairs = [(before.modules.get(first[0]), after.modules.get(first[1]))]
        pairs += [
            (one, named[one.name])
            for at, one in before.modules.items()
            if at is not first[0] and one.name in named
        ]
        kept = (name for name, at in before.archives.items() if at is first[0] and name in after.archives)
        packages = set() if pairs[0][0] else {package_of(name) for name in kept if before.is_public(name)}
        for old, new in pairs:
            for change, detail, binary, source, _ in judge_module(old, new, packages):
                yield Change(MODULE, change, binary, source, True, detail, None, MODULE)


def no_classes(snapshot: Snapshot) -> InvalidParams:
    """Nothing could break, so a check in CI would pass for ever."""
    return InvalidParams(f"{snapshot.name} has no classes, so there is nothing to check.", GIVE_CODE)


def _all_names(*classes: JavaClass | None) -> set[str]:
    return {name for one in classes if one for name in one.by_name}


def _java(build: Build) -> int:
    """The highest major version that every runtime has to load."""
    plain = (name for name, archive in build.archives.items() if "/versions/" not in archive.roots[0])
    return max((build.files[name].major_version for name in plain if name in build.files), default=0)
