"""The code of the selected class, and the way back to where the user has been."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from jarlab.code import Span
from jarlab.errors import InvalidParams, JarlabError
from jarlab.index.snapshot import Snapshot
from jarlab.sources.attached import has_source
from jarlab.sources.dex_classes import is_dex
from jarlab.sources.source import provenance, source
from jarlab.symbols import Symbol, package_of, parse_id, simple_name
from jarlab.viewers import stills
from jarlab.viewers.document import Document
from jarlab.viewers.naming import pin, shortened, unpin
from jarlab.viewers.pane import Drawing, Pane, action
from jarlab.viewers.texts import Form, checked_form, class_document, entry_document
from jarlab.workspace.showing import Showing

if TYPE_CHECKING:
    from jarlab.workspace import Workspace

_LONGEST_TRAIL = 200
_STILL_LINES = 24


class Place(NamedTuple):
    """A pinned symbol, or an entry's name."""

    subject: Symbol | str
    use_of: Symbol | None = None
    line: int | None = None
    """Where the user was, if not at the declaration."""


class CodePane(Pane):
    def __init__(self, workspace: Workspace, form: Form = "source") -> None:
        super().__init__(workspace)
        self._place: Place | None = None
        self._back: tuple[Place, ...] = ()
        self._forward: tuple[Place, ...] = ()
        self._jump = 0
        self.switch(form)

    def selected(self) -> None:
        if selection := self.selection:
            self._visit(pin(self.snapshot, selection))

    def shown(self, showing: Showing) -> None:
        if showing.entry is not None:
            self._visit(showing.entry)
        elif showing.symbol is not None and self._place:
            use_of = pin(self.snapshot, parse_id(showing.use_of)) if showing.use_of else None
            self._move(Place(self._place.subject, use_of))

    @action
    def switch(self, form: Form) -> None:
        self._form = checked_form(form)
        self._move(self._place and self._place._replace(line=None))

    @action
    def follow(self, symbol: str, line: int) -> None:
        """Go to a declaration, from that line."""
        target = parse_id(self.workspace.resolve(symbol))
        place = self._place and self._place._replace(line=line)
        self._remember(place)
        self._move(Place(pin(self.snapshot, target)))
        self.workspace.selection = target.id

    @action
    def point(self, line: int, symbol: str | None = None) -> None:
        """Select a declaration that is in sight, or the one around a line, and leave the text where it is."""
        if self._place and isinstance(self._place.subject, Symbol):
            symbol = symbol or self._document(self.snapshot)[0].enclosing(line)
            if symbol:
                self._place = Place(pin(self.snapshot, parse_id(self.workspace.resolve(symbol))), line=line)
                self.workspace.selection = symbol

    @action
    def method_at(self, line: int) -> str:
        symbol = self._document(self.snapshot)[0].enclosing(line)
        if symbol is None or parse_id(symbol).kind != "method":
            raise InvalidParams("This is no variable of a method.")
        return symbol

    @action
    def back(self) -> None:
        if self._back and self._place:
            self._forward = (*self._forward, self._place)
            self._back, place = self._back[:-1], self._back[-1]
            self._return_to(place)

    @action
    def forward(self) -> None:
        if self._forward and self._place:
            self._back = (*self._back, self._place)
            self._forward, place = self._forward[:-1], self._forward[-1]
            self._return_to(place)

    @action
    def find(self, text: str, after: int) -> int:
        """The next line that holds the text, in any case; it wraps around. -1 if there is none."""
        document = self._document(self.snapshot)[0]
        lines = [*range(after + 1, len(document)), *range(min(after + 1, len(document)))]
        return next((line for line in lines if text.lower() in document.text(line).lower()), -1)

    @action
    def whole_text(self) -> str:
        return str(self._document(self.snapshot)[0].code)

    def activity(self) -> str:
        is_class = self._place and isinstance(self._place.subject, Symbol)
        return "Decompiling" if is_class and self._form == "source" else "Reading"

    def draw(self) -> Drawing:
        data = {"back": bool(self._back), "forward": bool(self._forward), "forms": {}, "notices": []}
        if self._place is None:
            return Drawing({**data, "title": None})
        snapshot, subject = self.snapshot, self._place.subject
        try:
            document, form, notices = self._document(snapshot)
        except JarlabError as error:
            # The way back must stay open.
            title = subject if isinstance(subject, str) else simple_name(subject.owner)
            return Drawing({**data, "title": title, "notices": [str(error)]}, jump=self._jump)
        line, mark = 0, None
        if isinstance(subject, str):
            folder, _, title = subject.rpartition("/")
            data |= {"title": title, "context": folder, "origin": document.code.origin}
        else:
            symbol = unpin(snapshot, subject)
            line, mark = self._locate(snapshot, document, form, symbol)
            if mark is None and symbol.kind != "class" and form != "attached":
                notices.append(f"This text does not declare {symbol.name}. The bytecode has every member.")
            data |= {
                "title": simple_name(symbol.owner),
                "context": package_of(symbol.owner),
                "origin": provenance(document.code) if form in ("source", "attached") else "",
                "forms": _forms(snapshot, symbol.owner),
                "form": form,
            }
        if self._place.line is not None:
            line, mark = self._place.line, None
        return Drawing(
            {**data, "mark": mark, "notices": [shortened(notice, 500) for notice in notices[:5]]},
            len(document),
            lambda start, stop: [document.tokens(at) for at in range(start, stop)],
            line,
            self._jump,
        )

    def still(self) -> dict[str, str]:
        """An outline stands in for source, so that the cell never waits for a decompiler."""
        if self._place is None or isinstance(self._place.subject, str):
            return stills.html("", "No class is selected.")
        name = unpin(self.snapshot, self._place.subject).owner
        document = class_document(self.snapshot, name, "bytecode" if self._form == "bytecode" else "outline")
        lines = [shortened(document.text(at), 120) for at in range(min(len(document), _STILL_LINES))]
        return stills.html(
            stills.preformatted("\n".join(lines + ["…"] * (len(document) > _STILL_LINES))), name
        )

    def _document(self, snapshot: Snapshot) -> tuple[Document, Form, list[str]]:
        """With the form that it turned out to be in, and what the reader must know."""
        if self._place is None:
            raise InvalidParams("No class is selected.")
        if isinstance(self._place.subject, str):
            document = entry_document(snapshot, self._place.subject)
            return document, self._form, list(document.code.notices)
        name = unpin(snapshot, self._place.subject).owner
        form = self._form if self._form in _forms(snapshot, name) else "source"
        try:
            document = class_document(snapshot, name, form)
        except JarlabError as error:
            if form != "source" or snapshot.declaration(name) is None:
                raise
            return (
                class_document(snapshot, name, "bytecode"),
                "bytecode",
                [f"No source could be made. {error}"],
            )
        return document, form, list(document.code.notices)

    def _locate(
        self, snapshot: Snapshot, document: Document, form: Form, symbol: Symbol
    ) -> tuple[int, str | None]:
        """The line to go to, and the id to mark on it."""
        if form == "attached":
            file, _, line = source(snapshot, symbol).origin.rpartition(":")
            return (int(line) - 1 if file == document.code.origin else 0), None
        found = declared = document.declaration(symbol.id)
        if self._place and self._place.use_of:
            found = _first_use(document, declared, unpin(snapshot, self._place.use_of)) or declared
        shown = found or document.declaration(symbol.owner)
        return document.line_at(shown.start) if shown else 0, found and found.symbol

    def _visit(self, subject: Symbol | str) -> None:
        if self._place is None or self._place.subject != subject:
            self._remember(self._place)
            self._move(Place(subject))

    def _remember(self, place: Place | None) -> None:
        if place:
            self._back, self._forward = (*self._back[-_LONGEST_TRAIL:], place), ()

    def _move(self, place: Place | None) -> None:
        self._place, self._jump = place, self._jump + 1

    def _return_to(self, place: Place) -> None:
        self._move(place)
        is_entry = isinstance(place.subject, str)
        self.workspace.selection = None if is_entry else unpin(self.snapshot, Symbol(*place.subject)).id


def _forms(snapshot: Snapshot, class_name: str) -> dict[Form, str]:
    attached = snapshot.declaration(class_name) is not None and has_source(snapshot, class_name)
    forms: dict[Form, str] = (
        {"source": "Decompiled", "attached": "Attached"} if attached else {"source": "Source"}
    )
    return forms | {"outline": "Outline", "bytecode": "Smali" if is_dex(snapshot, class_name) else "Bytecode"}


def _first_use(document: Document, within: Span | None, used: Symbol) -> Span | None:
    """Source may name a member by another class than the instruction does, and a constructor by its class."""

    def names_it(named: Symbol) -> bool:
        if used.kind == "class" or used.name == "<init>":
            return named.owner == used.owner
        return named[1:] == used[1:]

    spans = (span for span in document.code.spans if not span.declaration)
    start = within.start if within else 0
    return next((span for span in spans if span.start > start and names_it(parse_id(span.symbol))), None)
