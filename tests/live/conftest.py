from tests.support.mcp import lab  # noqa: F401
from tests.support.shop import shop  # noqa: F401
