from tests.support.editing import own_home, traps, ws  # noqa: F401
from tests.support.mcp import lab  # noqa: F401
