"""What follows from a tool's function: its parameters, its schema and its hints."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from functools import cached_property
from typing import Annotated, Any, Literal

from jarlab.ops.parameters import AtMost, Between, Count, Index, Parameter, Source, camel_case
from jarlab.paging import DEFAULT_CHARS, MAX_CHARS, MIN_CHARS, Data, Result

Supplied = Literal["Workspace", "Snapshot", "Caller", "Budget"]

_SUPPLIED: tuple[Supplied, ...] = ("Workspace", "Snapshot", "Caller", "Budget")
_SNAKE_CASE_GROUPS = ("jar", "android")
_MaxChars = Annotated[int, Between(MIN_CHARS), AtMost(MAX_CHARS)]


class Effect(Enum):
    READS = "changes nothing"
    OPENS = "opens a workspace"
    NAVIGATES = "changes what is current or shown"
    PROPOSES = "adds a cell to the notebook"
    CLOSES = "closes a workspace"
    EDITS = "edits the workspace"
    WRITES = "writes files"
    RUNS = "runs code"
    DRAWS = "changes the canvas"


class Operation:
    """A tool. What its signature says is worked out on first use, so that a command starts fast."""

    def __init__(
        self,
        function: Callable[..., Result],
        group: str,
        title: str,
        effect: Effect,
        names: Mapping[str, str],
        snake_case: bool,
        open_world: bool,
        repeatable: bool,
        shared_docs: str,
        needs_workspace: Callable[[Data], bool] | None,
    ) -> None:
        self.function, self.group, self.title, self.effect = function, group, title, effect
        self.name = function.__name__
        self._names, self._open_world, self._repeatable = names, open_world, repeatable
        self._snake_case = snake_case or group in _SNAKE_CASE_GROUPS
        self._annotations: dict[str, str] = dict(function.__annotations__)
        self.returns = self._annotations.pop("return")
        self._summary, _, own_docs = (function.__doc__ or "").partition("Args:")
        self._arguments_docs = shared_docs, own_docs
        self.needs_workspace = needs_workspace

    @property
    def description(self) -> str:
        return " ".join(self._summary.split())

    @property
    def hints(self) -> dict[str, bool]:
        return {
            "readOnlyHint": self.effect is Effect.READS,
            "destructiveHint": self.effect in (Effect.CLOSES, Effect.EDITS, Effect.WRITES, Effect.RUNS),
            "idempotentHint": self._repeatable
            and self.effect in (Effect.READS, Effect.NAVIGATES, Effect.WRITES),
            "openWorldHint": self._open_world,
        }

    @cached_property
    def supplied(self) -> dict[str, Supplied]:
        """The function's parameters that the dispatcher fills in."""
        kinds = {name: re.sub(r" \| (None|Corpus)$", "", text) for name, text in self._annotations.items()}
        return {name: kind for name, text in kinds.items() for kind in _SUPPLIED if kind == text}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        code = self.function.__code__
        positional = reversed(code.co_varnames[: code.co_argcount])
        defaults = dict(zip(positional, reversed(self.function.__defaults__ or ()), strict=False))
        return defaults | (self.function.__kwdefaults__ or {})

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Every argument that a client may give, by its name in Python."""
        declared = {parameter.name: parameter for parameter in self._declared()}
        return declared | {extra.name: extra for extra in self._paging() if extra.name not in declared}

    def takes_corpus(self, name: str) -> bool:
        return self._annotations.get(name) == "Workspace | Corpus"

    def declares(self, name: str) -> bool:
        return name in self._annotations

    @cached_property
    def uses_paths(self) -> bool:
        """Whether the caller's roots may matter. A path that is left out may default to one of them."""
        return "Caller" in self.supplied.values() or any(each.is_path for each in self.parameters.values())

    @property
    def input_schema(self) -> Data:
        # Plain data is all but never cut, so its schema is spared the arguments that continue it.
        hidden = ("char_offset", "result_id") if self.returns == "Data" else ()
        shown = [parameter for parameter in self.parameters.values() if parameter.name not in hidden]
        schema: Data = {"type": "object", "properties": {each.public: _brief(each) for each in shown}}
        required = [parameter.public for parameter in shown if parameter.required]
        return schema | {"required": required} if required else schema

    def _public(self, name: str) -> str:
        return self._names.get(name) or (name if self._snake_case else camel_case(name)).rstrip("_")

    def _declared(self) -> Iterator[Parameter]:
        # A description runs on over lines that are indented deeper than its name.
        pattern = r"^( *)(\w+): (.*(?:\n\1 +.*)*)"
        found = [one for text in self._arguments_docs for one in re.findall(pattern, text, re.MULTILINE)]
        docs = {name: " ".join(text.split()) for _, name, text in found}
        for name, annotation in self._annotations.items():
            kind = self.supplied.get(name)
            if kind is None:
                hint = eval(annotation, self.function.__globals__)  # As typing.get_type_hints does.
                required, default = name not in self.defaults, self.defaults.get(name)
                yield Parameter(name, self._public(name), hint, docs.get(name, ""), required, default)
            elif kind == "Workspace":
                public = self._names.get(name, "workspaceId")
                yield Parameter(name, public, str, docs.get(name, "Default: the current workspace."))
            elif kind == "Snapshot":
                about = "A path, a.jar!b.jar or Maven coordinates. Default: the current workspace."
                yield Parameter(name, self._public(name), Source, docs.get(name, about))
                yield Parameter("workspace", "workspaceId", str, f"Used in place of {name}.")

    def _paging(self) -> Iterator[Parameter]:
        if "Lines" in self.returns:
            yield Parameter("start_line", self._public("start_line"), Count)
        if "Rows" in self.returns or "Items" in self.returns:
            yield Parameter("offset", "offset", Index)
        yield Parameter("max_chars", "maxChars", _MaxChars, default=DEFAULT_CHARS)
        yield Parameter("char_offset", "charOffset", Index, "From a cut result.")
        if self.effect is not Effect.READS:
            yield Parameter("result_id", "resultId", str, "From a cut result: pages it and runs nothing.")


def _brief(parameter: Parameter) -> Data:
    """Every agent pays for the paging arguments once for each tool, so they say no more than they must."""
    obvious = ("minimum", "default") if parameter.name in ("max_chars", "char_offset", "offset") else ()
    return {key: value for key, value in parameter.schema.items() if key not in obvious}
