"""The root exception, and one subclass for each code that a caller can act on."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping

from jarlab.code import printable


class JarlabError(Exception):
    """A failure that a user can cause. `code` is stable; `suggestion` says what to do next."""

    code = "ERROR"

    def __init__(self, message: str, suggestion: str | None = None) -> None:
        super().__init__(message, suggestion)
        self.message = message
        self.suggestion = suggestion

    def __str__(self) -> str:
        return f"{self.message} {self.suggestion}" if self.suggestion else self.message

    def _render_traceback_(self) -> list[str]:
        """What IPython shows. The cause lies in the input, so jarlab's own frames would only hide it."""
        import traceback

        frames = traceback.extract_tb(self.__traceback__)
        theirs = [
            frame for frame in frames[1:] if not frame.filename.startswith(os.path.dirname(__file__) + os.sep)
        ]
        lines = [
            *(f"Line {frame.lineno}: {frame.line}" for frame in theirs if frame.line),
            f"{self.code}: {self.message}",
        ]
        lines += [self.suggestion] if self.suggestion else []
        return [printable(line, keep="\n") for line in lines]


class InvalidParams(JarlabError):
    code = "INVALID_PARAMS"


class NoWorkspace(JarlabError):
    code = "NO_WORKSPACE"


class FileNotFound(JarlabError):
    code = "FILE_NOT_FOUND"


class EntryNotFound(JarlabError):
    code = "ENTRY_NOT_FOUND"


class ClassNotFound(JarlabError):
    code = "CLASS_NOT_FOUND"


class MemberNotFound(JarlabError):
    code = "MEMBER_NOT_FOUND"


class Ambiguous(JarlabError):
    code = "AMBIGUOUS"


class NotAllowed(JarlabError):
    code = "NOT_ALLOWED"


class BadArchive(JarlabError):
    code = "BAD_ARCHIVE"


class BadClass(JarlabError):
    code = "BAD_CLASS"


class LimitExceeded(JarlabError):
    code = "LIMIT_EXCEEDED"


class SourceChanged(JarlabError):
    code = "SOURCE_CHANGED"


class Unsupported(JarlabError):
    code = "UNSUPPORTED"


class WriteFailed(JarlabError):
    code = "WRITE_FAILED"


class Cancelled(JarlabError):
    code = "CANCELLED"


class Timeout(JarlabError):
    code = "TIMEOUT"


def error_to_json(error: JarlabError) -> dict[str, str | None]:
    return {"code": error.code, "message": error.message, "suggestion": error.suggestion}


def error_from_json(fields: Mapping[str, str | None]) -> JarlabError:
    """Rebuild an error that crossed a process boundary."""
    code = fields.get("code") or JarlabError.code
    kind = next((kind for kind in JarlabError.__subclasses__() if kind.code == code), JarlabError)
    error = kind(fields.get("message") or "", fields.get("suggestion"))
    error.code = code
    return error


def nearest(
    wanted: str, known: Iterable[str], limit: int = 3, cutoff: int = 55, key: Callable[[str], str] = str
) -> list[str]:
    """The texts most like `wanted`, best first. `cutoff` is the least likeness, out of 100."""
    from rapidfuzz import fuzz, process

    choices = {text: key(text).lower() for text in known}
    hits = process.extract(wanted.lower(), choices, scorer=fuzz.ratio, limit=limit, score_cutoff=cutoff)
    return [text for _, _, text in hits]


def did_you_mean(wanted: str, known: Iterable[str], limit: int = 3) -> str | None:
    """A suggestion that names the nearest of `known`, or None where nothing is near."""
    names = nearest(wanted, known, limit)
    return f"Did you mean {' or '.join(names)}?" if names else None
