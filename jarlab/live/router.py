"""Where a call runs: in the kernel that this agent has joined, in another, or in this process."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from jarlab import progress
from jarlab.errors import InvalidParams, NoWorkspace, Timeout
from jarlab.live import records, service
from jarlab.live.client import Kernel, KernelGone
from jarlab.ops import Caller, dispatch, workspaces
from jarlab.ops.declaration import Operation
from jarlab.ops.groups import WITHOUT_WORKSPACE
from jarlab.ops.registry import find
from jarlab.paging import Data

_SURVEY_SECONDS = 1.0


class Here:
    """This process, as a holder of workspaces."""

    def ask(self, request: Data, report: progress.Report | None = None) -> Any:
        return service.answer(request)


Holder = Kernel | Here


class Found(NamedTuple):
    kernel: Kernel
    workspaces: list[Data] | None
    """None where the kernel lives but does not answer: a cell is in a long call that holds the GIL."""


class Router:
    """An agent stays with the holder of its workspace, so that no edit lands elsewhere by surprise."""

    def __init__(
        self, *, kernel: str | None = None, headless: bool = False, among: Callable[[str], bool] | None = None
    ) -> None:
        """`among` tells by a kernel's id whether it may be joined."""
        self._wanted, self._headless, self._among = kernel, headless, among
        self._here = Here()
        self._home: Holder | None = None
        self._kernels: dict[str, Kernel] = {}
        self._holders: dict[str, Holder] = {}
        self._lock = threading.Lock()

    def call(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        caller: Caller,
        *,
        report: progress.Report | None = None,
        whole: bool = False,
    ) -> Data | str:
        request = {"tool": tool, "arguments": arguments, "caller": caller.to_json(), "whole": whole}
        if tool == "list_workspaces":
            return self._list_workspaces(request)
        operation = find(tool)
        holder: Holder = self._here
        if _is_about_a_workspace(operation, arguments):
            named = _named_workspace(operation, arguments)
            holder = (named and self._holder_of(named)) or self._choose()
        elif kernel := self._overseer():
            return kernel.oversee(request, lambda: self._here.ask(request))
        result: Data | str = self._ask(holder, request, report)
        if tool == "switch_workspace" or (tool == "open_jar" and self._home is None):
            self._home = holder
        return result

    def read(self, resource: str, caller: Caller) -> Data:
        contents: Data = self._ask(self._choose(), {"resource": resource, "caller": caller.to_json()})
        return contents

    def survey(self) -> list[Found]:
        """The kernels that live, the preferred one first."""
        found = []
        for kernel in self.announced():
            try:
                found.append(Found(kernel, kernel.ask({"workspaces": True}, seconds=_SURVEY_SECONDS)))
            except Timeout:
                found.append(Found(kernel, None))
            except KernelGone:
                continue
        return found

    def announced(self) -> list[Kernel]:
        """The kernels that have a record, without asking any of them."""
        announced = [] if self._headless else records.announced(Path.cwd())
        found = []
        for record in announced:
            if self._wanted and not record.is_named(self._wanted):
                continue
            if self._among and not self._among(record.kernel):
                continue
            if record.is_stale():
                record.remove()
                continue
            found.append(self._kernels.setdefault(record.instance, Kernel(record)))
        for instance in self._kernels.copy().keys() - {record.instance for record in announced}:
            if gone := self._kernels.pop(instance, None):
                gone.close()
        return found

    def close(self) -> None:
        for kernel in self._kernels.copy().values():
            kernel.close()

    def _choose(self, found: list[Found] | None = None) -> Holder:
        if self._home is self._here and not workspaces.held_here():
            self._home = None
        if home := self._home:
            return home
        found = self.survey() if found is None else found
        with self._lock:
            self._home = self._home or next((each.kernel for each in found if each.workspaces != []), None)
            if holder := self._home or (found and found[0].kernel):
                return holder
        if self._wanted:
            raise NoWorkspace(
                f"No kernel {self._wanted} is sharing its workspaces.",
                "Call jarlab.open in that notebook. `jarlab doctor` lists the kernels that share.",
            )
        return self._here

    def _overseer(self) -> Kernel | None:
        """The kernel that this agent has joined or would join. Asking does not join it."""
        if self._home is self._here and workspaces.held_here():
            return None
        if isinstance(self._home, Kernel):
            return self._home
        found = self.survey()
        return next((each.kernel for each in sorted(found, key=lambda each: each.workspaces == [])), None)

    def _ask(self, holder: Holder, request: Data, report: progress.Report | None = None) -> Any:
        try:
            return holder.ask(request, report)
        except KernelGone:
            with self._lock:
                self._holders = {id: other for id, other in self._holders.items() if other is not holder}
                if self._home is holder:
                    self._home = None
            raise

    def _holder_of(self, workspace_id: str) -> Holder | None:
        if workspace_id not in self._holders:
            held = [(self._here, workspaces.held_here()), *self.survey()]
            with self._lock:
                self._holders |= {row["workspaceId"]: holder for holder, rows in held for row in rows or ()}
        return self._holders.get(workspace_id)

    def _list_workspaces(self, request: Data) -> Data:
        """Only this process sees into every kernel, but the agent's own still records and allows the call."""
        found = self.survey()
        home = self._choose(found)
        if isinstance(home, Kernel) and all(each.kernel is not home for each in found):
            found.insert(0, Found(home, self._ask(home, {"workspaces": True})))
        rows = [row | {"current": row["current"] and home is self._here} for row in workspaces.held_here()]
        for kernel, held in found:
            place = {"kernel": kernel.record.kernel, "notebook": kernel.record.notebook}
            if held is None:
                rows.append({"workspaceId": None, "current": False, **place, "note": "Too busy to answer."})
            rows += [row | place | {"current": row["current"] and kernel is home} for row in held or ()]
        is_busy = Found(home, None) in found if isinstance(home, Kernel) else False
        listed: Data = self._ask(self._here if is_busy else home, request | {"survey": rows})
        return listed


def _is_about_a_workspace(operation: Operation, arguments: Mapping[str, Any]) -> bool:
    if operation.needs_workspace:
        # Arguments that cannot be read are refused where the analyst sees it.
        with suppress(InvalidParams):
            return operation.needs_workspace(dispatch.by_parameter(operation, arguments))
    return operation.group not in WITHOUT_WORKSPACE or "workspace" in operation.parameters


def _named_workspace(operation: Operation, arguments: Mapping[str, Any]) -> str | None:
    try:
        given = dispatch.by_parameter(operation, arguments)
    except InvalidParams:
        return None  # The holder says so, and a kernel's feed then has this call too.
    named = given.get("workspace") or given.get("workspace_id")
    return named if isinstance(named, str) else None
