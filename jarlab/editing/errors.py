"""The ways in which an edit or a saved file is refused."""

from __future__ import annotations

from jarlab.errors import JarlabError
from jarlab.symbols import Symbol


class RenameRefused(JarlabError):
    code = "RENAME_REFUSED"

    involved: tuple[Symbol, ...] = ()
    """The symbols that stand in each other's way."""

    def between(self, *symbols: Symbol) -> RenameRefused:
        self.involved = symbols
        return self


class EditInTheWay(JarlabError):
    code = "EDIT_IN_THE_WAY"


class BadSavedFile(JarlabError):
    code = "BAD_SAVED_FILE"
