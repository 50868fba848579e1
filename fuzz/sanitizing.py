"""A copy of the package whose compiled modules run under AddressSanitizer, and report their coverage."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import atheris

ROOT = Path(__file__).parent.parent


def build(tree):
    """Copies keep their times, so only what has changed since the last run is compiled."""
    if not shutil.which("clang"):
        sys.exit("The sanitized targets need clang (Debian: clang and libclang-rt-dev).")
    for stale in tree.glob("jarlab/**/*.p[xy]*"):
        stale.unlink()
    ignored = shutil.ignore_patterns("*.so", "__pycache__", "static")
    shutil.copytree(ROOT / "jarlab", tree / "jarlab", ignore=ignored, dirs_exist_ok=True)
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy2(ROOT / name, tree)
    for module in tree.glob("jarlab/**/*.so"):
        module.unlink()
    compiler = {"CC": "clang", "LDSHARED": "clang -shared", "CFLAGS": "-O0 -fsanitize=address,fuzzer-no-link"}
    command = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
    subprocess.run(command, cwd=tree, env=os.environ | compiler, check=True)
    # A build that fails leaves the interpreted scanners, and fuzzing those would prove nothing.
    modules = list(tree.glob("jarlab/**/*.so"))
    if not modules or not all(b"__asan_init" in module.read_bytes() for module in modules):
        sys.exit(f"The sanitized modules were not built in {tree}.")


def environment():
    return {
        "LD_PRELOAD": str(Path(atheris.path(), "asan_with_fuzzer.so")),
        # Python's own allocator carves objects out of large blocks, in which no overread shows.
        "PYTHONMALLOC": "malloc",
        "ASAN_OPTIONS": "detect_leaks=0:quarantine_size_mb=64:malloc_context_size=0",
    }
