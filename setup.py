"""Compile the scanners where a C compiler exists. Without one they run interpreted, from the same source."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import BaseError, CCompilerError


class WithNotebooks(build_py):
    """`jarlab demo` needs the notebooks wherever the package is installed."""

    def run(self):
        super().run()
        if not self.editable_mode:
            target = Path(self.build_lib, "jarlab", "notebooks")
            target.mkdir(parents=True, exist_ok=True)
            for notebook in Path("notebooks").glob("*.ipynb"):
                self.copy_file(str(notebook), str(target / notebook.name))


class AllOrNone(build_ext):
    """The compiled modules share C structures, so none of them can work beside an interpreted one."""

    def run(self):
        self.parallel = self.parallel or os.cpu_count()
        in_place = self.inplace
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            self.warn(f"The scanners will run interpreted, since they could not be compiled: {error}")
            for place in (False, in_place):
                self.inplace = place
                for extension in self.extensions:
                    Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions.clear()


# A Python module is compiled when a .pxd file beside it gives its C types.
package = Path("jarlab")
sources = [*(types.with_suffix(".py") for types in package.rglob("*.pxd")), *package.rglob("*.pyx")]
extensions = cythonize(
    [
        Extension(
            ".".join(source.with_suffix("").parts),
            [source.as_posix()],
            extra_compile_args=[] if sys.platform == "win32" else ["-O3", "-g0"],
        )
        for source in sorted(sources)
    ],
    build_dir="build/cython",
    compiler_directives={
        "language_level": 3,
        "annotation_typing": False,
        "infer_types": True,
        "boundscheck": True,
        "wraparound": False,
        "initializedcheck": False,
        "show_performance_hints": False,
    },
)

setup(ext_modules=extensions, cmdclass={"build_ext": AllOrNone, "build_py": WithNotebooks})
