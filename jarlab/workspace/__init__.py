"""What a user holds: the current snapshot, its history and the selection."""

from jarlab.workspace.display import Display
from jarlab.workspace.reading import Reading
from jarlab.workspace.source import Sources
from jarlab.workspace.tables import Tables


class Workspace(Tables, Reading, Sources, Display):
    """Open archives, as tables, graphs and text. `jarlab.open` makes one."""
