"""A class's outline: header, declaration, counted sections, and what was hidden."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from jarlab.code import Code
from jarlab.errors import InvalidParams
from jarlab.formats import access
from jarlab.formats.declarations import ClassDeclaration, FieldDeclaration, MethodDeclaration, Module, Nesting
from jarlab.progress import check_cancelled
from jarlab.sources.code_writer import comment_text
from jarlab.sources.outline import members
from jarlab.sources.outline.types import TypeWriter, dotted_identifier
from jarlab.symbols import Symbol, package_of

Visibility = Literal["public", "protected", "package", "private"]
Member = TypeVar("Member", FieldDeclaration, MethodDeclaration, Nesting)

# From the widest. Each has its flag, and its word in the count of hidden members.
_LEVELS: dict[str, tuple[int, str]] = {
    "public": (access.PUBLIC, "public"),
    "protected": (access.PROTECTED, "protected"),
    "package": (0, "package-private"),
    "private": (access.PRIVATE, "private"),
}
_INDENT = "  "


class Options(NamedTuple):
    visibility: Visibility = "private"
    include_synthetic: bool = False
    fully_qualified_types: bool = False


def print_outline(
    cls: ClassDeclaration,
    options: Options,
    source_attached: bool,
    nested: Callable[[Nesting], ClassDeclaration],
    comments: Mapping[str, str] | None = None,
) -> Code:
    """`nested` gives the declaration of each member class that is shown."""
    if options.visibility not in _LEVELS:
        raise InvalidParams(
            f"{options.visibility!r} is not a visibility.", f"Use one of {', '.join(_LEVELS)}."
        )

    def attempt(qualified: set[str] | None) -> TypeWriter:
        out = TypeWriter(comments, qualified, compiler_data=options.include_synthetic)
        _Printer(out, cls, options, nested).print(source_attached)
        return out

    out = attempt(None if options.fully_qualified_types or cls.module else set())
    if not options.fully_qualified_types and not cls.module and (clashes := out.clashes() - {cls.name}):
        out = attempt(clashes)
    out.problems[:0] = cls.problems
    return out.finish("outline")


class _Printer:
    def __init__(
        self,
        out: TypeWriter,
        cls: ClassDeclaration,
        options: Options,
        nested: Callable[[Nesting], ClassDeclaration],
    ) -> None:
        self.out, self.cls, self.options, self.nested = out, cls, options, nested
        levels = list(_LEVELS)
        self.shown_levels = levels[: levels.index(options.visibility) + 1]
        self.hidden: Counter[str] = Counter()
        self.gap = ""

    def print(self, source_attached: bool) -> None:
        out, cls = self.out, self.cls
        source = "source attached" if source_attached else "no source attached"
        facts = ", ".join(filter(None, (cls.kind, cls.platform, cls.source_file, source)))
        out.write(f"// {comment_text(f'{cls.name}: {facts}')}\n")
        out.comment_on(cls.name)
        out.learn(cls.nestings)
        out.annotations(cls.annotations, after="\n")
        if cls.module:
            self._module(cls.module)
        elif cls.kind == "package" and not cls.fields and not cls.methods:
            out.write("package ")
            out.symbol(dotted_identifier(package_of(cls.name)), cls.name, declaration=True)
            out.write(";\n")
        else:
            members.write_class(out, cls)
            out.write(" {\n")
            self._fields()
            self._methods()
            self._nested_classes()
            out.write("}\n")
            self._footer()

    def _fields(self) -> None:
        out, cls = self.out, self.cls
        mask = access.ENUM if cls.kind == "enum" else 0
        constants = self._visible([field for field in cls.fields if field.access & mask])
        for field in self._section("Enum constants", constants):
            members.write_enum_constant(out, cls, field)
            out.write(";" if field is constants[-1] else ",")
        for field in self._section("Fields", self._visible([f for f in cls.fields if not f.access & mask])):
            members.write_field(out, cls, field)
            out.write(";")

    def _methods(self) -> None:
        titles = {"<clinit>": "Static initializers", "<init>": "Constructors"}
        methods = self._visible(self.cls.methods)
        for title in (*titles.values(), "Methods"):
            for method in self._section(
                title, [m for m in methods if titles.get(m.name, "Methods") == title]
            ):
                members.write_method(self.out, self.cls, method, implicit=self.options.include_synthetic)

    def _nested_classes(self) -> None:
        own = {n.name: n for n in self.cls.nestings if n.outer == self.cls.name != n.name and n.simple_name}
        for nesting in self._section("Nested classes", self._visible([own[name] for name in sorted(own)])):
            members.write_class(self.out, self.nested(nesting))
            self.out.write(" { ... }")

    def _visible(self, candidates: Sequence[Member]) -> list[Member]:
        shown = []
        for member in candidates:
            level = next((level for level, (bit, _) in _LEVELS.items() if member.access & bit), "package")
            # Only the synthetic flag counts: Scala and Kotlin mark methods that users call as bridges.
            if member.access & access.SYNTHETIC and not self.options.include_synthetic:
                self.hidden["synthetic"] += 1
            elif level not in self.shown_levels:
                self.hidden[level] += 1
            else:
                shown.append(member)
        return shown

    def _section(self, title: str, shown: Sequence[Member]) -> Iterator[Member]:
        """Yield each member once its line has begun."""
        if shown:
            self.out.write(f"{self.gap}{_INDENT}// {title} ({len(shown)})\n")
            self.gap = "\n"
        for member in shown:
            check_cancelled()
            if isinstance(member, Nesting):
                self.out.comment_on(member.name, _INDENT)
            else:
                self.out.comment_on(Symbol(self.cls.name, member.name, member.descriptor).id, _INDENT)
            self.out.write(_INDENT)
            yield member
            self.out.write("\n")

    def _footer(self) -> None:
        hidden, reasons = self.hidden, []
        if levels := [level for level in _LEVELS if hidden[level]]:
            counts = ", ".join(f"{hidden[level]} {_LEVELS[level][1]}" for level in levels)
            reasons.append(f'{counts} (see visibility="{levels[-1]}")')
        if hidden["synthetic"]:
            reasons.append(f"{hidden['synthetic']} synthetic (see include_synthetic)")
        total = hidden.total()
        because = ": " + "; ".join(reasons) if reasons else ""
        self.out.write(f"// {total} member{'' if total == 1 else 's'} hidden{because}\n")

    def _module(self, module: Module) -> None:
        out = self.out
        out.write("open module " if module.open else "module ")
        out.symbol(dotted_identifier(module.name), self.cls.name, declaration=True)
        out.write(" {\n")
        for label, fact in (("Version", module.version), ("Main class", module.main_class)):
            if fact:
                out.comment(f"{label}: {fact}", _INDENT)
        for keyword, name, modifiers, targets in module.directives:
            out.write(f"{_INDENT}{' '.join((keyword, *modifiers))} ")
            self._module_name(keyword, name)
            for target in out.separated(targets, before=" with " if keyword == "provides" else " to "):
                self._module_name(keyword, target)
            out.write(";\n")
        out.write("}\n")

    def _module_name(self, keyword: str, name: str) -> None:
        if keyword in ("uses", "provides"):
            self.out.class_name(name)
        else:
            self.out.write(dotted_identifier(name))
