"""JVM and Android archives as tables and graphs. Start with `jarlab.open`."""

from __future__ import annotations

# Not typing.TYPE_CHECKING: importing `typing` would be most of the time that this import takes.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from jarlab.api import corpus as corpus
    from jarlab.api import diff as diff
    from jarlab.api import load as load
    from jarlab.api import match as match
    from jarlab.api import open as open
    from jarlab.corpora.corpus import Corpus as Corpus
    from jarlab.errors import JarlabError as JarlabError
    from jarlab.live.agents import agents as agents
    from jarlab.live.replay import call as call
    from jarlab.viewers import view as view
    from jarlab.viewers.feed import feed as feed
    from jarlab.workspace import Workspace as Workspace
    from jarlab.workspace.comparing import Diff as Diff
    from jarlab.workspace.registry import current as current
    from jarlab.workspace.registry import workspaces as workspaces

__version__ = "0.1.0"

# Each public name with its module, which is imported on first use.
_HOMES = {
    **dict.fromkeys(("corpus", "diff", "load", "match", "open"), "api"),
    **dict.fromkeys(("current", "workspaces"), "workspace.registry"),
    "Corpus": "corpora.corpus",
    "Diff": "workspace.comparing",
    "JarlabError": "errors",
    "Workspace": "workspace",
    "agents": "live.agents",
    "call": "live.replay",
    "feed": "viewers.feed",
    "view": "viewers",
}
_PACKAGES = ("kit", "sources", "viewers")

if not TYPE_CHECKING:
    __all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name in _PACKAGES:
        return import_module(f"jarlab.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'jarlab' has no attribute {name!r}")
    return getattr(import_module(f"jarlab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, *_PACKAGES, "__version__"]
