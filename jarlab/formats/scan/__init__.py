"""The hot loops: plain Python that Cython compiles with the C types in the .pxd files.

The same source runs interpreted where there was no C compiler. Compiled, the loops hold no GIL and make
no Python objects, and every buffer access is bounds-checked.
"""

from importlib.util import find_spec

_scanner = find_spec(f"{__name__}.classes")
COMPILED = _scanner is not None and not str(_scanner.origin).endswith((".py", ".pyc"))

INTERPRETED_NOTICE = (
    "jarlab's scanner is running interpreted, with the same results but far more slowly. "
    "Install a C compiler and then install jarlab again to have it compiled."
)
