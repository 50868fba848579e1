"""Compile the scanners where a C compiler exists. Without one they run interpreted, from the same source."""

import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# A module is compiled when a .pxd file beside it gives its C types.
extensions = cythonize(
    [
        Extension(
            ".".join(types.with_suffix("").parts),
            [types.with_suffix(".py").as_posix()],
            extra_compile_args=[] if sys.platform == "win32" else ["-O2", "-g0"],
        )
        for types in sorted(Path("jarlab").rglob("*.pxd"))
    ],
    build_dir="build/cython",
    compiler_directives={
        "language_level": 3,
        "annotation_typing": False,
        "infer_types": True,
        "boundscheck": True,
        "wraparound": False,
        "initializedcheck": False,
    },
)
for extension in extensions:
    extension.optional = True

setup(ext_modules=extensions)
